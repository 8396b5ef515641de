"""What every carrier offers, and the ways in which a send can fail."""

from typing import Protocol

from trailtext.tools.call import Picture


class NotSent(Exception):
    """`str()` of it is the carrier's code for the cause, which holds nothing personal."""


class Throttled(NotSent):
    """Certainly not taken, and worth sending again in a moment."""


class Refused(NotSent):
    """Certainly not taken, and it will not be until someone mends the cause."""


class OptedOut(Refused):
    """The recipient has told the carrier to stop."""


class CarrierDown(NotSent):
    """It may or may not have been taken."""


class Carrier(Protocol):
    @property
    def carries_pictures(self) -> bool: ...

    @property
    def takes_yes_as_start(self) -> bool: ...

    def send_text(self, to: str, text: str) -> None: ...

    def send_picture(self, to: str, picture: Picture) -> None:
        """If it fails after being accepted, the delivery event carries the picture's link."""
