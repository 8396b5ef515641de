"""The place that a reply is about, and how the reader stands to it."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from trailtext.wording.voice import Voice

POSITION_FRESH_FOR = timedelta(minutes=15)


@dataclass(frozen=True)
class Viewpoint:
    name: str
    kind: Literal["spot", "trail", "region"] = "spot"
    is_reader: bool = False
    positioned_at: datetime | None = None
    trail: str | None = None  # these three for a spot on a trail
    mile: float | None = None
    direction: Literal["nobo", "sobo"] | None = None
    looks_along: bool = False  # wants trail miles to each hazard, even with no direction known

    def statement(self, voice: Voice) -> str:
        if not self.is_reader:
            lacks_mile = self.kind == "spot" and "mile" not in self.name
            adds_mile = lacks_mile and self.mile is not None  # tells namesakes apart
            mile = f" ({self.trail} mi {self.mile:.0f})" if adds_mile else ""
            return voice.say("For {place}.", place=self.name + mile)
        place = f"{self.trail} mi {self.mile:.0f}" if self.mile is not None else self.name
        if self.positioned_at and voice.now - self.positioned_at > POSITION_FRESH_FOR:
            age = voice.age(self.positioned_at)
            return voice.say("You: {place}, as of {age} ago.", place=place, age=age)
        return voice.say("You: {place}.", place=place)

    def miles_ahead(self, mile: float) -> float | None:
        """Negative is behind. With no direction known, northbound counts as ahead."""
        if self.mile is None or not (self.direction or self.looks_along):
            return None
        return self.mile - mile if self.direction == "sobo" else mile - self.mile
