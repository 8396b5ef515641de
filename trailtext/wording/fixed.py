"""The fixed texts. Each fits one SMS after a label."""

from datetime import timedelta

NOT_RESCUE = "In an emergency use SOS or call 911."

HELP = (
    "TrailText: fires, weather, maps. Try: fires near PCT mile 2400. "
    "Not rescue: in an emergency use SOS or call 911. STOP to opt out."
)
STOPPED = "You are opted out of TrailText and will get no more texts. Text START to come back."
STARTED = f"You are opted in to TrailText. Text HELP for help, STOP to opt out. {NOT_RESCUE}"
FORGOTTEN = (
    "Your messages, position, route, maps and watches are erased. "
    "Only an opt-out and daily counts are kept."
)
TEXT_ONLY = "Text only from now on: no pictures. Text MAPS ON to get maps again."
MAPS_ON = "Maps are on. They do not reach satellite messengers. Text TEXT ONLY to turn them off."
SHORT = "Replies now come in 70-character texts. Text LONG to undo."
LONG = "Replies now come in full-length texts."
NO_MORE = "There is no more of the last answer. Ask again for the latest."
MORE_IS_STALE = "The rest of the last answer is out of date. Ask again for the latest."
PRIVATE = (
    "This is a private line and your text was not answered. Have a PAIR code? Send it. "
    + NOT_RESCUE
)
OUT_OF_TEXTS = (
    "Daily text limit reached. No answers until 00:00 UTC; silence does not mean no fires. "
    + NOT_RESCUE
)
OUT_OF_TOKENS = "Daily AI limit reached. Until 00:00 UTC only fire, weather and map requests work."
APOLOGY = (
    "Sorry, your text could not be answered. That does not mean no fires. Try again soon. "
    + NOT_RESCUE
)
PAIRED = "Paired. Your conversation continues on this number."
UNKNOWN_CODE = (
    "That pairing code is wrong or has expired. Text PAIR from your usual number for a new one."
)


def dated(text: str, age: timedelta) -> str:
    return f"From {age // timedelta(minutes=1)}min ago: {text}"


def pairing_code(code: str) -> str:
    return f"If your number changes, text PAIR {code} to carry on. The code shares your position."


def missing_parts(indices: list[int], count: int) -> str:
    missing = " and ".join(map(str, indices))
    return f"Part {missing} of your {count}-part text has not arrived. Please send it again."


def upload_link(url: str, hours: int) -> str:
    return f"Upload your GPX or KML route within {hours} hours: {url}"


def map_link(url: str) -> str:
    return f"Map: {url}"
