"""From a text to a request, knowing of the conversation only where and on which trail it is."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from trailtext.brains.rules import cues, limit_cues, own_words, urgency
from trailtext.brains.rules.accounting import Account, account_for
from trailtext.brains.rules.clauses import Clause, clauses_of
from trailtext.brains.rules.map_wishes import map_wish
from trailtext.brains.rules.mentions import trail_in
from trailtext.brains.rules.places import Trails, sort_places, take_places
from trailtext.brains.rules.request import (
    ALONG_THE_TRAIL,
    TO_AN_END,
    Kind,
    MapWish,
    Note,
    Request,
    WatchWish,
)
from trailtext.brains.rules.roads import names_a_road, take_road_question
from trailtext.brains.rules.watch_wishes import take_watch
from trailtext.brains.rules.words import GRAMMAR, PLACE, TRAIL_KEYS
from trailtext.domain.extent import Point
from trailtext.domain.units import KM_PER_MILE
from trailtext.state.conversations import Mention
from trailtext.text.emergency import emergency_language
from trailtext.text.language import language_of
from trailtext.tools.reply import Day, Remark, Sky
from trailtext.wording.limits import ERRANDS

MAX_RADIUS_MILES = 3000
_SENSITIVE = r"(ok|okay|bad|safe) (for|with) (\w+ ){0,3}(asthma|kids?|child|children)"
ORDINALS = {"first": 0, "1st": 0, "second": 1, "2nd": 1, "third": 2, "3rd": 2, "last": -1}
CONDITIONS = {Kind.WEATHER, Kind.AIR, Kind.AVALANCHE, Kind.SUN}


_LENGTH = r"(?<![\d.,-])(\d{1,4}(?:\.\d+)?)[ -]?(miles?|millas|mi|kms?|kilomet\w+)\b"
_LENGTH += r"(?! (?:north|south|east|west|[nsew]{1,2}\b|to go))"
_RADIUS = re.compile(
    r"(?:\b(?:within|w/in|w/i|inside|radius(?: of)?|in(?: a)?|next|out to|try|(?:what|how) about"
    r"|fires?) )"
    rf"{_LENGTH}|{_LENGTH}(?= (?:radius|around|of|out|ahead)\b)|^{_LENGTH}\W*$",
    re.IGNORECASE,
)


def understand(text: str, near: Point | None = None, trails: Trails = tuple) -> Request:
    rest, wish = take_watch(text)
    if wish is None or (wish.action != "end" and emergency_language(text)):
        return _understand(text, near, trails)
    request = _understand(rest, near, trails, all_ask=wish.action == "set")
    if wish.action in ("end", "list"):  # the rest of the text is a request of its own
        return replace(request, text=text, kinds=request.kinds | {Kind.WATCH}, watch=wish)
    whole = _understand(text, near, trails)  # in which an "if" is still an "if"
    errands = [one for one in whole.limits if one in ERRANDS]
    notes = request.notes - ({Note.SIGHTING} - whole.notes)
    request = replace(request, limits=(*errands, *request.limits), notes=notes)
    is_of_more = bool(request.limits or request.unanswered or request.passed_over)
    if wish.action == "other" or (wish.is_vague and is_of_more):
        return _without_an_alert(text, request, wish)
    return replace(
        request,
        text=text,
        kinds=frozenset({Kind.WATCH}) | (request.kinds & {Kind.FAMILY}),
        # A fire is what may come, unless it has given its name to a closure.
        places=tuple(
            one for one in request.places if one.form != "fire" or "closure" in wish.kinds
        ),
        map=MapWish(),
        watch=replace(wish, asks_more=wish.asks_more or is_of_more),
        limits=tuple(one for one in request.limits if one in ERRANDS),
        unanswered=(),
        passed_over=(),
    )


def _without_an_alert(text: str, request: Request, wish: WatchWish) -> Request:
    """They are told how things stand now, if we know, and that nothing was set."""
    errands = tuple(one for one in request.limits if one in ERRANDS)
    return replace(
        request,
        text=text,
        kinds=request.kinds if wish.action == "other" else frozenset(),
        places=tuple(one for one in request.places if one.sure),
        limits=errands or (Remark.NO_SUCH_ALERT,),
        unanswered=(),
        passed_over=(),
    )


def _understand(text: str, near: Point | None, trails: Trails, all_ask: bool = False) -> Request:
    rest, asks_of_a_road = take_road_question(text)
    rest, radius_miles = _take_radius(rest)
    whole, places = take_places(rest, near, trails)
    clauses = clauses_of(whole)
    account = account_for(clauses, all_ask=all_ask)
    if emergency_language(text):  # which has its own answer, whatever its words
        account = Account(whole, whole, tuple(one for one in account.limits if one in ERRANDS))
    said = account.said
    notes = _notes(text, clauses, account)
    kinds = _kinds(account, notes)
    if not kinds and Note.DETAILS in notes and places and places[0].form == "name":
        kinds = {Kind.FIRES}
        if not cues.has("it|that|those", said):  # "how big is Bolt Creek"
            places[0] = replace(places[0], form="fire")
    if Kind.NEAREST in kinds and any(place.form == "fire" for place in places):
        kinds.discard(Kind.FIRES)  # the word was part of its name
    wish = _wish(said, kinds)
    terse = all(word in GRAMMAR or not word.isalpha() for word in whole.split())
    direction = own_words.direction(text, lambda: trail_in(text) or next(iter(trails()), None))
    direction = None if Note.SOMEONE_ELSE in notes else direction
    is_bare = terse and wish == MapWish() and not kinds and len(places) == 1
    is_bare = is_bare and not (places[0].form == "mile" and Note.QUESTION in notes)
    is_walking = bool(direction) or _sets_out(said, kinds, notes)
    is_offered = is_bare or is_walking or own_words.opens_at_a_place(text, clauses)
    own_place = own_words.own_place(clauses, places, notes, is_offered)
    if Kind.DISTANCE in kinds or (kinds and kinds <= ALONG_THE_TRAIL):
        notes = _of_a_walk(notes)
    asked_about, asides = sort_places(clauses, places, own_place, notes, kinds)
    limits = _limits(account, whole, notes, asks_of_a_road)
    if notes & {Note.SIGHTING, Note.LIGHTNING} or Kind.FAMILY in kinds:  # the rest is detail
        limits, account = [one for one in limits if one in ERRANDS], Account(said)
    request = Request(
        text=text,
        kinds=frozenset(kinds),
        notes=frozenset(notes - ({Note.MOVED} if own_place else set())),
        places=asked_about,
        stray_names=tuple(one for one in places if not one.sure and one.form == "name"),
        own_place=own_place,
        own_trail=own_words.own_trail(clauses, places) or (trail_in(rest) if own_place else None),
        asides=asides,
        elsewhere=tuple(one for one in own_words.elsewhere(clauses, places) if one != own_place),
        kinds_at=_kinds_at(said, places),
        limits=tuple(limits),
        unanswered=account.unanswered,
        # The rules know too few words of other languages to tell which ones matter.
        passed_over=account.passed_over if language_of(text) in ("en", None) else (),
        terms=account.terms
        or (("aqi",) if cues.has(_SENSITIVE, said) and Kind.AIR in kinds else ()),
        when=_sky_sought(account.asked or said),
        radius_miles=radius_miles,
        days=_days_asked(clauses, kinds),
        place_kind=_place_kind(said),
        ordinal=_ordinal(said),
        map=wish,
        direction=direction,
        units=own_words.units(text),
        is_terse=terse,
    )
    only_fires = all(place.form == "fire" for place in request.places)
    trail = next(filter(None, map(TRAIL_KEYS.get, said.split())), None)
    if trail and only_fires and not wish.is_change and not asides:
        return replace(request, places=(*request.places, Mention(trail.name, "trail")))
    return request


def _sets_out(said: str, kinds: set[Kind], notes: set[Note]) -> bool:
    """Whether its one mile or position is where they are. In "water at mile 12?" it need not be."""
    is_from_it = (
        said.startswith(PLACE) if notes & TO_AN_END else cues.has("next|nearest|closest", said)
    )
    return bool(kinds & {Kind.AHEAD, Kind.BAIL} or (kinds & ALONG_THE_TRAIL and is_from_it))


def _of_a_walk(notes: set[Note]) -> set[Note]:
    """Its ends are no stretch, since it has a direction. And it is no detail of a fire."""
    ending = {Note.TO_A_PLACE} if Note.BETWEEN in notes else set()
    return notes - {Note.BETWEEN, Note.DETAILS} | ending


def _limits(account: Account, whole: str, notes: set[Note], asks_of_a_road: bool) -> list[Remark]:
    also = {
        Remark.NO_ROAD_DATA: asks_of_a_road,
        Remark.CANNOT_CONTACT_ANYONE: cues.has("checking in", whole),  # it reaches nobody
        Remark.NO_SUCH_ALERT: Note.LATER in notes and not {*account.limits} & ERRANDS,
    }
    return [*account.limits, *(limit for limit, is_met in also.items() if is_met)]


def _notes(text: str, clauses: Sequence[Clause], account: Account) -> set[Note]:
    whole = " ".join(one.said for one in clauses)
    notes = cues.cued(cues.NOTES, account.said)
    notes |= cues.cued(cues.NOTES, whole) & {Note.SOMEONE_ELSE, Note.HERE, Note.LATER}
    notes |= {Note.PAST} if Note.MOVEMENT in notes else set()
    if cues.has("fires|nearest|closest|biggest|largest|any|town", account.said):
        notes -= {Note.DETAILS, Note.PAST}  # it is not about one known fire
    asking = [one.said for one in clauses if one.asks]
    found = {
        Note.EMERGENCY: emergency_language(text),
        Note.SIGHTING: any(map(urgency.sees_fire, clauses)),
        Note.LIGHTNING: any(map(urgency.is_under_lightning, clauses)),
        Note.OVERDUE: urgency.is_overdue(clauses)
        and Remark.CANNOT_CONTACT_ANYONE not in account.limits,
        Note.ABOUT_THEM: any(cues.has(cues.NOTES[Note.SOMEONE_ELSE], one) for one in asking),
        Note.THANKS: text.strip() and not whole,  # an emoji
        Note.THEIR_PLACE: own_words.has_anothers_place(clauses),
        Note.NUMBERED_ROAD: names_a_road(text),
        Note.FIRST_AID: account.asks_first_aid,
        Note.MOVED: cues.has(limit_cues.MOVED, whole),
    }
    return notes | {note for note, is_there in found.items() if is_there}


def _take_radius(text: str) -> tuple[str, float | None]:
    match = _RADIUS.search(text)
    if not match:
        return text, None
    figure, unit = (group for group in match.groups() if group)
    miles = float(figure) / (KM_PER_MILE if unit.lower().startswith("k") else 1)
    start = match.start() + match[0].index(figure)
    rest = f"{text[:start]}radius{text[match.end() :]}"
    return rest, min(round(miles, 2), MAX_RADIUS_MILES) or None


def _kinds(account: Account, notes: set[Note]) -> set[Kind]:
    said = account.said
    kinds = _cued_kinds(account)
    implied = {
        Kind.FAMILY: Note.OVERDUE in notes,
        Kind.FIRES: Note.SIGHTING in notes
        or Remark.NO_EVACUATION_DATA in account.limits
        or cues.has("wind (pushing|blowing) it", said),
        Kind.AIR: Note.SIGHTING in notes and cues.has(r"smell\w*|ash", said),
    }
    kinds |= {kind for kind, is_implied in implied.items() if is_implied}
    if kinds & {Kind.FIRES, Kind.NEAREST}:  # whose answers give distances
        kinds.discard(Kind.DISTANCE)
    if Kind.AHEAD in kinds:
        is_about_conditions = (
            kinds & (CONDITIONS | {Kind.NEAREST, Kind.DISTANCE}) and Kind.FIRES not in kinds
        )
        kinds.discard(Kind.AHEAD if is_about_conditions else Kind.FIRES)
    if Note.SMOKE in notes and Note.SIGHTING not in notes and not map_wish(said).is_change:
        kinds.add(Kind.AIR)
        if cues.has(cues.SMOKE_AS_AIR, said) and not cues.has("(wild)?fires?|from", said):
            kinds -= {Kind.FIRES, Kind.WEATHER}
    if Kind.BAIL in kinds:
        kinds -= {Kind.FIRES, Kind.AHEAD, Kind.TRAILHEAD, Kind.ROAD}
        kinds -= set() if cues.has("(nearest|closest) towns?", said) else {Kind.NEAREST}
    if len(kinds) > 1:
        kinds.discard(Kind.BRIEFING)
    if kinds == {Kind.BRIEFING} and {*_days(said)} - {"today", "tonight"}:
        kinds.add(Kind.WEATHER)  # "is it safe tomorrow?"
    return kinds


def _cued_kinds(account: Account) -> set[Kind]:
    kinds = cues.cued(cues.KINDS, account.asked)
    if not account.kinds:
        return kinds or cues.cued(cues.KINDS, account.said)
    if account.kinds & ALONG_THE_TRAIL:  # whose answers give distances
        kinds.discard(Kind.DISTANCE)
    if Kind.WATER in account.kinds and _place_kind(account.said) == "spring":
        kinds.discard(Kind.NEAREST)
    if not cues.has(cues.TOPIC, account.asked):  # "any huts ahead?"
        kinds -= {Kind.AHEAD, Kind.FIRES}
    return kinds | account.kinds


def _kinds_at(said: str, places: Sequence[Mention]) -> dict[Mention, frozenset[Kind]]:
    """For "fires near Stevens Pass and weather at Easton", in which each place has its question."""
    leads = said.split(PLACE)[: len(places)] if len(places) > 1 else []
    each = [frozenset(cues.cued(cues.KINDS, lead)) for lead in leads]
    return dict(zip(places, each, strict=False)) if all(each) and len({*each}) > 1 else {}


def _sky_sought(said: str) -> Sky | None:
    """What to look for in the whole forecast, unless they ask about the present."""
    if cues.has(
        "now(?! (and|at))|currently|weather(?! window)|(is|its) (it )?(raining|snowing|freezing)",
        said,
    ):
        return None
    found = [sky for sky, cue in cues.SKIES.items() if cues.has(cue, said)]
    asks_of_an_end = cues.has("when|whens|what time|how long|window|will", said)
    if "dry" in found and not (
        asks_of_an_end and (found[1:] or cues.has("clear|dry|window", said))
    ):
        found.remove("dry")
    return found[0] if len(found) == 1 or "dry" in found else None


def _wish(said: str, kinds: set[Kind]) -> MapWish:
    """Only what can be drawn is a wish for a map, which "show me the forecast" is not."""
    if Kind.CLIMB in kinds and not cues.has("maps?", said):  # its picture is the profile
        return MapWish()
    drawable = not kinds - {Kind.FIRES, Kind.AHEAD, Kind.BRIEFING}
    wish = map_wish(said)
    if drawable or re.search(r"\bmaps?\b", said):
        return wish
    return wish if wish.asked and kinds & {Kind.FIRES, Kind.WHERE} else MapWish()


def _days_asked(clauses: Sequence[Clause], kinds: set[Kind]) -> tuple[Day, ...]:
    """Those of the question itself, if it has any: "did 22 miles today. weather tomorrow?"."""
    asking = " ".join(one.said for one in clauses if one.asks or cues.has(cues.TOPIC, one.said))
    days = _days(asking) or _days(" ".join(one.said for one in clauses))
    return ("week",) if not days and kinds == {Kind.AIR} and cues.has("when", asking) else days


def _days(said: str) -> tuple[Day, ...]:
    said = said.replace("day after tomorrow", "overmorrow").replace("weekend", "saturday sunday")
    said = re.sub(r"\b(next (few|\d|couple( of)?) days|\d day|extended|outlook)\b", "week", said)
    said = re.sub(r"\b(this evening|overnight)\b", "tonight", said)
    said = re.sub(r"\bthis (morning|afternoon)\b", "today", said)
    said = re.sub(r"\bsat\b(?! (view|map))", "saturday", said)
    said = re.sub(r"\b(on|for|weather|forecast|and) sun\b", "sunday", said)
    said = re.sub(
        r"\b(before|until|till?|thru|through|now and)(?= (the )?\w*(day|morrow)\b)",
        "and_before",
        said,
    )
    known: tuple[Day, ...] = get_args(Day)
    return tuple(dict.fromkeys(day for word in said.split() for day in known if day == word))


def _place_kind(said: str) -> str:
    nearest = re.search(
        r"\b(?:nearest|closest|next|nearby|(?:to|is) (?:a|the)(?! nearest| closest| next)) (\w+)",
        said,
    )
    return min(cues.cued(cues.PLACE_KINDS, nearest[1] if nearest else ""), default="town")


def _ordinal(said: str) -> int | None:
    if re.search(r"\bother (one|fire)\b", said):
        return 1
    match = re.search(rf"\b({'|'.join(ORDINALS)})( one| fire|( [?.])*$)", said)
    return ORDINALS[match[1]] if match else None
