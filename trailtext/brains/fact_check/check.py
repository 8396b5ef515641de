"""The fact check itself. It is pure: all that it knows is in the evidence."""

from trailtext.brains.fact_check.evidence import Evidence
from trailtext.brains.fact_check.invention import inventions
from trailtext.brains.fact_check.obstacles import invented_obstacles
from trailtext.brains.fact_check.omission import omissions
from trailtext.brains.fact_check.reassurance import false_comfort
from trailtext.brains.fact_check.reopening import invented_reopenings
from trailtext.brains.fact_check.sentences import read_sentences
from trailtext.brains.fact_check.status import wrong_status
from trailtext.brains.fact_check.verdicts import verdicts
from trailtext.brains.fact_check.words import plain
from trailtext.text.gsm import to_gsm
from trailtext.text.shaping import shape
from trailtext.tools.places import NEAREST_PLACES

MAX_CHARACTERS = 4000


def check_draft(draft: str, evidence: Evidence, label: str = "") -> list[str]:
    """Why the draft may not be sent, in words for its author. Empty if it may."""
    whole = to_gsm(draft)
    if not plain(draft) or len(whole) > MAX_CHARACTERS:
        return ["The reply has to be plain text, of about 420 characters at most."]
    # MORE can send the rest, so all of it has to be true. But only the first texts are sure to go.
    sent = whole.removesuffix(shape(draft, label).rest)
    located = evidence.searched or evidence.asks_of_hazards or NEAREST_PLACES.name in evidence.tools
    sentences = read_sentences(whole, evidence.names, bare_names=located)
    faults = [
        *inventions(sentences, evidence),
        *invented_obstacles(sentences, evidence),
        *wrong_status(sentences, evidence),
        *invented_reopenings(sentences, evidence),
        *false_comfort(sentences, evidence),
        *verdicts(sentences, evidence),
        *omissions(read_sentences(sent, evidence.names, bare_names=located), evidence),
    ]
    return list(dict.fromkeys(faults))
