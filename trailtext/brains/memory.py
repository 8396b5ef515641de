"""What to remember of a turn, so that a follow-up works whichever brain answered."""

from collections.abc import Sequence
from datetime import datetime

from trailtext.brains.decision import Decision
from trailtext.brains.heard import Heard
from trailtext.brains.rules.follow_ups import open_topic
from trailtext.brains.rules.request import ASKED_BY
from trailtext.domain.must_tell import MustTell
from trailtext.domain.place import Region, Spot, Stretch
from trailtext.state.conversations import (
    Conversation,
    Exchange,
    GeneralExchange,
    LastMap,
    Mention,
    Question,
    Topic,
)
from trailtext.tools.call import Step
from trailtext.tools.contract import Failure
from trailtext.tools.layers import LAYER_TYPES, Around, TrailMiles
from trailtext.tools.maps import MapLink
from trailtext.tools.reply import ABOUT_HAZARDS, Remark
from trailtext.tools.searches import with_inner
from trailtext.trails.catalogue import trail_named_in
from trailtext.wording.findings import Findings, questions_of
from trailtext.wording.fitting import Fitted


def after(
    heard: Heard,
    decision: Decision,
    findings: Findings,
    reply: Fitted,
    general: GeneralExchange | None,
    steps: Sequence[Step],
) -> Conversation:
    earlier, now = heard.earlier, heard.situation.now
    topic, last_map = decision.topic or _topic(findings, heard.situation.sent_at), earlier.last_map
    topic = topic and topic.model_copy(update={"trail": _trail(heard, findings)})
    if last_map and earlier.topic and topic and topic.places != earlier.topic.places:
        last_map = last_map.model_copy(update={"is_the_topic": False})
    fires = [
        fact.fire for fact in reply.told if fact.fire and (fact.is_asked or not findings.plan.fire)
    ]
    exchange = Exchange(asked=heard.reading.text, answered=reply.text, at=now, general=general)
    told = [one for fact in reply.told for one in fact.tells]
    # So that a watch which this text moves does not repeat even the hazards that were not required.
    told += [MustTell(about=name) for fact in reply.told if fact.hazards for name in fact.names]
    topic = _with_fires(topic, earlier.topic, fires) if topic else earlier.topic
    if topic and earlier.topic and not (fires or ABOUT_HAZARDS & {*findings.plan.asked}):
        topic = topic.model_copy(update={"fires": earlier.topic.fires})
    lead = next((fact.subject for fact in reply.told[:1]), None)
    if topic and (lead or findings.plan.asked):
        topic = topic.model_copy(update={"lead": lead})
    if topic and heard.update.hiker.trail != earlier.hiker.trail:
        topic = topic.model_copy(update={"trail": heard.update.hiker.trail})
    is_of_them = topic and topic.is_of_someone_else and topic.places
    return earlier.after(exchange, told).model_copy(
        update={
            "hiker": heard.remembered,
            "topic": topic,
            "someone_else": topic if is_of_them else earlier.someone_else,
            "question": decision.question or _question(findings, heard.request.text, now),
            "last_map": _last_map(steps, last_map, now),
        }
    )


def _topic(findings: Findings, now: datetime) -> Topic | None:
    asked = {*findings.plan.asked}
    answers = [one.step for one in findings.each if one.answers and one.step.place]
    answers = [step for step in answers if asked & {*questions_of(step)}]
    if not answers:
        return None
    place = _mention(answers[0])
    return Topic(
        kinds=sorted(kind for kind, meant in ASKED_BY.items() if asked.issuperset(meant)),
        places=[] if place.location.lower() == "me" else [place],
        at=now,
        days=list(findings.plan.days),
    )


def _trail(heard: Heard, findings: Findings) -> str | None:
    """A pass that they only ask about does not move them to the trail that crosses it."""
    places = [one.step.place for one in findings.each if one.answers]
    on_trails = [one for one in places if isinstance(one, Spot | Stretch) and one.trail]
    for place in on_trails:
        is_theirs = place.given_by in ("mile", "position") or heard.request.own_place
        if is_theirs or isinstance(place, Stretch):
            return place.trail
    # A trail whose miles could not be had is still the one that the next mile is on.
    unplaced = (one.step for one in findings.each if one.answers and not one.step.place)
    wholes = (place.name for place in places if isinstance(place, Region))
    for words in (*(_mention(step).location for step in unplaced), *wholes):
        if named := trail_named_in(words):
            return named.name
    before = open_topic(heard.earlier, heard.situation.now)
    if before and before.trail:
        return before.trail
    return on_trails[0].trail if on_trails and not heard.update.hiker.position else None


def _question(findings: Findings, waiting: str, now: datetime) -> Question | None:
    for step in (one.step for one in findings.each if one.answers):
        if isinstance(failure := step.result, Failure) and failure.is_about_the_place:
            return Question(waiting=waiting, about=step.location, choices=failure.choices, at=now)
    is_asked_where = Remark.ASK_WHERE in findings.plan.remarks
    return Question(waiting=waiting, about=None, at=now) if is_asked_where else None


def _with_fires(topic: Topic, before: Topic | None, fires: Sequence[str]) -> Topic:
    """The fires that the reply names. A reply about just one of the last list keeps that list."""
    named = list(dict.fromkeys(fires))
    if before and before.places == topic.places and len(named) <= 1 and {*named} <= {*before.fires}:
        return topic.model_copy(update={"fires": before.fires, "fire": next(iter(named), None)})
    return topic.model_copy(update={"fires": named})


def _last_map(steps: Sequence[Step], before: LastMap | None, now: datetime) -> LastMap | None:
    queued: list[Step] = []
    for step in with_inner(steps):
        if step.name in LAYER_TYPES and step.place:
            queued.append(step)
        elif isinstance(step.result, MapLink):
            is_redrawn = before and step.result.changes
            before, queued = before if is_redrawn else _drawn(queued, now), []
    return before


def _drawn(queued: Sequence[Step], now: datetime) -> LastMap | None:
    if not (queued and (place := (first := queued[0]).place)):
        return None
    radius_miles = first.given.radius_miles if isinstance(first.given, Around) else None
    return LastMap(
        place=place.name, location=_mention(first).words, radius_miles=radius_miles, fetched_at=now
    )


def _mention(step: Step) -> Mention:
    if isinstance(given := step.given, TrailMiles):
        return Mention(given.trail_name, "trail", given.from_mile, given.to_mile)
    return Mention(step.location or "", "name")
