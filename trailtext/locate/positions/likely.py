"""Where a hiker is likely to be, for telling a slip from a position that is simply far away."""

from trailtext.domain.extent import Point

NEAR_DEGREES = 5

# The US and Canada, roughly, as (south, north, west, east). The Gulf of Mexico is left out
# because the Himalaya would land in it if given a minus sign.
_HOME = (
    (31.0, 49.0, -125.0, -75.0),
    (25.5, 31.0, -106.5, -97.0),
    (29.0, 31.0, -97.0, -81.0),
    (24.4, 29.0, -83.0, -80.0),
    (40.0, 49.0, -75.0, -66.5),
    (43.0, 49.0, -66.5, -52.5),
    (49.0, 72.0, -141.0, -55.0),
    (51.0, 72.0, -180.0, -141.0),
    (51.0, 53.2, 172.0, 180.0),  # the Aleutians go on past the antimeridian
    (18.5, 22.5, -160.5, -154.5),
)


def is_home(latitude: float, longitude: float) -> bool:
    return any(s <= latitude <= n and w <= longitude <= e for s, n, w, e in _HOME)


def is_near(latitude: float, longitude: float, near: Point | None) -> bool:
    if near is None:
        return False
    return max(abs(latitude - near.latitude), abs(longitude - near.longitude)) <= NEAR_DEGREES
