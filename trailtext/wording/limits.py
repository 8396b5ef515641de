"""What the service cannot do, said plainly, so that no request looks answered or accepted."""

from trailtext.domain.phrase import Phrase
from trailtext.tools.ahead import LANDMARK_KINDS
from trailtext.tools.reply import Asked, Remark

LIMITS = {
    Remark.NO_TRAIL_REPORTS: Phrase(
        "I have no trail reports on water, snow, fords, bridges or blowdowns. Ask a ranger."
    ),
    Remark.NO_SIDE_TRAIL_DATA: Phrase(
        "I know no detours, and the status of side trails and trailheads is unknown."
    ),
    Remark.NO_ROAD_DATA: Phrase(
        "Road status unknown: I have no road data. Ask 511 or the ranger district."
    ),
    Remark.NO_TOWN_DATA: Phrase("I have no data on stores, lodging, rides or other services."),
    Remark.NO_PHONE_NUMBERS: Phrase("I have no phone numbers. In an emergency use SOS or 911."),
    Remark.NO_PERMIT_DATA: Phrase("I have no data on permits or rules. Ask a ranger."),
    Remark.NO_FIRE_BAN_DATA: Phrase("I have no data on fire bans or stove rules. Ask a ranger."),
    Remark.NO_EVACUATION_DATA: Phrase(
        "I have no list of evacuation orders. Ask the county sheriff."
    ),
    Remark.NO_FIRE_CAUSE: Phrase("I have no data on what started a fire."),
    Remark.NO_WILDLIFE_DATA: Phrase("I have no data on wildlife or insects."),
    Remark.NO_SIGNAL_DATA: Phrase("I have no data on cell coverage."),
    Remark.NO_CHECK_INS: Phrase(
        'I have no timers or reminders. None was set. For a check-in, text "check in by 6pm".'
    ),
    Remark.CANNOT_CONTACT_ANYONE: Phrase(
        "I can't pass on messages or call anyone. Nobody has been or will be told of this text."
    ),
    Remark.CANNOT_DO_THAT: Phrase("I can't answer that."),
}
SOME_EVACUATIONS = Phrase(
    "I have only British Columbia's evacuation zones, and may miss some. Ask the local government."
)
ERRANDS = frozenset({Remark.NO_CHECK_INS, Remark.CANNOT_CONTACT_ANYONE})
NO_SUCH_ALERT = Phrase("I can't send alerts for that, and none was set.")
ALERTS_OFFERED = Phrase(
    'Try "text me if a fire starts within 20mi" or "weather every morning at 6".'
)
TOPICS_OFFERED = Phrase(
    "I know fires, closures, weather, air, avalanche danger and the trail ahead."
)

# The rule brain's own
NO_FIRST_AID = Phrase("I can't give medical advice. If it is serious use SOS or 911.")
NO_RELATIVE_MOVES = Phrase("I can't tell where you are from that. Send your mile or coordinates.")
NO_ROAD_BY_NAME = Phrase("I can't look for one road by its number, only for the next.")
NOT_ANSWERED = Phrase('I can\'t answer about "{words}".')
PARTLY_ANSWERED = Phrase('I did not understand "{words}", so this is only about {topics}.')
BOTH = Phrase("{first} and {last}")
TOPICS = {
    **dict.fromkeys((Asked.FIRES, Asked.HOTSPOTS, Asked.AHEAD, Asked.COMPARE), Phrase("fires")),
    **dict.fromkeys((Asked.WARNINGS, Asked.WEATHER), Phrase("weather")),
    **dict.fromkeys((Asked.WAY_OUT, Asked.OTHER_WAYS), Phrase("the way out")),
    Asked.NEAREST: Phrase("nearby places"),
    Asked.GROWTH: Phrase("fires"),
    Asked.CLOSURES: Phrase("closures"),
    Asked.AIR: Phrase("air"),
    Asked.AVALANCHE: Phrase("avalanche danger"),
    Asked.POSITION: Phrase("the position"),
    **dict.fromkeys((Asked.DISTANCE, Asked.CLIMB), Phrase("the distance")),
    **dict.fromkeys(map(Asked, LANDMARK_KINDS), Phrase("what is mapped ahead")),
    Asked.SUN: Phrase("daylight"),
    Asked.ELEVATION: Phrase("the elevation"),
}
