"""The wordings that signal each kind of request.

They are matched against the text after `words.read_words`, with each place as one PLACE.
"""

import re
from collections.abc import Mapping
from typing import TypeVar

from trailtext.brains.rules.request import Kind, Note
from trailtext.brains.rules.words import A_TRAIL, PLACE

T = TypeVar("T")

_RELATIVE = (
    "(my|our) (daughter|son|wife|husband|partner|friend|sister|brother|mom|mother|dad|father"
    "|kids?|child|girlfriend|boyfriend|hiker|niece|nephew|grand(son|daughter))"
)
_THEY = f"(she|he|they|{_RELATIVE})"
_CLOSURES = "closures?|closed|reroutes?|detours?|(?<!wide )open|reopened|passable|blocked"
_BURNING = (
    "(wild)?fires?|blazes?|flames|burning|(prescribed|controlled|rx) burns?|perimeters?"
    "|hotspots?|heatmap|smoke|plumes?"
    "|hazards?|biggest|largest|campfires?|contained|containment|acres|evacuations?"
)
_AIR = "aqi|air|smoky|haze|hazy|pm ?2.5|pm25|asthma"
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
    Kind.FIRES: f"{_BURNING}|{_CLOSURES}",
    Kind.AHEAD: (
        "ahead|up (the )?trail|down the trail|in front of (me|us)|coming up|upcoming|up next"
        "|next (\\d+ ?\\w+|radius|section|stretch)|(keep|continue) (going|hiking|walking|on)"
        "|push on|(to|i|we) (continue|proceed)"
    ),
    Kind.BAIL: (
        "bail(out|ing)?|exits?|escape|evacuate|(get|(?<!zoom )way|hike|walk) (out|off)|nearest road"
        "|closest road|leave the trail"
    ),
    Kind.WEATHER: (
        f"(?<!avalanche )(?<!air )(?<!aqi )(?<!smoke )(?<!quality )(?<!fire )forecast"
        "|weather|rain(ing|y)?|snow(ing)?|winds?|windy|gusts?|temps?|temperatures?|hail"
        f"|precipitation|freez(e|ing)|red flag|humidity|sunny|cloudy|{_STORMS}"
        "|(how|be|get|too) (cold|hot|warm)|(the|overnight) (low|high)(?= ([?.]|to\\w+|be)|$)"
    ),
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
    Kind.FAMILY: (
        "overdue|no (word|check ?in|contact|messages?|news) (from|for|since|in)"
        "|missed (\\w+ )?check ?in"
        f"|(havent|hasnt|not|didnt) (heard?|check(ed)? in)|where(s| is| are) {_THEY}"
        f"|(is|are) {_THEY} (ok|okay|alright|all right|alive)|{_THEY} (is |are )?missing"
        "|who (do|should|can) (i|we) call"
    ),
    Kind.BRIEFING: (
        "brief(ing)?|conditions|status|updates?|sitrep|situation|report|news|summary"
        "|any (dangers?|problems?|issues?|alerts?|warnings?)|whats (up|happening|going on|new)"
        "|anything (near|nearby|around|new|(i|we) (should|need))"
        "|how(s| is| does| are) (it|things) look(ing)?|all (good|clear)|checking in|check ?in"
        f"|(it|i|we|{PLACE}|{A_TRAIL}) (still )?(safe|in danger)|safe to (go|hike|camp|stay|cross)"
    ),
}

NOTES = {
    Note.BURNING: _BURNING,
    Note.CLOSURES: _CLOSURES,
    Note.HOTSPOTS: "hotspots?|heatmap|detections",
    Note.SMOKE: "smoke|plumes?",
    Note.SIGHTING: (
        "(see|seeing|saw|smell|smells|smelling|spotted|veo) (\\w+ ){0,3}(smoke|flames|glow|plume)"
        "|(see|seeing|saw|spotted) a (\\w+ )?fire|smoke (column|plume|over|rising|ahead|to the)"
        "|(a|big|huge|large) plume|plume (over|rising|ahead|to)"
        "|column of smoke|(that|this) smoke|ash (is )?falling"
    ),
    Note.JUDGEMENT: (
        "safe|safely|unsafe|dangerous|in danger|threat|should (i|we)|(ok|okay|good) to|keep going"
        "|worry|worried|(am i|are we) (ok|okay|good)"
    ),
    Note.DETAILS: (
        "how (big|large|far|close|old|contained)|size|acres|contained|containment|grow(n|ing)?"
        "|(more|details?) (about|on)|details|when did it start|where is it|which direction"
        "|(does|has|is) it (cross(ed|ing)?|reach(ed)?|on) (the|my|our) trail"
    ),
    Note.PAST: "yesterday|last (night|week)|grow(n|ing)?|spread(ing)?|earlier|changed|moving",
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
    Note.BETWEEN: (
        f"between ({PLACE}|here|me|us) and (the )?{PLACE}|between {PLACE} and (here|me|us)"
        f"|({PLACE}|here) (to|through|thru) (the )?{PLACE}"
    ),
    Note.SOMEONE_ELSE: f"she|shes|he|hes|{_RELATIVE}(?! and i)",
    Note.BANS: "bans?|restrictions?|campfires?|camp fires?|stoves?",
    Note.QUESTION: "[?]|^(how|what|whats|why|who|when|where|which|can|could|should|is|are|do|tell)",
    Note.THANKS: (
        "thanks|thank|thx|ty|cheers|gracias|appreciated?|bye|good night"
        "|^(ok|okay|k|kk|cool|great|got it|roger|copy|copy that|perfect|will do)(?=( [.!])*$)"
    ),
    Note.GREETING: (
        "^(hi|hey|hello|yo|hola|howdy|test|testing|good (morning|evening))|who (is this|are you)"
        "|what (can|do) (you|u) do|how does this work|what is this|commands"
    ),
}

# Each ends at the place where the sender is.
SELF_REPORT = (
    "(im|i am|we are|were|currently|now|camped|camping|estoy|estamos|made it|arrived|just passed)"
    "( (now|currently|just|camped|camping|here|nobo|sobo|standing|hiking))*"
    f"( (at|near|in|on|around|by|to|en))?( the)? {PLACE}(?! (tomorrow|on|next|in \\d))"
    f"|(my|our|current) (location|position|coord\\w+|gps)( is| are| :)? {PLACE}"
    f"|here( [?:,.])* {PLACE}|(near|around) (me|us)( [?:,.])*( at)? {PLACE}|^at {PLACE}(?= [,.])"
    f"|where (am i|are we)( [?:,.])* {PLACE}"
)


def cued(cues: Mapping[T, str], said: str) -> set[T]:
    """Words and marks are all set apart by spaces, so a space is the only boundary."""
    return {name for name, cue in cues.items() if re.search(rf"(?<!\S)(?:{cue})(?!\S)", said)}
