"""A long trail's own landmarks, which its hikers shorten and misspell."""

from dataclasses import replace

from trailtext.locate.trail_parts import landmark_named
from trailtext.state.conversations import Mention
from trailtext.text.names import fold
from trailtext.trails.catalogue import LONG_TRAILS, LongTrail

MIN_PREFIX_LETTERS = 4
MIN_SIMILARITY = 0.75


def in_full(place: Mention, trail: LongTrail) -> Mention:
    """In a text about the PCT, "Snoqualmie" is the pass and not the town."""
    landmark = place.form == "name" and landmark_named(trail, f"{place.location} pass")
    return replace(place, location=landmark.name, sure=True) if landmark else place


def as_an_end_of(trail: str, place: Mention) -> Mention | None:
    """To someone on a long trail, "how far to Canada" is about that trail."""
    if not (listed := LONG_TRAILS.get(trail)):
        return None
    end = landmark_named(listed, place.location)
    is_an_end = end in (listed.landmarks[0], listed.landmarks[-1])
    if not (end and is_an_end):
        return None
    by_name = f"{end.name} on the {trail}"  # a measured line does not end at the published mile
    return Mention(f"{trail} mile {end.mile:g}" if listed.sections else by_name, "mile")


def perhaps_meant(words: str) -> str | None:
    """To be asked about, never assumed."""
    from rapidfuzz.distance import Indel  # most places are found

    typed = fold(words)

    def likeness(name: str) -> float:
        is_its_start = len(typed) >= MIN_PREFIX_LETTERS and fold(name).startswith(typed)
        forms = (fold(name), fold(name).removesuffix(" pass"))
        return max(is_its_start, *(Indel.normalized_similarity(typed, one) for one in forms))

    names = [
        one.name for trail in LONG_TRAILS.values() if trail.sections for one in trail.landmarks
    ]
    best = max(names, key=likeness)
    return best if likeness(best) >= MIN_SIMILARITY and fold(best) != typed else None
