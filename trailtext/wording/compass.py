"""Compass points."""

_POINTS = "N NNE NE ENE E ESE SE SSE S SSW SW WSW W WNW NW NNW".split()  # noqa: SIM905


def same_way(one: str | None, other: str | None) -> bool:
    """Within 45 degrees."""
    if one not in _POINTS or other not in _POINTS:
        return False
    steps = abs(_POINTS.index(one) - _POINTS.index(other))
    return min(steps, len(_POINTS) - steps) <= 2


def opposite(point: str) -> str:
    return point.translate(str.maketrans("NSEW", "SNWE"))
