"""One layer as one view sees it. Renderers, labels and the legend all work from this."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from PIL.Image import Image

from layers_store.features import Features, GeometryKind, Indices
from trailtext.render.expressions import Inputs
from trailtext.render.shapes import Flags, Rings, shapes_in_view
from trailtext.render.style import Style
from trailtext.render.view import View

GEOMETRY_TYPES = ("Point", "LineString", "Polygon")  # by Kind
SIZE_PROPERTY = "sizePx"  # added to every feature, so that a style can mark what is too small


@dataclass(frozen=True, eq=False)
class Drawing:
    styles: Sequence[Style]
    features: Features
    view: View
    rasters: Mapping[str, Image] = field(default_factory=dict)  # by source, the size of the view
    _accepted: dict[str, Flags] = field(default_factory=dict)  # styles often share a filter

    @cached_property
    def shapes(self) -> Rings:
        return shapes_in_view(self.features, self.view)

    @cached_property
    def subjects(self) -> dict[int, Inputs]:
        """The features in or near the view, by index."""
        sizes, kinds = self.shapes.sizes_px.tolist(), self.features.kinds.tolist()
        rows, zoom = self.features.properties, self.style_zoom
        return {
            index: Inputs(
                {**rows[index], SIZE_PROPERTY: sizes[index]}, GEOMETRY_TYPES[kinds[index]], zoom
            )
            for index in dict.fromkeys(self.shapes.feature.tolist())
        }

    def restyled(self, styles: Sequence[Style]) -> Self:
        """With all that has been worked out of its features, which styles do not change."""
        other = copy(self)
        vars(other).update(styles=styles, shapes=self.shapes)
        return other

    @property
    def style_zoom(self) -> float:
        return self.view.zoom - 1

    def accepted(self, style: Style) -> Flags:
        """Which features pass the style's filter."""
        key = style.filter_text
        if key not in self._accepted:
            flags = self._accepted[key] = np.full(len(self.features), style.filter is None)
            if style.filter:
                flags[[i for i, subject in self.subjects.items() if style.accepts(subject)]] = True
        return self._accepted[key]

    def rings(self, style: Style) -> Indices:
        """The rings that a style draws, or draws its mark at the center of."""
        shapes = self.shapes
        if style.type == "fill":
            rings = np.flatnonzero(shapes.kind == GeometryKind.POLYGON)
        elif style.type == "line":
            rings = np.flatnonzero(shapes.kind != GeometryKind.POINT)
        else:
            rings = shapes.marked_rings
        return rings[self.accepted(style)[shapes.feature[rings]]]
