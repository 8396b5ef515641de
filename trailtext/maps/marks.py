"""The hiker and each spot that was asked about, drawn over every layer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from layers_store.features import Features
from trailtext.domain.direction import Direction
from trailtext.domain.extent import Point
from trailtext.geo.earth import miles_between
from trailtext.maps import descriptors
from trailtext.maps.arrows import Heading, heading_of
from trailtext.maps.camera import Camera
from trailtext.maps.drawings import drawing_of
from trailtext.maps.framing import Loaded
from trailtext.render.drawing import Drawing
from trailtext.render.view import View
from trailtext.tools.call import Hiker
from trailtext.wording.ages import age_in_words

SAME_SPOT_PX = 20  # closer than this, two marks would cover each other
POSITION_DATED_AFTER = timedelta(hours=1)
_SPELLED: dict[Direction, str] = {"nobo": "northbound", "sobo": "southbound"}


@dataclass(frozen=True)
class Marks:
    hiker: Hiker
    now: datetime
    layers: Sequence[Loaded]
    camera: Camera

    def on_the_map(self) -> list[Drawing]:
        view = self.camera.view
        is_sure = self._position_age < POSITION_DATED_AFTER and not self.hiker.is_doubted
        heading = heading_of(self.hiker, self.layers, view) if is_sure else None
        marks = drawing_of(descriptors.POSITIONS, self._positions(view, heading), view)
        return [heading.pointer, marks] if heading else [marks]

    def in_an_inset(self, view: View) -> Drawing:
        return drawing_of(descriptors.INSET_POSITIONS, self._positions(view, heading=None), view)

    def spots(self) -> Iterator[tuple[Point, str]]:
        """Those that were asked about, with their names."""
        if self.camera.pinned:
            yield self.camera.view.center, self.camera.centered_on
        for layer, _ in self.layers:
            if layer.subject and layer.subject.is_point:
                yield layer.subject.center, layer.title

    def _positions(self, view: View, heading: Heading | None) -> Features:
        marks: list[tuple[Point, str, str]] = []
        if self.hiker.position:
            marks.append((self.hiker.position, self._hiker_name(heading), "hiker"))
        marks += [(point, name, "place") for point, name in self.spots()]
        lonlats: list[tuple[float, float]] = []
        rows = []
        apart_miles = SAME_SPOT_PX * view.miles_per_px
        for point, name, role in marks:
            if all(miles_between(point.lonlat, other) > apart_miles for other in lonlats):
                lonlats.append(point.lonlat)
                rows.append({"name": name, "role": role})
        return Features.points(lonlats, rows)

    def _hiker_name(self, heading: Heading | None) -> str:
        who, age = "Hiker" if self.hiker.is_followed else "You", self._position_age
        if heading:
            return f"{who}, {_SPELLED.get(heading.direction, heading.direction)}"
        return who if age < POSITION_DATED_AFTER else f"{who}, {age_in_words(age)} ago"

    @property
    def _position_age(self) -> timedelta:
        return self.now - (self.hiker.positioned_at or self.now)
