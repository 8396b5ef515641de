"""What is burning or closed: around a place, along a trail, or ahead of the hiker."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from trailtext.brains.rules.lookups import call_of
from trailtext.brains.rules.replies.inquiry import Inquiry
from trailtext.brains.rules.request import Kind, Note
from trailtext.brains.rules.subjects import Subject
from trailtext.domain.hazards import Hazard
from trailtext.tools.call import Call
from trailtext.tools.conditions import GET_WEATHER
from trailtext.tools.contract import Failure
from trailtext.tools.hazards import HAZARDS_ALONG_TRAIL, HAZARDS_NEAR, Hazards
from trailtext.tools.places import NEAREST_PLACES, NearPlace, NearPlaces
from trailtext.wording.conditions import alert_line, period_line
from trailtext.wording.gaps import feed_gaps
from trailtext.wording.hazard import ABREAST_MILES, BESIDE_TRAIL_MILES
from trailtext.wording.hazards import NEARBY_MILES, URGENT_MILES, HazardReport
from trailtext.wording.passage import Passage
from trailtext.wording.voice import mile_span
from trailtext.wording.wind import burning_nearby, wind_from_fire

H = TypeVar("H", bound=Hazard)

AHEAD_MILES = 100
PLACED_BY_A_TOWN = 5
FIRE_ALERT_WORDS = ("red flag", "fire", "evacuat", "smoke")
UNSEEN_FIRES = "There may be fires that I can't see."
SIGHTING_ADVICE = "Trust your eyes: move away from smoke and report it to 911. SOS if threatened."


def hazards_call(inquiry: Inquiry, subject: Subject) -> Call:
    radius = inquiry.request.radius_miles
    if subject.view.kind != "trail":
        is_reach = Kind.AHEAD in inquiry.request.kinds and subject.view.mile is not None
        return call_of(
            HAZARDS_NEAR, location=subject.location, radius_miles=None if is_reach else radius
        )
    return call_of(
        HAZARDS_ALONG_TRAIL,
        trail_name=subject.location,
        from_mile=subject.from_mile,
        to_mile=subject.to_mile,
        within_miles=radius,
    )


def hazards_at(inquiry: Inquiry, subject: Subject) -> Hazards | Failure:
    return inquiry.lookups.result(HAZARDS_NEAR, hazards_call(inquiry, subject))


def no_fire_data(inquiry: Inquiry, subject: Subject, failure: Failure) -> Passage:
    if failure.status == "not_covered":
        return Passage.of(failure.message)
    if failure.unavailable and not inquiry.voice.spanish:  # its message has any closed miles
        return Passage.of(failure.message, subject.view.statement(inquiry.voice))
    return inquiry.failed(subject, failure, "fire data", inquiry.voice.say(UNSEEN_FIRES))


def around(inquiry: Inquiry) -> list[Passage]:
    subject = inquiry.subject
    inquiry.lookups.fetch([hazards_call(inquiry, subject), *_weather_calls(subject)])
    found = hazards_at(inquiry, subject)
    if isinstance(found, Failure):
        return [no_fire_data(inquiry, subject, found), *_cautions(inquiry, None)]
    return _reported(inquiry, HazardReport(found, subject.view, inquiry.voice))


def ahead(inquiry: Inquiry) -> list[Passage]:
    subject, voice = inquiry.subject, inquiry.voice
    view = subject.view
    if view.mile is None or view.trail is None or Note.SIGHTING in inquiry.request.notes:
        return around(inquiry)
    low, high = stretch_ahead(inquiry)
    along_call = call_of(
        HAZARDS_ALONG_TRAIL,
        trail_name=view.trail,
        from_mile=low,
        to_mile=high,
        within_miles=BESIDE_TRAIL_MILES,
    )
    inquiry.lookups.fetch([along_call, hazards_call(inquiry, subject), *_weather_calls(subject)])
    along = inquiry.lookups.result(HAZARDS_ALONG_TRAIL, along_call)
    near = hazards_at(inquiry, subject)
    if isinstance(along, Failure):
        return around(inquiry)
    radius = voice.distance(BESIDE_TRAIL_MILES)
    scope = f"within {radius} of {view.trail} mi {mile_span(low, high)}"
    if isinstance(near, Hazards):
        if not (along.fires or along.hotspots or along.closures) and (near.fires or near.hotspots):
            return [*around(inquiry), Passage.of(f"None of these is {scope}.")]
        along = _seen_from_the_hiker(along, near)
    view = replace(view, looks_along=True)
    return _reported(inquiry, HazardReport(along, view, voice, scope=scope))


def _reported(inquiry: Inquiry, report: HazardReport) -> list[Passage]:
    request, found = inquiry.request, report.hazards
    asked_about = {note for note in (Note.CLOSURES, Note.HOTSPOTS) if note in request.notes}
    if Kind.AHEAD in request.kinds and "closures" not in found.unavailable:
        asked_about.add(Note.CLOSURES)
    missing = [*found.unavailable, *_missing_weather(inquiry, report.ranked)]
    found = found.model_copy(update={"unavailable": missing})
    report = replace(report, hazards=found, asked_about=asked_about)
    report = replace(report, towns=_towns_by(inquiry, report.by_need[:PLACED_BY_A_TOWN]))
    return [report.passage(), *_cautions(inquiry, report)]


def _towns_by(inquiry: Inquiry, hazards: Sequence[Hazard]) -> dict[str, NearPlace]:
    positions = filter(None, (hazard.position for hazard in hazards))
    calls = {position: call_of(NEAREST_PLACES, location=position) for position in positions}
    inquiry.lookups.fetch(list(calls.values()))
    found = {at: inquiry.lookups.result(NEAREST_PLACES, call) for at, call in calls.items()}
    return {
        at: one.places[0] for at, one in found.items() if isinstance(one, NearPlaces) and one.places
    }


def stretch_ahead(inquiry: Inquiry) -> tuple[float, float]:
    """Both ways, if the hiker's direction is unknown."""
    view = inquiry.subject.view
    assert view.mile is not None
    reach = inquiry.request.radius_miles or AHEAD_MILES
    low = view.mile if view.direction == "nobo" else max(0, view.mile - reach)
    return round(low, 1), round(view.mile if view.direction == "sobo" else view.mile + reach, 1)


def _seen_from_the_hiker(along: Hazards, near: Hazards) -> Hazards:
    """The hazards along the trail, with a bearing for those that the hiker is close to."""

    def told(hazard: H, from_here: H | None) -> H:
        if from_here is None:
            return hazard
        abreast = max(hazard.distance_miles + ABREAST_MILES, URGENT_MILES)
        reach = NEARBY_MILES if hazard.crossings else abreast
        return from_here if from_here.distance_miles <= reach else hazard

    fires = {(fire.name, fire.acres): fire for fire in near.fires}
    hotspots = {(one.count, one.as_of, one.nearest_mile): one for one in near.hotspots}
    closures = {closure.name: closure for closure in near.closures}
    return along.model_copy(
        update={
            "fires": [told(one, fires.get((one.name, one.acres))) for one in along.fires],
            "hotspots": [
                told(one, hotspots.get((one.count, one.as_of, one.nearest_mile)))
                for one in along.hotspots
            ],
            "closures": [told(one, closures.get(one.name)) for one in along.closures],
        }
    )


def _weather_calls(subject: Subject) -> list[Call]:
    return [call_of(GET_WEATHER, location=subject.location)] if subject.view.kind == "spot" else []


def _cautions(inquiry: Inquiry, report: HazardReport | None) -> list[Passage]:
    notes, say = inquiry.request.notes, inquiry.voice.say
    needed = []
    if report and Note.JUDGEMENT in notes and any(one.crossings for one in report.hazards.closures):
        needed.append(say("Do not enter the closure."))
    if Note.SIGHTING in notes:
        needed.append(say(SIGHTING_ADVICE))
    elif Note.JUDGEMENT in notes:
        needed.append(say("I can't judge the risk for you. SOS if threatened."))
    elif (
        report
        and report.view.is_reader
        and any(one.distance_miles == 0 for one in report.hazards.fires)
    ):
        needed.append(say("If in danger use SOS or 911."))
    if Note.SOMEONE_ELSE in notes and inquiry.subject.mention and not inquiry.request.own_place:
        needed.append("They may have moved since.")
    if Note.BANS in notes:
        needed.append("I have no data on fire bans.")
    return [_fire_weather(inquiry, report), Passage.of(*needed)]


def _missing_weather(inquiry: Inquiry, hazards: Sequence[Hazard]) -> list[str]:
    """Only where it would have been told, and is not reported as missing already."""
    subject, kinds = inquiry.subject, inquiry.request.kinds
    if subject.view.kind != "spot" or Kind.WEATHER in kinds:
        return []
    weather = inquiry.lookups.get(GET_WEATHER, location=subject.location)
    if Kind.BRIEFING not in kinds and not burning_nearby(hazards):
        return []
    if weather.status == "unavailable":
        return ["weather" if Kind.BRIEFING in kinds else "wind"]
    return weather.unavailable


def _fire_weather(inquiry: Inquiry, report: HazardReport | None) -> Passage:
    subject, voice, kinds = inquiry.subject, inquiry.voice, inquiry.request.kinds
    if subject.view.kind != "spot":
        return Passage.of()
    weather = inquiry.lookups.get(GET_WEATHER, location=subject.location)
    hazards = report.ranked if report else []
    is_briefing = Kind.BRIEFING in kinds
    if isinstance(weather, Failure):
        return Passage.of()
    wind = wind_from_fire(hazards, weather, voice)
    if Kind.WEATHER in kinds:
        return Passage.of(wind)
    alerts = [
        alert_line(alert, voice)
        for alert in weather.alerts
        if is_briefing or any(word in alert.event.lower() for word in FIRE_ALERT_WORDS)
    ]
    if voice.terse:  # three short texts have room for the wind only if a closure does not need it
        return Passage.of(wanted=[wind, *alerts])
    if not is_briefing:
        return Passage.of(wind, wanted=alerts)
    now = [period_line(period, voice) for period in weather.periods[:1]]
    return Passage.of(*alerts, wind, *feed_gaps([], weather.stale, voice), spare=now)
