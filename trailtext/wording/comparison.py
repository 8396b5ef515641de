"""Several places side by side: which camp is furthest from fire."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf

from trailtext.domain.gaps import FIRE_DATA
from trailtext.domain.hazards import Closure, Hazard
from trailtext.domain.must_tell import MustTell
from trailtext.domain.thresholds import URGENT_MILES
from trailtext.wording.fact import Fact, Need
from trailtext.wording.hazard import HazardWording, hazard_age, hazard_name
from trailtext.wording.hazards import Search, crossed, near
from trailtext.wording.voice import mile_span, sentence


def comparison_facts(searches: Sequence[Search], start_mile: float | None) -> list[Fact]:
    """`start_mile` is where the hiker would walk from."""
    voice = searches[0].view.voice
    start_mile = searches[0].view.mile if start_mile is None else start_mile
    by_distance = sorted(searches, key=_miles_from_fire)
    facts = [one.view.placed(_line(one, start_mile)) for one in by_distance]
    runner_up, furthest = map(_miles_from_fire, by_distance[-2:])
    if furthest > runner_up and not _is_blind(by_distance[-1]):
        place = by_distance[-1].view.name
        facts.append(Fact(voice.say("Furthest from listed fire: {place}.", place=place)))
    if any(one.need is Need.REQUIRED for one in facts):  # half of a comparison would mislead
        facts = [replace(fact, need=Need.REQUIRED, is_urgent=True) for fact in facts]
    return [*facts, *(fact for one in by_distance for fact in _beside_the_line(one))]


def _beside_the_line(search: Search) -> Iterator[Fact]:
    """What must be told of a place, without what its line has said."""
    trail, nearest = search.found.trail, _nearest_fire(search)
    for one in search.ranked:
        hazard, fact = one.hazard, replace(search, asked=()).fact(one)
        is_in_line = hazard is nearest or hazard in _closed_at(search)
        if one.is_urgent and not is_in_line:
            yield replace(fact, is_asked=False)
        elif hazard.crossings:
            text = HazardWording(search.view, trail).on_the_trail(hazard)
            yield Fact(text, Need.REQUIRED, tells=crossed(hazard, trail), fire=fact.fire)


def _closed_at(search: Search) -> list[Closure]:
    return [one for one in search.found.closures if not (one.distance_miles or one.evacuation)]


def _nearest_fire(search: Search) -> Hazard | None:
    burning: list[Hazard] = [*search.found.fires, *search.found.hotspots]
    return min(burning, key=lambda hazard: hazard.distance_miles, default=None)


def _is_blind(search: Search) -> bool:
    return _nearest_fire(search) is None and any(map(search.lacks, FIRE_DATA))


def _miles_from_fire(search: Search) -> float:
    nearest = _nearest_fire(search)
    return nearest.distance_miles if nearest else inf


def _line(search: Search, start_mile: float | None) -> Fact:
    view, voice, nearest = search.view, search.view.voice, _nearest_fire(search)
    told: list[Hazard] = [*_closed_at(search)]
    closed, barred = (voice.say("closed"), ()) if told else _beyond_a_closure(search, start_mile)
    if nearest is None:
        radius, note = (
            voice.distance(search.found.radius_miles),
            voice.say("New fires may be unlisted."),
        )
        fire = voice.say(
            "fires unknown, data is missing"
            if _is_blind(search)
            else "nothing listed within {radius}",
            radius=radius,
        )
    else:
        name, distance = hazard_name(nearest, voice), voice.distance(nearest.distance_miles)
        fire = f"{name} {distance} {voice.bearing(nearest.bearing or '')}".strip()
        fire = fire if nearest.distance_miles else voice.say("{name} reaches it", name=name)
        age = "" if nearest.crossings else hazard_age(nearest, voice)  # a crossing gives its own
        note = age and sentence(f"{name}: {age}")
        told += [nearest] if nearest.distance_miles <= URGENT_MILES else []
    return Fact(
        sentence(f"{view.name}: {fire}", closed),
        Need.REQUIRED if told else Need.ANSWER,
        footnotes=(note,) if note else (),
        # The first keeps the line from giving way to a longer sentence about the same fire.
        tells=(MustTell(about=f"compared {view.key}"), *(near(one, view) for one in told), *barred),
    )


def _beyond_a_closure(search: Search, start_mile: float | None) -> tuple[str, Sequence[MustTell]]:
    if start_mile is None or search.view.mile is None:
        return "", ()
    low, high = sorted((start_mile, search.view.mile))
    for closure in (one for one in search.found.closures if not one.evacuation):
        for span, told in zip(
            closure.crossings or (), crossed(closure, search.found.trail), strict=True
        ):
            if span.from_mile < high and span.to_mile > low:
                miles = mile_span(span.from_mile, span.to_mile)
                return search.view.voice.say("beyond closed mi {miles}", miles=miles), [told]
    return "", ()
