"""Texts that need advice before any data: fire in sight, lightning overhead, someone overdue."""

from collections.abc import Sequence

from trailtext.brains.rules import cues
from trailtext.brains.rules.clauses import Clause

_SIGHTING = (
    r"(see|seeing|sees|saw|smell\w*|spotted|watching|veo|vois|sehe) (\w+ ){0,4}"
    "(smoke|flames?|glow|plume|sparks|burning|(wild)?fire)"
    "|smoke (column|plume|over|rising|ahead|to the|coming|billowing|pouring)"
    "|(column|plume) of smoke|(a|big|huge|large) plume|plume (over|rising|ahead|to)"
    "|(that|this) smoke|flames|embers|ash(es)?|orange glow|smou?ldering|smoking"
    r"|report(ing)? (an? |this |the )?(\w+ )?((wild|camp)?fire|smoke)"
    "|(unattended|abandoned|escaped) (camp ?)?fire"
)
# A sighting too, unless it is a question.
_FIRE_STATED = (
    r"(theres|there is|found|started|sparked|hay) (an? |un )?(\w+ ){0,2}"
    "((wild)?fire|smoke)(?! closure)"
    "|(?<!the )(?<!any )(fire|smoke) (just |right )*"
    r"(above|below|behind|beside|across|next to|starting|started"
    r"|on the (ridge|hill\w*|slope|trail))"
    r"|(?<!eyes )(?<!lungs )(is|are|caught|trees?|hills?|grass|brush) (on fire|burning)"
    r"|(fire|smoke|it) (\w+ )?(not|isnt) (on your|listed)"
)
_UNSEEN = (
    "news|tv|radio|online|app|map|facebook|instagram|reddit|inciweb|heard|hear|read|rumou?rs?"
    "|told|says?|said|if|si|(to|can i|let me|lets) see"
    r"|(dont|cant|didnt|havent|not|no|never) (\w+ )?(see|seen|smell|smoke|flames|ash)"
    r"|(any|do you see) (\w+ )?(flames|ash|smoke)"
)
_LIGHTNING = (
    rf"({cues.STORMS}) (\w+ ){{0,3}}(just|overhead|close|all around|above|on top|hitting|striking)"
    r"|(hear|hearing|see|seeing|caught in|stuck in) (\w+ ){0,2}(thunder\w*|lightning|storm)"
    r"|hair (\w+ ){0,2}standing"
)
# Said of another person, these mean that they are overdue.
_LATE = (
    r"late|missing|should (have|of|be|\w+ by)|shouldve|(supposed|meant) to"
    "|(was|were) (due|expected)|due (at|in|back|out|on)|heard nothing|no sign of"
    r"|(never|hasnt|havent|not|didnt) (yet )?(show\w*|arrive\w*|c[ao]me|return\w*|made it|back"
    r"|reached|answer\w*|respond\w*|repl\w+|text\w*|call\w*|heard|moved|updated|turned up)"
    "|(cant|cannot|unable to) (reach|get ahold|contact|find)"
    r"|(tracker|tracking|inreach|dot|pings?) (\w+ ){0,2}(stopped|silent|quiet|dead)"
)


def sees_fire(clause: Clause) -> bool:
    is_stated = not clause.asks and cues.has(_FIRE_STATED, clause.said)
    return (is_stated or cues.has(_SIGHTING, clause.said)) and not cues.has(_UNSEEN, clause.said)


def is_under_lightning(clause: Clause) -> bool:
    return cues.has(_LIGHTNING, clause.said) and not cues.has("if|will|tomorrow", clause.said)


def is_overdue(clauses: Sequence[Clause]) -> bool:
    """It is said of them, or goes on from what was: "my son is hiking. should have called"."""
    of_them = [cues.has(cues.THEY, one.said) for one in clauses]
    goes_on = f"^(and |but )?(i |we )?(have |was |is )?({_LATE})"
    return any(
        cues.has(_LATE if is_of_them else goes_on, one.said) and any(of_them[: at + 1])
        for at, (one, is_of_them) in enumerate(zip(clauses, of_them, strict=True))
    )
