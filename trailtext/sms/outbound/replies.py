"""Fits an answer to the phone or messenger that will show it."""

from dataclasses import replace

from trailtext.brains.answer import Answer
from trailtext.sms.inbound.echoes import note_request
from trailtext.sms.numbers import in_us_or_canada
from trailtext.sms.service import SmsService
from trailtext.state.map_answers import MapAnswer
from trailtext.state.outbox import Confirmation, Effects, Reply
from trailtext.state.senders import MORE_KEPT_FOR, Sender
from trailtext.text.shaping import sentences_of, shape
from trailtext.tools import watches
from trailtext.tools.call import Picture, Step
from trailtext.wording import fixed
from trailtext.wording.fitting import left_after

_WATCH_TOOLS = {tool.name for tool in watches.TOOLS}


def reply_of(answer: Answer, sender: Sender, number: str, service: SmsService) -> Reply:
    steps, earlier = answer.steps, sender
    sender = sender.model_copy(update={"language": answer.language, "report_token": ""})
    texts, sender = fit(
        answer.text, note_request(sender) if steps else sender, service, answer.more
    )
    confirmation = _confirmation(answer, sender)
    if answer.goes_on and not confirmation:  # which counts from the end of its own rest
        sender = _with_the_rest_of(earlier, sender)
    texts, picture = with_picture(texts, answer.picture, sender, number, service)
    has_set_a_check_in = answer.check_in is not None and answer.check_in.status == "ok"
    return Reply(
        language=answer.language,
        texts=texts,
        picture=picture,
        brain=answer.brain,
        steps=[_without_inner_steps(step) for step in steps],
        own_steps=list(answer.own_steps),
        effects=Effects(
            conversation=answer.conversation,
            sender=sender,
            map_answer=_page(answer),
            check_in=answer.check_in,
            confirms_watches=any(step.name in _WATCH_TOOLS for step in steps),
            needs_last_seen=has_set_a_check_in or any(map(_rests_on_the_hiker, steps)),
            confirmation=confirmation,
        ),
    )


def _page(answer: Answer) -> MapAnswer | None:
    if not answer.picture:
        return None
    captions = [fact.text for fact in (*answer.told, *answer.left) if fact.is_caption]
    return MapAnswer.of(answer.picture, answer.sentences, answer.language, captions, answer.changes)


def _with_the_rest_of(earlier: Sender, sender: Sender) -> Sender:
    """It goes after this reply's own rest, and both are dated by the older."""
    unsent, at = earlier.unsent, earlier.unsent_written_at
    if not (unsent and at):
        return sender
    if sender.unsent_written_at:
        if sender.unsent_written_at - at >= MORE_KEPT_FOR:
            return sender
        own = sentences_of(sender.unsent)
        unsent = " ".join([*own, *(one for one in sentences_of(unsent) if one not in own)])
    return sender.model_copy(update={"unsent": unsent, "unsent_written_at": at})


def _rests_on_the_hiker(step: Step) -> bool:
    watch = step.result
    return isinstance(watch, watches.WatchSet) and bool(
        watch.scope.moves_with or watch.renews_until
    )


def _confirmation(answer: Answer, sender: Sender) -> Confirmation | None:
    results = (step.result for step in answer.steps)
    if not (numbers := [one.number for one in results if isinstance(one, watches.WatchSet)]):
        return None
    is_whole = sender.unsent == answer.more  # or else some of its text was cut as well
    return Confirmation(
        numbers=numbers,
        named=[name for fact in answer.told for name in fact.names if is_whole],
        left_after={
            name: left
            for fact in answer.left
            for name in fact.names
            if (left := left_after(fact, answer.more)) is not None
        },
    )


def fit(text: str, sender: Sender, service: SmsService, more: str = "") -> tuple[list[str], Sender]:
    """The texts to send, and the sender with whatever is left over kept for MORE."""
    shaped = shape(
        text,
        service.label,
        limit=sender.text_length,
        cue=service.voice(sender.language).say(fixed.MORE_CUE),
    )
    unsent = f"{shaped.rest} {more}".strip()
    leftover = {"unsent": unsent, "unsent_written_at": service.table.clock() if unsent else None}
    texts = shaped.parts or service.texts(fixed.APOLOGY, sender.language)
    return texts, sender.model_copy(update=leftover)


def with_picture(
    texts: list[str], picture: Picture | None, sender: Sender, number: str, service: SmsService
) -> tuple[list[str], Picture | None]:
    """As an MMS, as a link among the texts, or not at all."""
    if picture is None or not sender.takes_pictures:
        return texts, None
    if service.courier.carrier.carries_pictures and in_us_or_canada(number):
        return texts, picture
    link = service.voice(sender.language).say(fixed.MAP_LINK(url=picture.url))
    return with_link(texts, link, sender.text_length), None


def with_link(texts: list[str], link: str, limit: int) -> list[str]:
    """A link that does not fit takes the place of the MMS, and never that of a hazard."""
    joined = f"{texts[-1]} {link}"
    return [*texts[:-1], joined] if len(joined) <= limit else [*texts, link]


def _without_inner_steps(step: Step) -> Step:
    return replace(step, outcome=step.outcome.model_copy(update={"inner_steps": []}))
