"""What a hiker and their followers are told of sharing."""

from collections.abc import Sequence

from trailtext.domain.phrase import Phrase
from trailtext.tools.call import Hiker
from trailtext.wording.fact import Fact, Need
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice

# To the hiker
CODE = Phrase(
    "To follow you, someone texts FOLLOW {code} to this number within 24h. "
    "They see your last position, never your texts. UNSHARE ends it."
)
SEND_A_POSITION = Phrase("I have no position for you yet. Text a trail mile or coordinates.")
POOLED_TERMS = Phrase(
    "On an inReach, sharing lasts 24h from your last text with a position "
    "within a day's walk of the one before, or with your PAIR code."
)
POOLED_NEEDS_POSITION = Phrase(
    "Not shared: inReach numbers pass between people. Send SHARE again with your position attached."
)
NO_ROOM = Phrase("No code: you have {count} followers, the most allowed.")
SHARING_MOVED = Phrase("Your followers now get the position from this number only.")
CHECK_IN_MOVED = Phrase("Your check-in has moved too: send its OK from here.")

# To someone who follows, or wants to
NOW_FOLLOWING = Phrase(
    "You now follow {name}, who is being told. "
    "Text WHERE for their last position and the fires near it."
)
FOLLOWING_TERMS = Phrase(
    "You also get fire alerts for that position. Delivery is not guaranteed. UNSHARE ends it."
)
HOW_TO_FOLLOW = Phrase(
    "To follow a hiker, ask them to text SHARE to this number. They get a code. "
    "Then you text FOLLOW and that code."
)
NOT_FOLLOWING = Phrase("You follow nobody. {how}")
WRONG_CODE = Phrase("That code is wrong or has expired. Ask the hiker to text SHARE for a new one.")
OWN_CODE = Phrase("That is your own code. Give it to someone at home, to send from their phone.")
TOO_MANY_FOLLOWERS = Phrase("Not following: that hiker has {count} followers, the most allowed.")
TOO_MANY_TRIES = Phrase("Too many codes tried today. Try again after 00:00 UTC.")
POOLED_CANNOT_FOLLOW = Phrase(
    "Not following: inReach numbers pass between people. "
    "Send only FOLLOW and the code, from an ordinary phone."
)
FOLLOWING_STAYS = Phrase(
    "Following stays with your other number. To follow here, ask for a new code."
)

WHAT_TO_ASK = Phrase(
    "Text WHERE for the last position of {names}, and the fires near it. "
    "If they are overdue or in danger, call 911."
)
ALERTS_COME_WITH_FOLLOWING = Phrase("You get fire alerts for {names}. UNFOLLOW ends that.")

# To either
ALL_ENDED = Phrase(
    "Sharing is off: nobody follows you, and you follow nobody. Your SHARE codes are void."
)
ENDED = Phrase("Ended.")
NONE_ENDED = Phrase("That matches nobody, so nothing was ended.")

# In a report
NO_POSITION = Phrase(
    "{name} has sent no position yet, so I can't check for fires near them. "
    "If they are overdue or in danger, call 911."
)
MAY_HAVE_MOVED = Phrase("They may have moved since.")
IF_IN_DANGER = Phrase("If they may be in danger, call 911.")
ONLY_A_POSITION = Phrase("I know only their position, not how they are.")
IF_OVERDUE = Phrase(
    "Silence is usually no signal or a dead battery. If they are overdue, call 911."
)
NO_TRAIL_AHEAD = Phrase("That is not on a long trail, so I can't tell what is ahead of them.")
ALERTS_ARE_ON = Phrase("You get fire alerts for their position already, and no other kind.")
NEVER_THEIR_TEXTS = Phrase("Their texts are never shown.")
PAGE_LINK = Phrase("Page: {url}")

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
    "Sharing by {name} has run out, as no text has renewed it. That says nothing of how they are. "
    "You get no more fire alerts, and no word if they miss a check-in."
)


def hiker_called(name: str, voice: Voice) -> str:
    """One who gave no name goes by the end of their number."""
    return voice.say("Hiker {digits}", digits=name) if name.isdigit() else name


def hikers_called(names: Sequence[str], voice: Voice) -> str:
    return voice.listing([hiker_called(one, voice) for one in names])


def last_position(name: str, hiker: Hiker, view: Viewpoint) -> Fact:
    """It leads every report, and nothing takes its place."""
    voice, place = view.voice, str(hiker.position)
    if view.mile is not None:
        heading = f" {voice.direction(view.direction)}" if view.direction else ""
        place = f"{view.name}{heading} ({place})"
    blanks = {"name": hiker_called(name, voice), "place": place}
    age = voice.age(hiker.positioned_at or voice.now)
    text = voice.say("{name} was at {place} {age} ago.", age=age, **blanks)
    return Fact(text, Need.REQUIRED, is_urgent=True, is_vital=True)


def listing(labels: Sequence[str], names: Sequence[str], voice: Voice) -> list[Phrase]:
    """`labels` are of those who follow the reader, and `names` of those whom the reader follows."""
    said = []
    if labels:
        followers = Phrase(
            "Following you, by the end of their number: {labels}. "
            "UNSHARE ends all, and UNSHARE {label} only that one."
        )
        said.append(followers(labels=voice.listing(labels), label=labels[0]))
    if names:
        following = Phrase("You follow {names}. UNFOLLOW ends that.")
        said.append(following(names=hikers_called(names, voice)))
    return said or [
        Phrase("Nobody follows you, and you follow nobody. SHARE gives a code for someone at home.")
    ]


def which(names: Sequence[str], voice: Voice) -> Phrase:
    called = hikers_called(names, voice)
    return Phrase("You follow {names}. Say which, as in: WHERE {name}")(names=called, name=names[0])
