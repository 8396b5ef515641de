"""From findings to the words of a reply."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from trailtext.domain.must_tell import MustTell
from trailtext.domain.phrase import Phrase
from trailtext.tools.check_ins import CHECK_IN
from trailtext.tools.conditions import Weather
from trailtext.tools.reply import Plan, Remark
from trailtext.tools.watches import WatchSet
from trailtext.tools.ways_out import WaysOut
from trailtext.wording import fixed, limits
from trailtext.wording.choosing import choose
from trailtext.wording.fact import Fact, Need
from trailtext.wording.findings import Findings
from trailtext.wording.fitting import Fitted, Texts, fit
from trailtext.wording.remarks import ANSWERING, Grounds, remark_facts
from trailtext.wording.terms import MEANINGS
from trailtext.wording.unchecked import general_facts, seen_fact
from trailtext.wording.voice import Voice


def compose(
    findings: Findings,
    *,
    known: Collection[MustTell],
    notes: Sequence[Phrase],
    own_answers: Sequence[Phrase],
    general: str | None,
    pictures_arrive: bool,
    texts: Texts,
) -> Fitted:
    """`known` is what the hiker has lately been told, and `general` a model's own answer."""
    plan, voice = findings.plan, findings.voice
    results = [one.step.result for one in findings.each]
    grounds = Grounds(
        searches=findings.searches,
        forecasts=[one for one in results if isinstance(one, Weather)],
        hiker=findings.hiker,
        said=plan.hiker,
        pictures_arrive=pictures_arrive,
        has_set_watch=any(isinstance(one, WatchSet) for one in results),
        tells_of_check_in=any(one.step.name == CHECK_IN.name for one in findings.each),
        has_said_sos=any(
            isinstance(one.step.result, WaysOut) and one.step.result.is_emergency and one.answers
            for one in findings.each
        ),
    )
    remarks = remark_facts(plan.remarks, grounds, voice)
    answers = [remarks.pop(one) for one in [*remarks] if one in ANSWERING]
    answers += [Fact(voice.say(one), Need.REQUIRED) for one in own_answers]
    is_all_declined = (
        answers
        and not plan.asked
        and not {limits.NO_RELATIVE_MOVES, *MEANINGS.values()} & {*own_answers}
    )
    offers = _offers(plan, voice) if is_all_declined else []
    advice = _advice(general, voice) if plan.general else []
    if plan.emergency or not plan.asked:  # then it is what they are waiting for
        answers, advice = [replace(one, is_urgent=plan.emergency) for one in advice] + answers, []
    facts = choose([*answers, *findings.facts()], plan.facts, known)
    # After the lead, where a doubt about the place cannot be missed, unless it is the answer.
    lead = next((at for at, fact in enumerate(facts) if fact.need <= Need.WANTED), 0)
    at = 0 if fixed.NONE_TURNED_OFF in notes else lead + 1
    facts[at:at] = [Fact(voice.say(note), Need.REQUIRED) for note in notes]
    if any(fact.tells for fact in facts):  # a courtesy would make light of a warning
        remarks.pop(Remark.WELCOME, None)
    facts += [*remarks.values(), *([seen_fact(plan.seen, voice)] if plan.seen else []), *advice]
    facts += offers
    if not plan.emergency and not any(fact.need <= Need.WANTED for fact in facts):
        puzzled = remark_facts([Remark.NOT_UNDERSTOOD], grounds, voice)
        facts += findings.map_only() or puzzled.values()
    return fit(facts, voice, texts)


def _offers(plan: Plan, voice: Voice) -> list[Fact]:
    """What they could ask instead, if there is room."""
    if Remark.NO_SUCH_ALERT in plan.remarks:
        return [Fact(voice.say(limits.ALERTS_OFFERED), Need.SPARE)]
    is_declined = limits.LIMITS.keys() >= {*plan.remarks} and not plan.general
    return [Fact(voice.say(limits.TOPICS_OFFERED), Need.SPARE)] if is_declined else []


def _advice(general: str | None, voice: Voice) -> list[Fact]:
    return general_facts(general, voice) if general else [Fact(voice.say(fixed.NO_GENERAL_ANSWER))]
