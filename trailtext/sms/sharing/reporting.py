"""Answers to a follower. Each carries a permit, and leaves no position in their conversation."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from layers_store.store import new_link_id
from trailtext.brains.following.questions import HikerQuestion, question_in
from trailtext.brains.following.report import Reported
from trailtext.domain.phrase import Language, Phrase
from trailtext.sms.checking_in.replies import for_a_follower
from trailtext.sms.inbound.echoes import note_request
from trailtext.sms.inbound.incoming import Incoming
from trailtext.sms.inbound.more import more
from trailtext.sms.inbound.vouching import Vouching
from trailtext.sms.outbound.courier import Addressee
from trailtext.sms.outbound.replies import fit, with_link, with_picture
from trailtext.sms.service import SmsService
from trailtext.sms.sharing.starting import note_language
from trailtext.state.follows import Follow, Follows
from trailtext.state.last_seen import LastSeenStore
from trailtext.state.outbox import Effects, Reply
from trailtext.state.reports import Permit, Report, Reports
from trailtext.state.senders import Sender
from trailtext.text.language import language_of
from trailtext.text.shaping import shape
from trailtext.tools.call import Hiker
from trailtext.wording import sharing

Reporter = Callable[[HikerQuestion, Follow, Hiker, Sender], Reported]


@dataclass
class Reporting:
    text: Incoming
    sender: Sender
    service: SmsService
    vouching: Vouching
    reporter: Reporter
    is_short: bool  # so it gets no map

    def reply(self, *, is_of_a_hiker: bool = False) -> Reply | None:
        """None unless a follower asks about a hiker. A brain may have heard that they do."""
        if not (self.vouching.may_follow and self._followed):
            is_the_keyword = self.text.reading.text.strip().upper() == "WHERE"
            return (
                self._saying(sharing.NOT_FOLLOWING(how=sharing.HOW_TO_FOLLOW))
                if is_the_keyword
                else None
            )
        own, last = (
            self.vouching.conversation(),
            Follows(self.service.table).report(self.sender.report_token),
        )
        is_theirs = last is not None or not (own.hiker.position or own.topic)
        names = [one.hiker_name for one in self._followed]
        question = question_in(self.text.reading, names, is_theirs, is_of_a_hiker)
        if question is None:
            return None
        meant = [one for one in self._followed if question.name in (None, one.hiker_name)]
        last_meant = [one for one in meant if last and one.id == last.permit.follow_id]
        follow, *others = last_meant or meant
        if others and question.name is None:
            return self._saying(sharing.which(names, self.service.voice(self._language)))
        note_language(self.service.table, follow, self._language)
        seen = LastSeenStore(self.service.table).get(follow.hiker_id)
        if not (seen and seen.hiker.position):
            name = sharing.hiker_called(follow.hiker_name, self.service.voice(self._language))
            return self._saying(sharing.NO_POSITION(name=name))
        units = own.hiker.model_dump(include={"units", "has_chosen_units"})
        name, is_asked = follow.hiker_name, question.asks_of_check_in
        check_in = for_a_follower(name, seen, self._language, self.service, is_asked=is_asked)
        return self._report(question, follow, seen.hiker.model_copy(update=units), check_in)

    def _report(
        self, question: HikerQuestion, follow: Follow, hiker: Hiker, check_in: list[str]
    ) -> Reply:
        """`check_in` is the sentences on how that stands. They go first, in a text of their own."""
        service, token = self.service, new_link_id()
        sender = note_request(self.sender).model_copy(update={"language": self._language})
        # Three short texts would hold the position and leave out the fire.
        style = {"text_only": sender.text_only or self.is_short, "short_texts": False}
        reader = sender.model_copy(update=style)
        reported = self.reporter(question, follow, hiker, reader)
        texts, reader = fit(reported.fitted.text, reader, service, reported.fitted.more)
        report = Report(
            token=token,
            permit=follow.permit,
            made_at=service.table.clock(),
            positioned_at=hiker.positioned_at,
            language=sender.language,
            sentences=[*check_in, *reported.fitted.sentences],
            rest=reader.unsent,
            map_id=reported.map_id,
        )
        Reports(service.table).add(report)
        url = f"{service.public_url.rstrip('/')}/f/{token}"
        picture = reported.picture and reported.picture.model_copy(update={"url": url})
        linked, picture = with_picture(texts, picture, reader, self.text.number, service)
        if linked == texts and sender.device is None:
            link = service.voice(sender.language).say(sharing.PAGE_LINK(url=url))
            linked = with_link(texts, link, reader.text_length)
        service.count("Answers", brain="rules")
        return Reply(
            texts=[*(shape(" ".join(check_in), service.label).parts if check_in else ()), *linked],
            picture=picture,
            language=sender.language,
            brain="rules",
            permit=follow.permit,
            effects=Effects(sender=_pointing_to(report, sender)),
        )

    def _saying(self, words: Phrase) -> Reply:
        sender = note_request(self.sender).model_copy(update={"language": self._language})
        texts, sender = fit(self.service.voice(self._language).say(words), sender, self.service)
        return Reply(texts=texts, effects=Effects(sender=sender))

    @cached_property
    def _followed(self) -> list[Follow]:
        return Follows(self.service.table).followed_by(self.text.conversation_id)

    @property
    def _language(self) -> Language:
        return language_of(self.text.reading.text) or self.sender.language


def permitted(to: Addressee, permit: Permit | None, service: SmsService) -> Addressee:
    """A hiker's STOP holds from the moment that it is recorded."""
    if permit is None:
        return to

    def is_following() -> bool:
        has_stopped = service.senders.standing(permit.hiker_id).opted_out
        return not has_stopped and Follows(service.table).under(permit) is not None

    return Addressee(to.number, lambda: to.still_wants_it() and is_following())


def more_for_anyone(conversation_id: str, sender: Sender, service: SmsService) -> Reply:
    """MORE, which for a follower may be the rest of a report."""
    report = Follows(service.table).report(sender.report_token)
    if report is None:
        return more(conversation_id, sender, service)
    holding = sender.model_copy(update={"unsent": report.rest, "unsent_written_at": report.made_at})
    reply = more(conversation_id, holding, service)
    assert reply.effects
    after = reply.effects.sender or holding
    report = report.model_copy(update={"rest": after.unsent})
    effects = reply.effects.model_copy(
        update={"sender": _pointing_to(report, after), "report": report}
    )
    return reply.model_copy(update={"effects": effects, "permit": reply.permit or report.permit})


def _pointing_to(report: Report, sender: Sender) -> Sender:
    return sender.model_copy(
        update={"report_token": report.token, "unsent": "", "unsent_written_at": None}
    )
