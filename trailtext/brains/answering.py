"""Which of a brain's steps answer the question, and which only hold what must be told."""

from collections.abc import Sequence

from trailtext.tools.call import Step
from trailtext.tools.check_ins import CHECK_IN, check_in_that_stands
from trailtext.tools.code import RUN_CODE, Ran
from trailtext.tools.maps import GENERATE_MAP
from trailtext.tools.searches import SEARCHES, reaches
from trailtext.tools.watches import LIST_WATCHES, Ended, WatchSet
from trailtext.wording.findings import ANSWERS, Finding

MAX_CALLS_WORDED = 3  # of one run of code; with more, only its table and what must be told are


def findings_of(
    steps: Sequence[Step], record: Sequence[Step], radius_miles: float
) -> list[Finding]:
    """Each step and its inner calls, numbered by its place in the turn's `record`."""
    findings = []
    for at, step in enumerate(steps):
        number = next(number for number, one in enumerate(record, 1) if one is step)
        is_watch = isinstance(step.result, WatchSet)
        is_plain = (
            isinstance(step.result, Ran)
            and not step.result.table
            and len(step.inner) <= MAX_CALLS_WORDED
        )
        stands = not any(_replaces(later, step) for later in steps[at + 1 :])
        if step.name == CHECK_IN.name:
            stands = step is check_in_that_stands(steps)
        for index, inner in enumerate(step.inner, 1):
            answers = is_watch or (
                is_plain and inner.name in ANSWERS and _is_wide(inner, radius_miles)
            )
            findings.append(Finding(inner, f"{number}.{index}", stands and answers, is_inner=True))
        findings.append(Finding(step, str(number), stands and _is_wide(step, radius_miles)))
    return findings


def _is_wide(step: Step, radius_miles: float) -> bool:
    """A narrower search cannot say that no fires are listed."""
    return step.name not in SEARCHES or reaches(step, radius_miles)


def _replaces(later: Step, step: Step) -> bool:
    if isinstance(later.result, Ended):
        number = step.result.number if isinstance(step.result, WatchSet) else None
        is_off = any(one.number == number for one in later.result.ended)
        return is_off or (step.name == LIST_WATCHES.name and bool(later.result.ended))
    return later.name == step.name and step.name in (RUN_CODE.name, GENERATE_MAP.name)
