"""What a tool tells a hiker beside its result: a guess about the place, a question, a refusal.

A tool's message that is not a `Phrase` is for the model or a programmer, and is never texted.
"""

from collections.abc import Sequence

from trailtext.domain.phrase import Phrase


def either(options: Sequence[str | Phrase]) -> str | Phrase:
    """A, B or C."""
    if len(options) == 1:
        return options[0]
    join = Phrase("{first} or {last}") if len(options) == 2 else Phrase("{first}, {last}")
    return join(first=options[0], last=either(options[1:]))


# Positions
LONGITUDE_FIRST = Phrase("Assuming the longitude came first.")
WEST = Phrase("Assuming {degrees}W (west).")
LONGITUDE_FIRST_AND_WEST = Phrase("Assuming the longitude came first and {degrees}W (west).")
IN_MINUTES = Phrase("Assuming degrees, minutes: {position}.")
IN_SECONDS = Phrase("Assuming degrees, minutes, seconds: {position}.")
NORTHERN = Phrase("Assuming the northern hemisphere.")
SOUTHERN = Phrase("Assuming S means the southern hemisphere.")
MIDDLE_OF_SQUARE = Phrase("Assuming the middle of that {km}km square.")
MIDDLE_OF_LINKED_MAP = Phrase("Assuming the middle of the linked map.")
NEAREST_CODE = Phrase("Assuming the nearest {code}, which is {full}.")
CODE_NEAR = Phrase("Plus code taken as near {place}.")
DEVICE_POSITION = Phrase("No place in your text was found, so your device's position was used.")
OLD_POSITION = Phrase("Using your position from {age} ago.")
UNDATED_POSITION = Phrase("Using your position from an unknown time.")
WHICH_POSITION = Phrase("Do you mean {options}?")
WHICH_TOWN = Phrase("Which town is {code} near? Send the code with the town, or your coordinates.")
WHERE_ARE_YOU = Phrase("Where are you? Send coordinates, a place name or a trail mile.")
BAD_POSITION = Phrase("That position cannot be right: {fault}. Send it like 47.4280, -121.4135.")
OVER_SIXTY = Phrase("minutes and seconds must be under 60")
ONE_OF_EACH = Phrase("it needs one latitude (N or S) and one longitude (E or W)")
NO_FIX = Phrase("0, 0 is what a GPS shows before it has a fix")
OVER_NINETY = Phrase("latitude is at most 90")
OVER_180 = Phrase("longitude is at most 180")
BAD_UTM = Phrase("That UTM position does not lie in its zone. Check each figure.")
UTM_WITHOUT_ZONE = Phrase("A UTM position needs its zone, like 10T 619650 5254000.")
BAD_GRID = Phrase("That grid reference does not exist. Send it like 10T FT 196 540.")
UNREADABLE_LINK = Phrase(
    "I could not read a position from that link. Send coordinates, a trail mile or a place name."
)
UNREADABLE_FIGURES = Phrase(
    "I could not read a position from those figures. "
    "Send coordinates like 47.4280, -121.4135, a trail mile or a place name."
)
AT_MILE = Phrase("{trail} mile {mile}")
DEVICE_ELSEWHERE = Phrase("Your device is at {known}, not {place}.")
DEVICE_INSTEAD = Phrase("Your device is at {known}, not {place}, so I used its position.")
FAR_FROM_LAST = Phrase("Check the mile: your last position was {known}, far from {place}.")

# Names
FAR_GUESS = Phrase("{place} is far from you. Did you mean somewhere else? If so, send coordinates.")
ASSUMING = Phrase("Assuming {place}.")
NOT_ABROAD = Phrase("That is not {options}.")
ASSUMING_BECAUSE = Phrase("Assuming {place}, {reason}.")
ASSUMING_FIRE = Phrase("Assuming the {fire} in {state}, {reason}.")
ASSUMING_OFF_TRAIL = Phrase("Assuming {place}; none found by the {trail}.")
NEAR_THE_HIKER = Phrase("near your last position")
NEAR_THE_AREA = Phrase("near the area asked about")
ITSELF = Phrase("Used {place} itself.")
MOUTH = Phrase("Used the mouth of {place}.")
ONE_POINT = Phrase("Used one point in {place}.")
NO_OUTLINE = Phrase("No outline for {place}: used {miles} mi around its middle.")
MIDDLE = Phrase("Used the middle of {place}.")
EMPTY_LAYER = Phrase("Layer {layer} is empty, so the place it was asked about was used.")
OPTIONS = Phrase("{options}?")
WHICH = Phrase("Which {name}: {options}?")
WHICH_OF_MANY = Phrase("Which {name}: {options}? Add a state or a nearby place.")
OTHERS = Phrase("{count} more")
BY_MILE = Phrase("{state} by {trail} mile {mile}")
NO_SUCH_FIRE = Phrase("No fire of that name is listed now. Ask about a place near it.")
NO_SUCH_FIRE_IN_THE_US = Phrase(
    "No US fire of that name is listed now, and Canada's list is unavailable."
)
TOO_LONG_FOR_A_SPOT = Phrase("{place} is too long to be one spot. Give a place on it.")
TOO_LARGE_FOR_OFFSET = Phrase("{place} is too large to measure from. Give a place in it.")
TOO_LARGE_FOR_CODE = Phrase("{place} is too large to place a short plus code. Give a town.")
TOO_LARGE_TO_SEARCH = Phrase("{place} is too large to search. Name a smaller part of it.")
TOO_LARGE_FOR_AN_END = Phrase("{place} is too large to be one end of a stretch.")
TOO_LARGE_FOR_FORECAST = Phrase("{place} is too large for one forecast. Which place?")
TOO_LONG_FOR_FORECAST = Phrase("{place} is too long for one forecast. Which mile or place?")

# Trails
ASSUMING_TRAIL = Phrase("Assuming the {trail}.")
ASSUMING_TRAIL_IN = Phrase("Assuming the {trail} ({states}).")
ABROAD = Phrase("outside the US")
NUMBERED = Phrase("{states} (OSM {id})")
TRAIL_AT = Phrase("Used the {trail} at {place}.")
OFF_TRAIL = Phrase("{place} is {miles} mi off the {trail}.")
OFF_ROUTE = Phrase("{place} is {miles} mi off your route.")
MARKER = Phrase("Assuming marker {miles} ({place} area).")
MARKER_FROM_END = Phrase("Assuming {given} from {end}, so marker {miles} ({place} area).")
WHICH_MARKER = Phrase(
    "Marker {given} ({place} area), or {given} from {end} (marker {miles}, {other} area)?"
)
WHICH_SECTION = Phrase("Section {letters} in {options}?")
SECTION = Phrase("{state} ({start} to {end})")
NO_SUCH_SECTION = Phrase("There is no such {trail} section. They are {sections}.")
NO_SECTIONS = Phrase("The {trail} has no lettered sections. Give miles.")
MILES_FROM = Phrase("Miles are unofficial, from {place}.")
NO_MILES = Phrase("My map of the {trail} may lack parts, so its miles are unknown.")
LOOP_MILES = Phrase("Miles are unofficial, round the loop from {position}.")
WHOLE_LOOP = Phrase("That passes mile 0, so I used the whole loop.")
MILES_FROM_SOUTH = Phrase("Miles are unofficial, from its south end.")
MILES_FROM_WEST = Phrase("Miles are unofficial, from its west end.")
TRAIL_ENDS = Phrase("The {trail} ends at mile {mile}.")
ROUTE_ENDS = Phrase("Your route ends at mile {mile}.")
NO_SUCH_MILE = Phrase("There is no mile {mile}. {end}")
OUTSIDE_THE_STRETCH = Phrase("{place} is miles {miles}. Use miles in that range, or none.")
PART_OF_THE_DATA = Phrase("Trail data covers only miles {miles}.")
BEYOND_THE_DATA = Phrase("Trail data covers only {trail} miles {miles}. Try coordinates.")
TRAIL_DOES_NOT_PASS = Phrase("The {trail} does not pass {place}. Name one place, or give miles.")
ROUTE_DOES_NOT_PASS = Phrase("Your route does not pass {place}. Name one place, or give miles.")
NOT_A_TRAIL = Phrase("{place} is not a trail. Give a trail's name.")
MANY_TRAILS = Phrase("Many trails have that name. Give a place on it, or coordinates.")
ROUTE_HAS_CHANGED = Phrase("That map is of your old route. Text MAP OF MY ROUTE for a new one.")
NO_ROUTE = Phrase(
    "No route is saved for you. Text ROUTE for an upload link, or name a trail or place."
)
ROUTE_ALONE = Phrase('Give "my route" alone, or with miles: "my route miles 10-25".')
NOT_ON_A_TRAIL = Phrase(
    "{place} is not on a long trail or your route, so I can't tell what is ahead. "
    "Send a trail and its mile, or text ROUTE."
)
NO_DESTINATION = Phrase("I can't find where you are going. Send a trail mile or a nearby place.")

# Coverage
NO_MAP_AHEAD = Phrase(
    "I have no map of water, camps, junctions or roads there. That does not mean there are none. "
    "I can still give trail miles to a place."
)
NO_TERRAIN = Phrase("I have no elevation for {place}.")
NO_FIRE_DATA_ABROAD = Phrase(
    "{place} is outside the US, and fire data covers only the US. "
    "That does not mean nothing is burning. Check the local fire agency."
)
NO_FIRE_LISTS_THERE = Phrase(
    "Named fires and closures are not covered at {place}. "
    "That does not mean nothing is burning. Check the local fire agency."
)
NO_FORECAST_ABROAD = Phrase("Forecasts and weather alerts cover US land only, not this place.")
NO_FORECAST = Phrase("I have no forecast or weather alerts for this place.")
NO_AVALANCHE_FORECAST = Phrase(
    "I have no avalanche forecast for {place}. That does not mean no danger."
)
NO_NEAR_PLACES = Phrase("I can't list the places near {place}.")
LAND_NOT_COVERED = Phrase("I do not cover {land}, so nothing is ruled out. Check local sources.")
NO_AVALANCHE_CENTER = Phrase(
    "No US avalanche center forecasts for {place}. That does not mean no danger."
)

# Watches
TOO_MANY_WATCHES = Phrase(
    "You have {count} watches, the most allowed. Text WATCHES to see them, "
    "and UNWATCH with a number to make room."
)
NOT_HOURLY = Phrase("Weather reports are daily or weekly. Try: weather every day at 6am.")
WATCH_TOO_WIDE = Phrase("A watch reaches {distance} at most. Give a smaller radius.")
TOO_LARGE_TO_WATCH = Phrase(
    "Too much is burning around {place} for one watch. "
    "Give a smaller radius, a shorter stretch or a smaller place."
)
ENDS_BEFORE_A_REPORT = Phrase("It would end before its first report.")
UNREADABLE_END = Phrase(
    "I can't read that end. Give a day, a date or a length: Sunday, Aug 20, 3 days."
)
UNREADABLE_TIME = Phrase("I can't read that time. Give one like 6am or 18:30.")
END_IS_PAST = Phrase("That end is in the past. Give a later one.")

WAY_OUT_NEEDS_A_SPOT = Phrase(
    "A way out starts at one spot, and {place} is more than that. Send coordinates or a trail mile."
)
NO_WAY_OUT_ABROAD = Phrase("I can't give a route out: I have no fire perimeters for {place}.")
NO_TRAIL_MAP = Phrase("I can't give a route out: I have no map of the trails at {place}.")
