"""The functions for large data that `tools.code.HELPERS` describes to the model."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Any, Literal, Protocol

from pydantic import ConfigDict, Field, validate_call
from pydantic.alias_generators import to_camel

from layers_store.features import Features
from layers_store.layer import Layer
from layers_store.packing import pack
from layers_store.store import LayerStore
from trailtext.clock import Deadline
from trailtext.domain.computed import ComputedTable
from trailtext.domain.phrase import Phrase
from trailtext.domain.thresholds import DEFAULT_RADIUS_MILES
from trailtext.errors import Empty, Invalid, NotFound
from trailtext.geo.nearest import Target
from trailtext.locate.area import Area
from trailtext.maps import layer_types
from trailtext.maps.charts import save_chart
from trailtext.maps.links import picture_of
from trailtext.render.chart import Chart
from trailtext.sandbox import geometry, sql
from trailtext.sandbox.layer_numbers import LayerNumbers
from trailtext.sandbox.limits import Limits
from trailtext.sandbox.provenance import Provenance
from trailtext.sandbox.tables import Data, Row, Shapes, Tables, is_id
from trailtext.sandbox.telling import Teller, refuse_reassurance
from trailtext.tools.call import Context, Picture
from trailtext.tools.contract import RadiusMiles, Text
from trailtext.tools.layers import Queued
from trailtext.trails.catalogue import DEFAULT_TRAIL, LONG_TRAILS

NAMES = (
    "sql",
    "add_distance",
    "keep_within",
    "add_trail_mile",
    "buffer_shapes",
    "intersect_shapes",
    "queue_layer",
    "chart",
    "tell",
)

Title = Annotated[str, Field(max_length=80)]
Numbers = list[float | None]

_checked = validate_call(
    config=ConfigDict(alias_generator=to_camel, populate_by_name=True, defer_build=True)
)


class ResolvesPlaces(Protocol):
    def resolve(self, location: str) -> Area: ...

    def trail(self, trail_name: str) -> Area: ...


@dataclass(frozen=True)
class Publishing:
    """What a picture is stamped with, and where its link leads."""

    now: datetime
    label: str
    public_url: str


@dataclass
class Helpers:
    tables: Tables
    store: LayerStore
    numbers: LayerNumbers
    places: ResolvesPlaces
    context: Context
    publishing: Publishing
    limits: Limits
    deadline: Deadline
    provenance: Provenance
    table: ComputedTable | None = None
    guesses: list[Phrase] = field(default_factory=list)
    picture: Picture | None = None

    @_checked
    def sql(
        self,
        query: Annotated[str, Field(max_length=20_000)],
        params: tuple[str | int | float | None, ...] = (),
        **tables: Data,
    ) -> Any:
        rows = {name: self.tables.rows(data) for name, data in tables.items()}
        return self.tables.with_ids(sql.query(query, params, rows, self.limits, self.deadline))

    @_checked
    def add_distance(self, data: Data, to: Text) -> str:
        return self._with_distances(data, to, geometry.ANYWHERE_MILES)

    @_checked
    def keep_within(self, data: Data, miles: Annotated[float, Field(ge=0)], of: Text) -> str:
        return self._with_distances(data, of, miles)

    @_checked
    def add_trail_mile(
        self,
        data: Data,
        trail_name: Text = DEFAULT_TRAIL.name,
        within_miles: RadiusMiles = DEFAULT_RADIUS_MILES,
    ) -> str:
        trail = self._noted(self.places.trail(trail_name)).trail
        if trail is None:
            raise NotFound(f"{trail_name} is not a trail with miles.")
        shapes = self.tables.shapes(data)
        target = Target.of_trail(trail)
        found = geometry.contacts(shapes.features, target, within_miles, self._geometry_deadline())
        rows = shapes.rows([contact.feature for contact in found])
        for row, contact in zip(rows, found, strict=True):
            mile = contact.mile or 0
            row["mile"] = round(mile, 2)
            row["offTrailMiles"] = round(contact.distance_miles, 2)
            row["section"] = _section_at(trail.name, mile)
        return self.tables.add_rows(rows)

    @_checked
    def buffer_shapes(self, data: Data, miles: Annotated[float, Field(gt=0, le=500)]) -> str:
        shapes = self.tables.shapes(data)
        return self.tables.add_shapes(geometry.buffered(shapes, miles, self._geometry_deadline()))

    @_checked
    def intersect_shapes(self, data: Data, other: Text) -> str:
        shapes, cutter = self.tables.shapes(data), self._features(other)
        return self.tables.add_shapes(
            geometry.intersected(shapes, cutter, self._geometry_deadline())
        )

    @_checked
    def queue_layer(self, data: Data, title: Title = "") -> Row:
        """Only features of a real layer, with their own attributes, are drawn in its style."""
        refuse_reassurance(title)
        features = self.tables.shapes(data).features
        if not features:
            raise Empty("There are no rows to draw.")
        layer_types.refuse_if_too_large(len(features.xy))
        match self.tables.selection(data):
            case (Shapes(layer=Layer() as source) as shapes, indices):
                layer = self._queue_selection(source, shapes.features.take(indices), title)
            case _:
                layer = self._queue_computed(features, title)
        return Queued(
            status="queued", layer_id=layer.id, feature_count=layer.feature_count
        ).to_json()

    @_checked
    def chart(
        self,
        x: list[float] | list[str],
        y: Numbers | dict[str, Numbers],
        kind: Literal["line", "bar"] = "line",
        title: Title = "",
        x_label: Title = "",
        y_label: Title = "",
    ) -> Row:
        series = y if isinstance(y, dict) else {"": y}
        refuse_reassurance(title, x_label, y_label, *series, *map(str, x))
        chart = Chart(kind, x, series, title, x_label, y_label, self.publishing.label)
        saved = save_chart(chart, self.store, self.publishing.now)
        self.picture = picture_of(self.store, saved, self.publishing.public_url)
        return {"status": "ok", "mapUrl": self.picture.url, "mapId": saved.id}

    @_checked
    def tell(self, data: Data) -> None:
        teller = Teller(self.provenance, self.context.hikers_words)
        self.table = teller.table(self.tables.rows(data))

    def _with_distances(self, data: Data, location: str, within_miles: float) -> str:
        shapes, target = self.tables.shapes(data), Target.of_features(self._features(location))
        found = geometry.contacts(shapes.features, target, within_miles, self._geometry_deadline())
        rows = shapes.rows([contact.feature for contact in found])
        for row, contact in zip(rows, found, strict=True):
            row["distanceMiles"] = round(contact.distance_miles, 2)
        return self.tables.add_rows(rows)

    def _features(self, location: str) -> Features:
        if not is_id(location):
            return geometry.features_of(self._noted(self.places.resolve(location)).shape)
        if not (features := self.tables.shapes(location).features):
            raise Invalid(f"{location} is empty, so nothing can be measured against it.")
        return features

    def _queue_selection(self, source: Layer, features: Features, title: str) -> Layer:
        selected = f"Only {len(features):,} of {source.feature_count:,} {source.noun} shown"
        notes = (source.note, selected if len(features) < source.feature_count else "")
        layer = source.model_copy(
            update={
                "number": self.numbers.take(1)[0],
                "feature_count": len(features),
                "vertex_count": len(features.xy),
                "frames_nearest": len(features),
                "title": title or source.title,
                "is_retitled": source.is_retitled or title not in ("", source.title),
                "note": ". ".join(filter(None, notes)),
            }
        )
        return self.store.enqueue(self.context.attempt_id, layer, pack(features))

    def _queue_computed(self, features: Features, title: str) -> Layer:
        sources = self.tables.layers_read
        return layer_types.queue_layer(
            self.store,
            self.context.model_copy(update={"layer_number": self.numbers.take(1)[0]}),
            layer_types.COMPUTED,
            features,
            subject=None,
            as_of=min((layer.as_of for layer in sources if layer.as_of), default=None),
            credit=", ".join(dict.fromkeys(layer.credit for layer in sources if layer.credit)),
            title=title,
        )

    def _noted(self, area: Area) -> Area:
        self.guesses += area.guesses
        return area

    def _geometry_deadline(self) -> Deadline:
        return self.deadline.within(self.limits.geometry_s)


def _section_at(trail_name: str, mile: float) -> str | None:
    section = LONG_TRAILS[trail_name].section_at(mile) if trail_name in LONG_TRAILS else None
    return str(section) if section else None
