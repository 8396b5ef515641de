"""Replies that need no data."""

from trailtext.brains.rules.request import Kind, Note, Request

EXAMPLES = 'Try "fires near Stevens Pass", "PCT mile 2396 nobo ahead", "weather" or "map".'
NOT_UNDERSTOOD = f"I did not understand that. {EXAMPLES} Emergency: SOS or 911."
EMERGENCY = "I can't send help or give first aid. Use SOS or 911."
EMERGENCY_SPANISH = "No puedo enviar ayuda ni dar primeros auxilios. Use SOS o llame al 911."

FIXED = {
    Kind.FAMILY: (
        "If they are overdue, call 911, or the county sheriff or national park where they last "
        "were. I can't see where anyone is, and silence proves nothing either way."
    ),
    Kind.ROADS: "Road status unknown: I have no road data. Ask 511 or the ranger district.",
}


def small_talk(request: Request) -> str:
    """For a text that asks for nothing we know."""
    if Note.QUESTION not in request.notes and (settings := _settings(request)):
        return f"Noted: {settings}."
    if Note.THANKS in request.notes and Note.QUESTION not in request.notes:
        return "Any time. Text again for an update."
    if Note.GREETING in request.notes:
        return f"I report fires, closures, weather and air. I can't send rescue. {EXAMPLES}"
    return NOT_UNDERSTOOD


def _settings(request: Request) -> str:
    units = {"metric": "metric units", "imperial": "miles and Fahrenheit", None: ""}[request.units]
    direction = {"nobo": "northbound", "sobo": "southbound", None: ""}[request.direction]
    return ", ".join(filter(None, (direction, units)))
