"""Reading what is wanted of a map."""

import re
from typing import Literal

from trailtext.brains.rules.request import MapWish
from trailtext.brains.rules.words import A_TRAIL, PLACE

MAX_ZOOM = 18
LAYER_WORDS = {
    "smoke": "smoke|plumes?",
    "closures": "closures?",
    "heatmap": "heatmap|intensity",
    "wildfires": "(?:wild)?fires?|perimeters?",
    "hotspots": "hotspots?|detections",
    "trail": A_TRAIL,
}
_ADD = "add|include|overlay|put|plus|turn on|also show|bring back"
_DROP = "drop|remove|hide|without|delete|take (?:off|out|away)|turn off|get rid of|lose"
_ASKED = re.compile(r"\b(maps?|show|draw|pic|pics|picture|image|display|muestrame|heatmap)\b")
_NOT_ASKED = re.compile(
    r"\b(no|without a|dont (need|want|send) an?y?|my|paper|cant (get|see|receive|load))"
    r" (maps?|pics|pictures?|images)\b"
)
_IN = r"\bzoom(ed)? (it |way |back )?in\b|\b(tighter|close ?up)\b|^(a (bit|little) )?closer\b"
_IN += rf"|\bmore detail\b|\bzoom (to|on|into) |^zoom( more)?( [.?!])*$|\bzoom {PLACE}"
_OUT = r"\bzoom(ed)? (it |way |back )?out\b|\b(wider|(bigger|larger) area|pull back|further out)\b"
_CENTER = (
    rf"\b(re ?)?(center|centre|focus)(ed)?\b|\bzoom( in)? (to|on|into) |\bzoom {PLACE}|\bpan\b"
)


def map_wish(said: str) -> MapWish:
    drop = _layers_after(_DROP, said, until=_ADD)
    drop += _layers_in(" ".join(re.findall(r"\b\w+ (?:layer )?off\b(?! \w)", said)))
    drop += _layers_in(said) if re.fullmatch(r"no \w+( layer)?( please)?( [.!])*", said) else ()
    level = re.search(r"\bzoom (?:level |to )?(\d{1,2})\b(?! ?(x|times))", said)
    return MapWish(
        asked=bool(_ASKED.search(said)) and not _NOT_ASKED.search(said),
        declined=bool(_NOT_ASKED.search(said)),
        zoom=min(float(level[1]), MAX_ZOOM) if level else None,
        zoom_by=None if level else _zoom_step(said),
        style=_style(said),
        recenter=not level and bool(re.search(_CENTER, said)) and "avalanche" not in said,
        add=_layers_after(_ADD, said, until=_DROP),
        drop=drop,
        named=tuple(layer for layer in _layers_in(said) if layer not in drop),
    )


def _zoom_step(said: str) -> float | None:
    steps = 2 if re.search(r"\b(way|a lot|lots|much|twice|2x)\b", said) else 1
    if re.search(_OUT, said):
        return -steps
    return steps if re.search(_IN, said) else None


def _style(said: str) -> Literal["topo", "satellite", "plain"] | None:
    said = re.sub(
        r"\b(on|via|over|by) satellite (text\w*|link|phone)\b|\bim on satellite", "", said
    )
    imagery = r"(satellite(?! (hotspots?|detect\w+|phone|mess\w+))|imagery|aerial|sat (view|map))"
    if re.search(rf"\b({_DROP}|no) (the )?{imagery}", said):
        return "topo"
    wanted = re.split(r"\b(?:instead of|not)\b", said)[0]
    if re.search(r"\b(topo|topographic|terrain (map|view))\b", wanted):
        return "topo"
    if re.search(rf"\b{imagery}\b", wanted):
        return "satellite"
    return "plain" if re.search(r"\bplain\b(?! text)", wanted) else None


def _layers_after(verbs: str, said: str, until: str) -> tuple[str, ...]:
    objects = re.findall(rf"\b(?:{verbs})\b(.*?)(?=\b(?:{until}|keep|but)\b|[.?!]|$)", said)
    return _layers_in(" ".join(objects))


def _layers_in(said: str) -> tuple[str, ...]:
    said = re.sub(r"\b(fire|trail) (?=closure|hotspot|heatmap)", "", said)
    return tuple(
        layer for layer, words in LAYER_WORDS.items() if re.search(rf"\b({words})\b", said)
    )
