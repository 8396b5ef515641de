"""Words that are commands when they are the whole text, and ordinary words otherwise."""

import re
from enum import Enum

from trailtext.sms.inbound.wishes import Clarity, Wanted, wish_in
from trailtext.text.folding import fold


class Keyword(Enum):
    STOP = "STOP"
    START = "START"
    HELP = "HELP"
    MORE = "MORE"
    TEXT_ONLY = "TEXT ONLY"
    MAPS_ON = "MAPS ON"
    SHORT = "SHORT"
    LONG = "LONG"
    FORGET = "FORGET"
    ROUTE = "ROUTE"
    DELETE_ROUTE = "DELETE ROUTE"
    PRIVACY = "PRIVACY"


# "Please help" is left out on purpose: it is a plea. So is "yes", which answers our questions.
_WORDINGS = {
    Keyword.STOP: (
        "stop, stop all, unsubscribe, cancel, end, quit, opt out, remove, revoke, arret, td, "
        "alto, baja, parar, cancelar"
    ),
    Keyword.START: "start, unstop, opt in, subscribe, resubscribe",
    Keyword.HELP: "help, info, ayuda, aide",
    Keyword.MORE: "more, more please, more pls, more plz, text more, mas",
    Keyword.TEXT_ONLY: "text only, texts only, txt only, text only please, maps off, solo texto",
    Keyword.MAPS_ON: "maps on, map on, maps on please",
    Keyword.SHORT: "short, short replies",
    Keyword.LONG: "long, long replies",
    Keyword.FORGET: "forget",
    Keyword.ROUTE: "route, route please, upload route, upload my route, new route, gpx, ruta",
    Keyword.DELETE_ROUTE: "delete route",
    Keyword.PRIVACY: "privacy, delete, erase",
}
_KEYWORDS = {
    wording.replace(" ", ""): keyword
    for keyword, wordings in _WORDINGS.items()
    for wording in wordings.split(",")
}
_GRANTS = {
    Wanted.NO_TEXTS: Keyword.STOP,
    Wanted.NO_DATA: Keyword.FORGET,
    Wanted.NO_ROUTE: Keyword.DELETE_ROUTE,
}


def keyword_of(text: str) -> Keyword | None:
    """`text` is without its device tail. Case, spaces, quotes and punctuation do not count."""
    if keyword := _KEYWORDS.get(_bare(text)):
        return keyword
    wish = wish_in(text)
    if wish is None or wish.clarity is Clarity.AMONG_OTHERS:
        return None
    return _GRANTS[wish.wanted] if wish.clarity is Clarity.PLAIN else Keyword.PRIVACY


def is_yes(text: str) -> bool:
    return _bare(text) == "yes"


def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text))
