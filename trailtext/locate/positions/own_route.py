"""How people speak of the route that they have uploaded."""

import re

OWN_ROUTE_WORDS = (
    r"(?:my|our|your|the uploaded|the saved|the hiker'?s) (?:own |uploaded |saved |planned |gpx )?"
    r"(?:route|gpx|kml)|(?:mi|nuestra|su) ruta"
)
_MENTION = re.compile(rf"\b(?:{OWN_ROUTE_WORDS})\b", re.IGNORECASE)
_THE_PCT = re.compile(r"\b(?:pct|pacific crest|sec(?:tion)? [a-r])\b", re.IGNORECASE)


def find_own_route(text: str) -> tuple[int, int] | None:
    """Its span. "My route, PCT miles 2400-2450" names another trail, and is not it."""
    found = _MENTION.search(text)
    return found.span() if found and not _THE_PCT.search(text) else None
