"""Compass points. Forecasts give winds in sixteen; our own bearings use every other one."""

POINTS = tuple("N NNE NE ENE E ESE SE SSE S SSW SW WSW W WNW NW NNW".split())  # noqa: SIM905


def compass_point(degrees: float) -> str:
    """The nearest of the eight main points."""
    return POINTS[::2][round(degrees / 45) % 8]


def degrees_of(point: str) -> float:
    """Clockwise from north."""
    return POINTS.index(point) * 360 / len(POINTS)


def same_way(one: str | None, other: str | None) -> bool:
    """Within 45 degrees."""
    if one not in POINTS or other not in POINTS:
        return False
    apart = abs(degrees_of(one) - degrees_of(other))
    return min(apart, 360 - apart) <= 45


def opposite(point: str) -> str:
    return point.translate(str.maketrans("NSEW", "SNWE"))
