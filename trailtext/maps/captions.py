"""The words around a map. Bare ground must never pass for ground that is known to be clear."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from layers_store.layer import Layer
from trailtext.domain.compass import compass_point
from trailtext.domain.extent import Point
from trailtext.domain.units import KM_PER_MILE
from trailtext.geo.earth import bearing_degrees, miles_between
from trailtext.maps.layer_types import COMPUTED, WILDFIRES
from trailtext.maps.plane import miles_beyond
from trailtext.render.view import View
from trailtext.wording.ages import age_in_words

OLD_AFTER = timedelta(hours=6)
DRAWN_LATER = timedelta(hours=1)
SEARCH_OVERRUN = 1.2  # a view this little wider than the search is covered by the small print


class Shown(NamedTuple):
    layer: Layer
    visible_count: int


def warnings(layers: Sequence[Layer], view: View, now: datetime, metric: bool) -> list[str]:
    said = [_sentence(layer.note) for layer in layers if layer.note]
    dated = [layer for layer in layers if layer.as_of and layer.radius_miles]
    old: dict[str, list[Layer]] = {}
    narrow: dict[str, list[Layer]] = {}
    for layer in dated:
        if layer.as_of and now - layer.as_of >= OLD_AFTER:
            old.setdefault(str(age_in_words(now - layer.as_of)), []).append(layer)
        reach_miles = SEARCH_OVERRUN * (layer.radius_miles or 0)
        if layer.subject and miles_beyond(view, layer.subject) > reach_miles:
            place = layer.title or "the place asked about"
            narrow.setdefault(f"{_radius(layer, metric)} of {place}", []).append(layer)
    said += [f"Data on {_nouns(group)} is {age} old." for age, group in old.items()]
    said += [f"Shows {_nouns(group)} only {where}." for where, group in narrow.items()]
    return list(dict.fromkeys(said))


def left_off(layers: Sequence[Layer], hidden: Sequence[str]) -> str:
    """A picture is passed on without its text. What code computed may itself be fires."""
    may_show_fires = any(layer.type in (WILDFIRES.name, COMPUTED.name) for layer in layers)
    nouns = [*hidden] if may_show_fires else [WILDFIRES.noun, *hidden]
    return f"Does not show {_listed(nouns, 'or')}." if nouns else ""


def off_the_map(title: str, place: Point, view: View, metric: bool) -> str:
    ends = view.center.lonlat, place.lonlat
    far, way = _distance(float(miles_between(*ends)), metric), compass_point(bearing_degrees(*ends))
    return _sentence(f"{title} is off this map, {far} {way} of its center")


def data_times(layers: Sequence[Layer], zone: ZoneInfo, metric: bool, now: datetime) -> list[str]:
    """A list of fires is checked often, while the outlines in it may be weeks old."""
    groups: dict[str, list[Layer]] = {}
    for layer in layers:
        if layer.as_of:
            verb = "checked" if layer.frames_nearest else "as of"
            when = f"{_radius(layer, metric)} {verb} {local_time(layer.as_of, zone)}".lstrip()
            groups.setdefault(when, []).append(layer)
    said = [_sentence(f"{_nouns(group)} {when}") for when, group in groups.items()]
    dated = [layer.as_of for layer in layers if layer.as_of and layer.frames_nearest]
    if dated and now - max(dated) >= DRAWN_LATER:
        said.append(f"Ages count from {local_time(now, zone)}.")
    return said


def inset_title(is_close_up: bool, width_miles: float, metric: bool) -> str:
    return f"{'Close-up' if is_close_up else 'Wider view'}, {_distance(width_miles, metric)} across"


def what_is_not_seen(shown: Sequence[Shown]) -> str:
    searched = [one for one in shown if one.layer.as_of and one.layer.radius_miles]
    # A layer with a note lacks a feed, and cannot vouch for an absence.
    empty = [layer for layer, _ in searched if not (layer.feature_count or layer.note)]
    hidden = [
        f"{count:,} {layer.noun.removesuffix('s') if count == 1 else layer.noun}"
        for layer, visible_count in searched
        if layer.frames_nearest and (count := layer.feature_count - visible_count)
    ]
    said = [f"No {_nouns(empty, 'or')} reported."] if empty else []
    if hidden:
        said.append(f"Beyond this view: {', '.join(dict.fromkeys(hidden))}.")
    return " ".join(said)


def local_time(moment: datetime, zone: ZoneInfo) -> str:
    local = moment.astimezone(zone)
    clock = f"{local.hour % 12 or 12}:{local:%M} {'AM' if local.hour < 12 else 'PM'}"
    name = f"{local:%Z}" if f"{local:%Z}".isalpha() else f"UTC{local:%Z}"
    return f"{local:%b} {local.day}, {local.year}, {clock} {name}"


def _radius(layer: Layer, metric: bool) -> str:
    return f"within {_distance(layer.radius_miles, metric)}" if layer.radius_miles else ""


def _distance(miles: float, metric: bool) -> str:
    distance = miles * (KM_PER_MILE if metric else 1)
    return f"{round(distance, 1 if distance < 10 else 0):,g} {'km' if metric else 'mi'}"


def _nouns(layers: Sequence[Layer], conjunction: str = "and") -> str:
    return _listed([layer.noun or layer.type for layer in layers], conjunction)


def _listed(nouns: Sequence[str], conjunction: str) -> str:
    *others, last = dict.fromkeys(nouns)
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:].rstrip(".") + "."
