"""From loaded layers and a view to everything that goes on the picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np

from layers_store.features import Features
from trailtext.domain.direction import Direction
from trailtext.domain.extent import Point
from trailtext.domain.wind import Wind
from trailtext.geo.earth import miles_between
from trailtext.geo.time_zones import time_zone_at
from trailtext.maps import captions, descriptors, place_names
from trailtext.maps.ages import aged, outline_ages
from trailtext.maps.arrows import Heading, heading_of
from trailtext.maps.base_maps import Base, BaseMaps
from trailtext.maps.camera import Camera
from trailtext.maps.drawings import Drawn, drawing_of, frame_of, in_an_inset, stacked
from trailtext.maps.framing import Loaded, main_subjects, sampled, spot_asked_about
from trailtext.maps.insets import InsetView, inset_for
from trailtext.maps.layer_types import TRAIL, WILDFIRES
from trailtext.maps.stacking import base_of
from trailtext.maps.wind import wind_arrow, wind_caption
from trailtext.render.drawing import Drawing
from trailtext.render.inset import Inset
from trailtext.render.labels import labelled_marks
from trailtext.render.sheet import Sheet
from trailtext.render.style import parse_descriptor
from trailtext.render.view import SIZE_PX, View
from trailtext.settings import ReplaySettings
from trailtext.tools.call import Hiker
from trailtext.wording.ages import age_in_words
from trailtext.wording.customs import is_metric

SAME_SPOT_PX = 20  # closer than this, two marks would cover each other
POSITION_DATED_AFTER = timedelta(hours=1)
_SPELLED: dict[Direction, str] = {"nobo": "northbound", "sobo": "southbound"}


@dataclass(frozen=True)
class Cartographer:
    base_maps: BaseMaps
    replay: ReplaySettings
    hiker: Hiker
    now: datetime

    def sheet(
        self, loaded: Sequence[Loaded], base_name: str, camera: Camera, wind: Wind | None = None
    ) -> Sheet:
        view, metric = camera.view, is_metric(self.hiker, [camera.view.center])
        bases = [self.base_maps.get(base_name, view)]
        loaded = [aged(one, self.now) for one in loaded if not base_of(one.layer)]
        layers = [layer for layer, _ in loaded]
        drawn = [(one.layer, self._drawing(one, view, bases)) for one in loaded]
        is_imagery = base_name == "satellite"
        names = self._place_names(drawn, view) if is_imagery and not bases[0].has_names else []
        second = inset_for(view, loaded, self.hiker.position)
        in_inset = in_an_inset(loaded, second.view) if second else []
        fires = [drawing for layer, drawing in (*drawn, *in_inset) if layer.type == WILDFIRES.name]
        spot = spot_asked_about(loaded)
        titles = [subject.title for subject in ([spot] if spot else main_subjects(loaded))]
        title = camera.centered_on or ", ".join(_distinct(titles)) or str(view.center)
        return Sheet(
            view=view,
            base=bases[0].image,
            drawings=[*names, *stacked(drawn, self.now, is_imagery), *self._marks(loaded, camera)],
            title=title[0].upper() + title[1:],
            stamp=self.replay.label,
            warnings=captions.warnings(layers, view, self.now, metric),
            data_times=[
                *captions.data_times(layers, time_zone_at(view.center), metric, self.now),
                *_distinct([outline_ages(fires, self.now), wind_caption(wind) if wind else ""]),
            ],
            remark=captions.what_is_not_seen(
                [captions.Shown(layer, int(one.shapes.visible.sum())) for layer, one in drawn]
            ),
            credits=self._credits(loaded, bases, has_names=bool(names)),
            base_warning=" ".join(_distinct([base.warning for base in bases])),
            has_base=not bases[0].is_stand_in,
            base_credit_px=bases[0].credit_px,
            wind=wind_arrow(wind, metric) if wind else None,
            inset=second and self._inset(second, in_inset, loaded, camera, metric),
        )

    def _drawing(self, one: Loaded, view: View, bases: list[Base]) -> Drawing:
        """Adds to `bases` any raster that the layer draws with, for its credit and its warning."""
        styles = parse_descriptor(one.layer.descriptor)
        names = _distinct([style.source["source"] for style in styles if style.type == "raster"])
        rasters = {name: self.base_maps.get(name, view) for name in names}
        bases += rasters.values()
        return Drawing(styles, one.features, view, {n: base.image for n, base in rasters.items()})

    def _place_names(self, drawn: Sequence[Drawn], view: View) -> list[Drawing]:
        """One, or none. Places by the trail come first."""
        trails = [sampled(one.shapes.xy) for layer, one in drawn if layer.type == TRAIL.name]
        near = np.vstack([*trails, (SIZE_PX / 2, SIZE_PX / 2)])
        marks = labelled_marks([one for layer, one in drawn if layer.type == WILDFIRES.name])
        places = place_names.place_names(self.base_maps.sources, view, near, marks)
        return [drawing_of(descriptors.PLACE_NAMES, places, view)] if len(places) else []

    def _inset(
        self,
        second: InsetView,
        drawn: Sequence[Drawn],
        loaded: Sequence[Loaded],
        camera: Camera,
        metric: bool,
    ) -> Inset:
        frame = [] if second.is_close_up else [frame_of(camera.view, second.view)]
        positions = self._positions(loaded, camera, second.view, heading=None)
        marks = drawing_of(descriptors.INSET_POSITIONS, positions, second.view)
        title = captions.inset_title(second.is_close_up, second.width_miles, metric)
        return Inset(title, [*stacked(drawn, self.now), *frame, marks])

    def _credits(
        self, loaded: Sequence[Loaded], bases: Sequence[Base], has_names: bool
    ) -> list[str]:
        if self.replay.credit:
            return _distinct([self.replay.credit, *(one.credit for one in bases if one.credit_px)])
        credits = [layer.credit for layer, _ in loaded] + [base.credit for base in bases]
        return _distinct([*credits, place_names.CREDIT if has_names else ""])

    def _marks(self, loaded: Sequence[Loaded], camera: Camera) -> list[Drawing]:
        is_sure = self._position_age < POSITION_DATED_AFTER and not self.hiker.is_doubted
        heading = heading_of(self.hiker, loaded, camera.view) if is_sure else None
        positions = self._positions(loaded, camera, camera.view, heading)
        marks = drawing_of(descriptors.POSITIONS, positions, camera.view)
        return [heading.pointer, marks] if heading else [marks]

    def _positions(
        self, loaded: Sequence[Loaded], camera: Camera, view: View, heading: Heading | None
    ) -> Features:
        """The hiker, and each spot that was asked about."""
        marks: list[tuple[Point, str, str]] = []
        if self.hiker.position:
            marks.append((self.hiker.position, self._hiker_name(heading), "hiker"))
        if camera.pinned:
            marks.append((camera.view.center, camera.centered_on, "place"))
        for layer, _ in loaded:
            if layer.subject and layer.subject.is_point:
                marks.append((layer.subject.center, layer.title, "place"))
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


def _distinct(texts: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, texts)))
