"""The places of a text, and which of them it asks about."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain, pairwise

from trailtext.brains.rules import cues, own_words
from trailtext.brains.rules.clauses import Clause
from trailtext.brains.rules.landmarks import in_full
from trailtext.brains.rules.mentions import MAX_PLACES, take_mentions, trail_in
from trailtext.brains.rules.names import take_names
from trailtext.brains.rules.request import ALONG_THE_TRAIL, Kind, Note
from trailtext.brains.rules.words import PLACE, read_words
from trailtext.domain.extent import Point
from trailtext.locate.positions import find_short_plus_code
from trailtext.locate.positions.offsets import find_offsets
from trailtext.state.conversations import Mention
from trailtext.trails.catalogue import DEFAULT_TRAIL, LONG_TRAILS, trail_named_in

SPOTS = ("name", "position", "mile")


Trails = Callable[[], Iterable[str]]  # those that a text may mean, the likeliest first


_DENIED = re.compile(
    r"\b((not|no longer)( (at|in|near|by|around))?|(driving|flying) (\w+ )?from) (the )?$"
)


_LEFT_BEHIND = re.compile(
    r"\b(left|leaving|passed|(came|coming|come|down|up|in) from|(started|was|slept) (at|in|from))"
    r" (the )?$"
)


def take_places(text: str, near: Point | None, trails: Trails) -> tuple[str, list[Mention]]:
    """What is said, as the cues expect it, and the place behind each PLACE in that."""
    said, places = _take_places(text, near, DEFAULT_TRAIL.name)
    unsaid = None if trail_in(text) else _unsaid_trail(places, trails)
    said, places = _take_places(text, near, unsaid) if unsaid else (said, places)
    trail_in_hand = any(one.form in ("trail", "mile") for one in places)
    is_hiking = own_words.direction(text) or trail_in_hand or cues.has("trail|hiking", said)
    if trail := trail_named_in(text) or (DEFAULT_TRAIL if is_hiking else None):
        places = [in_full(one, trail) for one in places]
    return said, places


def sort_places(
    clauses: Sequence[Clause],
    places: list[Mention],
    own_place: Mention | None,
    notes: set[Note],
    kinds: set[Kind],
) -> tuple[tuple[Mention, ...], tuple[Mention, ...]]:
    """Those that are asked about, and those where someone only will be or may be."""
    said = " ".join(one.said for one in clauses)
    meant = _still_meant(said, _with_listed(said, places, own_place), own_place)
    asides = [one for one in _asides(clauses, places) if one in meant and one != own_place]
    asked = _subjects([one for one in meant if one not in asides], own_place, notes, kinds)
    left = own_words.left_behind(clauses, places)
    return asked, tuple(one for one in asides if one not in left)


def _asides(clauses: Sequence[Clause], places: Sequence[Mention]) -> list[Mention]:
    """In "fires near me? camping at 2407 tonight", the mile is not what the question is about."""
    asking = [one for one in clauses if one.asks and cues.has(cues.TOPIC, one.said)]
    of_the_hiker = f"{cues.NOTES[Note.HERE]}|{cues.KINDS[Kind.AHEAD]}"
    if not asking or any(one.places or not cues.has(of_the_hiker, one.said) for one in asking):
        return []
    later = own_words.elsewhere(clauses, places)
    return [one for one in later if one.sure and one.form in SPOTS]


def _unsaid_trail(places: Sequence[Mention], trails: Trails) -> str | None:
    """For a mile or section that names none. Few texts have one, and `trails` may cost a call."""
    for at, place in enumerate(places):
        if trail_named_in(place.location):
            is_section = place.form == "trail" and place.from_mile is None
            just_named = [one.location for one in places[:at] if one.form == "trail"]
            likely = chain(just_named, trails())
            return next((one for one in likely if one in LONG_TRAILS or not is_section), None)
    return None


def _take_places(text: str, near: Point | None, trail: str) -> tuple[str, list[Mention]]:
    rest, fixed = take_mentions(text, near, trail)
    words, names = take_names(read_words(rest))
    places = [
        names[index] if index in names else fixed.pop(0)
        for index, word in enumerate(words)
        if word.key == PLACE and (index in names or fixed)
    ]
    said = " ".join("." if word.key == "\n" else word.key for word in words)
    return _without_labels(*_with_offsets(said, places))


def _with_offsets(said: str, places: list[Mention]) -> tuple[str, list[Mention]]:
    """ "10 miles north of" is part of the place that follows it."""
    places = list(places)
    for offset in reversed(find_offsets(said)):
        start, end = offset.span
        index = said[:end].count(PLACE)
        if said.startswith(PLACE, end) and places[index:] and places[index].form in SPOTS:
            location = f"{offset.wording} {places[index].location}"
            places[index] = replace(places[index], location=location, sure=True)
            said = said[:start] + said[end:]
    return said, places


def _without_labels(said: str, places: list[Mention]) -> tuple[str, list[Mention]]:
    """In "Banff 51.17,-115.57" the name only says what is at the coordinates."""
    around, places = said.split(PLACE), list(places)
    for index in reversed(range(1, min(len(places), len(around)))):
        forms = places[index - 1].form, places[index].form
        is_whole = not find_short_plus_code(places[index].location)  # which needs the name
        if forms == ("name", "position") and is_whole and around[index].strip() in ("", "at"):
            del places[index - 1], around[index]
    return PLACE.join(around), places


def _with_listed(said: str, places: list[Mention], own_place: Mention | None) -> list[Mention]:
    """In "at stevens pass and leavenworth" either name makes the other sure."""
    listed, lead_ins = list(places), said.split(PLACE)[1:]
    for at, ((one, other), lead_in) in enumerate(zip(pairwise(places), lead_ins, strict=False)):
        is_a_list = lead_in.strip() in ("and", "or", "vs") and own_place not in (one, other)
        if is_a_list and (listed[at].sure or other.sure):
            listed[at : at + 2] = replace(one, sure=True), replace(other, sure=True)
    return listed


def _still_meant(said: str, places: list[Mention], own_place: Mention | None) -> list[Mention]:
    """Without where they say that they are not, or were before they came to where they are."""
    return [
        place
        for place, lead_in in zip(places, said.split(PLACE), strict=False)
        if place == own_place
        or not (_DENIED.search(lead_in) or (own_place and _LEFT_BEHIND.search(lead_in)))
    ]


def _subjects(
    places: Sequence[Mention], own_place: Mention | None, notes: set[Note], kinds: set[Kind]
) -> tuple[Mention, ...]:
    """The places asked about. Stray words and a trail yield to anything more exact."""
    if Kind.DISTANCE in kinds or (
        kinds & ALONG_THE_TRAIL and Note.TO_A_PLACE in notes
    ):  # every end counts
        return tuple(one for one in places if one != own_place)[:MAX_PLACES]
    if notes & {Note.EMERGENCY, Note.HERE, Note.SIGHTING} or any(place.sure for place in places):
        keeps_doubt = Note.BETWEEN in notes
        places = [place for place in places if place.sure or keeps_doubt or place.form == "fire"]
    if Note.BETWEEN in notes:
        return tuple(places[-2:])
    if any(place.form in ("position", "link", "mile") for place in places):
        places = [place for place in places if place.form != "trail" or place.to_mile]
    others = [place for place in places if place != own_place]
    return tuple(dict.fromkeys(others or places))[:MAX_PLACES]
