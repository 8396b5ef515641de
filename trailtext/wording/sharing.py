"""What a hiker and their followers are told of sharing."""

from trailtext.domain.phrase import Phrase

# To the other party, unasked
FOLLOWER_JOINED = Phrase(
    "Number ending {label} now follows you: they see your position, never your texts. "
    "Not who you meant? Text UNSHARE {label}."
)
FOLLOWER_LEFT = Phrase("Number ending {label} no longer follows you.")
SHARING_ENDED = Phrase(
    "{name} no longer shares a position with you. No more fire alerts will come for them."
)
SHARING_LAPSED = Phrase(
    "Sharing by {name} has run out, as no text has renewed it. That alone is no sign of trouble. "
    "No more fire alerts will come for them."
)


def hiker_called(name: str) -> str | Phrase:
    """One who gave no name goes by the end of their number."""
    return Phrase("Hiker {digits}")(digits=name) if name.isdigit() else name
