"""Where a location is, and which named places are nearest to it."""

from contextlib import suppress

from layers_store.features import Features
from trailtext.domain.compass import compass_point
from trailtext.errors import Invalid, NotCovered, Unavailable
from trailtext.geo.borders import countries_within
from trailtext.geo.earth import miles_between
from trailtext.geo.nearest import Contact, Target
from trailtext.geo.shapes import box, grown
from trailtext.locate.abroad import regions_of
from trailtext.locate.area import Area
from trailtext.locate.feature_areas import middle_of
from trailtext.locate.regions import states_in
from trailtext.sources import canada_places, gnis
from trailtext.sources.gnis import NamedPlace
from trailtext.sources.served import served
from trailtext.sources.sources import Sources
from trailtext.tools.places import Located, NearPlace, NearPlaces
from trailtext.wording import notes

SEARCH_MILES = (15, 50, 150)
ENOUGH = 3  # places; with fewer, the search widens
ABROAD_WAIT_S = 5
MOST_SQUARE_DEGREES = {"town": 250}
OTHERWISE_SQUARE_DEGREES = 40


def locate(area: Area) -> Located:
    if stretch := area.stretch:
        point = stretch.point_at(stretch.middle_mile)
    else:
        point = area.point or middle_of(area.shape)
    return Located(
        status="ok",
        name=area.name,
        latitude=round(point.latitude, 5),
        longitude=round(point.longitude, 5),
        extent=area.point is None,
        assumption=area.assumption,
        trail=area.trail.name if area.trail else None,
        mile=None if area.mile is None else round(area.mile, 1),
        from_mile=round(stretch.first_mile, 1) if stretch else None,
        to_mile=round(stretch.last_mile, 1) if stretch else None,
    )


def nearest_places(sources: Sources, area: Area, kind: str, max_rows: int) -> NearPlaces:
    """Measured from the edge of the area, so a place inside it is 0 miles away."""
    is_in_canada = "canada" in regions_of([area.shape])
    if not is_in_canada and not states_in(area.shape):
        raise NotCovered(notes.NO_NEAR_PLACES(place=area.name))
    size = (area.bounds.east - area.bounds.west) * (area.bounds.north - area.bounds.south)
    if size > MOST_SQUARE_DEGREES.get(kind, OTHERWISE_SQUARE_DEGREES):
        raise Invalid(notes.TOO_LARGE_TO_SEARCH(place=area.name))
    target = area.target()
    for miles in SEARCH_MILES:
        bounds = gnis.on_the_grid(grown(area.bounds, miles))
        places = canada_places.within(sources, kind, bounds) if is_in_canada else []
        if not is_in_canada or states_in(box(bounds)):
            places = [*places, *gnis.within(sources, kind, bounds)]
        if not is_in_canada and _is_canada_within(target, miles):
            with suppress(Unavailable):  # this side's places are still worth having
                places += canada_places.within(sources.within(ABROAD_WAIT_S), kind, bounds)
        contacts = _nearest(target, places, miles, area)
        if len(contacts) >= ENOUGH:
            break
    return NearPlaces(
        status="ok" if contacts else "empty",
        place=area.name,
        places=[_row(places[contact.feature], contact) for contact in contacts[:max_rows]],
        more_places=max(len(contacts) - max_rows, 0),
        radius_miles=miles,
        assumption=area.assumption,
        message=None if contacts else f"No {kind} is listed within {miles} miles.",
    )


def _is_canada_within(target: Target, miles: float) -> bool:
    return "canada" in served().regions and "Canada" in countries_within(target, miles)


def _nearest(target: Target, places: list[NamedPlace], miles: float, area: Area) -> list[Contact]:
    if not places:
        return []
    lonlat = [place.point.lonlat for place in places]
    from_center = miles_between(lonlat, area.bounds.center.lonlat)
    contacts = target.contacts(Features.points(lonlat, [{}] * len(places)), miles)
    return sorted(contacts, key=lambda one: (one.distance_miles, from_center[one.feature]))


def _row(place: NamedPlace, contact: Contact) -> NearPlace:
    distance_miles, degrees = round(contact.distance_miles, 2), contact.bearing_degrees
    return NearPlace(
        name=place.name,
        distance_miles=distance_miles,
        bearing=compass_point(degrees) if distance_miles and degrees is not None else None,
        nearest_mile=None if contact.mile is None else round(contact.mile, 1),
    )
