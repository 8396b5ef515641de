"""How each kind of layer looks, in the Mapbox style specification. `docs/maps.md` has the subset.

Sizes are for a 1024 px picture seen on a phone. Things differ in lightness or in form as well as in
hue, so that no reader depends on telling red from green. Zooms here are the specification's, one
below a tile's.
"""

from typing import Any

from layers_store.layer import StyleLayer

INK, PAPER = "#1b1b1f", "#ffffff"
FIRE, FIRE_EDGE, GROWTH = "#f0421c", "#9c1206", "#a3000f"
PRESCRIBED, PRESCRIBED_EDGE = "#e0b04a", "#6b4a08"
TRAIL_BLUE, FLAME_YELLOW, CLOSURE_PURPLE, RESULT_TEAL = "#123fb8", "#ffe11a", "#6a1b7a", "#00665c"
HEAT_ORANGE, HOTSPOT_AMBER, SMOKE_GRAY, CONTEXT_BLUE = "#c2410c", "#ffa51f", "#5d5a60", "#4f6fd0"
BURNING_PINK = "#ff6ee6"  # nothing else has it, and it shows against red

_ROUND = {"line-cap": "round", "line-join": "round"}
_POINT = ["==", ["geometry-type"], "Point"]
_POLYGON = ["==", ["geometry-type"], "Polygon"]
SMALLEST_OUTLINE_PX = 18
_TOO_SMALL_TO_SEE = ["<", ["get", "sizePx"], SMALLEST_OUTLINE_PX]
_NAME = ["to-string", ["get", "name"]]
_ESTIMATED = ["has", "estimatedOutline"]


def _is(name: str, value: str) -> list[Any]:
    return ["==", ["get", name], value]


def _number(name: str, otherwise: float) -> list[Any]:
    return ["coalesce", ["get", name], otherwise]


def _by_zoom(continent: float, county: float) -> list[Any]:
    return ["interpolate", ["linear"], ["zoom"], 3, continent, 8, county]


def _legend(*entries: tuple[str, dict[str, Any]]) -> dict[str, Any]:
    """Each entry is a label and the properties of a sample feature to draw beside it."""
    return {"legend": [{"label": label, "sample": sample} for label, sample in entries]}


def _style(kind: str, name: str, paint: dict[str, Any], **rest: Any) -> StyleLayer:
    paint = {f"{kind}-{key}": value for key, value in paint.items()}
    return {"id": name, "type": kind, "paint": paint, **rest}


def _label(name: str, text: Any, color: Any, size: int, rank: Any, **rest: Any) -> StyleLayer:
    """The label of lowest `rank` gets the first pick of the room."""
    return {
        "id": name,
        "type": "symbol",
        "layout": {
            "text-field": text,
            "text-font": ["Source Sans Pro Bold" if size >= 26 else "Source Sans Pro Semibold"],
            "text-size": size,
            "symbol-sort-key": rank,
        },
        "paint": {"text-color": color, "text-halo-color": PAPER, "text-halo-width": 3},
        **rest,
    }


def _dot(radius: Any, color: Any, ring: Any, ring_width: Any) -> dict[str, Any]:
    return {"radius": radius, "color": color, "stroke-color": ring, "stroke-width": ring_width}


def _fires(name: str, noun: str, which: list[Any], color: str, edge: str) -> list[StyleLayer]:
    outlined = ["all", which, ["!", _TOO_SMALL_TO_SEE], ["!", _ESTIMATED]]
    small = ["all", which, _TOO_SMALL_TO_SEE]
    return [
        _style(
            "fill",
            f"{name}-area",
            {"color": color, "opacity": 0.45},
            filter=outlined,
            metadata=_legend((noun, {"kind": name, "sizePx": 99})),
        ),
        _style("line", f"{name}-edge", {"color": edge, "width": 2}, filter=outlined, layout=_ROUND),
        _style("circle", f"{name}-halo", {"radius": _by_zoom(5, 11), "color": PAPER}, filter=small),
        _style(
            "circle",
            f"{name}-marker",
            _dot(_by_zoom(2, 4.5), color, edge, _by_zoom(2, 4.5)),
            filter=small,
            metadata=_legend((f"{noun}, not to scale", {"kind": name, "sizePx": 0})),
        ),
    ]


_PRESCRIBED = _is("kind", "prescribed")


def _size(name: str, unit: str) -> list[Any]:
    figure = ["number-format", ["round", ["get", name]], {"locale": "en-US"}]
    return ["case", [">=", _number(name, 0), 1.5], ["concat", "\n", figure, f" {unit}"], ""]


_SIZE = ["case", ["has", "hectares"], _size("hectares", "ha"), _size("acres", "acres")]
_OUTLINE_AGE = ["to-string", ["get", "outline"]]  # see `maps.ages`
_SMALL_PRINT = {"font-scale": 0.75}
_FIRE_NAME_COLOR = ["case", _PRESCRIBED, PRESCRIBED_EDGE, "#7d0d04"]
_FIRE_RANK = [
    "-",
    ["min", _number("distanceMiles", 0), 50],
    ["ln", ["max", 1, _number("acres", 0)]],
]
_LARGE_ESTIMATE = ["all", _ESTIMATED, ["!", _TOO_SMALL_TO_SEE]]
WILDFIRES = [
    _style(
        "fill",
        "estimate-area",
        {"color": FIRE, "opacity": 0.25},
        filter=_LARGE_ESTIMATE,
        metadata=_legend(("Estimated from heat", {"estimatedOutline": True, "sizePx": 99})),
    ),
    _style(
        "line",
        "estimate-edge",
        {"color": FIRE_EDGE, "width": 2.5, "dasharray": [2, 1.5]},
        filter=_LARGE_ESTIMATE,
    ),
    *_fires("prescribed", "Planned burn", _PRESCRIBED, PRESCRIBED, PRESCRIBED_EDGE),
    *_fires("wildfire", "Fire", ["!", _PRESCRIBED], FIRE, FIRE_EDGE),
    _label(
        "name",
        ["format", _NAME, {}, _SIZE, _SMALL_PRINT, _OUTLINE_AGE, _SMALL_PRINT],
        _FIRE_NAME_COLOR,
        28,
        _FIRE_RANK,
    ),
]
FIRE_CASING = [  # for imagery, where dark red is lost in the forest
    _style(
        "line",
        "casing",
        {"color": PAPER, "width": 6},
        filter=["!", _TOO_SMALL_TO_SEE],
        layout=_ROUND,
    )
]
INSET_FIRES = [_label("name", _NAME, _FIRE_NAME_COLOR, 23, _FIRE_RANK)]


def old_outlines(label: str) -> list[StyleLayer]:
    """So that an outline with no room for its label cannot borrow its neighbour's age."""
    old = ["all", ["has", "isOld"], ["!", _TOO_SMALL_TO_SEE]]
    return [
        _style(
            "fill",
            "old-area",
            {"color": FIRE, "opacity": 0.05},
            filter=old,
            metadata=_legend((label, {"isOld": True, "sizePx": 99})),
        ),
        _style("line", "old-edge", {"color": INK, "width": 3.5}, filter=old, layout=_ROUND),
    ]


def growth(label: str) -> list[StyleLayer]:
    """Drawn over a fire's own fill."""
    return [
        _style("fill", "growth", {"color": GROWTH, "opacity": 0.75}, metadata=_legend((label, {})))
    ]


_CONTEXT = _is("role", "context")
_LINE = ["all", ["!", _POINT], ["!", _CONTEXT]]
_CLOSED, _BURNING = _is("role", "closed"), _is("role", "burning")
_TICK_EVERY = ["step", ["zoom"], 500, 5, 100, 6, 50, 8, 10, 10, 5, 12, 1]
_TICK = ["all", _is("role", "mile"), [">=", _number("every", 1), _TICK_EVERY]]
TRAIL = [
    _style("line", "context-casing", {"color": PAPER, "width": 5}, filter=_CONTEXT, layout=_ROUND),
    _style(
        "line",
        "context",
        {"color": CONTEXT_BLUE, "width": 2},
        filter=_CONTEXT,
        layout=_ROUND,
        metadata=_legend(("Trail beyond, not checked", {"role": "context"})),
    ),
    _style("line", "casing", {"color": PAPER, "width": 9}, filter=_LINE, layout=_ROUND),
    _style(
        "line",
        "tread",
        {"color": TRAIL_BLUE, "width": 4.5},
        filter=["all", _LINE, ["!", _CLOSED], ["!", _BURNING]],
        layout=_ROUND,
        metadata=_legend(("Trail", {"role": "trail"})),
    ),
    _style("line", "closed-bed", {"color": INK, "width": 10}, filter=_CLOSED, layout=_ROUND),
    _style(
        "line",
        "closed",
        {"color": PAPER, "width": 5, "dasharray": [1.6, 1.6]},
        filter=_CLOSED,
        metadata=_legend(("Trail closed", {"role": "closed"})),
    ),
    _style("line", "burning-bed", {"color": INK, "width": 12}, filter=_BURNING, layout=_ROUND),
    _style(
        "line",
        "burning",
        {"color": BURNING_PINK, "width": 7},
        filter=_BURNING,
        layout=_ROUND,
        metadata=_legend(("Trail in fire", {"role": "burning"})),
    ),
    _style(
        "circle",
        "tick",
        _dot(4, PAPER, TRAIL_BLUE, 3),
        filter=_TICK,
        metadata=_legend(("Trail mile", {"role": "mile", "every": 1000})),
    ),
    _label("mile", ["to-string", ["get", "mile"]], TRAIL_BLUE, 23, 100, filter=_TICK),
    _label("name", ["get", "name"], TRAIL_BLUE, 26, 200, filter=_is("role", "trail")),
]
INSET_TRAIL = [
    _style("line", "context", {"color": CONTEXT_BLUE, "width": 1.5}, filter=_CONTEXT),
    _style("line", "tread", {"color": TRAIL_BLUE, "width": 3}, filter=_LINE, layout=_ROUND),
    _style("line", "closed-bed", {"color": INK, "width": 5}, filter=_CLOSED, layout=_ROUND),
    _style("line", "closed", {"color": PAPER, "width": 2.5, "dasharray": [2, 2]}, filter=_CLOSED),
    _style("line", "burning", {"color": BURNING_PINK, "width": 4}, filter=_BURNING, layout=_ROUND),
]

_AGE = _number("ageHours", 0)
# From a county's scale on, a spot is wider than the trail that may be drawn over it.
_HOTSPOT_RADIUS = ["interpolate", ["linear"], ["zoom"], 4, 2.5, 8, 4.5, 10, 6, 13, 11]
_HOTSPOT_COLOR = ["step", _AGE, FLAME_YELLOW, 12, HOTSPOT_AMBER, 24, "#e2701f"]
_NAMED = ["has", "name"]  # one spot of a cluster that no perimeter explains
HOTSPOTS = [
    _style("circle", "alert", _dot(15, "rgba(255, 255, 255, 0.7)", HEAT_ORANGE, 6), filter=_NAMED),
    _style(
        "circle",
        "spot",
        _dot(
            _HOTSPOT_RADIUS,
            _HOTSPOT_COLOR,
            "#3d1500",
            ["step", _AGE, 2, 24, 1.5],
        )
        | {"opacity": ["step", _AGE, 1, 12, 0.9, 24, 0.75]},
        layout={"circle-sort-key": ["step", _AGE, 2, 12, 1, 24, 0]},
        metadata=_legend(
            ("Hotspot, under 12 h", {"ageHours": 0}),
            ("12-24 h", {"ageHours": 12}),
            ("Older", {"ageHours": 24}),
        ),
    ),
    _label("name", ["get", "name"], "#8a3b00", 26, 20, filter=_NAMED),
]
INSET_HOTSPOTS = [
    _style("circle", "alert", _dot(7, PAPER, HEAT_ORANGE, 3), filter=_NAMED),
    _style("circle", "spot", _dot(3.5, _HOTSPOT_COLOR, "#3d1500", 1)),
    _label("name", "Heat", "#8a3b00", 23, 20, filter=_NAMED),
]
FOOTPRINTS = [
    _style(
        "fill",
        "area",
        {"color": HOTSPOT_AMBER, "opacity": 0.22},
        metadata=_legend(("Heat somewhere in here", {})),
    ),
    _style("line", "edge", {"color": HEAT_ORANGE, "width": 2.5, "dasharray": [1, 2]}),
]

_HEAT_COLORS = [
    *(0, "rgba(255, 237, 130, 0)"),
    *(0.06, "rgba(255, 225, 80, 0.7)"),
    *(0.3, "#fb9b1f"),
    *(0.6, "#d2323c"),
    *(1, "#4a0c5c"),
]
HEATMAP = [
    _style(
        "heatmap",
        "heat",
        {
            # One faint detection still shows, and one fierce one does not drown the rest.
            "weight": ["interpolate", ["linear"], _number("frpMw", 0), 0, 0.2, 100, 0.6, 1000, 2],
            "radius": ["interpolate", ["linear"], ["zoom"], 5, 18, 9, 34, 12, 110],
            "color": ["interpolate", ["linear"], ["heatmap-density"], *_HEAT_COLORS],
            "opacity": 0.85,
        },
        metadata=_legend(("Fire heat, low to high", {})),
    )
]

EVACUATION_BROWN = "#7a5200"
_ALERT = _is("evacuation", "alert")
_ZONE_COLOR = ["case", _ALERT, EVACUATION_BROWN, ["has", "evacuation"], INK, CLOSURE_PURPLE]
_ZONE_NAME = [
    "case",
    ["has", "evacuation"],
    ["concat", "Evacuation ", ["get", "evacuation"]],
    ["get", "name"],
]


def _evacuation(level: str, color: str, opacity: float) -> StyleLayer:
    return _style(
        "fill",
        level,
        {"color": color, "opacity": opacity},
        filter=_is("evacuation", level),
        metadata=_legend((f"Evacuation {level}", {"evacuation": level, "sizePx": 99})),
    )


CLOSURES = [
    _evacuation("alert", "#ffd21f", 0.22),
    _evacuation("order", INK, 0.22),
    _style(
        "fill",
        "area",
        {"color": CLOSURE_PURPLE, "opacity": 0.16},
        filter=["!", ["has", "evacuation"]],
        metadata=_legend(("Closure", {"sizePx": 99})),
    ),
    _style("line", "casing", {"color": PAPER, "width": 6, "opacity": 0.7}, layout=_ROUND),
    _style("line", "edge", {"color": _ZONE_COLOR, "width": 3.5, "dasharray": [3.5, 2]}),
    _style("circle", "marker", _dot(5, PAPER, _ZONE_COLOR, 4), filter=_TOO_SMALL_TO_SEE),
    _label("name", _ZONE_NAME, _ZONE_COLOR, 23, 150),
]

_SMOKE_OPACITY = ["match", ["get", "density"], "heavy", 0.42, "medium", 0.28, 0.16]
SMOKE = [
    _style(
        "fill",
        "plume",
        {"color": SMOKE_GRAY, "opacity": _SMOKE_OPACITY},
        metadata=_legend(
            ("Smoke: light", {"density": "light"}),
            ("Medium", {"density": "medium"}),
            ("Heavy", {"density": "heavy"}),
        ),
    ),
    _style("line", "edge", {"color": SMOKE_GRAY, "width": 1.5, "opacity": 0.8}),
]

WAY_GREEN = "#00753a"
_WAY, _EXIT, _FIRST = _is("role", "way"), _is("role", "exit"), ["==", ["get", "first"], True]
_WALK = ["concat", "\n", ["/", ["round", ["*", ["get", "walkMiles"], 10]], 10], " mi walk"]
WAY_OUT = [
    _style(
        "line",
        "casing",
        {"color": PAPER, "width": ["case", _FIRST, 14, 9]},
        filter=_WAY,
        layout=_ROUND,
    ),
    _style(
        "line",
        "other",
        {"color": WAY_GREEN, "width": 4, "dasharray": [2, 1]},
        filter=["all", _WAY, ["!", _FIRST]],
        metadata=_legend(("Other way out", {"role": "way", "first": False})),
    ),
    _style(
        "line",
        "first",
        {"color": WAY_GREEN, "width": 8},
        filter=["all", _WAY, _FIRST],
        layout=_ROUND,
        metadata=_legend(("Mapped way out", {"role": "way", "first": True})),
    ),
    _style("circle", "exit", _dot(["case", _FIRST, 10, 7], WAY_GREEN, PAPER, 4), filter=_EXIT),
    _label(
        "name",
        ["format", ["get", "name"], {}, _WALK, {"font-scale": 0.8}],
        "#004d26",
        26,
        ["case", _FIRST, -500, 30],
        filter=_EXIT,
    ),
]

INSET_EXITS = [_label("name", _NAME, "#004d26", 23, 30, filter=["all", _EXIT, _FIRST])]


def _arrows(color: str) -> list[StyleLayer]:
    return [
        _style("line", "casing", {"color": PAPER, "width": 9}, layout=_ROUND),
        _style("line", "arrow", {"color": color, "width": 4.5}, layout=_ROUND),
    ]


WAY_ARROWS, ROUTE_ARROWS = _arrows("#003d1e"), _arrows("#081f66")

_IS_TOWN = _is("kind", "town")
PLACE_NAMES = [
    _style("circle", "place", _dot(["case", _IS_TOWN, 4.5, 3], PAPER, INK, 2)),
    _label("name", _NAME, PAPER, 23, ["case", _IS_TOWN, 90, 95])
    | {"paint": {"text-color": PAPER, "text-halo-color": INK, "text-halo-width": 2}},
]

SATELLITE = [_style("raster", "imagery", {}, source="satellite")]

COMPUTED = [
    _style(
        "fill",
        "area",
        {"color": "#00a896", "opacity": 0.25},
        metadata=_legend(("Computed area", {"sizePx": 99})),
    ),
    _style("line", "casing", {"color": PAPER, "width": 7}, layout=_ROUND),
    _style("line", "edge", {"color": RESULT_TEAL, "width": 3}, filter=_POLYGON, layout=_ROUND),
    _style(
        "line",
        "line",
        {"color": RESULT_TEAL, "width": 4, "dasharray": [3, 1.5]},
        filter=["!", _POLYGON],
        metadata=_legend(("Computed line", {"sizePx": 99})),
    ),
    _style(
        "circle",
        "point",
        _dot(8, RESULT_TEAL, PAPER, 3),
        filter=_TOO_SMALL_TO_SEE,
        metadata=_legend(("Computed point", {"sizePx": 0})),
    ),
    _label("name", _NAME, RESULT_TEAL, 26, 60),
]

YOU_BLUE = "#19c3ff"
_YOU = _is("role", "hiker")
POSITIONS = [
    _style("circle", "halo", {"radius": 17, "color": PAPER}),
    _style("circle", "ring", _dot(10, ["case", _YOU, YOU_BLUE, PAPER], INK, 4)),
    _style("circle", "center", {"radius": 4, "color": INK}),
    _label("name", ["get", "name"], INK, 28, -1000),
]
INSET_POSITIONS = [
    _style("circle", "ring", _dot(7, ["case", _YOU, YOU_BLUE, PAPER], INK, 3)),
    _style("circle", "center", {"radius": 2.5, "color": INK}),
    _label("name", _NAME, INK, 23, -1000),
]
HEADING = [
    _style("line", "casing", {"color": PAPER, "width": 8}, layout=_ROUND),
    _style("fill", "pointer", {"color": YOU_BLUE}),
    _style("line", "edge", {"color": INK, "width": 3}, layout=_ROUND),
]
FRAME = [
    _style("fill", "area", {"color": PAPER, "opacity": 0}, metadata=_legend(("This map", {}))),
    _style("line", "edge", {"color": INK, "width": 3}),
]
