"""Filling in what a text leaves unsaid, from what went before."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from trailtext.brains.rules.lookups import Lookups
from trailtext.brains.rules.mentions import trail_in
from trailtext.brains.rules.places import Trails
from trailtext.brains.rules.request import (
    ALONG_THE_TRAIL,
    LANDMARKS,
    TO_AN_END,
    WAY_OF_LOOKING,
    Kind,
    Note,
    Request,
)
from trailtext.brains.rules.understanding import CONDITIONS, understand
from trailtext.brains.rules.watch_wishes import other_time
from trailtext.brains.rules.words import GRAMMAR, TRAIL_KEYS, land_name, read_words, state_code
from trailtext.domain.extent import Point
from trailtext.domain.place import Spot
from trailtext.state.conversations import Conversation, Mention, Question, Topic
from trailtext.text.names import bare_fire_name
from trailtext.tools.places import LOCATE
from trailtext.tools.reply import Asked
from trailtext.trails.catalogue import DEFAULT_TRAIL, LONG_TRAILS, trail_named_in

QUESTION_OPEN_FOR = timedelta(hours=6)  # a satellite text can take a long time each way
TOPIC_OPEN_FOR = timedelta(hours=12)
FURTHER_MILES = 50  # for "and after that?"
_NEVER_CONTINUED = {Kind.FAMILY, Kind.WATCH}
_FROM_THEIR_SPOT = {Kind.AHEAD, *ALONG_THE_TRAIL}
_WALKS = {Kind.BAIL, Kind.DISTANCE, *ALONG_THE_TRAIL}
_NAMES_IT = {Note.FLAMES, Note.HOTSPOTS, Note.CLOSURES}
_LEADS: dict[str | None, tuple[Kind, Note]] = {
    Asked.HOTSPOTS: (Kind.FIRES, Note.HOTSPOTS),
    Asked.CLOSURES: (Kind.FIRES, Note.CLOSURES),
    Asked.WARNINGS: (Kind.WEATHER, Note.WARNINGS),
}
_FILLER = GRAMMAR | {"state", "county"}


def open_topic(conversation: Conversation, now: datetime) -> Topic | None:
    topic = conversation.topic
    return topic if topic and now - topic.at <= TOPIC_OPEN_FOR else None


def trails_in_hand(
    conversation: Conversation, position: Point | None, lookups: Lookups, now: datetime
) -> Iterator[str]:
    """After a text about another trail, "and mile 12?" is not in the Californian desert."""
    question, topic = conversation.question, open_topic(conversation, now)
    is_open = question and now - question.at <= QUESTION_OPEN_FOR
    if question and is_open and (trail := trail_in(question.about or question.waiting)):
        yield trail
    if topic and topic.trail:
        yield topic.trail
    if conversation.hiker.trail:
        yield conversation.hiker.trail
    spot = lookups.step(LOCATE, location=str(position)).place if position else None
    if isinstance(spot, Spot) and spot.trail:
        yield spot.trail


def resume(
    request: Request,
    question: Question | None,
    near: Point | None,
    trails: Trails,
    now: datetime,
    located: bool,
) -> Request:
    """The request that was waiting, if this text answers our question. `located`: by a device."""
    if question is None or now - question.at > QUESTION_OPEN_FOR:
        return request
    if request.kinds or request.map.asked or request.limits or Note.EMERGENCY in request.notes:
        return request
    waiting = understand(question.waiting, near, trails)
    place = _answered_place(request, question)
    if place is None:
        is_only_a_position = located and request.is_terse and question.about is None
        goes_on = question.about and not located and (request.days or Note.EASING in request.notes)
        return waiting if is_only_a_position or goes_on else request  # which is then asked again
    about = (question.about or "").removesuffix(" Fire")
    doubted = next((one for one in waiting.places if one.location == about), None)
    doubted = doubted or next(iter(waiting.places), None)
    if doubted and place.form == "name" and doubted.form in ("trail", "mile") and question.choices:
        place = replace(doubted, location=place.location)
    is_own = question.about is None or (doubted is not None and doubted == waiting.own_place)
    is_of_them = Note.ABOUT_THEM in waiting.notes
    own_place = request.own_place if question.about is None else place if is_own else None
    return replace(
        waiting,
        notes=waiting.notes - {Note.MOVED},
        places=tuple(place if one == doubted else one for one in waiting.places) or (place,),
        own_place=None if is_of_them else own_place,
        direction=request.direction or waiting.direction,
    )


def retimed(
    text: str, conversation: Conversation, near: Point | None, trails: Trails
) -> Request | None:
    """For "make it 5:30", straight after asking for a daily forecast."""
    if not (conversation.history and (at := other_time(text))):
        return None
    last = understand(conversation.history[-1].asked, near, trails)
    if not (last.watch and last.watch.action == "set" and last.watch.kinds == ("weather",)):
        return None
    return replace(last, watch=replace(last.watch, at=at))


def _answered_place(request: Request, question: Question) -> Mention | None:
    given = next(iter(request.places), None)
    if question.about is None or (given and given.form in ("position", "link")):
        return given
    if choice := _choice(request, question):
        return Mention(choice, "name")
    if given and "+" in question.about:  # a short plus code, and the town that it is near
        return Mention(f"{question.about} {given.location}", "position")
    return _narrowed(request, question.about.split(",")[0], bool(question.choices)) or given


def _narrowed(request: Request, name: str, has_namesakes: bool) -> Mention | None:
    """The name in doubt, with a state, the trail or a neighbour that singles it out."""
    words = read_words(request.text)
    keys = {word.key for word in words}
    typed = [word.typed.upper() if len(words) == 1 else word.typed for word in words]
    state = next((f", {code}" for one in typed if (code := state_code(one))), "")
    if land := land_name(" ".join(word.typed for word in words if word.key not in {"in", *".?!"})):
        return Mention(f"{name}, {land}", "name")
    others = [
        place.location
        for place in request.places
        if not state_code(place.location.upper()) and not place.location.startswith((*LONG_TRAILS,))
    ]
    if others:
        is_neighbour = (
            has_namesakes and keys & {"near", "by"} and name.lower() not in others[0].lower()
        )
        return Mention(f"{name} near {others[0]}", "name") if is_neighbour else None
    trail = trail_named_in(request.text) or (DEFAULT_TRAIL if "trail" in keys else None)
    if has_namesakes and trail and trail.name not in name:
        return Mention(f"{name}{state} on the {trail.name}", "name")
    return Mention(name + state, "name") if state else None


def _choice(request: Request, question: Question) -> str | None:
    choices = question.choices
    number = re.fullmatch(r"\W*(?:number |no\.? ?)?(\d)\W*", request.text.lower())
    index = int(number[1]) - 1 if number else request.ordinal
    if index is not None:
        return choices[index] if -1 <= index < len(choices) and choices else None
    if len(choices) == 1 and re.match(r"\W*y(es|eah|ep|up)?\b", request.text.lower()):
        return choices[0]
    said = _terms(request.text)
    if "marker" in request.text.lower() or "canada" in said:  # the two readings of a sobo mile
        figures = set(re.findall(r"\d+", question.about or ""))
        same = [one for one in choices if figures & set(re.findall(r"\d+", one))]
        other = [one for one in choices if one not in same]
        if len(same) == len(other) == 1:
            return other[0] if "canada" in said else same[0]
    scores = [len(said & _terms(choice)) for choice in choices]
    best = max(scores, default=0)
    unexplained = said - set(TRAIL_KEYS) - set().union(*map(_terms, choices))
    is_clear = best > min(scores, default=0) and scores.count(best) == 1 and not unexplained
    return choices[scores.index(best)] if is_clear else None


def _terms(text: str) -> set[str]:
    words = [word for word in read_words(text) if not word.is_mark]
    terms = {
        state_code(word.typed.upper() if len(words) == 1 else word.typed) or word.key
        for word in words
    }
    rounded = {
        str(round(float(term))) if term[0].isdigit() and "." in term else term for term in terms
    }
    return rounded - (_FILLER - set(TRAIL_KEYS))


def complete(request: Request, conversation: Conversation, now: datetime, located: bool) -> Request:
    """With kinds and places where they can be inferred. No places means the hiker's position."""
    topic = open_topic(conversation, now)
    is_a_whole_trail = any(request.places == (Mention(name, "trail"),) for name in LONG_TRAILS)
    if is_a_whole_trail and _means_their_stretch(request, located):
        request = replace(request, places=())
    if located and Note.EMERGENCY in request.notes:  # "I'm in agony" names no place
        request = replace(request, places=())
    if not request.kinds and (request.is_declined or _only_names_their_trail(request, located)):
        return request
    if topic and not (request.kinds or request.places) and Note.OVER in request.notes:
        request = _whether_it_is_over(request, topic)
    if topic and _goes_on_with_the_walk(request, topic):
        return _of_the_same_walk(request, topic, located)
    return _filled_in(request, conversation, now, located)


def _filled_in(
    request: Request, conversation: Conversation, now: datetime, located: bool
) -> Request:
    topic = open_topic(conversation, now)
    continues = topic is not None and _continues(request)
    if topic and continues:
        request = _continued(request, topic)
    if topic and (continues or Kind.DISTANCE in request.kinds):
        places = (_in_state_of(topic, _as_a_fire_of(topic, one)) for one in request.places)
        request = replace(request, places=tuple(places))
    if Kind.DISTANCE in request.kinds and any(one.form == "fire" for one in request.places):
        request = replace(request, kinds=request.kinds - {Kind.DISTANCE} | {Kind.FIRES})
    if not request.kinds:
        request = replace(request, kinds=_default_kinds(request, located))
    if theirs := _where_they_were(request, conversation, now, located):
        return replace(request, places=theirs)
    if topic and not request.places and _keeps_place(request, conversation, continues, located):
        sets_out = Note.TO_A_PLACE in topic.manner and request.kinds & {
            Kind.BAIL,
            *_FROM_THEIR_SPOT,
        }
        return replace(request, places=tuple(topic.places[:1] if sets_out else topic.places))
    return request


def _where_they_were(
    request: Request, conversation: Conversation, now: datetime, located: bool
) -> tuple[Mention, ...]:
    """For a question about someone else, even after the sender has asked about their own town."""
    topic = conversation.someone_else
    is_unsaid = not (request.places or located or Note.HERE in request.notes)
    is_open = topic and now - topic.at <= TOPIC_OPEN_FOR
    return (
        tuple(topic.places)
        if topic and is_open and is_unsaid and Note.ABOUT_THEM in request.notes
        else ()
    )


def _only_names_their_trail(request: Request, located: bool) -> bool:
    return bool(request.own_trail) and not (request.own_place or request.map.asked or located)


def _whether_it_is_over(request: Request, topic: Topic) -> Request:
    """ "It" is the rain after a forecast, and otherwise the fire that was told of."""
    is_of_a_fire = topic.fires and not {*topic.kinds} <= CONDITIONS
    implied = {Note.MOVEMENT, Note.PAST, Note.QUESTION} if is_of_a_fire else {Note.AGAIN}
    return replace(request, notes=request.notes | implied)


def _goes_on_with_the_walk(request: Request, topic: Topic) -> bool:
    """Then "how far is it?" is of the camp that they asked for, and not of a fire told with it."""
    if not topic.kinds or not {*topic.kinds} <= _WALKS or request.own_place:
        return False
    if request.radius_miles and TO_AN_END & {*topic.manner}:
        return False
    is_its_profile = Note.PROFILE in request.notes and {*topic.kinds} <= {Kind.CLIMB, Kind.DISTANCE}
    if Note.MORE_OF_THE_WALK in request.notes or (
        is_its_profile and not request.notes & {Note.HERE, *TO_AN_END}
    ):
        return not request.places and request.kinds <= {Kind.AHEAD, Kind.CLIMB}
    if request.kinds or request.days or request.notes & {Note.DETAILS, Note.PAST}:
        return False
    is_drawn = Kind.BAIL in topic.kinds or not request.map.asked
    is_turned = bool(request.notes & WAY_OF_LOOKING) and not request.places
    return is_drawn and request.ordinal is None and (is_turned or _continues(request))


def _of_the_same_walk(request: Request, topic: Topic, located: bool) -> Request:
    manner = {one for one in Note if one in topic.manner}
    manner -= WAY_OF_LOOKING if request.direction or request.notes & WAY_OF_LOOKING else set()
    has_moved = (located or Note.HERE in request.notes) and not (
        Note.TO_A_PLACE in manner or Kind.DISTANCE in topic.kinds
    )
    named = tuple(_in_state_of(topic, _as_a_fire_of(topic, one)) for one in request.places)
    kinds = {Kind.CLIMB} if Note.PROFILE in request.notes else {*map(Kind, topic.kinds)}
    looks_on = Note.MORE_OF_THE_WALK in request.notes and {*topic.kinds} <= LANDMARKS
    further_miles = FURTHER_MILES if looks_on and not manner & TO_AN_END else None
    return replace(
        request,
        kinds=frozenset({Kind.FIRES} if any(one.form == "fire" for one in named) else kinds),
        notes=request.notes - {Note.DETAILS} | manner,
        places=named or (() if has_moved else tuple(topic.places)),
        radius_miles=request.radius_miles or further_miles or topic.radius_miles,
    )


def _continued(request: Request, topic: Topic) -> Request:
    if Note.DETAILS in request.notes and not request.notes & _NAMES_IT:
        request = _about_the_lead(request, topic)
    if request.kinds:
        return request
    kinds = _continued_kinds(request, topic)
    return replace(
        request,
        kinds=kinds,
        radius_miles=request.radius_miles or _continued_miles(kinds, topic),
        days=request.days or (("week",) if Note.EASING in request.notes else tuple(topic.days)),
        when=request.when or topic.when,
    )


def _continued_miles(kinds: frozenset[Kind], topic: Topic) -> float | None:
    """A watch's miles are its own, and a length of trail does not become a radius."""
    were_of_a_trail = _FROM_THEIR_SPOT & {*topic.kinds}
    if Kind.WATCH in topic.kinds or (were_of_a_trail and not kinds & _FROM_THEIR_SPOT):
        return None
    return topic.radius_miles


def _about_the_lead(request: Request, topic: Topic) -> Request:
    """ "It" is whatever led the last reply."""
    if request.kinds - {Kind.FIRES} or request.ordinal is not None or topic.lead not in _LEADS:
        return request
    if Note.EXTENT in request.notes and topic.lead == Asked.CLOSURES and topic.fires:
        return request
    kind, note = _LEADS[topic.lead]
    return replace(request, kinds=frozenset({kind}), notes=request.notes | {note})


def _as_a_fire_of(topic: Topic, place: Mention) -> Mention:
    """After a list of fires, "what about Birch?" is one of them."""
    is_listed = bare_fire_name(place.location) in map(bare_fire_name, topic.fires)
    return replace(place, form="fire") if is_listed and place.form == "name" else place


def _in_state_of(topic: Topic, place: Mention) -> Mention:
    """After Section J in Washington, "and section K?" is in Washington too."""
    last = re.match(r"(.+ )\w\w (?=Section)", topic.places[0].location) if topic.places else None
    if not last or not place.location.startswith(f"{last[1]}Section"):
        return place
    return replace(place, location=place.location.replace(last[1], last[0]))


def _means_their_stretch(request: Request, located: bool) -> bool:
    is_ahead = request.kinds & _FROM_THEIR_SPOT or (request.watch and request.watch.ahead)
    return located or Note.HERE in request.notes or bool(is_ahead)


def _continues(request: Request) -> bool:
    if request.notes & {Note.AGAIN, Note.EASING} or {Note.BETWEEN, Note.THERE} <= request.notes:
        return True
    if request.direction and Note.FOLLOW_UP in request.notes:  # "what about going south?"
        return True
    if request.notes & {Note.FOLLOW_UP, Note.THERE} or request.ordinal is not None:
        return bool(
            request.kinds or request.places or request.is_terse or request.ordinal is not None
        )
    if request.own_place or request.places:
        return False
    if Note.DETAILS in request.notes or (
        Note.PAST in request.notes and Note.QUESTION in request.notes
    ):
        return True
    adjusts = request.days or request.radius_miles or request.units or request.direction
    return not request.kinds and ((bool(adjusts) and request.is_terse) or request.map.asked)


def _continued_kinds(request: Request, topic: Topic) -> frozenset[Kind]:
    kinds = frozenset(kind for kind in Kind if kind in topic.kinds) - _NEVER_CONTINUED
    if request.ordinal is not None or request.notes & {Note.DETAILS, Note.PAST}:
        return frozenset({Kind.FIRES}) if topic.fires else frozenset()
    if request.days:  # fires have no forecast
        return kinds & CONDITIONS or frozenset({Kind.WEATHER})
    if request.map.asked and Kind.AHEAD not in kinds:
        return frozenset({Kind.FIRES})
    return kinds


def _keeps_place(
    request: Request, conversation: Conversation, continues: bool, located: bool
) -> bool:
    position_at, topic = conversation.hiker.positioned_at, conversation.topic
    if Note.ABOUT_THEM in request.notes and not (located or Note.HERE in request.notes):
        return True
    if Note.HERE in request.notes or request.kinds & {Kind.WHERE, Kind.BAIL, *_FROM_THEIR_SPOT}:
        exact = topic and all(one.form in ("position", "mile") for one in topic.places)
        is_only_clue = position_at is None and bool(exact) and Kind.WHERE not in request.kinds
        return is_only_clue or Note.THERE in request.notes
    is_one_fire = topic and any(one.form == "fire" for one in topic.places)
    if Note.AT_THEM in request.notes and position_at and not is_one_fire:
        return False
    is_a_distance = topic and {*topic.kinds} <= {
        Kind.DISTANCE,
        *ALONG_THE_TRAIL,
    }  # they are still at its start
    if located or ((is_one_fire or is_a_distance) and position_at):
        return continues
    return continues or position_at is None or (topic is not None and position_at <= topic.at)


def _default_kinds(request: Request, located: bool) -> frozenset[Kind]:
    if Note.EMERGENCY in request.notes:
        return frozenset({Kind.WHERE})
    is_of_a_fire = Note.MOVEMENT in request.notes and Note.QUESTION in request.notes
    if request.map.asked or request.map.is_change or is_of_a_fire:
        return frozenset({Kind.FIRES})
    is_asked_of_a_place = Note.QUESTION in request.notes and any(p.sure for p in request.places)
    if Note.EASING in request.notes or (request.days and (request.is_terse or is_asked_of_a_place)):
        return frozenset({Kind.WEATHER})
    asks_something_else = Note.QUESTION in request.notes and not request.is_terse
    is_exact = any(one.form in ("position", "mile") for one in request.places)
    if is_exact and Note.OPEN_QUESTION not in request.notes:
        return frozenset({Kind.BRIEFING})  # "camp at 2400 or 2430?"
    if asks_something_else or Note.THANKS in request.notes:
        return frozenset()
    names_a_place = request.places and (request.is_terse or any(one.sure for one in request.places))
    return frozenset({Kind.BRIEFING} if located or names_a_place else ())
