"""How Canada's agencies number and size a fire, so that their lists agree on which is which."""

import re
from typing import Any

from trailtext.domain.units import HECTARES_PER_ACRE
from trailtext.sources.fields import plain_name, plain_text, quantity
from trailtext.sources.properties import UNNAMED


def identity(agency: Any, year: Any, given: Any) -> dict[str, Any]:
    """Most fires have only a number, which is used again every year."""
    if not (text := plain_text(given, 40)):
        return {"ids": [], "name": UNNAMED}
    number = re.sub(rf"^{re.escape(str(year))}[-_]?|[-_]{re.escape(str(year))}$", "", text) or text
    shown = re.sub(r"[-_]FIRE[-_]|_", "-", number.upper())
    name = plain_name(f"{plain_text(agency, 4) or ''} {shown}" if shown.isdigit() else shown)
    return {"ids": [f"{agency}-{year}-{number}".upper()], "name": name or UNNAMED, "number": name}


def in_acres(hectares: Any) -> float | None:
    """Not rounded to whole acres, so that a reply gives back the agency's own figure."""
    size = quantity(hectares)
    return max(round(size / HECTARES_PER_ACRE, 2), 0.01) if size else None
