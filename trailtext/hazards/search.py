"""What is burning or closed around a place, and what could not be found out."""

from trailtext.domain.gaps import FIRE_DATA, FIRE_LISTS, HAZARD_DATA, DataKind, Gap
from trailtext.domain.hazards import Closure, is_only_an_alert
from trailtext.errors import NotCovered, Unavailable
from trailtext.hazards.change import with_changes
from trailtext.hazards.readings import Readings
from trailtext.hazards.rows import Survey, capped
from trailtext.hazards.surroundings import Surroundings
from trailtext.locate.trail_areas import span_text
from trailtext.sources.catalogue import providing
from trailtext.sources.served import served
from trailtext.sources.sources import Sources
from trailtext.tools.contract import Failure
from trailtext.tools.hazards import Hazards
from trailtext.wording import notes

NOT_AN_ALL_CLEAR = "That does not mean nothing is burning."
_PLAIN_REASONS = ("no connection", "timed out")


def find_hazards(
    sources: Sources, around: Surroundings, max_rows: int, *, with_bearings: bool = True
) -> Hazards | Failure:
    if not (feeds := around.feeds(*HAZARD_DATA)):
        return Failure.of(abroad(around))
    return report(Readings.take(sources, feeds), around, max_rows, with_bearings=with_bearings)


def report(
    readings: Readings, around: Surroundings, max_rows: int, *, with_bearings: bool = True
) -> Hazards | Failure:
    readings = readings.seen_from(around.states, around.reach)
    survey = Survey(around, with_bearings, readings.match)
    fires, outlines = survey.fires(readings.fires())
    hotspots = survey.hotspots(readings.hotspots(), outlines)
    closed = survey.closures(readings.closures_and_alerts())

    as_of, found = readings.as_of(*FIRE_DATA), bool(fires or hotspots or closed)
    failure = readings.failure(around.covered(*FIRE_LISTS, DataKind.HOTSPOTS)[0])
    if failure and not (as_of and found):
        return _blind(readings, failure, capped(closed, max_rows))
    assert as_of
    shown = capped(fires, max_rows), capped(hotspots, max_rows), capped(closed, max_rows)
    area, caveats = around.area, readings.caveats(around.states_in_reach)
    uncovered = around.not_covered(*HAZARD_DATA)
    with_zones = [feed.covers.name for feed in providing(DataKind.EVACUATIONS)]
    return Hazards(
        status="ok" if found else "empty",
        place=area.name,
        radius_miles=around.radius_miles,
        as_of=as_of,
        fires=with_changes(shown[0], fires, outlines, around, as_of),
        hotspots=shown[1],
        closures=shown[2],
        more_fires=len(fires) - len(shown[0]),
        more_hotspots=len(hotspots) - len(shown[1]),
        more_closures=len(closed) - len(shown[2]),
        trail=area.trail.name if area.trail else None,
        mile=None if area.mile is None else round(area.mile, 1),
        assumption=area.assumption,
        gaps=[*readings.gaps(around.states_in_reach), *uncovered],
        not_covered=[*map(_name, uncovered)],
        caveats=caveats,
        evacuations_only_in=[] if around.states else with_zones,
        message=_message(readings, around, is_burning=bool(fires or hotspots)),
    )


def abroad(around: Surroundings) -> NotCovered:
    is_us_only = served().regions == {"us"}
    note = notes.NO_FIRE_DATA_ABROAD if is_us_only else notes.NO_FIRE_LISTS_THERE
    return NotCovered(note(place=around.area.name))


def outage(subject: str, error: Unavailable) -> str:
    """For the hiker, to whom a status code means nothing."""
    reason = f" ({error.reason})" if error.reason in _PLAIN_REASONS else ""
    return f"{subject} data unavailable{reason}."


def _name(gap: Gap) -> str:
    return f"{gap.provides} outside {' and '.join(gap.only_in)}" if gap.only_in else gap.name


def _message(readings: Readings, around: Surroundings, *, is_burning: bool) -> str | None:
    if around.covered(*FIRE_LISTS):
        return _without_outlines(readings) if is_burning else _no_fires(readings, around)
    none = "" if is_burning else f" No satellite hotspots {around}. {NOT_AN_ALL_CLEAR}"
    return f"Named fires and closures are not covered here.{none}"


def _without_outlines(readings: Readings) -> str | None:
    if DataKind.PERIMETERS not in readings.unavailable:
        return None
    return "Fire perimeters unavailable, so fires may be nearer than this or cross the trail."


def _no_fires(readings: Readings, around: Surroundings) -> str:
    gaps = (gap for gap in readings.gaps() if gap.state == "unavailable")
    if down := dict.fromkeys(gap.name for gap in gaps if gap.provides in FIRE_DATA):
        return f"No fires listed {around}, but {' and '.join(down)} unavailable. {NOT_AN_ALL_CLEAR}"
    return f"No fires listed {around}. New fires may not be listed yet."


def _blind(readings: Readings, failure: Unavailable, closed: list[Closure]) -> Failure:
    """With no fire data, a closed trail is still too important to drop."""
    sentences = [outage("Fire", failure), NOT_AN_ALL_CLEAR]
    sentences += [
        f"Closed: miles {span_text(crossing.from_mile, crossing.to_mile)}."
        for closure in closed
        if not is_only_an_alert(closure)
        for crossing in closure.crossings or ()
    ]
    message = " ".join([*sentences, "Try again later."])
    return Failure(status="unavailable", message=message, gaps=readings.gaps(), closures=closed)
