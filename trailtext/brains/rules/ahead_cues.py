"""The wordings that ask what is next on the trail, and about the sun and the ground.

A question may only mention these things, as "how do I treat water?" does. See `cues` for the form.
"""

from trailtext.brains.rules.request import Kind
from trailtext.brains.rules.words import PLACE

_NOUNS = {
    Kind.WATER: "water( sources?)?|streams?|creeks?|(?<=next )springs?|dry carry",
    Kind.CAMP: (
        "camp ?sites?|tent ?sites?|campgrounds?|camp(ing)? spots?|camp(s|ing)?"
        "|(place|spot|somewhere) to (camp|sleep)"
    ),
    Kind.SHELTER: "huts?|shelters?|cabins?|lean tos?",
    Kind.JUNCTION: "(trail )?junctions?|(side|spur|connector|access) trails?",
    Kind.TRAILHEAD: "trail ?heads?",
    Kind.ROAD: "(road|highway)s?( crossings?)?",
}
_SEEKING = (
    "(next|nearest|closest|any|good|find|wheres|where (is|are)|(is|are) there|get|need|out of"
    "|low on|how (far|long|much (further|farther))|miles|kms?|distance)"
    "( (is|to|till?|until|it|the|an?|some|more|next|nearest|closest|mapped|reliable|good|back))*"
)
_WHEREABOUTS = (
    f"ahead|nearby|cerca|coming up|up (ahead|the trail)|between|(before|after|past) (the )?{PLACE}"
    "|(in|on|within|for|over) (the )?next|next radius|(near|around) (me|us|here)"
)
_SENTENCE_END = rf"(?=(( at| near| from| by)? {PLACE}| nobo| sobo| please)*( [?.,!])*$)"


def _sought(noun: str) -> str:
    return (
        f"({_SEEKING}) ({noun})|({noun})(?= ({_WHEREABOUTS}))"
        f"|(^|(?<=and )|(?<=or )|(?<=about ))(the )?({noun}){_SENTENCE_END}"
        f"|^({noun})(?= (and|or) )"
    )


PROFILE = "profile|(elevation|climb) (chart|graph|plot)"
SUBJECTS = {
    **{kind: _sought(noun) for kind, noun in _NOUNS.items()},
    Kind.WATER: _sought(_NOUNS[Kind.WATER]) + r"|where (\w+ ){1,3}(fill up|refill)",
    Kind.CAMP: _sought(_NOUNS[Kind.CAMP]) + r"|where (\w+ ){1,3}(camp|sleep)",
    Kind.CLIMB: (
        "(climbs?|climbing|ascent|descent|uphill)(?! was)|(elevation|altitude) (gain|loss|change)"
        f"|vert|gain|downhill|steep|{PROFILE}|how (much|many feet) (up|down|elevation)"
        "|elevation(?= (ahead|next|(in|over|for) the next|to|between|from))"
        r"|how long (\w+ ){0,5}(next )?radius"
        f"|how long (will|would|does) (the )?{PLACE} take"
        f"|how long( \\w+ it take)?( for| from| to (hike|walk|do))?( the)? {PLACE}(?! to)"
    ),
    Kind.SUN: (
        "sunset|sunrise|sundown|sunup|sun (sets?|rises?|go(es)? down|comes? up)|daylight|dusk|dawn"
        "|(get|gets|be|it|till?|until|before|by) (dark|light)|(first|last) light|light left"
    ),
    Kind.ELEVATION: (
        "(elevation|altitude)(?! (gain|loss|change|profile|chart|graph|plot|sickness|ahead|next"
        "|(in|over|for) the next|to|between|from))(?<!much elevation)"
        rf"|how (high|tall)( up)?(?= (am i|are we|is (it|this|(the )?{PLACE})))"
    ),
}
TO_A_PLACE = f"(to|till?|until|before|reach|up|over) (the )?{PLACE}"
