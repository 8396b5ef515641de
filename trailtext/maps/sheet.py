"""From loaded layers and a view to everything that goes on the picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from layers_store.features import Features
from trailtext.domain.extent import Point
from trailtext.geo.earth import miles_between
from trailtext.geo.time_zones import time_zone_at
from trailtext.maps import captions, descriptors
from trailtext.maps.base_maps import Base, BaseMaps
from trailtext.maps.camera import Camera
from trailtext.maps.framing import Loaded, main_subjects
from trailtext.maps.growth import growth_drawings
from trailtext.maps.stacking import base_of
from trailtext.render.drawing import Drawing
from trailtext.render.sheet import Sheet
from trailtext.render.style import parse_descriptor
from trailtext.render.view import View
from trailtext.settings import ReplaySettings
from trailtext.tools.call import Hiker
from trailtext.wording.ages import age_in_words
from trailtext.wording.customs import is_metric

SAME_SPOT_PX = 20  # closer than this, two marks would cover each other
POSITION_DATED_AFTER = timedelta(hours=1)


@dataclass(frozen=True)
class Cartographer:
    base_maps: BaseMaps
    replay: ReplaySettings
    hiker: Hiker
    now: datetime

    def sheet(self, loaded: Sequence[Loaded], base_name: str, camera: Camera) -> Sheet:
        view, metric = camera.view, is_metric(self.hiker, [camera.view.center])
        bases = [self.base_maps.get(base_name, view)]
        loaded = [one for one in loaded if not base_of(one.layer)]
        layers = [layer for layer, _ in loaded]
        drawings = [self._drawing(one, view, bases) for one in loaded]
        shown = [
            captions.Shown(layer, int(drawing.shapes.visible.sum()))
            for layer, drawing in zip(layers, drawings, strict=True)
        ]
        credits = [layer.credit for layer in layers] + [base.credit for base in bases]
        if self.replay.credit:
            credits = [self.replay.credit, *(base.credit for base in bases if base.credit_px)]
        titles = [subject.title for subject in main_subjects(loaded)]
        title = camera.centered_on or ", ".join(_distinct(titles)) or str(view.center)
        positions = self._positions(loaded, camera)
        stacked = [
            each
            for layer, drawing in zip(layers, drawings, strict=True)
            for each in (drawing, *growth_drawings(layer, drawing, self.now))
        ]
        return Sheet(
            view=view,
            base=bases[0].image,
            drawings=[*stacked, Drawing(parse_descriptor(descriptors.POSITIONS), positions, view)],
            title=title[0].upper() + title[1:],
            stamp=self.replay.label,
            warnings=captions.warnings(layers, view, self.now, metric),
            data_times=captions.data_times(layers, time_zone_at(view.center), metric),
            remark=captions.what_is_not_seen(shown),
            credits=_distinct(credits),
            base_warning=" ".join(_distinct([base.warning for base in bases])),
            has_base=not bases[0].is_stand_in,
            base_credit_px=bases[0].credit_px,
        )

    def _drawing(self, one: Loaded, view: View, bases: list[Base]) -> Drawing:
        """Adds to `bases` any raster that the layer draws with, for its credit and its warning."""
        styles = parse_descriptor(one.layer.descriptor)
        names = _distinct([style.source["source"] for style in styles if style.type == "raster"])
        rasters = {name: self.base_maps.get(name, view) for name in names}
        bases += rasters.values()
        return Drawing(styles, one.features, view, {n: base.image for n, base in rasters.items()})

    def _positions(self, loaded: Sequence[Loaded], camera: Camera) -> Features:
        """The hiker, and each spot that was asked about."""
        marks: list[tuple[Point, str, str]] = []
        if self.hiker.position:
            marks.append((self.hiker.position, self._hiker_name(), "hiker"))
        if camera.pinned:
            marks.append((camera.view.center, camera.centered_on, "place"))
        for layer, _ in loaded:
            if layer.subject and layer.subject.is_point:
                marks.append((layer.subject.center, layer.title, "place"))
        lonlats: list[tuple[float, float]] = []
        rows = []
        apart_miles = SAME_SPOT_PX * camera.view.miles_per_px
        for point, name, role in marks:
            if all(miles_between(point.lonlat, other) > apart_miles for other in lonlats):
                lonlats.append(point.lonlat)
                rows.append({"name": name, "role": role})
        return Features.points(lonlats, rows)

    def _hiker_name(self) -> str:
        age = self.now - (self.hiker.positioned_at or self.now)
        who = "Hiker" if self.hiker.is_followed else "You"
        return who if age < POSITION_DATED_AFTER else f"{who}, {age_in_words(age)} ago"


def _distinct(texts: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, texts)))
