"""From a text to a request, knowing of the conversation only where and on which trail it is."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Literal, get_args

from trailtext.brains.rules import cues
from trailtext.brains.rules.map_wishes import map_wish
from trailtext.brains.rules.mentions import MAX_PLACES, take_mentions, trail_in
from trailtext.brains.rules.names import take_names
from trailtext.brains.rules.request import Kind, MapWish, Note, Request
from trailtext.brains.rules.roads import take_road_question
from trailtext.brains.rules.watch_wishes import take_watch
from trailtext.brains.rules.words import GRAMMAR, PLACE, TRAIL_KEYS, read_words
from trailtext.domain.extent import Point
from trailtext.domain.units import KM_PER_MILE
from trailtext.locate.positions.offsets import find_offsets
from trailtext.state.conversations import Mention
from trailtext.text.emergency import emergency_language
from trailtext.tools.reply import Day
from trailtext.trails.catalogue import DEFAULT_TRAIL, LONG_TRAILS, trail_named_in

MAX_RADIUS_MILES = 3000
ORDINALS = {"first": 0, "1st": 0, "second": 1, "2nd": 1, "third": 2, "3rd": 2, "last": -1}
CONDITIONS = {Kind.WEATHER, Kind.AIR, Kind.AVALANCHE}
SPOTS = ("name", "position", "mile")

Trails = Callable[[], Iterable[str]]  # those that a text may mean, the likeliest first

_LENGTH = r"(?<![\d.,-])(\d{1,4}(?:\.\d+)?)[ -]?(miles?|millas|mi|kms?|kilomet\w+)\b"
_LENGTH += r"(?! (?:north|south|east|west|[nsew]{1,2}\b|to go))"
_RADIUS = re.compile(
    r"(?:\b(?:within|w/in|w/i|inside|radius(?: of)?|in(?: a)?|next|out to|try|about|fires?) )"
    rf"{_LENGTH}|{_LENGTH}(?= (?:radius|around|of|out|ahead)\b)|^{_LENGTH}\W*$",
    re.IGNORECASE,
)
_DENIED = re.compile(r"\b(not|no longer) ((at|in|near|by|around) )?(the )?$")
_LEFT_BEHIND = re.compile(
    r"\b(left|leaving|passed|(came|coming|come|down|up|in) from|(started|was|slept) (at|in|from))"
    r" (the )?$"
)


def understand(text: str, near: Point | None = None, trails: Trails = tuple) -> Request:
    rest, wish = take_watch(text)
    if wish is None or emergency_language(text):
        return _understand(text, near, trails)
    request = _understand(rest, near, trails)
    return replace(
        request,
        text=text,
        kinds=frozenset({Kind.WATCH}) | (request.kinds & {Kind.FAMILY}),
        places=tuple(one for one in request.places if one.form != "fire"),  # it is what may come
        map=MapWish(),
        watch=wish,
    )


def _understand(text: str, near: Point | None, trails: Trails) -> Request:
    rest, asks_of_a_road = take_road_question(text)
    rest, radius_miles = _take_radius(rest)
    said, places = _take_places(rest, near, DEFAULT_TRAIL.name)
    if not trail_in(rest) and (unsaid := _unsaid_trail(places, trails)):
        said, places = _take_places(rest, near, unsaid)
    notes = cues.cued(cues.NOTES, said)
    if re.search(
        r"\b(fires|nearest|closest|biggest|largest|any|town)\b", said
    ):  # so not about one known fire
        notes -= {Note.DETAILS, Note.PAST}
    if emergency_language(text):
        notes.add(Note.EMERGENCY)
    kinds = _kinds(said, notes) | ({Kind.ROADS} if asks_of_a_road else set())
    if not kinds and Note.DETAILS in notes and _may_be_a_fire(said, places):
        kinds, places[0] = {Kind.FIRES}, replace(places[0], form="fire")
    if Kind.NEAREST in kinds and any(place.form == "fire" for place in places):
        kinds.discard(Kind.FIRES)  # the word was part of its name
    wish = _wish(said, kinds)
    terse = all(word in GRAMMAR or not word.isalpha() for word in said.split())
    direction = None if Note.SOMEONE_ELSE in notes else _direction(text)
    is_bare = terse and wish == MapWish() and not kinds and len(places) == 1
    own_place = _own_place(said, places, notes, is_bare, bool(direction) or Kind.AHEAD in kinds)
    meant = _still_meant(said, _with_listed(said, places, own_place), own_place)
    request = Request(
        text=text,
        kinds=frozenset(kinds),
        notes=frozenset(notes),
        places=_subjects(meant, own_place, notes),
        own_place=own_place,
        radius_miles=radius_miles,
        days=_days(said),
        place_kind=_place_kind(said),
        ordinal=_ordinal(said),
        map=wish,
        direction=direction,
        units=_units(text),
        is_terse=terse,
    )
    only_fires = all(place.form == "fire" for place in request.places)
    trail = next(filter(None, map(TRAIL_KEYS.get, said.split())), None)
    if trail and only_fires and not wish.is_change:
        return replace(request, places=(*request.places, Mention(trail.name, "trail")))
    return request


def _take_radius(text: str) -> tuple[str, float | None]:
    match = _RADIUS.search(text)
    if not match:
        return text, None
    figure, unit = (group for group in match.groups() if group)
    miles = float(figure) / (KM_PER_MILE if unit.lower().startswith("k") else 1)
    start = match.start() + match[0].index(figure)
    rest = f"{text[:start]}radius{text[match.end() :]}"
    return rest, min(round(miles, 2), MAX_RADIUS_MILES) or None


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
    """What is said, as the cues expect it, and the place behind each PLACE in that."""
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
        if forms == ("name", "position") and around[index].strip() in ("", "at"):
            del places[index - 1], around[index]
    return PLACE.join(around), places


def _with_listed(said: str, places: list[Mention], own_place: Mention | None) -> list[Mention]:
    """In "at stevens pass and leavenworth" the second name is as sure as the first."""
    listed = places[:1]
    for place, lead_in in zip(places[1:], said.split(PLACE)[1:], strict=False):
        last = listed[-1]
        follows = lead_in.strip() in ("and", "or", "vs") and last.sure and last != own_place
        listed.append(replace(place, sure=True) if follows and place != own_place else place)
    return listed


def _still_meant(said: str, places: list[Mention], own_place: Mention | None) -> list[Mention]:
    """Without where they say that they are not, or were before they came to where they are."""
    return [
        place
        for place, lead_in in zip(places, said.split(PLACE), strict=False)
        if place == own_place
        or not (_DENIED.search(lead_in) or (own_place and _LEFT_BEHIND.search(lead_in)))
    ]


def _kinds(said: str, notes: set[Note]) -> set[Kind]:
    kinds = cues.cued(cues.KINDS, said)
    if Kind.AHEAD in kinds:
        is_about_conditions = kinds & (CONDITIONS | {Kind.NEAREST}) and Kind.FIRES not in kinds
        kinds.discard(Kind.AHEAD if is_about_conditions else Kind.FIRES)
    if Note.SMOKE in notes and Note.SIGHTING not in notes and not map_wish(said).is_change:
        kinds.add(Kind.AIR)
    if Kind.BAIL in kinds:
        kinds -= {Kind.FIRES, Kind.AHEAD, Kind.NEAREST}
    if len(kinds) > 1:
        kinds.discard(Kind.BRIEFING)
    return kinds


def _may_be_a_fire(said: str, places: Sequence[Mention]) -> bool:
    """As in "how big is Bolt Creek", with the word for it left out."""
    is_measured = len(places) > 1 or "how far" not in said
    return bool(places) and places[0].form == "name" and is_measured


def _wish(said: str, kinds: set[Kind]) -> MapWish:
    """Only what can be drawn is a wish for a map, which "show me the forecast" is not."""
    drawable = not kinds - {Kind.FIRES, Kind.AHEAD, Kind.BRIEFING}
    wish = map_wish(said)
    if drawable or re.search(r"\bmaps?\b", said):
        return wish
    return wish if wish.asked and kinds & {Kind.FIRES, Kind.WHERE} else MapWish()


def _own_place(
    said: str, places: Sequence[Mention], notes: set[Note], is_bare: bool, is_walking: bool
) -> Mention | None:
    if not places:
        return None
    if report := re.search(rf"(?<!\S)(?:{cues.SELF_REPORT})", said):
        place = places[min(said[: report.end()].count(PLACE), len(places)) - 1]
        return place if place.form not in ("trail", "fire") and place.sure else None
    exact = [place for place in places if place.form in ("position", "link", "mile")]
    if len(exact) != 1 or notes & {Note.SOMEONE_ELSE, Note.FOLLOW_UP, Note.BETWEEN}:
        return None
    pointed_at = re.search(rf"\b(at|near|around|for|to|past|of) {PLACE}", said)
    return exact[0] if is_bare or ((is_walking or Note.HERE in notes) and not pointed_at) else None


def _subjects(
    places: Sequence[Mention], own_place: Mention | None, notes: set[Note]
) -> tuple[Mention, ...]:
    """The places asked about. Stray words and a trail yield to anything more exact."""
    if Note.EMERGENCY in notes or Note.HERE in notes or any(place.sure for place in places):
        keeps_doubt = Note.BETWEEN in notes
        places = [place for place in places if place.sure or keeps_doubt or place.form == "fire"]
    if Note.BETWEEN in notes:
        return tuple(places[-2:])
    if any(place.form in ("position", "link", "mile") for place in places):
        places = [place for place in places if place.form != "trail" or place.to_mile]
    others = [place for place in places if place != own_place]
    return tuple(dict.fromkeys(others or places))[:MAX_PLACES]


def _days(said: str) -> tuple[Day, ...]:
    said = said.replace("day after tomorrow", "overmorrow").replace("weekend", "saturday sunday")
    said = re.sub(r"\b(next (few|\d|couple( of)?) days|\d day|extended|outlook)\b", "week", said)
    said = re.sub(r"\b(this evening|overnight)\b", "tonight", said)
    said = re.sub(r"\bthis (morning|afternoon)\b", "today", said)
    said = re.sub(r"\bsat\b(?! (view|map))", "saturday", said)
    said = re.sub(r"\b(on|for|weather|forecast|and) sun\b", "sunday", said)
    known: tuple[Day, ...] = get_args(Day)
    return tuple(dict.fromkeys(day for word in said.split() for day in known if day == word))


def _place_kind(said: str) -> str:
    nearest = re.search(r"\b(?:nearest|closest|next|nearby) (\w+)", said)
    return min(cues.cued(cues.PLACE_KINDS, nearest[1] if nearest else ""), default="town")


def _ordinal(said: str) -> int | None:
    if re.search(r"\bother (one|fire)\b", said):
        return 1
    match = re.search(rf"\b({'|'.join(ORDINALS)})( one| fire|( [?.])*$)", said)
    return ORDINALS[match[1]] if match else None


def _direction(text: str) -> Literal["nobo", "sobo"] | None:
    going = r"(?:heading|headed|going|hiking|walking)"
    match = re.search(rf"\b(?:([ns])obo|([ns])o\w+ ?bound|{going} ([ns])o[ru]th)\b", text.lower())
    if not match:
        return None
    return "nobo" if "n" in match.groups() else "sobo"


def _units(text: str) -> Literal["imperial", "metric"] | None:
    text = text.lower()
    if re.search(r"\b(imperial|fahrenheit|(in|use|to|prefer) miles|(no|not) (km|metric))\b", text):
        return "imperial"
    return "metric" if re.search(r"(\b|\d)(metric|kms?|kilomet\w+|celsius)\b", text) else None
