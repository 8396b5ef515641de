"""Where a place is, and what is nearest to it."""

from collections.abc import Sequence
from itertools import pairwise

from trailtext.domain.compass import compass_point, same_way
from trailtext.domain.extent import Point
from trailtext.domain.hazards import Hazard
from trailtext.domain.phrase import Phrase
from trailtext.domain.place import Spot, Stretch
from trailtext.domain.units import METRES_PER_MILE
from trailtext.tools.places import Located, NearPlace, NearPlaces
from trailtext.trails.catalogue import LONG_TRAILS
from trailtext.trails.directions import direction_of, miles_between_markers
from trailtext.wording import notes
from trailtext.wording.fact import Fact, Need
from trailtext.wording.hazard import hazard_name
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice, mile_span, sentence

PLACES_TOLD = 3
BEYOND_TOWN_MILES = 5  # a hazard this far past a town still threatens the way to it
_NEAREST = {
    "town": Phrase("Nearest town to {place}"),
    "lake": Phrase("Nearest lake to {place}"),
    "summit": Phrase("Nearest summit to {place}"),
    "pass": Phrase("Nearest pass to {place}"),
    "spring": Phrase("Nearest spring to {place}"),
}


def position_fact(found: Located, view: Viewpoint) -> Fact:
    voice, coordinates = view.voice, f"{found.latitude:.4f}, {found.longitude:.4f}"
    on_trail = found.trail and found.mile is not None
    mile = voice.miles(found.trail or "", f"{found.mile:.1f}") if on_trail else ""
    if view.is_you:
        opening = voice.say("You: {place}", place=coordinates)
    elif isinstance(stretch := view.place, Stretch):
        opening = voice.say(
            "{place} is {distance} long, and its middle is {position}",
            place=view.name,
            distance=voice.distance(abs(stretch.to_mile - stretch.from_mile)),
            position=coordinates,
        )
    elif found.extent:
        opening = voice.say(
            "The middle of {place} is {position}", place=view.name, position=coordinates
        )
    else:
        opening = f"{view.name}: {coordinates}" if view.place.given_by == "name" else coordinates
    implies = (sentence(voice.say("You: {place}", place=view.name)),) if view.is_you else ()
    return view.placed(Fact(sentence(opening, mile), id="l", implies=implies))


def distance_facts(views: Sequence[Viewpoint]) -> list[Fact]:
    """The length of each stretch, and the way from each spot to the next: by trail if it can be."""
    voice = views[0].voice
    spots = [one for one in views if isinstance(one.place, Spot)]
    facts = [
        one.placed(_length(one.name, place.trail, place.from_mile, place.to_mile, voice))
        for one in views
        if isinstance(place := one.place, Stretch)
    ]
    for start, end in pairwise(spots):
        way = voice.say("{start} to {end}", start=start.name, end=end.name)
        match start.place, end.place:
            case Spot(trail=str(trail), mile=float(a), last_mile=last_mile), Spot(
                mile=float(b)
            ) as to if to.trail == trail:
                fact = _length(way, trail, a, b, voice, last_mile)
            case _:
                fact = _straight_line(
                    way, start.place.bounds.center, end.place.bounds.center, voice
                )
        facts.append(end.placed(start.placed(fact)))
    facts = facts or [one.placed(fact) for one in spots for fact in _to_the_ends(one)]
    return facts or [Fact(voice.say("I can only measure between two spots, or along one trail."))]


def _to_the_ends(view: Viewpoint) -> list[Fact]:
    spot, voice = view.place, view.voice
    if not isinstance(spot, Spot) or spot.mile is None or spot.trail not in LONG_TRAILS:
        return []
    trail = LONG_TRAILS[spot.trail]
    start, end = trail.landmarks[0].name, trail.landmarks[-1].name
    is_measured = any(one.template == notes.MILES_FROM.template for one in spot.guesses)
    last_mile = (is_measured and spot.last_mile) or trail.last_mile
    onward, back = voice.distance(last_mile - spot.mile), voice.distance(spot.mile)
    if trail.is_loop:
        onward += f" {voice.direction(direction_of(trail.name, 1))}"
        back += f" {voice.direction(direction_of(trail.name, -1))}"
    text = voice.say(
        "{place}: {onward} by trail to {end}, {back} to {start}.",
        place=view.name,
        onward=onward,
        end=end,
        back=back,
        start=start,
    )
    return [Fact(text)]


def _straight_line(way: str, start: Point, end: Point, voice: Voice) -> Fact:
    from geographiclib.geodesic import Geodesic  # few texts ask for one

    line = Geodesic.WGS84.Inverse(start.latitude, start.longitude, end.latitude, end.longitude)
    text = voice.say(
        "{way}: {distance} {bearing} by straight line. I know no trail distance for it.",
        way=way,
        distance=voice.distance(line["s12"] / METRES_PER_MILE),
        bearing=voice.bearing(compass_point(line["azi1"])),
    )
    return Fact(sentence(text))


def _length(
    way: str,
    trail: str,
    from_mile: float,
    to_mile: float,
    voice: Voice,
    last_mile: float | None = None,
) -> Fact:
    miles = abs(miles_between_markers(trail, from_mile, to_mile, last_mile))
    passes_mile_0 = miles < abs(to_mile - from_mile) - 1
    ends = sorted((from_mile, to_mile), reverse=True)
    span = "{:.0f}-{:.0f}".format(*ends) if passes_mile_0 else mile_span(from_mile, to_mile)
    text = voice.say(
        "{way}: {distance} by trail ({miles}).",
        way=way,
        distance=voice.distance(miles),
        miles=voice.miles(trail, span),
    )
    return Fact(sentence(text))


def nearest_facts(
    found: NearPlaces, kind: str, view: Viewpoint, count: int = PLACES_TOLD
) -> list[Fact]:
    voice = view.voice
    nearest = voice.say(_NEAREST[kind], place=view.name)
    if not found.places:
        radius = voice.distance(found.radius_miles or 0)
        return [
            view.placed(
                Fact(
                    voice.say(
                        "{nearest}: none listed within {radius}.", nearest=nearest, radius=radius
                    )
                )
            )
        ]

    def listing(places: Sequence[NearPlace]) -> str:
        offsets = "; ".join(_offset(place, voice) for place in places)
        return voice.say("{nearest} by straight line: {offsets}.", nearest=nearest, offsets=offsets)

    facts = [
        view.placed(Fact(listing(found.places[:count]), id="n", brief=listing(found.places[:1])))
    ]
    if kind == "town" and count > 1:
        facts.append(Fact(voice.say("Road and side trail status unknown."), Need.SPARE))
    return facts


def town_facts(found: NearPlaces, hazards: Sequence[Hazard], view: Viewpoint) -> list[Fact]:
    """In place of a way out, where there is no map. Hazards are known by their nearest edge."""
    voice, towns, lines = view.voice, found.places, []
    if not towns:
        return nearest_facts(found, "town", view)
    if clear := [town for town in towns if not _in_the_way(town, hazards)]:
        offsets = "; ".join(_offset(town, voice) for town in clear[:2])
        lines.append(
            voice.say(
                "Towns by straight line from {place}: {offsets}.", place=view.name, offsets=offsets
            )
        )
    if hazard := _in_the_way(towns[0], hazards):
        blanks = {"town": _offset(towns[0], voice), "name": hazard_name(hazard, voice)}
        lines.append(voice.say("{town} is nearest, but toward {name}.", **blanks))
    return [view.placed(Fact(line)) for line in lines]


def _in_the_way(town: NearPlace, hazards: Sequence[Hazard]) -> Hazard | None:
    in_the_way = (
        hazard
        for hazard in hazards
        if same_way(hazard.bearing, town.bearing)
        and hazard.distance_miles <= town.distance_miles + BEYOND_TOWN_MILES
    )
    return next(in_the_way, None)


def _offset(place: NearPlace, voice: Voice) -> str:
    distance = voice.distance(place.distance_miles)
    if place.nearest_mile is not None:
        mile = f"mi {place.nearest_mile:.0f}"
        return f"{place.name} {voice.say('{distance} from {place}', distance=distance, place=mile)}"
    return (
        f"{place.name} {distance} {voice.bearing(place.bearing)}" if place.bearing else place.name
    )
