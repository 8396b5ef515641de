"""A place and a radius, and which feeds cover them."""

from dataclasses import dataclass
from functools import cache, cached_property

import shapely

from layers_store.features import Features, P
from trailtext.domain.extent import Bounds
from trailtext.domain.gaps import FIRE_DATA, FIRE_LISTS, HAZARD_DATA, THE_LOWER_48, DataKind, Gap
from trailtext.geo.borders import BORDER_BOXES, DRAWN_TO_MILES, countries_within
from trailtext.geo.nearest import Contact, Target
from trailtext.geo.shapes import boxes_in_degrees, grown, overlapping
from trailtext.geo.states import LOWER_48
from trailtext.locate.area import Area
from trailtext.locate.regions import states_in
from trailtext.sources.catalogue import providing
from trailtext.sources.coverage import THE_US, Coverage
from trailtext.sources.snapshots import Feed
from trailtext.trails.catalogue import LONG_TRAILS


@dataclass(frozen=True, eq=False)
class Surroundings:
    area: Area
    radius_miles: float

    def __str__(self) -> str:
        return f"within {self.radius_miles:g} mi of {self.area.name}"

    def contacts(self, features: Features) -> list[Contact]:
        return self.target.contacts(features, self.radius_miles)

    def boxed(self, features: Features[P]) -> Features[P]:
        """Those that may be within the radius, by their boxes alone."""
        return features.take(overlapping(boxes_in_degrees(features), self.reach))

    @cached_property
    def target(self) -> Target:
        return self.area.target()

    @cached_property
    def states(self) -> set[str]:
        """Those that the place itself is in. There are none if it is abroad."""
        listed = LONG_TRAILS.get(self.area.trail.name) if self.area.trail else None
        is_all_trail = self.area.stretch or self.area.given_by == "mile"
        if listed and listed.is_abroad and is_all_trail:  # though it may start at the border
            return set()
        return states_in(self.area.shape)

    @cached_property
    def states_in_reach(self) -> set[str]:
        return self.states | states_in(_polygon(self.reach))

    @cached_property
    def countries_in_reach(self) -> list[str]:
        """Those across a land border of the US, on whichever side of it the place is."""
        countries = self._borders_within(self.radius_miles)
        return countries if self.states or not countries else [THE_US]

    @cached_property
    def reach(self) -> Bounds:
        return grown(self.area.bounds, self.radius_miles)

    def feeds(self, *kinds: DataKind) -> list[Feed]:
        """Those to read: they cover the place, or some of the radius.

        Where no fire data covers the place itself, a neighbour's hazards would pass for all.
        """
        if not self.covered(*FIRE_DATA):
            kinds = tuple(kind for kind in kinds if kind not in HAZARD_DATA)
        return [feed for feed in providing(*kinds) if self._reaches(feed)]

    def covered(self, *kinds: DataKind) -> list[DataKind]:
        """Those that some feed provides for some of the place itself."""
        return [kind for kind in kinds if self._coverages(kind)]

    def not_covered(self, *kinds: DataKind) -> list[Gap]:
        """Evacuation zones are told where they are known. No answer implies that there are none."""
        gaps = []
        if DataKind.PERIMETERS in kinds and self.covered(*FIRE_LISTS):
            listed = {feed.covers.across_the_border(self.states) for feed in providing(*FIRE_LISTS)}
            gaps += [
                Gap(provides=DataKind.PERIMETERS, state="not_covered", country=country)
                for country in self.countries_in_reach
                if country not in listed
            ]
        for kind in kinds:
            coverages = self._coverages(kind)
            states = {state for one in coverages for state in one.states}
            is_whole = (self.states and self.states <= states) or any(map(self._fills, coverages))
            if not is_whole and kind is not DataKind.EVACUATIONS:
                boxes = dict.fromkeys(one.name for one in coverages if one.box)
                states = states - LOWER_48 | {THE_LOWER_48} if states >= LOWER_48 else states
                only_in = [*sorted(states, reverse=True), *boxes]
                gaps.append(Gap(provides=kind, state="not_covered", only_in=only_in))
        return gaps

    def _fills(self, coverage: Coverage) -> bool:
        """A box may end anywhere, with no border to warn of, so abroad it must hold the radius."""
        if coverage.neighbour or coverage.is_fallback:
            return True
        wanted = self.area.bounds if self.states else self.reach
        return bool(coverage.box and _holds(coverage.box, wanted))

    def _coverages(self, kind: DataKind) -> list[Coverage]:
        every = [feed.covers for feed in providing(kind) if self._lies_in(feed.covers)]
        return [one for one in every if not one.is_fallback] or every

    def _lies_in(self, coverage: Coverage) -> bool:
        if coverage.trail:
            return self.area.trail is not None and self.area.trail.name == coverage.trail
        if coverage.east_limit is not None and self.reach.east > coverage.east_limit:
            return False
        if not coverage.box:
            return bool(self.states & coverage.states)
        if coverage.across_the_border(self.states):
            return False
        return self.area.shape.intersects(_shape(coverage))

    def _reaches(self, feed: Feed) -> bool:
        coverage, box, reach = feed.covers, feed.covers.box, self.reach
        if not box:
            return bool(self.states_in_reach & coverage.states)
        if coverage.is_fallback:
            return coverage in self._coverages(feed.provides)
        if coverage.neighbour:
            is_near = not self.states or coverage.neighbour in self._borders_about
            return is_near and _shape(coverage).intersects(_polygon(reach))
        return (reach.south <= box.north and reach.north >= box.south) and any(
            reach.west + turn <= box.east and reach.east + turn >= box.west
            for turn in (-360, 0, 360)
        )

    @cached_property
    def _borders_about(self) -> list[str]:
        return self._borders_within(self.radius_miles + DRAWN_TO_MILES)

    def _borders_within(self, miles: float) -> list[str]:
        if not len(overlapping(BORDER_BOXES, grown(self.area.bounds, miles))):
            return []
        return countries_within(self.target, miles)


@cache
def _shape(coverage: Coverage) -> shapely.Polygon:
    assert coverage.box
    return shapely.Polygon(coverage.outline) if coverage.outline else _polygon(coverage.box)


def _polygon(box: Bounds) -> shapely.Polygon:
    return shapely.box(box.west, box.south, box.east, box.north)


def _holds(box: Bounds, inner: Bounds) -> bool:
    across = box.west <= inner.west and inner.east <= box.east
    return across and box.south <= inner.south and inner.north <= box.north
