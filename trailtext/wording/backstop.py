"""The last look at words that a model wrote, for reassurance only. It is a net, and not a proof.

It is short on purpose. Facts do not pass through here, so do not grow it into a fact check.
"""

import re

from trailtext.text.folding import fold

_GROUND = (
    r"trails?|pct|roads?|routes?|closures?|section|area|pass|way|"
    r"senderos?|camino|cierre|sentiers?|fermeture|weg|sperrung"
)
_FIRES = (
    r"(?:wild)?fires?|hotspots?|smoke|closures?|incendios?|fuegos?|feux?|incendies?|feuer|brae?nde?"
)
_REASSURANCE = re.compile(
    rf"\b(?:(?:you|youre|we|it|its|there|here|{_GROUND})(?: (?!not |no |never |isnt )\w+){{0,2}}"
    r" (?:safe|in no danger)(?! to )"
    r"|(?<!not )(?<!never )(?<!isnt )safe to (?:go|hike|walk|stay|camp|continue|proceed|cross|head)"
    r"|all (?:clear|quiet)|nothing (?:is )?(?:burning|to worry)|no (?:danger|threat)"
    r"|a salvo|sin peligro|sans danger|keine gefahr"
    r"|aufgehoben|lifted|reopened|reabiert[oa]|rouverte?"
    rf"|(?<!if the )(?:{_GROUND})(?: \w+){{0,5}} (?:is|are|looks?|esta|est|ist) (?:now )?"
    r"(?:open|clear|quiet|passable|abierto|seguro|ouverte?|offen|sicher)"
    rf"|(?:no|zero|0|(?:not|arent|isnt) any|no hay|aucun|pas de|pas d|keine?n?)"
    rf"(?: \w+)? ?(?:{_FIRES})"
    rf"|(?:{_FIRES})(?: \w+){{0,3}} (?:0|is out|are out|(?:moving|blowing) away|dying down))\b"
)


def reassures(text: str) -> bool:
    """If so the whole passage is withheld, since first aid with a sentence cut out may mislead."""
    words = re.findall(r"[^\W_]+|[.!?]", re.sub("['’]", "", fold(text)))
    return _REASSURANCE.search(" ".join(words)) is not None
