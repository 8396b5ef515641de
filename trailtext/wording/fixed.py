"""The fixed texts. Each fits one SMS after a label, in every language."""

from datetime import timedelta

from trailtext.domain.extent import Point
from trailtext.domain.phrase import Phrase
from trailtext.geo.countries import CANADA, US, country_names
from trailtext.wording.ages import age_in_words
from trailtext.wording.emergency_numbers import NUMBERS

POSITION_IS_OLD_AFTER = timedelta(minutes=10)

# The replies that carriers require. HELP's sentences are put together by `sms/operator.py`.
ABOUT = Phrase("{brand}: fires, weather, maps.")
EXAMPLE = Phrase("Try: fires near PCT mile 2400.")
NOT_RESCUE = Phrase("Not rescue: in an emergency use SOS or 911.")
SUPPORT = Phrase("Help: {support}")
WAYS_OUT = Phrase("STOP opts out, FORGET erases data.")
WAY_OUT = Phrase("STOP opts out.")
STOPPED = Phrase(
    "You are opted out of {brand}: no more texts. START to come back, "
    "FORGET to erase your data. In an emergency use SOS or call 911."
)
STARTED = Phrase(
    "{brand}: you are opted in. Msg frequency varies. Msg & data rates may apply. "
    "HELP for help, STOP to opt out. Emergency? Use SOS or 911."
)

FORGOTTEN = Phrase(
    "Your messages, position, route, maps and watches are erased. "
    "Only an opt-out and daily counts are kept."
)
PRIVACY = Phrase(
    "To erase your messages, position, route, maps and watches, text FORGET. "
    "For only your route, DELETE ROUTE. To get no more texts, STOP."
)
TEXT_ONLY = Phrase("Text only from now on: no pictures. Text MAPS ON to get maps again.")
MAPS_ON = Phrase(
    "Maps are on. They do not reach satellite messengers. Text TEXT ONLY to turn them off."
)
SHORT = Phrase("Replies now come in 70-character texts. Text LONG to undo.")
LONG = Phrase("Replies now come in full-length texts.")
MORE_CUE = Phrase("Text MORE")
NO_MORE = Phrase("There is no more of the last answer. Ask again for the latest.")
MORE_IS_STALE = Phrase("The rest of the last answer is out of date. Ask again for the latest.")
DATED = Phrase("From {age} ago: {text}")
PRIVATE = Phrase(
    "This is a private line and your text was not answered. Have a PAIR or FOLLOW code? Send it. "
    "In an emergency use SOS or call 911."
)
OUT_OF_TEXTS = Phrase(
    "Daily text limit reached. No answers until 00:00 UTC; silence does not mean no fires. "
    "In an emergency use SOS or call 911."
)
SHORT_ANSWERS_ONLY = Phrase(
    "This line is very busy. Until 00:00 UTC you get a few answers on fires and weather, "
    "with no maps. In an emergency use SOS or call 911."
)
OUT_OF_TOKENS = Phrase(
    "Daily AI limit reached. Until 00:00 UTC only fire, weather and map requests work."
)
APOLOGY = Phrase(
    "Sorry, your text could not be answered. That does not mean no fires. Try again soon. "
    "In an emergency use SOS or call 911."
)
PAIRING_CODE = Phrase(
    "If your number changes, text PAIR {code} to carry on. The code shares your position."
)
PAIRED = Phrase("Paired. Your conversation continues on this number.")
WATCHES_STAY = Phrase("Your watches stay with your other number. Set them again to get them here.")
NOT_RECOGNISED = Phrase(
    "Not done: inReach numbers are shared. Send it again with your PAIR code, or with your "
    "position if it is within a day's walk of the last."
)
RECOGNISED = Phrase("Code accepted. This number is still taken to be yours.")
UNKNOWN_CODE = Phrase(
    "That pairing code is wrong or has expired. Text PAIR from your usual number for a new one."
)
MISSING_PARTS = Phrase(
    "Part {missing} of your {count}-part text has not arrived. Please send it again."
)
UPLOAD_LINK = Phrase("Upload your GPX, KML or FIT route within {hours} hours: {url}")
UPLOAD_BY_PHONE = Phrase(
    "No browser here? On a phone, text ROUTE and upload, then text PAIR. "
    "Send PAIR and that code from here to copy the route."
)
ROUTE_DELETED = Phrase("Your route and its maps are deleted. No watch was on it.")
ROUTE_AND_WATCHES_DELETED = Phrase(
    "Your route and its maps are deleted. Watches on it are off and will send no alerts: {numbers}."
)
NO_ROUTE_TO_DELETE = Phrase("No route is saved for you. FORGET erases everything else.")
MAP_LINK = Phrase("Map: {url}")

# What a brain adds of its own, beside a plan
CANNOT_SEND_HELP = Phrase("I can't send help or give first aid. Use SOS or 911.")
NO_GENERAL_ANSWER = Phrase(
    "I can't answer that from general knowledge. Ask a ranger, or use SOS if in danger."
)
NO_SUCH_FIRE = Phrase('I found no fire named "{name}". It may be unlisted.')
NOT_PLACED = Phrase('I could not place "{name}".')
DID_YOU_MEAN = Phrase("I can't find that place. Did you mean {name}?")
ASK_NEAR_WHAT = Phrase("Send a place to check around it.")
ASK_CENTER = Phrase("Center on what? Name a place or a fire.")
OFF_ROUTE = Phrase("You are not near your route, so this is for where you are.")
NONE_TURNED_OFF = Phrase("None was turned off.")
WATCH_ONLY_FIRES = Phrase("It covers fires, closures and Red Flag Warnings only.")
WATCH_ON_CHANGE = Phrase("Fire texts come on a change, not on a schedule.")


def emergency(
    position: Point | None,
    position_age: timedelta,
    country: str | None = None,
    *,
    is_sure: bool = True,
) -> Phrase:
    """It must never suggest that anyone has been told. Only in the US can 911 be texted."""
    if position is None:
        where = Phrase("Tell 911 where you are.")
        where = where if country in (None, US) else Phrase("Say where you are.")
    elif position_age < POSITION_IS_OLD_AFTER:
        where = Phrase("Your position: {point}")(point=position)
    else:
        where = Phrase("Your position {age} ago: {point}")(
            point=position, age=age_in_words(position_age)
        )
    if country is None or country == US:
        return Phrase(
            "Emergency? Press SOS or call/text 911 now. This number cannot send rescue. {where}"
        )(where=where)
    if country in NUMBERS and (is_sure or country == CANADA):
        return Phrase(
            "Emergency? Press SOS or call 911 now. This number cannot send rescue. {where}"
        )(where=where)
    hint = Phrase("911 in {country}") if country in NUMBERS else Phrase("try 911")
    return Phrase(
        "Emergency? Press SOS or call the local emergency number ({hint}). "
        "This number cannot send rescue. {where}"
    )(hint=hint(country=country_names().get(country, country)), where=where)
