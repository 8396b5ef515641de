"""What a text tells us about the hiker: where they are, which way they walk, and their units."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self

from trailtext.brains.rules.lookups import Lookups
from trailtext.domain.extent import Point
from trailtext.tools.call import Hiker
from trailtext.tools.contract import Failure
from trailtext.tools.places import LOCATE
from trailtext.tools.reply import AboutTheHiker
from trailtext.trails.directions import sign_of


@dataclass(frozen=True)
class HikerUpdate:
    hiker: Hiker
    is_unplaced: bool = False  # they said where they are, and we could not tell where that is
    is_placed: bool = False  # by this text

    @property
    def current(self) -> Hiker:
        """Someone who sends a new position has left the old one, so it must not stand in."""
        if self.is_unplaced:
            return self.hiker.model_copy(update={"position": None, "positioned_at": None})
        return self.hiker

    def at(self, position: Point | None, sent_at: datetime) -> Self:
        if position is None:
            return self
        return type(self)(
            self.hiker.model_copy(
                update={"position": position, "positioned_at": sent_at, "is_doubted": False}
            ),
            is_placed=True,
        )

    def having_said(self, said: AboutTheHiker, lookups: Lookups, sent_at: datetime) -> Self:
        """The first position in a turn stands, so a device's comes before one that is typed."""
        told = said.model_dump(include={"direction", "units", "trail"}, exclude_none=True)
        trail = said.trail or self.hiker.trail
        if trail and sign_of(trail, self.hiker.direction) and not sign_of(trail, said.direction):
            told.pop("direction", None)  # "heading north" for a while, on a loop
        told |= {"has_chosen_units": True} if said.units else {}
        update = replace(self, hiker=self.hiker.model_copy(update=told))
        if self.is_placed or not said.position:
            return update
        found = lookups.get(LOCATE, location=said.position)
        if isinstance(found, Failure) or found.extent:
            return replace(update, is_unplaced=True)
        return update.at(Point(latitude=found.latitude, longitude=found.longitude), sent_at)
