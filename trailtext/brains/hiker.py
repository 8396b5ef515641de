"""What a text tells us about the hiker: where they are, which way they walk, and their units."""

from dataclasses import dataclass
from datetime import datetime

from trailtext.brains.rules.lookups import Lookups
from trailtext.brains.rules.request import Request
from trailtext.domain.extent import Point
from trailtext.text.reading import Reading
from trailtext.tools.call import Hiker
from trailtext.tools.contract import Failure
from trailtext.tools.places import LOCATE


@dataclass(frozen=True)
class News:
    hiker: Hiker
    is_unplaced: bool  # they said where they are, and we could not tell where that is

    @property
    def for_this_turn(self) -> Hiker:
        """Someone who sends a new position has left the old one, so it must not stand in."""
        if self.is_unplaced:
            return self.hiker.model_copy(update={"position": None, "positioned_at": None})
        return self.hiker


def learn(
    hiker: Hiker, reading: Reading, request: Request, lookups: Lookups, now: datetime
) -> News:
    """A device knows best where the hiker is. A place that they type may be only the subject."""
    told = {"direction": request.direction, "units": request.units}
    hiker = hiker.model_copy(update={name: value for name, value in told.items() if value})
    locations = [reading.link, request.own_place.location if request.own_place else None]
    position = reading.position
    for location in filter(None, locations):
        position = position or _locate(location, lookups)
    if position is None:
        return News(hiker, is_unplaced=any(locations))
    return News(hiker.model_copy(update={"position": position, "positioned_at": now}), False)


def _locate(location: str, lookups: Lookups) -> Point | None:
    found = lookups.get(LOCATE, location=location)
    if isinstance(found, Failure) or found.extent:
        return None
    return Point(latitude=found.latitude, longitude=found.longitude)
