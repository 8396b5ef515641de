"""A descriptor, checked and compiled. Whatever is not listed here is an error, never ignored."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

import orjson
from PIL import ImageColor

from layers_store.layer import StyleLayer
from trailtext.render.expressions import (
    Convert,
    Expression,
    Inputs,
    UnsupportedStyle,
    compile_expression,
    to_string,
)

Color = tuple[float, float, float, float]  # red, green, blue and opacity, each from 0 to 1
BLACK: Color = (0, 0, 0, 1)
CLEAR: Color = (0, 0, 0, 0)
FONTS = {f"Source Sans Pro {weight}": weight for weight in ("Regular", "Semibold", "Bold")}
_KEYS = {"id", "type", "filter", "paint", "layout", "metadata"}
_RGBA = re.compile(r"rgba\((.+),\s*([\d.]+)\s*\)")


def color(text: str) -> Color:
    opacity = 1.0
    if match := _RGBA.fullmatch(text):
        text, opacity = f"rgb({match[1]})", _between(0, 1, float(match[2]))
    red, green, blue, *alpha = (_between(0, 255, part) / 255 for part in ImageColor.getrgb(text))
    return red, green, blue, alpha[0] if alpha else opacity


def rgb(color: Color) -> tuple[int, int, int]:
    return round(color[0] * 255), round(color[1] * 255), round(color[2] * 255)


def _between(low: float, high: float, value: Any) -> float:
    if isinstance(value, bool) or not low <= value <= high:
        raise ValueError(f"it must be from {low:g} to {high:g}")
    return float(value)


def _one_of(choices: Sequence[str], value: Any) -> Any:
    if value not in choices:
        raise ValueError(f"it must be one of {', '.join(choices)}")
    return value


def _dashes(lengths: Any) -> tuple[float, ...]:
    if len(lengths) % 2:
        raise ValueError("it must hold pairs of a dash and a gap")
    return tuple(_between(0.1, 100, length) for length in lengths)


def _sections(text: Any) -> Any:
    return text if isinstance(text, tuple) else ((to_string(text), 1.0),)


class Property(NamedTuple):
    group: str
    convert: Convert
    default: Any
    is_array: bool = False  # and so a literal, though it looks like an expression


_OPACITY = Property("paint", partial(_between, 0, 1), 1.0)
_COLOR = Property("paint", color, BLACK)
_SORT_KEY = Property("layout", partial(_between, -1e18, 1e18), 0.0)
_size = partial(_between, 0, 64)

PROPERTIES: dict[str, dict[str, Property]] = {
    "fill": {"fill-color": _COLOR, "fill-opacity": _OPACITY},
    "line": {
        "line-color": _COLOR,
        "line-opacity": _OPACITY,
        "line-width": Property("paint", _size, 1.0),
        "line-dasharray": Property("paint", _dashes, (), is_array=True),
        "line-cap": Property("layout", partial(_one_of, ("butt", "round", "square")), "butt"),
        "line-join": Property("layout", partial(_one_of, ("miter", "round", "bevel")), "miter"),
    },
    "circle": {
        "circle-sort-key": _SORT_KEY,
        "circle-radius": Property("paint", _size, 5.0),
        "circle-color": _COLOR,
        "circle-opacity": _OPACITY,
        "circle-stroke-width": Property("paint", _size, 0.0),
        "circle-stroke-color": _COLOR,
        "circle-stroke-opacity": _OPACITY,
    },
    "symbol": {
        "symbol-sort-key": _SORT_KEY,
        "text-field": Property("layout", _sections, ()),
        "text-font": Property("layout", lambda f: FONTS[_one_of([*FONTS], *f)], "Regular", True),
        "text-size": Property("layout", partial(_between, 6, 64), 16.0),
        "text-color": _COLOR,
        "text-halo-color": Property("paint", color, CLEAR),
        "text-halo-width": Property("paint", partial(_between, 0, 8), 0.0),
    },
    "heatmap": {
        "heatmap-weight": Property("paint", partial(_between, 0, 1e6), 1.0),
        "heatmap-intensity": Property("paint", partial(_between, 0, 1e6), 1.0),
        "heatmap-radius": Property("paint", partial(_between, 1, 128), 30.0),
        "heatmap-color": _COLOR,
        "heatmap-opacity": _OPACITY,
    },
    "raster": {"raster-opacity": _OPACITY},
}


class LegendEntry(NamedTuple):
    label: str
    sample: dict[str, Any]  # the properties of a feature to draw beside it


@dataclass(frozen=True)
class Style:
    """One style layer."""

    source: StyleLayer
    filter: Expression | None
    constants: Mapping[str, Any]
    expressions: Mapping[str, Expression]
    legend: Sequence[LegendEntry]

    @property
    def type(self) -> str:
        return str(self.source["type"])

    @property
    def is_opaque_raster(self) -> bool:
        return self.constants.get("raster-opacity") == 1

    @cached_property
    def filter_text(self) -> str:
        return repr(self.source.get("filter"))

    @cached_property
    def varies_by_feature(self) -> bool:
        return _reads_features(self.source.get("paint", {}) | self.source.get("layout", {}))

    def accepts(self, subject: Inputs) -> bool:
        return self.filter is None or bool(_evaluate(self.filter, subject, False))

    def value(self, name: str, subject: Inputs) -> Any:
        if name in self.constants:
            return self.constants[name]
        return _evaluate(self.expressions[name], subject, PROPERTIES[self.type][name].default)

    def values(self, subject: Inputs) -> Mapping[str, Any]:
        if not self.expressions:
            return self.constants
        return {**self.constants, **{name: self.value(name, subject) for name in self.expressions}}


def parse_descriptor(descriptor: Sequence[StyleLayer]) -> tuple[Style, ...]:
    return _parse_descriptor(orjson.dumps(descriptor))


@lru_cache(maxsize=64)
def _parse_descriptor(text: bytes) -> tuple[Style, ...]:
    styles = tuple(map(_parse, orjson.loads(text)))
    if len({style.source["id"] for style in styles}) < len(styles):
        raise UnsupportedStyle("Two style layers of one descriptor have the same id.")
    return styles


def _parse(source: StyleLayer) -> Style:
    kind = source.get("type")
    if kind not in PROPERTIES:
        raise UnsupportedStyle(f"The style layer type {kind!r} is not supported.")
    required = {"id", "source"} if kind == "raster" else {"id"}
    if wrong := (source.keys() - _KEYS - required) | (required - source.keys()):
        raise UnsupportedStyle(f"A {kind} layer has missing or unsupported keys: {sorted(wrong)}.")
    constants, expressions = _properties(kind, source)
    if "{" in str(constants.get("text-field")):
        raise UnsupportedStyle('A {token} in a text-field is not supported. Use ["get", name].')
    if kind == "heatmap" and "heatmap-color" not in expressions:
        raise UnsupportedStyle("A heatmap needs a heatmap-color that follows heatmap-density.")
    if kind == "heatmap" and _reads_features(source["paint"] | {"heatmap-weight": 1}):
        raise UnsupportedStyle("Of a heatmap's properties, only its weight may vary by feature.")
    legend = _literal("legend", _legend, source.get("metadata", {}).get("legend", []))
    accepts = compile_expression(source["filter"]) if "filter" in source else None
    return Style(source, accepts, constants, expressions, legend)


def _properties(kind: str, source: StyleLayer) -> tuple[dict[str, Any], dict[str, Expression]]:
    known = PROPERTIES[kind]
    constants = {name: one.default for name, one in known.items()}
    expressions = {}
    for group in ("paint", "layout"):
        for name, value in source.get(group, {}).items():
            if name not in known or known[name].group != group:
                raise UnsupportedStyle(f"{name!r} is not a supported {group} property of a {kind}.")
            if isinstance(value, list) and not known[name].is_array:
                del constants[name]
                expressions[name] = compile_expression(value, known[name].convert)
            else:
                constants[name] = _literal(name, known[name].convert, value)
    return constants, expressions


def _literal(name: str, convert: Convert, value: Any) -> Any:
    try:
        return convert(value)
    except (TypeError, ValueError) as error:
        raise UnsupportedStyle(f"{value!r:.80} is not a valid {name}: {error}") from error


def _legend(entries: Any) -> list[LegendEntry]:
    return [LegendEntry(**entry) for entry in entries]


def _reads_features(paint: Mapping[str, Any]) -> bool:
    return re.search(rb'\["(get|has|geometry-type)"', orjson.dumps(paint)) is not None


def _evaluate(expression: Callable[[Inputs], Any], subject: Inputs, default: Any) -> Any:
    """As the specification has it, a feature whose data does not suit gets the default."""
    try:
        return expression(subject)
    except (ArithmeticError, TypeError, ValueError):
        return default
