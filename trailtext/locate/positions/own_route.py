"""How people speak of the route that they have uploaded."""

import re

from trailtext.trails.catalogue import MENTION

OWN_ROUTE_WORDS = (
    r"(?:my|our|your|the uploaded|the saved|the hiker'?s) (?:own |uploaded |saved |planned |gpx )?"
    r"(?:route|gpx|kml)|(?:mi|nuestra|su) ruta"
)
_OWN_ROUTE = re.compile(rf"\b(?:{OWN_ROUTE_WORDS})\b", re.IGNORECASE)
_A_SECTION = re.compile(r"\bsec(?:tion)? [a-r]\b", re.IGNORECASE)


def find_own_route(text: str) -> tuple[int, int] | None:
    """Its span. "My route, PCT miles 2400-2450" names another trail, and is not it."""
    found = _OWN_ROUTE.search(text)
    return found.span() if found and not (MENTION.search(text) or _A_SECTION.search(text)) else None
