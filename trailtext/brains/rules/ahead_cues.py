"""The wordings that ask what is next on the trail, and about the sun and the ground.

A question may only mention these things, as "how do I treat water?" does. See `cues` for the form.
"""

from trailtext.brains.rules.request import Kind, Note
from trailtext.brains.rules.words import A_TRAIL, PLACE

_NOUNS = {
    Kind.WATER: "water( sources?)?|streams?|creeks?|(?<=next )springs?|dry (carry|stretch)",
    Kind.CAMP: (
        "camp ?sites?|tent ?sites?|campgrounds?|camp(ing)? spots?|camp(s|ing)?"
        "|(place|spot|somewhere) to (camp|sleep)"
    ),
    Kind.SHELTER: "huts?|shelters?|cabins?|lean tos?",
    Kind.JUNCTION: "(trail )?junctions?|(side|spur|connector|access) trails?",
    Kind.TRAILHEAD: "trail ?heads?",
    Kind.ROAD: "(road|highway)s?( crossings?)?",
}
_A_LANDMARK = "|".join(_NOUNS.values())
_THE = "(the |la |el |le |zur |zum )?"
# Only such small words may stand between, or "how long do I boil water?" would be a search.
_SEEKING = (
    "(next|nearest|closest|last|previous|any|good|find|wheres?|whens?|(is|are) there|get|need"
    "|out of|low on|how (far|long|soon|close|much (further|farther))|miles|kms?|distance"
    "|donde|hay|falta|ou|il ya|wo|gibt)"
    "( (is|are|was|do|does|did|will|can|i|we|it|there|the|an?|some|more|to|till?|until|before"
    f"|{A_TRAIL}|hit|reach|cross(es)?|meets?|pass|see|come|get|back|away|next|nearest|closest|last"
    "|mapped|reliable|good|paved|el|la|un|una|esta|para|est|le|du|de|point|ist|es|das|der|die))*"
)
_WHEREABOUTS = (
    f"ahead|nearby|cerca|coming up|up (ahead|the trail)|between|(before|after|past) (the )?{PLACE}"
    "|(in|on|within|for|over) (the )?next|next radius|(near|around) (me|us|here)"
)
_LISTED = "(and|or|with|near|by|,)( the| an?| next)*"
_LAST_WORDS = "(?=( please)?( [?.,!])*$)"
_SENTENCE_END = rf"(?=(( at| near| from| by)? {PLACE}| nobo| sobo| please)*( [?.,!])*$)"


def _sought(noun: str) -> str:
    return (
        f"({_SEEKING}) ({noun})|({noun})(?= ({_WHEREABOUTS}))"
        f"|(^|(?<=and )|(?<=or )|(?<=about )|(?<=obo ))(the )?({noun}){_SENTENCE_END}"
        f"|^({noun})(?= (and|or) )"
        f"|({noun})(?= {_LISTED} ({_A_LANDMARK}))|({_A_LANDMARK}) {_LISTED} ({noun})"
    )


_PROFILE = "profile|(elevation|climb) (chart|graph|plot)"
_HOW_FAR = (
    "(how (far|long|many (miles|kms?|hours)|much (further|farther|more|longer))|miles|distance)"
)
_OF_THE_TRAIL = f"( of the ({A_TRAIL}))?(?! of)"
_END = f"(to|till?|until) (the (end|finish){_OF_THE_TRAIL}|(i|we) finish)"
_START = f"to the (start|beginning){_OF_THE_TRAIL}"
_LEFT = (
    rf"(?<!\d )({_HOW_FAR}|climb|climbing|ascent|descent)( is| are| do (i|we) have)? (left|to go)"
    f"{_LAST_WORDS}"
)
SUBJECTS = {
    **{kind: _sought(noun) for kind, noun in _NOUNS.items()},
    Kind.WATER: _sought(_NOUNS[Kind.WATER])
    + r"|(where|wheres|next) (\w+ ){1,6}(fill up|(re)?fill( \w+)? bottles?|refill)",
    Kind.CAMP: _sought(_NOUNS[Kind.CAMP]) + r"|where (\w+ ){1,3}(camp|sleep)",
    Kind.CLIMB: (
        "(climbs?|climbing|ascent|descent|uphill)(?! was)|(elevation|altitude) (gain|loss|change)"
        f"|vert|gain|downhill|steep|{_PROFILE}|how (much|many feet) (up|down|elevation)"
        "|elevation(?= (ahead|next|(in|over|for) the next|to|between|from))"
        r"|how long (\w+ ){0,5}(next )?radius"
        r"|(whats|hows|what is|how is) the terrain|terrain(?= (ahead|next))|is it (flat|hilly)"
        rf"|{_HOW_FAR} (\w+ ){{0,4}}({_END}|{_START})|{_LEFT}"
        f"|how long is {_THE}{PLACE}{_LAST_WORDS}"
        f"|how long (will|would|does) (the )?{PLACE} take"
        f"|how long( \\w+ it take)?( for| from| to (hike|walk|do))?( the)? {PLACE}(?! to)"
    ),
    Kind.SUN: (
        "sunset|sunrise|sundown|sunup|sun (sets?|rises?|go(es)? down|comes? up)|daylight|dusk|dawn"
        "|(get|gets|be|it|till?|until|before|by) (dark|light)|(first|last) light|light left"
        "|(se pone|sale|puesta del?|salida del) (el )?sol|(coucher|lever) du soleil"
        "|soleil se (couche|leve)|sonne (unter|auf)"
    ),
    Kind.ELEVATION: (
        "(elevation|altitude)(?! (gain|loss|change|profile|chart|graph|plot|sickness|ahead|next"
        "|(in|over|for) the next|to|between|from))(?<!much elevation)"
        rf"|how (high|tall)( up)?(?= (am i|are we|is (it|this|(the )?{PLACE})))"
    ),
}
_AN_EXIT = (
    "(trail ?head|road|highway|parking( lot)?)"
    r"(?! (crossings?|ahead))(?! (\S+ ){0,3}(open|closed|status|passable|clear|blocked))"
)
# The next one is along the trail. The nearest may be down a side trail, and so is a way out.
TO_AN_EXIT = (
    f"(nearest|closest) (mapped |paved )?{_AN_EXIT}"
    f"|(way|route|directions|(do|can) (i|we) get)( back| down)? to (an?|the|any) {_AN_EXIT}"
)
NOTES = {
    Note.TO_A_PLACE: f"(to|till?|until|before|reach|up|over) {_THE}{PLACE}",
    Note.TO_THE_END: f"{_END}|{_LEFT}",
    Note.TO_THE_START: _START,
    Note.LOOKING_BACK: (
        rf"(last|previous) ({_A_LANDMARK})(?! (before|until|till?|for|in|on))"
        "|(far|miles|going|heading) back|behind( me| us)?|backwards?|backtrack(ing)?"
    ),
    Note.EITHER_WAY: (
        "nearest|closest|nearby|cerca|out of|low on|(either|both) (ways?|directions?)"
        f"|(?<!next )({_A_LANDMARK}) ((at|near|around|by) (me|us|here|{_THE}{PLACE})|{PLACE})"
    ),
    Note.PROFILE: _PROFILE,
    Note.ANOTHER_WAY: "(another|other|different) (ways?|options?|routes?|exits?|ones?)|others",
    Note.MORE_OF_THE_WALK: (
        "^((and|ok|so|whats|what is|what about|how about|is there|are there|any|the|one) )*"
        "((after|beyond|past) (that|it)( one)?|then|next( one)?|one after|others?|what else"
        f"|(another|other|shorter|different)( (one|way|option|route)s?)?|(in )?(the )?next radius"
        rf"|({_HOW_FAR}|how much \w+) (\w+ ){{0,4}}(it|that|there)( take| be)?){_LAST_WORDS}"
    ),
}
