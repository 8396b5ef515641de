"""The wordings that signal each kind of request.

They are matched against the text after `words.read_words`, with each place as one PLACE.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import TypeVar

from trailtext.brains.rules.request import Kind, Note
from trailtext.brains.rules.words import A_TRAIL, PLACE
from trailtext.tools.reply import Sky

T = TypeVar("T")

RELATIVE = (
    "(my|our) (\\w+ )?(daughter|son|wife|husband|partner|friends?|sister|brother|mom|mother|dad"
    "|father|kids?|child|girlfriend|boyfriend|hiker|niece|nephew|grand(son|daughter)|buddy|fiancee?"
    "|cousin|uncle|aunt|parents|roommate|gf|bf|spouse|mum)"
    "|mi (hij[oa]|espos[oa]|herman[oa]|amig[oa])|dad|mom|hubby"
)
THEY = f"(she|shes|he|hes|they|theyre|her|him|his|{RELATIVE})"
_CLOSURES = "closures?|closed|reopen(s|ed|ing)?|passable|blocked|cerrado|ferme|gesperrt"
_OPEN = "(?<!wide )(?<!the )opens?|abierto|ouvert"
_HOTSPOTS = "hotspots?|heatmap|detections|heat (signatures?|spots?)"
_FLAMES = (
    "(wild)?fires?|blazes?|flames|burning|(prescribed|controlled|rx) burns?|perimeters?|smoke"
    "|plumes?|hazards?|contained|containment|acres"
)
_BURNING = f"{_FLAMES}|{_HOTSPOTS}"
_GOING_ON = (
    "(keep|continue) (going|hiking|walking|heading|on)|push on|(to|i|we) (continue|proceed)"
    "|turn (around|back)|(i|we|to) (go|head|hike|walk) (north|south|back|on|forward)"
    "|(i|we) (\\w+ )?(get|make it) through"
    "|(far|last mile) (can (i|we)|(i|we) can) (go|walk|hike|get)"
)
_WEATHER = (
    "(?<!avalanche )(?<!air )(?<!aqi )(?<!smoke )(?<!quality )(?<!fire )forecast"
    "|weather|rain(ing|y|ed)?|snow(ing|ed)?|get wet|winds?|windy|gusts?|temps?|temperatures?|hail"
    "|frost"
    "|precipitation|freez(e|ing)|red flag|humidity|sunny|cloudy|fog(gy)?|drizzle"
    "|(how|be|get|too) (cold|hot|warm)|(the|overnight) (low|high)(?= ([?.]|to\\w+|be)|$)"
    "|(clear|dry) (up|out)|lows|highs"
)
_AIR = "aqi|air|smoky|haze|hazy|pm ?2.5|pm25|asthma|masks?|n95"
_STORMS = "storms?|stormy|thunder|thunderstorms?|lightning"
PLACE_KINDS = {
    "town": "towns?|city|village|civili[sz]ation|resupply",
    "lake": "lakes?|water",
    "summit": "summit|peak|mountain",
    "pass": "pass",
    "spring": "springs?",
}
_PLACE_KIND = "|".join(PLACE_KINDS.values())

KINDS = {
    Kind.FIRES: f"{_BURNING}|{_CLOSURES}|{_OPEN}|biggest|largest",
    Kind.AHEAD: (
        "ahead|up (the )?trail|down the trail|in front of (me|us)|coming up|upcoming|up next"
        "|next (\\d+ ?\\w+|radius|section|stretch)"
        f"|{_GOING_ON}"
    ),
    Kind.BAIL: (
        "bail(out|ing)?|exits?|escape|evacuate|(get|(?<!zoom )way|hike|walk) (out|off)"
        "|leave the trail"
    ),
    Kind.WEATHER: f"{_WEATHER}|{_STORMS}",
    Kind.AIR: _AIR,
    Kind.AVALANCHE: "avalanches?|snowpack|nwac",
    Kind.WHERE: (
        "where (am i|are we|i am|we are)|(what|which) (\\w+ )?mile"
        "|(whats|what is|what are) (my|our) "
        "(location|position|coord\\w+|mile)|^(my )?(location|position|coord\\w+)(?=( [?])*$)"
        f"|locate|(where is|wheres|coord\\w+ (of|for)) (the )?{PLACE}(?! fire)|donde estoy"
    ),
    Kind.NEAREST: (
        f"(nearest|closest|next|nearby) ({_PLACE_KIND})(?! (is|and) )"
        "|how far (is |to )(a |the )?town"
        "|(towns?|resupply) (near|nearby|around|close|is (the )?(nearest|closest))|^towns?"
        "|resupply"
    ),
    Kind.DISTANCE: (
        "(how (far|many (trail )?(miles|kms?)|much (further|farther))|distance"
        f"|(?<!\\d )(miles|kms?)(?= (to|till?|until|left|from"
        f"|between)))(?= (\\w+ ){{0,5}}{PLACE}(?! fire))"
    ),
    Kind.FAMILY: (
        "overdue|no (word|check ?in|contact|messages?|news|ping) (from|for|since|in)"
        f"|missed (\\w+ )?check ?in|where(s| is| are) {THEY}|who (do|should|can) (i|we) call"
        "|(havent|hasnt|not|didnt|never) (heard? (from|back|anything)|(?<!i havent )check(ed)? in)"
    ),
    Kind.BRIEFING: (
        "brief(ing)?|conditions|status|updates?|sitrep|situation|report|news|summary"
        "|any (dangers?|problems?|issues?|alerts?|warnings?)|whats (up|happening|going on|new)"
        "|anything (near|nearby|around|new|(i|we) (should|need))"
        "|how(s| is| does| are) (it|things) look(ing)?|all (good|clear)|checking in|check ?in"
        f"|(it|i|we|{PLACE}|{A_TRAIL}) (still )?(safe|in danger)"
        "|(safe|ok|okay|good|fine) to (go|hike|camp|stay|sleep|cross)"
        "|(am i|are we) (ok|okay|good|fine)"
        "|(i|we) (be )?(worry|worried|concerned)|(i|we) (stay|wait)( put| here)?"
        f"|(is|are) {THEY} (\\w+ )?(ok|okay|alright|all right|alive|safe|danger|risk|trouble)"
        f"|{PLACE}( \\w+)?( ,)? (is that )?(ok|okay|safe|good|alright) [?]"
    ),
}
# What a clause is about, beyond doubt. "Open", "next 10 miles" and "report" could be of anything.
TOPIC = (
    f"{_BURNING}|{_CLOSURES}|{_WEATHER}|{_STORMS}|{_AIR}|{KINDS[Kind.AVALANCHE]}"
    f"|{KINDS[Kind.FAMILY]}"
    f"|{_GOING_ON}|{KINDS[Kind.BAIL]}|safe|in danger|dangerous|maps?|zoom|where am i"
    "|(anything|whats|what is) (\\w+ ){0,4}ahead"
)
# Said of another person, these mean that they are overdue.
LATE = (
    "late|missing|(should|supposed to|meant to) (have|of|be|\\w+ by)|shouldve"
    "|(was|were) (due|expected)"
    "|due (at|in|back|out|on)|(never|hasnt|havent|not|didnt) (yet )?(show\\w*|arrive\\w*|c[ao]me"
    "|return\\w*|made it|back|reached|answer\\w*|respond\\w*|repl\\w+|text\\w*|call\\w*|heard"
    "|moved|updated|turned up)|heard nothing|(cant|cannot|unable to) (reach|get ahold|contact|find)"
    "|(tracker|tracking|inreach|dot|pings?) (\\w+ ){0,2}(stopped|silent|quiet|dead)|no sign of"
)
_FIRE_SIGN = "smoke|flames?|glow|plume|embers|sparks|burning|humo|llamas"
SIGHTING = (
    f"(see|seeing|sees|saw|smell\\w*|spotted|watching|veo|vois|sehe) (\\w+ ){{0,4}}({_FIRE_SIGN}"
    f"|(wild)?fire)"
    "|smoke (column|plume|over|rising|ahead|to the|coming|billowing|pouring)"
    "|(column|plume) of smoke"
    "|(a|big|huge|large) plume|plume (over|rising|ahead|to)|(that|this) smoke|flames|embers"
    "|ash(es)?"
    "|orange glow|smou?ldering|report(ing)? (an? |this |the )?(\\w+ )?((wild|camp)?fire|smoke)"
    "|(unattended|abandoned|escaped) (camp ?)?fire"
)
# A sighting too, unless it is a question.
FIRE_STATED = (
    "(theres|there is|found|started|sparked|hay) (an? |un )?(\\w+ ){0,2}(wild)?(fire"
    "|smoke)(?! closure)"
    "|(?<!the )(?<!any )(fire|smoke) (just |right )*(above|below|behind|beside|across|next to"
    "|starting"
    "|started|on the (ridge|hill\\w*|slope|trail))"
    "|(is|are|caught|\\w+s|tree|grass|brush) (on fire|burning)"
    "|(fire|smoke|it) (\\w+ )?(not|isnt) (on your|listed)"
)
UNSEEN = (
    "news|tv|radio|online|app|map|facebook|instagram|reddit|inciweb|heard|hear|read|rumou?rs?|told"
    "|says?|said|if|si|(dont|cant|didnt|havent|not|no|never) (\\w+ )?(see|seen|smell|smoke|flames"
    "|ash)"
    "|(to|can i|let me|lets) see"
)
# These ask how the smoke is, and not where it comes from.
SMOKE_AS_AIR = (
    "(hows|how (is|bad|thick|much)|when|will) (\\w+ ){0,3}smoke"
    "|smoke (\\w+ )?(clear|bad|forecast|levels?)"
)
MEANING = (
    "what (\\w+ ){1,5}means?|(whats|what is|what are) (an? (?!fire|good)|aqi( [?])*$)\\w*|define"
)
SKIES: dict[Sky, str] = {
    "dry": "(stop|stops|end|ends|pass|quit|over|let up|clear (up|out)|dry (up|out)|window|break)",
    "storms": _STORMS,
    "snow": "snow",
    "rain": "rain|precipitation|drizzle",
    "frost": "frost|freez(e|ing)",
    "wind": (
        "(winds?|windy|gusts?) (\\w+ ){0,3}(pick\\w*|coming|start|expected)|(high|strong) winds?"
    ),
}

NOTES = {
    Note.BURNING: _BURNING,
    Note.FLAMES: _FLAMES,
    Note.CLOSURES: f"{_CLOSURES}|{_OPEN}",
    Note.FIRE_CLOSURE: f"{PLACE} fire closures?",
    Note.HOTSPOTS: _HOTSPOTS,
    Note.SMOKE: "smoke|plumes?",
    Note.JUDGEMENT: (
        "safe|safely|unsafe|dangerous|in danger|threat|should (i|we)|(ok|okay|good) to|keep going"
        "|worry|worried|(am i|are we) (ok|okay|good)|turn (around|back)|(ok|okay) [?]"
        "|can (i|we) (\\w+ )?(walk|hike|go|get|sneak) (thru|through|in|into|past)"
    ),
    Note.DETAILS: (
        "how (big|large|far|close|old|contained|recent|many are)|tan (grande|lejos)|size|acres"
        "|contained|containment|grow(n|ing)?"
        "|(more|details?) (about|on)|details|when did it start|where (is it|are (those|these))"
        "|which direction"
        "|when (does|will|is) it (end|over|expire|lift\\w*)|until when|how long (does|will|is) it"
        "|(does|has|is) it (cross(ed|ing)?|reach(ed)?|on) (the|my|our) trail"
    ),
    Note.PAST: "yesterday|last (night|week)|grow(n|ing)?|spread(ing)?|earlier|changed|moving",
    Note.MOVEMENT: (
        "grow(n|ing)?|spread(s|ing)?|moving"
        "|(getting|coming) (closer|bigger|worse|this way|towards?)"
        "|(it|fire) (\\w+ ){0,2}(heading|headed|reach|hit|get (to|here)|be (out|contained))"
    ),
    Note.STORMS: _STORMS,
    Note.WARNINGS: "red flag|warnings?|alerts?|advisory|advisories",
    Note.THE_TRAIL: "(the|my|our|cross|crosses|crossing|on) trail",
    Note.HERE: (
        "here|nearby|aqui|(near|around|of|from|to|by|on|de) (me|us|mi)|am i|are we"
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
        f"between ({PLACE}|here|me|us) and (the )?{PLACE}|between {PLACE} and (here|me|us)"
        f"|({PLACE}|here) (to|through|thru) (the )?{PLACE}"
    ),
    Note.SOMEONE_ELSE: f"she|shes|he|hes|her|him|({RELATIVE})(?! and (i|me))",
    Note.LATER: (
        "(tell|text|let|ping|message) (me|us)( know)? (when|once|whenever|as soon as"
        "|if(?! (there|theres|the|its|it is|im|i|we|any|anything|this|that|my)\\b))"
    ),
    Note.QUESTION: "[?]|^(how|what|whats|why|who|when|where|which|can|could|should|is|are|do|tell)",
    Note.OPEN_QUESTION: "(how|what)(?! about)|when|who|why|where",
    Note.THANKS: (
        "thanks|thank|thx|ty|cheers|gracias|appreciated?|bye|good night"
        "|^(ok|okay|k|kk|cool|great|got it|roger|copy|copy that|perfect|will do)(?=( [.!])*$)"
    ),
    Note.GREETING: (
        "^(hi|hey|hello|yo|hola|howdy|test|testing|good (morning|evening))|who (is this|are you)"
        "|what (can|do) (you|u) do|how does this work|what is this"
        "|(you|this) (a |an )?(real|human|bot|robot|person|ai|automated)( person)?"
        "|commands|instructions"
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
