"""Questions that one inReach asks in a row, from Snoqualmie Pass on the demo. Model-written."""

from collections.abc import Sequence

from infra.local.stack import LocalStack

INREACH = " inreachlink.com/gAb-12_cD  (47.4280, -121.4135)"
TARGET_TEXTS = 1.3  # on average, for the ordinary ones

ORDINARY = (
    "fires",
    "weather",
    "tmrw?",
    "air quality",
    "where am I",
    "nearest town",
    "is the trail closed ahead",
    "how cold tonight",
    "how big is the alder fire",
    "any new fires",
)
# From the first conversations of the evaluation suite.
DEMANDING = (
    "fires",
    "pct nobo mm 2396 anything ahead",
    "big smoke column N of me, safe to keep going?",
    "how big was the first one yesterday",
    "where can i bail",
    "which of my camps 2400 2415 2440 is furthest from fire",
    "wx",
    "tmrw?",
    "lightning tmrw? want to be over the pass by noon",
    "aqi? i have asthma",
)


def replies_to(stack: LocalStack, questions: Sequence[str], sender: str) -> list[list[str]]:
    return [stack.text(question + INREACH, sender).replies for question in questions]
