"""From loaded layers and a view to everything that goes on the picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from trailtext.domain.wind import Wind
from trailtext.geo.time_zones import time_zone_at
from trailtext.maps import captions, descriptors, place_names
from trailtext.maps.ages import aged, outline_ages
from trailtext.maps.base_maps import Base, BaseMaps
from trailtext.maps.camera import Camera
from trailtext.maps.drawings import Drawn, drawing_of, frame_of, in_an_inset, stacked
from trailtext.maps.framing import Loaded, namesakes, place_out_of_view, sampled
from trailtext.maps.insets import InsetView, inset_for
from trailtext.maps.layer_types import TRAIL, WILDFIRES
from trailtext.maps.marks import Marks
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
from trailtext.wording.customs import is_metric


@dataclass(frozen=True)
class Cartographer:
    base_maps: BaseMaps
    replay: ReplaySettings
    hiker: Hiker
    now: datetime

    def sheet(
        self,
        loaded: Sequence[Loaded],
        base_name: str,
        camera: Camera,
        wind: Wind | None = None,
        hidden: Sequence[str] = (),
    ) -> Sheet:
        view, metric = camera.view, is_metric(self.hiker, [camera.view.center])
        bases = [self.base_maps.get(base_name, view)]
        loaded = [aged(one, self.now) for one in loaded if not base_of(one.layer)]
        layers = [layer for layer, _ in loaded]
        drawn = [(one.layer, self._drawing(one, view, bases)) for one in loaded]
        is_imagery = base_name == "satellite"
        marks = Marks(self.hiker, self.now, loaded, camera)
        names = self._place_names(drawn, marks) if is_imagery and not bases[0].has_names else []
        second = inset_for(camera, loaded, self.hiker.position)
        in_inset = in_an_inset(loaded, second.view) if second else []
        fires = [drawing for layer, drawing in (*drawn, *in_inset) if layer.type == WILDFIRES.name]
        titles = [subject.title for subject in namesakes(loaded)]
        title = camera.centered_on or ", ".join(_distinct(titles)) or str(view.center)
        away = None if camera.centered_on else place_out_of_view(loaded, view)
        warnings = [
            captions.off_the_map(title, away, view, metric) if away and any(titles) else "",
            captions.left_off(layers, hidden),
            *captions.warnings(layers, view, self.now, metric),
        ]
        return Sheet(
            view=view,
            base=bases[0].image,
            drawings=[*names, *stacked(drawn, self.now, is_imagery), *marks.on_the_map()],
            title=title[0].upper() + title[1:],
            stamp=self.replay.label,
            warnings=_distinct(warnings),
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
            inset=second and self._inset(second, in_inset, marks, view, metric),
        )

    def _drawing(self, one: Loaded, view: View, bases: list[Base]) -> Drawing:
        """Adds to `bases` any raster that the layer draws with, for its credit and its warning."""
        styles = parse_descriptor(one.layer.descriptor)
        names = _distinct([style.source["source"] for style in styles if style.type == "raster"])
        rasters = {name: self.base_maps.get(name, view) for name in names}
        bases += rasters.values()
        return Drawing(styles, one.features, view, {n: base.image for n, base in rasters.items()})

    def _place_names(self, drawn: Sequence[Drawn], marks: Marks) -> list[Drawing]:
        """One, or none. Places by the trail come first. A spot with a mark has its name already."""
        view = marks.camera.view
        trails = [sampled(one.shapes.xy) for layer, one in drawn if layer.type == TRAIL.name]
        near = np.vstack([*trails, (SIZE_PX / 2, SIZE_PX / 2)])
        fires = labelled_marks([one for layer, one in drawn if layer.type == WILDFIRES.name])
        named = {name.partition(",")[0] for _, name in marks.spots()}
        places = place_names.place_names(self.base_maps.sources, view, near, fires, named)
        return [drawing_of(descriptors.PLACE_NAMES, places, view)] if len(places) else []

    def _inset(
        self, second: InsetView, drawn: Sequence[Drawn], marks: Marks, view: View, metric: bool
    ) -> Inset:
        frame = [] if second.is_close_up else [frame_of(view, second.view)]
        title = captions.inset_title(second.is_close_up, second.width_miles, metric)
        return Inset(title, [*stacked(drawn, self.now), *frame, marks.in_an_inset(second.view)])

    def _credits(
        self, loaded: Sequence[Loaded], bases: Sequence[Base], has_names: bool
    ) -> list[str]:
        if self.replay.credit:
            return _distinct([self.replay.credit, *(one.credit for one in bases if one.credit_px)])
        credits = [layer.credit for layer, _ in loaded] + [base.credit for base in bases]
        return _distinct([*credits, place_names.CREDIT if has_names else ""])


def _distinct(texts: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, texts)))
