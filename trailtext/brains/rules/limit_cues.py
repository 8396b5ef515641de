"""The wordings of what hikers ask for and the service cannot do. See `cues` for their form."""

from trailtext.brains.rules.cues import RELATIVE
from trailtext.brains.rules.words import PLACE
from trailtext.tools.reply import Remark

_SOMEONE = (
    f"{RELATIVE}|(my|our) (family|parents|folks|boss|contacts?|emergency contact)|mom|dad|home"
    "|someone|somebody|anyone|everyone|him|her|them|(the |a )?(rangers?|sheriff)"
)
_ON_FOOT = f"(on|along|at|over) (the )?(trail|pct|pass|ground|{PLACE})"

# These say what is wanted, whatever else their clause holds.
REQUESTS = {
    Remark.NO_CHECK_INS: (
        r"(if|unless) (i|we) (\w+ ){0,2}(check in|checked in|text|reply|back|out|return|make it)"
        "|if (im|were|i am|we are) (not (back|out|home)|late|overdue)|if you dont hear"
        "|(set|start|schedule|do) (up )?(an? )?(check ?in|timer|alarm|reminder)s?"
        "|check ?ins? (at|by|every)"
        r"|^((i|we) will |ill |well )?check ?ins? (in|on|before|around|after|when|each|daily|until"
        r"|to(day|night|morrow)|\w+day|al?|cada|chaque|avant|um|vor|jeden)"
        r"|(check (in )?(on|with)|eye on|watch( over)?) (me|us)|remind (me|us)|wake (me|us)"
        r"|track (me|us|my \w+)"
        r"|text (me|us) (at|in) (\d\w*|sunset|sunrise|dawn|dusk)"
    ),
    Remark.CANNOT_CONTACT_ANYONE: (
        "(?<!i )(?<!we )(?<!ill )(text|tell|call|message|msg|email|notify|alert|contact|inform"
        "|ping)"
        rf" ({_SOMEONE}|\d{{3}} \d{{3}} \d{{4}}|\d{{10,11}})|let ({_SOMEONE}|{PLACE}) know"
        rf"|(send|share|forward|relay|pass) (\w+ ){{0,4}}(to|with) ({_SOMEONE})|send ({_SOMEONE})"
        r"|(tell|text|message|let) (?!me |us )\S+ (that |know )?(im|i am|we are|were|ill|i|we)"
        "|share (my|our) (location|position)|(can|could) (someone|somebody|anyone)"
        "|(pick|come get|evacuate|rescue) (me|us)"
    ),
    Remark.NO_FIRE_BAN_DATA: (
        "((fire|burn|campfire|stove) )?(bans?|restrictions?)|campfires?|camp fires?"
        r"|(use|using|light|run) (my|a|our|the) (\w+ )?stove"
        r"|stoves? (\w+ )?(allowed|ok|okay|legal)"
        "|(have|make|build|light|start) a (small )?fire"
        "|fires? (are )?(allowed|permitted|legal|banned)"
    ),
    Remark.NO_SIDE_TRAIL_DATA: (
        "detours?|reroutes?|alternates?|bypass|(way|route|get|walk|go|hike) around"
    ),
    Remark.NO_FIRE_CAUSE: (
        r"(what|who) (started|caused)|(how|why) did(?= (\S+ ){1,3}start)|cause of|arson"
    ),
    Remark.NO_EVACUATION_DATA: (
        r"(?!\w+ routes?)(evacuations?( (orders?|levels?|zones?))?|evacs|evac \w+)|evacuated?"
    ),
    Remark.NO_TRAIL_REPORTS: (
        "snow (depth|levels?|line|cover(age)?|reports?|conditions|free)|how deep is the snow"
        rf"|(?<!it )(?<!to )(?<!gonna )(?<!will )snow (left |still )?{_ON_FOOT}(?! (to\w+|\w+day))"
        "|(trail|tread) (conditions?|reports?)"
        "|(river|creek|stream|water) (crossings?|levels?|flows?|reports?)"
    ),
}

# These are also things that a question may only mention: "will it rain on the climb?"
SUBJECTS = {
    Remark.NO_TRAIL_REPORTS: (
        "flowing|running(?= [?]|$)|water (cache|quality)"
        "|fords?|fordable|blow ?downs?|deadfall|down(ed)? trees|trees down|washouts?|washed out"
        "|bridges?|(micro ?)?spikes|crampons|ice axe|icy|mud(dy)?|overgrown"
    ),
    Remark.NO_SIDE_TRAIL_DATA: (
        r"((side|spur|connector|access|other) trails?|trailheads?|junctions?)"
        r"(?= (\S+ ){0,4}(open|closed|status|passable|clear|blocked))|road walk"
    ),
    Remark.NO_TOWN_DATA: (
        "stores?|shops?|grocery|groceries|restaurants?|food|pizza|burgers?|beer|motels?|hotels?"
        "|hostels?|lodging|post office|packages?|shuttles?|bus|rides?|hitch|uber|taxi|laundry"
        "|showers?(?= (in|at) town)|outfitters?|fuel|canisters?|gas|trail (angels?|magic)|parking"
        "|toilets?|hospital|clinic|pharmacy|atm"
        r"|(camp ?sites?|campgrounds?|huts?|shelters?|cabins?)(?= (\S+ ){0,3}(open|closed|full))"
    ),
    Remark.NO_PHONE_NUMBERS: (
        "phone( numbers?)?(?! (signal|service))|numbers? (for|of|to call)|contact (info|details)"
        "|(ranger|sheriff|station|office|service|park|district)s? (numbers?|no)|ranger station"
    ),
    Remark.NO_PERMIT_DATA: (
        "permits?|fees?|regulations|rules|allowed|legal|dogs?|bear (cans?|canisters?)|licen[sc]e"
    ),
    Remark.NO_WILDLIFE_DATA: (
        "bears?|cougars?|lions?|snakes?|rattlesnakes?|wolves|goats?|wildlife|mosquito(es|s)?"
        "|bugs?|ticks?|wasps?|bees"
    ),
    Remark.NO_SIGNAL_DATA: (
        "((cell|phone) )?(signal|reception|coverage)|(cell|phone|get|any|have) service|wifi|cell"
    ),
}
FIRST_AID = (
    "treat(ing|ment)?|first aid|blisters?|sprain(ed)?|rash|stings?|bites?|ibuprofen|advil|dose"
    "|giardia|diarrhea|nausea|chafing|infect(ed|ion)|symptoms?|hurts?|sore|swollen"
)
# They have moved, and may not have said where to.
MOVED = (
    "(i|we|ive|weve) (just )?(drove|flew|flipped|hitched|skipped|moved|relocated)"
    "|location shared|shared (a |my )?location|dropped (a )?pin|"
    rf"left {PLACE} (\S+ ){{0,8}}(done|did|walked|hiked|covered) (\w+ )?\d+|"
    r"(im|i am|we are|were|now|walked|hiked|moved|gone|did|another) (\w+ ){0,3}"
    r"(\d\S*|radius|few|couple)( ?(more )?(miles?|mi|kms?))?"
    r" (further|farther|more|on(?= [,.]|$)|past that|since (then|my last \w+)"
    "|(up|down) (the )?trail"
    "|(north|south)(?! of (?!there|that|where)))"
)
