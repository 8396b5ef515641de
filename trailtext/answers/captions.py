"""The words around a map. Bare ground must never pass for ground that is known to be clear."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from layers_store.layer import Layer
from trailtext.answers.framing import miles_beyond
from trailtext.geo.earth import METRES_PER_MILE
from trailtext.render.view import View

OLD_AFTER = timedelta(hours=6)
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
            old.setdefault(age_in_words(now - layer.as_of), []).append(layer)
        if layer.subject and layer.radius_miles:
            if miles_beyond(view, layer.subject) > SEARCH_OVERRUN * layer.radius_miles:
                place = layer.title or "the place asked about"
                narrow.setdefault(f"{_within(layer, metric)} of {place}", []).append(layer)
    said += [f"Data on {_nouns(group)} is {age} old." for age, group in old.items()]
    said += [f"Shows {_nouns(group)} only {where}." for where, group in narrow.items()]
    return list(dict.fromkeys(said))


def data_times(layers: Sequence[Layer], zone: ZoneInfo, metric: bool) -> list[str]:
    groups: dict[str, list[Layer]] = {}
    for layer in layers:
        if layer.as_of:
            when = f"{_within(layer, metric)} as of {local_time(layer.as_of, zone)}".lstrip()
            groups.setdefault(when, []).append(layer)
    return [_sentence(f"{_nouns(group)} {when}") for when, group in groups.items()]


def what_is_not_seen(shown: Sequence[Shown]) -> str:
    return " ".join(dict.fromkeys(_not_seen(shown)))


def local_time(moment: datetime, zone: ZoneInfo) -> str:
    local = moment.astimezone(zone)
    clock = f"{local.hour % 12 or 12}:{local:%M} {'AM' if local.hour < 12 else 'PM'}"
    return f"{local:%b} {local.day}, {local.year}, {clock} {local:%Z}"


def age_in_words(age: timedelta) -> str:
    hours = int(age / timedelta(hours=1))
    return f"{hours} h" if hours < 48 else f"{hours // 24} days"


def _not_seen(shown: Sequence[Shown]) -> Iterator[str]:
    for layer, visible_count in shown:
        if not layer.as_of or not layer.radius_miles:
            continue
        if not layer.feature_count and not layer.note:
            yield f"No {layer.noun} reported."
        elif layer.frames_nearest and (hidden := layer.feature_count - visible_count):
            noun = layer.noun.removesuffix("s") if hidden == 1 else layer.noun
            yield f"{hidden:,}{' more' * bool(visible_count)} {noun} beyond this view."


def _within(layer: Layer, metric: bool) -> str:
    if not layer.radius_miles:
        return ""
    distance = layer.radius_miles * (METRES_PER_MILE / 1000 if metric else 1)
    return f"within {round(distance, 1 if distance < 10 else 0):,g} {'km' if metric else 'mi'}"


def _nouns(layers: Sequence[Layer]) -> str:
    *others, last = dict.fromkeys(layer.noun or layer.type for layer in layers)
    return f"{', '.join(others)} and {last}" if others else last


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:].rstrip(".") + "."
