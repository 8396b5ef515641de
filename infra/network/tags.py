"""What OpenStreetMap's tags mean to someone on foot. `docs/network.md` lists these rules."""

import re
from collections.abc import Mapping

from trailtext.routing.network import EdgeTag, LandmarkKind, NodeTag

Tags = Mapping[str, str]

KEYS = ("highway", "waterway", "barrier", "ford", "natural", "amenity", "tourism", "place")

_MAIN_ROADS = {"motorway", "trunk", "primary", "secondary"}
_ROADS = {*_MAIN_ROADS, "tertiary", "unclassified", "residential", "living_street"}
_BACK_ROADS = {"track", "service", "road"}  # the last is of unknown class, and may be private
_TRAILS = {"path", "footway", "bridleway", "cycleway", "steps", "pedestrian", "ladder", "ford"}

_FOOT = ("foot", "access")  # the first of these that is there decides
_CAR = ("motorcar", "motor_vehicle", "vehicle", "access")
_BARRED = {"no", "discouraged", "military"}
_FOR_ANYONE = {"yes", "designated", "permissive", "destination", "public", "unknown"}

_NEVER = ("abandoned", "disused", "area", "indoor", "winter_road", "ice_road")
_CLIMBING = ("via_ferrata", "via_ferrata_scale", "climbing")
_PATHLESS = {"bad", "very_bad", "poor", "horrible", "no", "none"}
_NOT_FOR_CARS = {"horrible", "very_horrible", "impassable"}  # of `smoothness`
_ALPINE = re.compile(r"(?i)alpine|T[4-6]")
_ROUGH = re.compile(r"(?i)demanding_mountain|T3")
_CLIMBERS_NAME = re.compile(
    r"""(?ix)
      \b(climber|climbing|descent|approach|scrambl|ferrata|rappel|bushwhack|couloir)
    | ^route\ up\b | \b(peak|summit|face|slope|gully|buttress|glacier|mountaineer\S*)\ route\b
    """
)
_GIVEN_UP_NAME = re.compile(r"(?i)\b(abandoned|decommissioned)\b|\(closed\)|\bclosed$")
_GIVEN_UP_REMARK = re.compile(
    r"""(?ix)
      ^abandoned\W*$ | \babandoned\ (trail|path|route)
    | \b(trail|path)\ (is\ |was\ |has\ been\ )?(now\ |permanently\ )?(abandoned|closed)\b
        (?!\ (to\ (?!the\ public|all\ us|hik) | season
            | (in|during|from|for|when|each|at\ night)\b))
    """
)

_OPEN_BARRIERS = {"no", "cattle_grid", "toll_booth", "entrance", "height_restrictor", "kerb"}
_SHELTERS = {"", "basic_hut", "lean_to", "weather_shelter", "rock_shelter"}
_SETTLEMENTS = {"city", "town", "village", "hamlet"}


def edge_tags(tags: Tags) -> EdgeTag | None:
    """None for a way that a hiker may not walk and the public may not drive."""
    highway = tags.get("highway", "").removesuffix("_link")
    if not (highway in _ROADS or highway in _BACK_ROADS or highway in _TRAILS):
        return None
    kind = _kind(highway, tags)
    if _is_given_up(tags, kind) or _is_for_climbers(tags, kind):
        return None
    on_foot = _access(tags, _FOOT)
    if highway in _ROADS and _is_only_driven(highway, tags):
        return kind | EdgeTag.NOT_WALKED if kind & EdgeTag.ROAD else None
    if on_foot & _BARRED:
        return kind | EdgeTag.NOT_WALKED | EdgeTag.ROADSIDE if kind & EdgeTag.ROAD else None
    warnings = {
        EdgeTag.PRIVATE: "private" in on_foot,
        EdgeTag.ROUGH: highway == "ladder"
        or _has(tags, "ladder", "safety_rope", "rungs")
        or _ROUGH.search(tags.get("sac_scale", "")),
        EdgeTag.FAINT: "intermediate" in _values(tags, "trail_visibility"),
        EdgeTag.INFORMAL: _has(tags, "informal"),
        EdgeTag.FORD: _is_ford(tags),
        EdgeTag.SEASONAL: _has(tags, "seasonal", "foot:conditional")
        or _has(tags, *(f"{key}:conditional" for key in _CAR)),
    }
    return EdgeTag(sum((tag for tag, applies in warnings.items() if applies), kind.value))


def node_tags(tags: Tags) -> NodeTag:
    """Trailheads are not among them, since one may stand beside its way."""
    is_gate = tags.get("barrier", "no") not in _OPEN_BARRIERS
    return NodeTag(NodeTag.GATE * is_gate | NodeTag.FORD * _is_ford(tags))


def landmark_kind(tags: Tags) -> LandmarkKind | None:
    amenity, tourism = tags.get("amenity"), tags.get("tourism")
    if tags.get("highway") == "trailhead":
        return "trailhead"
    if tags.get("place") in _SETTLEMENTS and "name" in tags:
        return "settlement"
    if _has(tags, "abandoned", "disused", "ruins") or _access(tags, _FOOT) & {*_BARRED, "private"}:
        return None
    is_drinkable = tags.get("drinking_water") != "no"
    is_hut = tags.get("shelter_type", "") in _SHELTERS and not _has(tags, "public_transport", "bus")
    kinds: dict[LandmarkKind, bool] = {
        "shelter": tourism in ("wilderness_hut", "alpine_hut") or (amenity == "shelter" and is_hut),
        "camp": tourism == "camp_site",
        "spring": tags.get("natural") == "spring" and is_drinkable,
        "tap": amenity == "drinking_water" and is_drinkable,
        "parking": amenity == "parking",
    }
    return next((kind for kind, applies in kinds.items() if applies), None)


def is_stream(tags: Tags) -> bool:
    """A culvert is short, and has water at each end."""
    is_in_the_open = tags.get("tunnel", "no") in ("no", "culvert")
    return tags.get("waterway") in ("river", "stream") and is_in_the_open


def is_intermittent(tags: Tags) -> bool:
    return _has(tags, "intermittent", "seasonal")


def leaves_the_ground(tags: Tags) -> bool:
    return _has(tags, "bridge", "tunnel")


def _kind(highway: str, tags: Tags) -> EdgeTag:
    if highway in _TRAILS:
        return EdgeTag(0)
    if (
        highway in _BACK_ROADS
        or not _access(tags, _CAR) <= _FOR_ANYONE
        or _has(tags, "4wd_only", "gated", "locked")
        or tags.get("barrier") == "gate"
        or tags.get("smoothness") in _NOT_FOR_CARS
    ):
        return EdgeTag.BACK_ROAD
    return EdgeTag.ROAD | EdgeTag.MAIN_ROAD if highway in _MAIN_ROADS else EdgeTag.ROAD


def _is_given_up(tags: Tags, kind: EdgeTag) -> bool:
    return bool(
        _has(tags, *_NEVER)
        or _values(tags, "trail_visibility") & _PATHLESS
        or (not kind & EdgeTag.MAIN_ROAD and _GIVEN_UP_NAME.search(tags.get("name", "")))
        or (not kind & EdgeTag.ROAD and _GIVEN_UP_REMARK.search(tags.get("description", "")))
    )


def _is_for_climbers(tags: Tags, kind: EdgeTag) -> bool:
    return bool(
        _has(tags, *_CLIMBING)
        or "climbing" in _values(tags, "sport")
        or _ALPINE.search(tags.get("sac_scale", ""))
        or (not kind & EdgeTag.ROAD and _CLIMBERS_NAME.search(tags.get("name", "")))
    )


def _is_only_driven(highway: str, tags: Tags) -> bool:
    is_tunnel = tags.get("tunnel", "no") not in ("no", "building_passage", "culvert")
    return highway == "motorway" or is_tunnel or _has(tags, "motorroad")


def _is_ford(tags: Tags) -> bool:
    return _has(tags, "ford") or tags.get("highway") == "ford"


def _access(tags: Tags, keys: tuple[str, ...]) -> set[str]:
    return next((_values(tags, key) for key in keys if key in tags), set())


def _values(tags: Tags, key: str) -> set[str]:
    return {value.strip() for value in tags[key].lower().split(";")} if key in tags else set()


def _has(tags: Tags, *keys: str) -> bool:
    return any(tags[key] != "no" for key in keys if key in tags)
