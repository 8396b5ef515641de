"""The wordings that signal each kind of request.

They are matched against the text after `words.read_words`, with each place as one PLACE.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import TypeVar

from trailtext.brains.rules import ahead_cues
from trailtext.brains.rules.request import Kind, Note
from trailtext.brains.rules.words import A_TRAIL, PLACE
from trailtext.tools.reply import Sky

T = TypeVar("T")

RELATIVE = (
    r"(my|our) (\w+ )?(daughter|son|wife|husband|partner|friends?|sister|brother|mom|mother|dad"
    r"|father|kids?|child|girlfriend|boyfriend|hiker|niece|nephew|grand(son|daughter)|buddy"
    r"|fiancee?|cousin|uncle|aunt|parents|roommate|gf|bf|spouse|mum)"
    r"|mi (hij|espos|herman|amig)[oa]|dad|mom|hubby"
)
THEY = f"(she|shes|he|hes|they|theyre|her|him|his|{RELATIVE})"
_ARRIVAL = (
    r"(when (will|do|would) (i|we) (get|reach|arrive|hit)|eta|(walking|hiking) time"
    r"|how (long|many (hours|days))( \w+){0,4} (to|till?|until|from)( (get|hike|walk|reach))?)"
    rf"(?= (\w+ ){{0,2}}{PLACE}(?! fire))"
    f"|(make|reach|get to)( it to)?(?= (the )?{PLACE} (before|by) )"
)
STORMS = "storms?|stormy|thunder|thunderstorms?|lightning"
CLOSURES = "closures?|closed|shut|reopen(s|ed|ing)?|passable|blocked"
_OPEN = (
    "(?<!wide )(?<!the )opens?|(am i|are we) clear"
    rf"|({A_TRAIL}|{PLACE}) (\w+ )?(clear|doable|hikeable)|({A_TRAIL}) (\w+ )?(ok|okay|good|fine)"
)
_HOTSPOTS = "hotspots?|heatmap|detections?|heat (signatures?|spots?)"
_FLAMES = (
    "(?<!was )(wild)?fires?|blazes?|flames|burning|(prescribed|controlled|rx) burns?|perimeters?"
    "|smoke|plumes?|hazards?|contained|containment|acres"
)
_BURNING = f"{_FLAMES}|{_HOTSPOTS}"
_A_FIRE = "(it|its|fires?|wildfire|blaze|flames)"
_MOVEMENT = (
    "grow(n|s|ing|th)?|grew|spread(s|ing)?|expand(ed|ing)|advancing|(pushing|blowing) (it|the fire)"
    "|(?<!im )(?<!am )(?<!were )(?<!we are )(?<!keep )moving|^any (closer|bigger)"
    "|(get|gets|getting|got|gotten|come|comes|coming) (any )?(closer|nearer|bigger|larger|worse)"
    "|(come|comes|coming) (this way|towards?|(my|our) way|(at|for) (me|us))"
    rf"|{_A_FIRE} (\w+ ){{0,2}}(heading|headed|reach|hit|get (to|here)|be (out|contained)|moved?)"
    rf"|{_A_FIRE} (\w+ )?approaching|fire (\w+ )?(stopped|slow(ed|ing)|dying)"
    rf"|(is|was) (the )?{_A_FIRE} (any )?(closer|nearer|bigger|larger)(?= (now|than|today|[?])|$)"
    rf"|(way|direction|where) (is|did|has|will) (the )?({PLACE} )?{_A_FIRE} (go|going|gone)"
    r"|se acerca|acercando|viene (\w+ ){0,2}hacia|r?approche|vient (\w+ )?vers|naeher|naehert"
)
_GOING_ON = (
    "(keep|continue) (going|hiking|walking|heading|on)|push on|(to|i|we) (continue|proceed)"
    "|turn (around|back)|(i|we|to) (go|head|hike|walk) (north|south|back|on|forward)"
    r"|(i|we) (\w+ )?(get|make it) (through|thru)"
    "|(far|last mile) (can (i|we)|(i|we) can) (go|walk|hike|get)"
)
_WEATHER = (
    "(?<!avalanche )(?<!air )(?<!aqi )(?<!smoke )(?<!quality )(?<!fire )forecast"
    "|weather|rain(ing|y|ed)?|snow(ing|ed)?|get wet|stay dry|winds?|windy|gusts?|temps?"
    "|temperatures?|hail"
    "|precipitation|frost|freez(e|ing)|red flag|humidity|sunny|cloudy|fog(gy)?|drizzle|lows|highs"
    r"|(how|be|get|too) (cold|hot|warm)|(the|overnight) (low|high)(?= ([?.]|to\w+|be)|$)"
    "|(low|high) (tonight|today|tomorrow)|(tonight|today|tomorrow) (low|high)"
)
_AIR = "aqi|air|smoky|haze|hazy|pm ?2.5|pm25|asthma|masks?|n95"
PLACE_KINDS = {
    "town": "towns?|city|village|civili[sz]ation|resupply",
    "lake": "lakes?",
    "summit": "summit|peak|mountain",
    "pass": "pass",
    "spring": "springs?",
}
_PLACE_KIND = "|".join(PLACE_KINDS.values())

KINDS = {
    Kind.FIRES: f"{_BURNING}|{CLOSURES}|{_OPEN}|biggest|largest",
    Kind.AHEAD: (
        "ahead|adelante|up (the )?trail|down the trail|in front of (me|us)|coming up|upcoming"
        "|up next"
        rf"|next (\d+ ?\w+|radius|section|stretch)|{_GOING_ON}"
    ),
    Kind.BAIL: (
        "bail(out|ing)?|exits?|escape|(get|(?<!zoom )way|(?<!day )hike|walk) (out|off)(?! and back)"
        "|leave the trail"
        "|(which way|where) (do|should|can) (i|we) (go|run|head)"
        f"|{ahead_cues.TO_AN_EXIT}|evac(uation)? routes?"
        "|where (can|could) (i|we) (get|be) picked up"
        r"|(como|donde) (\w+ )?(salgo|salimos|salir)|salida(?! del sol)|sortir|sortie|raus|ausweg"
    ),
    Kind.WEATHER: f"{_WEATHER}|{STORMS}",
    Kind.AIR: _AIR,
    Kind.AVALANCHE: "avalanches?|snowpack|nwac",
    Kind.WHERE: (
        r"where (am i|are we|i am|we are)|(what|which) (\w+ )?mile"
        r"|(whats|what is|what are) (my|our) (location|position|coord\w+|mile)"
        r"|^(my )?(location|position|coord\w+)(?=( [?])*$)"
        rf"|locate|(where is|wheres|coord\w+ (of|for)) (the )?{PLACE}(?! fire)|donde estoy"
    ),
    Kind.NEAREST: (
        f"(nearest|closest|next|nearby) ({_PLACE_KIND})(?! is | and (?!nearest|closest|next))"
        f"|how far (back )?(is |to )(a |the )?({_PLACE_KIND})"
        "|(towns?|resupply) (near|nearby|around|close|is (the )?(nearest|closest))|^towns?"
        "|resupply(?! (box|package))"
    ),
    Kind.DISTANCE: (
        "(how (far|many (trail )?(miles|kms?)|much (further|farther))|distance"
        r"|(?<!\d )(miles|kms?)(?= (to|till?|until|left|from|between)))"
        rf"(?! (is|are) (it|that|those) (from|to) )(?= (\w+ ){{0,5}}{PLACE}(?! fire))"
        f"|{_ARRIVAL}"
        rf"|how far is it (from {PLACE} )?to(?= {PLACE})"
    ),
    Kind.FAMILY: (
        "overdue|no (word|check ?in|contact|messages?|news|ping) (from|for|since|in)"
        rf"|missed (\w+ )?check ?in|where(s| is| are) {THEY}|who (do|should|can) (i|we) call"
        f"|(see|find|track|locate|tell me) (where )?{THEY}(?! (is )?(near|in danger))"
        "|(havent|hasnt|not|didnt|never) (heard? (from|back|anything)|(?<!i havent )check(ed)? in)"
    ),
    Kind.BRIEFING: (
        "brief(ing)?|conditions|status|updates?|sitrep|situation|report|news|summary|good idea"
        "|any (dangers?|problems?|issues?|alerts?|warnings?)|whats (up|happening|going on|new)"
        "|anything (near|nearby|around|new|(i|we) (should|need)(?! (to )?do))"
        "|how(s| is| does| are) (it|things) look(ing)?|all (good|clear)|checking in|check ?in"
        f"|(it|i|we|{PLACE}|{A_TRAIL}) (still )?(safe|in danger)|(es|esta) (safe|en danger)"
        "|(safe|ok|okay|good|fine) to (go|hike|camp|stay|sleep|cross)"
        "|(am i|are we) (ok|okay|good|fine)"
        "|(i|we) (be )?(worry|worried|concerned)|(i|we) (stay|wait)( put| here)?"
        rf"|(is|are) {THEY} (\w+ )?(ok|okay|alright|all right|alive|safe|danger|risk|trouble)"
        rf"|{PLACE}( \w+)?( ,)? (is that )?(ok|okay|safe|good|alright) [?]"
    ),
}
# What a clause is about, beyond doubt. "Open", "next 10 miles" and "report" could be of anything.
TOPIC = "|".join([
    _BURNING, CLOSURES, _GOING_ON,
    *(KINDS[one] for one in (Kind.WEATHER, Kind.AIR, Kind.AVALANCHE, Kind.FAMILY, Kind.BAIL)),
    rf"({A_TRAIL}) (\w+ ){{0,2}}open|(anything|whats|what is) (\w+ ){{0,4}}(ahead|know)",
    "safe|in danger|dangerous|maps?|zoom|where am i",
])  # fmt: skip
# These ask how the smoke is, and not where it comes from.
SMOKE_AS_AIR = (
    r"(hows|how (is|bad|thick|much)|when|will) (\w+ ){0,3}smoke"
    r"|smoke (\w+ )?(clear|bad|forecast|levels?)"
)
MEANING = (
    r"whats? (\w+ ){1,5}means?|(whats|what is|what are) (an? (?!good)\w+|aqi( [?])*$)|define"
    r"|where (\w+ ){1,4}(data|info)|do you (save|store|keep|track|sell|share)"
)
SKIES: dict[Sky, str] = {
    "dry": "stops?|ends?|pass|quit|over|let up|(clear|dry) (up|out)|window|break",
    "storms": STORMS,
    "snow": "snow",
    "rain": "rain|stay dry|precipitation|drizzle",
    "frost": "frost|freez(e|ing)",
    "wind": r"(winds?|gusts?) (\w+ ){0,3}(pick\w*|coming|start|expected)|(high|strong) winds?",
}

NOTES = {
    Note.BURNING: _BURNING,
    Note.FLAMES: _FLAMES,
    Note.CLOSURES: f"{CLOSURES}|{_OPEN}",
    Note.FIRE_CLOSURE: f"{PLACE} fire closures?",
    Note.HOTSPOTS: _HOTSPOTS,
    Note.SMOKE: "smoke|plumes?",
    Note.JUDGEMENT: (
        "safe|safely|unsafe|dangerous|in danger|threat|should (i|we)|(ok|okay|good) to|keep going"
        "|worry|worried|(am i|are we) (ok|okay|good)|turn (around|back)|(ok|okay) [?]|good idea"
        "|(walk|hike|go|get|sneak) (thru|through|into|past) (it|the closure)"
    ),
    Note.EXTENT: "how (big|large|contained)|tan grande|size|acres|hectares|contained|containment",
    Note.DETAILS: (
        "how (big|large|far|close|old|contained|recent|many are)|tan (grande|lejos)|size|acres"
        "|contained|containment|grow(n|ing)?|(more|details?) (about|on)|details"
        "|when did it start|where (is it|are (those|these))|which direction"
        r"|when (does|will|is) it (end|over|expire|lift\w*)|until when|how long (does|will|is) it"
        "|(does|has|is) it (cross(ed|ing)?|reach(ed)?|on) (the|my|our) trail"
    ),
    Note.PAST: "yesterday|last (night|week)|grow(n|ing)?|spread(ing)?|earlier|changed|moving",
    Note.MOVEMENT: _MOVEMENT,
    Note.OVER: (
        r"(has|is|did) it (\w+ )?(stop(ped|ping)?|slow(ed|ing)?|died?|dying|out|under control)"
        r"(?=( (down|yet|now))*( [?.!])*$)|se (ha )?(detenido|detuvo|parado|apagado)"
    ),
    Note.AT_THEM: "(towards?|hacia|vers) (me|us|mi|moi|nosotros)|(my|our|this) way",
    Note.EASING: "(clear|dry|let) (up|out)|improve|get better|be better",
    Note.STORMS: STORMS,
    Note.WARNINGS: "red flag|warnings?|alerts?|advisory|advisories",
    Note.THE_TRAIL: "(the|my|our|cross|crosses|crossing|on) trail",
    Note.HERE: (
        "here|nearby|aqui|(near|around|of|from|to|by|on|de|between) (me|us|mi)|am i|are we"
        "|(my|our) (location|position|area|spot|camp)"
    ),
    Note.THERE: (
        "(?<!is )(?<!are )(?<!be )(?<!hi )(?<!hey )(?<!hello )(?<!out )there(?! (is|are|any))"
        "|same (place|spot|area)|that area"
    ),
    Note.FOLLOW_UP: (
        "^(and|also|what about|how about|same|now|ok and)|instead|again|repeat|resend|meant|i mean"
    ),
    Note.AGAIN: "(say|send|try) (that |it )?again|repeat|resend|cut off|^what time( [?])*$",
    Note.BETWEEN: (
        f"between ({PLACE}|here|me|us) and (the )?({PLACE}|there)|between {PLACE} and (here|me|us)"
        f"|({PLACE}|here|(am i|are we) clear) (to|through|thru) (the )?{PLACE}"
        rf"|(from|leaving|start\w* at) (the )?{PLACE} ([^\s{PLACE}]+ ){{1,9}}to (the )?{PLACE}"
    ),
    **ahead_cues.NOTES,
    Note.SOMEONE_ELSE: (
        "she|shes|he|hes|her|him|(?<!with )(?<!take )(?<!taking )(?<!bring )(?<!bringing )"
        f"({RELATIVE})(?! (and (i|me)|saw|heard|read|wants|thinks))"
    ),
    Note.LATER: (
        "(tell|text|let|ping|message) (me|us)( know)? (when|once|whenever|as soon as"
        r"|if(?! (there|theres|the|its|it is|im|i|we|any|anything|this|that|my)\b))"
    ),
    Note.QUESTION: (
        "[?]|^(how|what|whats|why|who|when|where|which|can|could|should|is|are|do|tell)"
        "|^(did|has|will) it"
    ),
    Note.OPEN_QUESTION: "(how|what)(?! about)|when|who|why|where|anything (i|we)",
    Note.THANKS: (
        "(im|we are|were|all) (fine|ok)(?=( [.!])*$)|false alarm|thanks|thank|thx|ty|cheers|gracias"
        "|appreciated?|bye|good night"
        "|^(ok|okay|k|kk|cool|great|got it|roger|copy|copy that|perfect|will do)(?=( [.!])*$)"
    ),
    Note.GREETING: (
        "^(hi|hey|hello|yo|hola|howdy|test|testing|good (morning|evening))|who (is this|are you)"
        "|what (can|do) (you|u) do|how does this work|what is this"
        "|(you|this) (a |an )?(real|human|bot|robot|person|ai|automated)( person)?"
        "|bot|what all can you do|commands|instructions"
        "|menu|options|what (can|should) i (ask|text|say)|how (do i|to) use"
    ),
}


def cued(cues: Mapping[T, str], said: str) -> set[T]:
    return {name for name, cue in cues.items() if has(cue, said)}


def has(cue: str, said: str) -> bool:
    return bool(_pattern(cue).search(said))


def without(cues: Iterable[str], said: str) -> str:
    """Its places stay, since they are counted."""
    for cue in cues:
        said = _pattern(cue).sub(lambda match: " ".join(PLACE * match[0].count(PLACE)), said)
    return " ".join(said.split())


@cache
def _pattern(cue: str) -> re.Pattern[str]:
    """Words and marks are all set apart by spaces, so a space is the only boundary."""
    return re.compile(rf"(?<!\S)(?:{cue})(?!\S)")
