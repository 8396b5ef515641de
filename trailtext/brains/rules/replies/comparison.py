"""Several places side by side: which camp is furthest from fire."""

from trailtext.brains.rules.replies.fires import hazards_at, hazards_call, no_fire_data
from trailtext.brains.rules.replies.inquiry import Inquiry
from trailtext.brains.rules.subjects import Subject
from trailtext.domain.hazards import Hazard
from trailtext.tools.contract import Failure
from trailtext.tools.hazards import Hazards
from trailtext.wording.hazard import hazard_name
from trailtext.wording.hazards import HazardReport
from trailtext.wording.passage import Passage
from trailtext.wording.voice import Voice, mile_span, sentence


def compare(inquiry: Inquiry) -> list[Passage]:
    voice = inquiry.voice
    inquiry.lookups.fetch([hazards_call(inquiry, subject) for subject in inquiry.subjects])
    results: list[tuple[Subject, Hazards]] = []
    for subject in inquiry.subjects:
        found = hazards_at(inquiry, subject)
        if isinstance(found, Failure):
            return [no_fire_data(inquiry, subject, found)]
        results.append((subject, found))
    start = _starting_mile(inquiry)
    by_distance = sorted(results, key=lambda result: _miles_from_fire(result[1]))
    lines = [_line(subject, found, start, voice) for subject, found in by_distance]
    runner_up, furthest = (_miles_from_fire(found) for _, found in by_distance[-2:])
    if furthest > runner_up:
        lines.append(f"Furthest from listed fire: {by_distance[-1][0].view.name}.")
    if any(_nearest_fire(found) is None for _, found in results):
        lines.append(voice.say("New fires may be unlisted."))
    reports = [HazardReport(found, subject.view, voice) for subject, found in by_distance]
    ages = reports[0].age([fire for _, found in results for fire in found.fires[:1]])
    gaps = [gap for report in reports for gap in report.gaps()]
    return [Passage.of(lines[0], *gaps, *lines[1:], ages)]


def _nearest_fire(found: Hazards) -> Hazard | None:
    burning: list[Hazard] = [*found.fires, *found.hotspots]
    return min(burning, key=lambda hazard: hazard.distance_miles, default=None)


def _miles_from_fire(found: Hazards) -> float:
    nearest = _nearest_fire(found)
    return nearest.distance_miles if nearest else float("inf")


def _starting_mile(inquiry: Inquiry) -> float | None:
    mile = inquiry.places.the_hiker().view.mile if inquiry.places.hiker.position else None
    return inquiry.subject.view.mile if mile is None else mile


def _line(subject: Subject, found: Hazards, start: float | None, voice: Voice) -> str:
    nearest = _nearest_fire(found)
    if nearest is None:
        is_whole = not found.unavailable and not found.not_covered
        radius = voice.distance(found.radius_miles)
        fire = f"nothing listed within {radius}" if is_whole else "fires unknown, data is missing"
    elif nearest.distance_miles == 0:
        fire = f"{hazard_name(nearest, voice)} reaches it"
    else:
        offset = f"{voice.distance(nearest.distance_miles)} {nearest.bearing or 'away'}"
        fire = f"{hazard_name(nearest, voice)} {offset}"
    return sentence(f"{subject.view.name}: {fire}", _closure(subject, found, start))


def _closure(subject: Subject, found: Hazards, start: float | None) -> str:
    if any(closure.distance_miles == 0 for closure in found.closures):
        return "closed"
    if start is None or subject.view.mile is None:
        return ""
    low, high = sorted((start, subject.view.mile))
    for closure in found.closures:
        for span in closure.crossings or ():
            if span.from_mile < high and span.to_mile > low:
                return f"beyond closed mi {mile_span(span.from_mile, span.to_mile)}"
    return ""
