"""The style specification's expressions, compiled to closures. `docs/maps.md` lists the subset."""

import math
import operator
from bisect import bisect_right
from collections.abc import Callable, Mapping
from functools import partial, reduce
from itertools import pairwise
from typing import Any, NamedTuple

from trailtext.errors import Invalid


class UnsupportedStyle(Invalid):
    """A descriptor is malformed, or asks for something that would not be drawn."""


class Inputs(NamedTuple):
    """What an expression can ask about."""

    properties: Mapping[str, Any]
    geometry_type: str
    zoom: float
    heatmap_density: float = 0


Expression = Callable[[Inputs], Any]
Convert = Callable[[Any], Any]  # checks a result and gives it its final type, or raises ValueError


def _unchanged(value: Any) -> Any:
    return value


def compile_expression(source: Any, convert: Convert = _unchanged) -> Expression:
    """A literal result is converted here, so a bad one fails before anything is drawn."""
    try:
        if not isinstance(source, list):
            value = convert(source)
            return lambda _: value
        name, *arguments = source
        if name in _CHOICES:
            return _CHOICES[name](convert, *arguments)
        if name not in _VALUES:
            raise UnsupportedStyle(f"The expression {name!r} is not supported.")
        inner = _VALUES[name](*arguments)
    except (TypeError, ValueError) as error:
        raise UnsupportedStyle(f"{source!r:.80} is not a valid style value: {error}") from error
    return inner if convert is _unchanged else lambda subject: convert(inner(subject))


def to_string(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def _case(convert: Convert, *arguments: Any) -> Expression:
    *pairs, fallback = arguments
    branches = [
        (compile_expression(test), compile_expression(result, convert))
        for test, result in zip(pairs[::2], pairs[1::2], strict=True)
    ]
    otherwise = compile_expression(fallback, convert)
    return lambda s: next((result for test, result in branches if test(s)), otherwise)(s)


def _match(convert: Convert, source: Any, *arguments: Any) -> Expression:
    *pairs, fallback = arguments
    results = {
        label: compile_expression(result, convert)
        for labels, result in zip(pairs[::2], pairs[1::2], strict=True)
        for label in (labels if isinstance(labels, list) else [labels])
    }
    value, otherwise = compile_expression(source), compile_expression(fallback, convert)
    return lambda s: results.get(value(s), otherwise)(s)


def _stops(convert: Convert, pairs: tuple[Any, ...]) -> tuple[list[float], list[Expression]]:
    stops = [float(stop) for stop in pairs[::2]]
    if not pairs or len(pairs) % 2 or any(low >= high for low, high in pairwise(stops)):
        raise ValueError("stops must come in pairs and ascend")
    return stops, [compile_expression(result, convert) for result in pairs[1::2]]


def _step(convert: Convert, source: Any, first: Any, *pairs: Any) -> Expression:
    stops, results = _stops(convert, pairs)
    results.insert(0, compile_expression(first, convert))
    value = compile_expression(source)
    return lambda s: results[bisect_right(stops, value(s))](s)


def _interpolate(convert: Convert, curve: Any, source: Any, *pairs: Any) -> Expression:
    if curve != ["linear"]:
        raise ValueError("only linear interpolation is supported")
    stops, results = _stops(convert, pairs)
    value = compile_expression(source)

    def interpolate(subject: Inputs) -> Any:
        at = value(subject)
        above = bisect_right(stops, at)
        if above in (0, len(stops)):
            return results[max(above - 1, 0)](subject)
        share = (at - stops[above - 1]) / (stops[above] - stops[above - 1])
        low, high = results[above - 1](subject), results[above](subject)
        if isinstance(low, tuple):
            return tuple(a + (b - a) * share for a, b in zip(low, high, strict=True))
        return low + (high - low) * share

    return interpolate


def _get(name: str) -> Expression:
    if not isinstance(name, str):
        raise TypeError("a property's name must be a string")
    return lambda s: s.properties.get(name)


def _unary(function: Callable[[Any], Any], source: Any) -> Expression:
    value = compile_expression(source)
    return lambda s: function(value(s))


def _binary(function: Callable[[Any, Any], Any], left: Any, right: Any) -> Expression:
    if isinstance(left, str) and not isinstance(right, list):
        raise ValueError('the older filter syntax is not supported; use ["get", name]')
    first, second = compile_expression(left), compile_expression(right)
    if not isinstance(right, list):
        return lambda s: function(first(s), right)
    return lambda s: function(first(s), second(s))


def _variadic(function: Callable[[Any], Any], *sources: Any) -> Expression:
    values = [compile_expression(source) for source in sources]
    return lambda s: function([value(s) for value in values])


def _chain(join: Callable[[Expression, Expression], Expression], *sources: Any) -> Expression:
    """For those that stop at the first argument that settles them."""
    return reduce(join, map(compile_expression, sources))


def _number_format(source: Any, options: Any) -> Expression:
    if options != {"locale": "en-US"}:
        raise ValueError('the only supported options are {"locale": "en-US"}')
    return _unary(lambda number: f"{number:,.3f}".rstrip("0").rstrip("."), source)


def _format(*arguments: Any) -> Expression:
    """Gives (text, scale) sections."""
    sections = []
    for source, options in zip(arguments[::2], arguments[1::2], strict=True):
        if set(options) - {"font-scale"}:
            raise ValueError("the only supported option is font-scale")
        sections.append((compile_expression(source), float(dict(options).get("font-scale", 1))))
    return lambda s: tuple((to_string(text(s)), scale) for text, scale in sections)


_CHOICES: dict[str, Callable[..., Expression]] = {
    "case": _case,
    "match": _match,
    "step": _step,
    "interpolate": _interpolate,
}
_VALUES: dict[str, Callable[..., Expression]] = {
    "get": _get,
    "has": lambda name: lambda s: name in s.properties,
    "zoom": lambda: operator.attrgetter("zoom"),
    "geometry-type": lambda: operator.attrgetter("geometry_type"),
    "heatmap-density": lambda: operator.attrgetter("heatmap_density"),
    "==": partial(_binary, operator.eq),
    "!=": partial(_binary, operator.ne),
    "<": partial(_binary, operator.lt),
    "<=": partial(_binary, operator.le),
    ">": partial(_binary, operator.gt),
    ">=": partial(_binary, operator.ge),
    "!": partial(_unary, operator.not_),
    "all": partial(_chain, lambda a, b: lambda s: a(s) and b(s)),
    "any": partial(_chain, lambda a, b: lambda s: a(s) or b(s)),
    "+": partial(_variadic, sum),
    "-": partial(_binary, operator.sub),
    "*": partial(_variadic, math.prod),
    "/": partial(_binary, operator.truediv),
    "min": partial(_variadic, min),
    "max": partial(_variadic, max),
    "ln": partial(_unary, math.log),
    "round": partial(_unary, lambda x: math.copysign(math.floor(abs(x) + 0.5), x)),
    "coalesce": partial(_chain, lambda a, b: lambda s: b(s) if (v := a(s)) is None else v),
    "concat": partial(_variadic, lambda values: "".join(map(to_string, values))),
    "to-string": partial(_unary, to_string),
    "number-format": _number_format,
    "format": _format,
}
