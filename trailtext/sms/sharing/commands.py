"""Obeying SHARE, FOLLOW and UNSHARE, and listing who follows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from trailtext.brains.answer import Answer
from trailtext.domain.phrase import Language, Phrase
from trailtext.sms.inbound.guesses import may_guess
from trailtext.sms.inbound.pairing import Pairings
from trailtext.sms.inbound.vouching import Vouching
from trailtext.sms.service import SmsService
from trailtext.sms.sharing.ending import end_follows, end_sharing
from trailtext.sms.sharing.handover import hand_over
from trailtext.sms.sharing.starting import Refusal, start_following
from trailtext.sms.sharing.wishes import Action, SharingWish, mentions_sharing
from trailtext.state.follows import MAX_FOLLOWERS, Follow, Follows
from trailtext.state.last_seen import LastSeenStore
from trailtext.state.outbox import Effects, Reply
from trailtext.state.paired import PairedNumbers
from trailtext.state.senders import Sender
from trailtext.state.share_codes import ShareCodes
from trailtext.state.watches import Recipient
from trailtext.text.folding import fold
from trailtext.text.shaping import shape
from trailtext.tools.call import Hiker
from trailtext.tools.watches import LIST_WATCHES
from trailtext.wording import fixed, sharing

LABEL_DIGITS = 4
_REFUSALS = {
    Refusal.WRONG_CODE: sharing.WRONG_CODE,
    Refusal.OWN_CODE: sharing.OWN_CODE,
    Refusal.FULL: sharing.TOO_MANY_FOLLOWERS(count=MAX_FOLLOWERS),
}


@dataclass(frozen=True)
class SharingCommands:
    vouching: Vouching
    sender: Sender
    seal_number: Callable[[str, str], str]

    def grant(self, wish: SharingWish, answered: Reply | None = None) -> Reply:
        """`answered` is the reply to the rest of the text, which comes first."""
        reply = answered or Reply()
        effects = reply.effects or Effects()
        sender = effects.sender or self.sender
        language = wish.language or sender.language
        hiker = effects.conversation.hiker if effects.conversation else None
        said = self._obey(wish, hiker, language)
        # What they asked before may now have another answer, so asking again is no echo.
        sender = sender.model_copy(update={"language": language, "last_text": None})
        is_shared = said[0].template == sharing.CODE.template
        rests = {"sender": sender, "needs_last_seen": effects.needs_last_seen or is_shared}
        texts = [*reply.texts, *self._texts(said, language)]
        return reply.model_copy(
            update={"texts": texts, "effects": effects.model_copy(update=rests)}
        )

    def after(self, answer: Answer, reply: Reply) -> Reply:
        """For a wish that only Claude heard, or that neither brain made out. None is an ending."""
        is_mentioned = mentions_sharing(self.vouching.text.reading.text)
        if answer.is_emergency:
            return reply
        if not (answer.sharing or is_mentioned):
            return self._reminding_a_follower(answer, reply)
        if answer.sharing == "ask":  # by someone who follows nobody
            how = self._texts([sharing.HOW_TO_FOLLOW], answer.language)
            return reply.model_copy(update={"texts": [*reply.texts, *how]})
        action = Action.SHARE if answer.sharing == "share" else Action.LIST
        return self.grant(SharingWish(action), reply if answer.has_content else unsaid(reply))

    def _reminding_a_follower(self, answer: Answer, reply: Reply) -> Reply:
        """One who was not understood may be worried. Their alerts are not among their watches."""
        is_of_watches = any(step.name == LIST_WATCHES.name for step in answer.steps)
        followed = self._follows.followed_by(self._id) if answer.is_puzzled or is_of_watches else []
        if not followed:
            return reply
        voice = self._service.voice(answer.language)
        names = sharing.hikers_called([one.hiker_name for one in followed], voice)
        words = sharing.ALERTS_COME_WITH_FOLLOWING if is_of_watches else sharing.WHAT_TO_ASK
        texts = self._texts([words(names=names)], answer.language)
        return reply.model_copy(update={"texts": [*reply.texts, *texts]})

    def hand_over(self, pair_code: str, paired: Reply) -> Reply:
        """`paired` is PAIR's own reply."""
        language = self.sender.language
        if not (earlier_id := Pairings(self._service.table).conversation_of(pair_code)):
            return paired
        said = hand_over(earlier_id, pair_code, self.vouching, lambda: self._recipient(language))
        texts, effects = (
            paired.texts + (self._texts(said, language) if said else []),
            paired.effects,
        )
        seen = LastSeenStore(self._service.table).get(self._id)
        if sharing.SHARING_MOVED in said and seen and effects and effects.conversation:
            talk = effects.conversation.model_copy(update={"hiker": seen.hiker})  # the newest
            effects = effects.model_copy(update={"conversation": talk})
        return paired.model_copy(update={"texts": texts, "effects": effects})

    def _texts(self, said: Sequence[Phrase], language: Language) -> list[str]:
        words = " ".join(map(self._service.voice(language).say, said))
        return shape(words, self._service.label).parts

    def _recipient(self, language: Language) -> Recipient:
        return Recipient(
            sealed_number=self.seal_number(self.vouching.text.number, self._id),
            device=self.sender.device,
            language=language,
        )

    def _obey(self, wish: SharingWish, hiker: Hiker | None, language: Language) -> Sequence[Phrase]:
        match wish.action:
            case Action.EXPLAIN:
                return [sharing.HOW_TO_FOLLOW]
            case Action.FOLLOW:
                return self._follow(wish.code, language)
            case _ if wish.ends_everything:  # whoever asks, as with STOP
                end_sharing(self._service.table, self._id)
                self._service.start_relaying()
                return [sharing.ALL_ENDED]
            case _ if not self.vouching.is_vouched:
                return [fixed.NOT_RECOGNISED]
            case Action.SHARE:
                return self._share(wish.name, hiker, language)
            case Action.LIST:
                return self._listing(language)
        return self._end_some(wish, language)

    def _share(self, name: str, hiker: Hiker | None, language: Language) -> list[Phrase]:
        seen, codes = self.vouching.seen(hiker), ShareCodes(self._service.table)
        if len(followers := self._follows.followers_of(self._id)) >= MAX_FOLLOWERS:
            return [sharing.NO_ROOM(count=MAX_FOLLOWERS), *self._listing(language)]
        if seen.pooled and not (seen.hiker.position or seen.code_digests):
            return [sharing.POOLED_NEEDS_POSITION]  # or no later text could be known as theirs
        earlier = [one.hiker_name for one in followers]
        earlier += [one.hiker_name for one in codes.of(self._id)]
        name = name or (earlier[-1] if earlier else self._label)
        said = [sharing.CODE(code=codes.new(self._id, self._recipient(language), name))]
        said += [sharing.POOLED_TERMS] if seen.pooled else []
        return said if seen.hiker.position else [*said, sharing.SEND_A_POSITION]

    def _follow(self, code: str, language: Language) -> list[Phrase]:
        if not self.vouching.may_follow:
            return [sharing.POOLED_CANNOT_FOLLOW]
        if not may_guess(self.vouching.text, self._service):
            return [sharing.TOO_MANY_TRIES]

        def follower() -> Recipient:
            recipient = self._recipient(language)
            return recipient.model_copy(update={"device": None} if self.sender.pooled else {})

        follow = start_following(self._service.table, code, self._id, self._label, follower)
        if isinstance(follow, Refusal):
            return [_REFUSALS[follow]]
        self._service.start_relaying()
        name = sharing.hiker_called(follow.hiker_name, self._service.voice(language))
        return [sharing.NOW_FOLLOWING(name=name), sharing.FOLLOWING_TERMS]

    def _end_some(self, wish: SharingWish, language: Language) -> list[Phrase]:
        table, which = self._service.table, fold(wish.label or wish.name)
        followed = self._follows.followed_by(self._id)
        ended = [one for one in followed if which in ("", fold(one.hiker_name))]
        if wish.name and not ended and len(followed) == 1 and followed[0].hiker_name.isdigit():
            ended = followed  # we were never told her name
        end_follows(table, ended, by=self._id)
        if wish.action is Action.UNSHARE:
            for one in (one for one in self._followers() if one.follower_label == which):
                ShareCodes(table).revoke(one.hiker_id)  # or they could come straight back
                end_follows(table, [one], by=one.hiker_id)
                ended.append(one)
        self._service.start_relaying()
        return [sharing.ENDED if ended else sharing.NONE_ENDED, *self._listing(language)]

    def _listing(self, language: Language) -> list[Phrase]:
        labels = sorted(one.follower_label for one in self._followers())
        names = [one.hiker_name for one in self._follows.followed_by(self._id)]
        return sharing.listing(labels, names, self._service.voice(language))

    def _followers(self) -> list[Follow]:
        numbers = PairedNumbers(self._service.table).with_later(self._id)
        return [one for number in numbers for one in self._follows.followers_of(number)]

    @property
    def _follows(self) -> Follows:
        return Follows(self._service.table)

    @property
    def _service(self) -> SmsService:
        return self.vouching.service

    @property
    def _id(self) -> str:
        return self.vouching.text.conversation_id

    @property
    def _label(self) -> str:
        return self.vouching.text.number[-LABEL_DIGITS:]


def unsaid(reply: Reply) -> Reply:
    """For a brain's reply that says only that it did not understand. What it learnt is kept."""
    return reply.model_copy(update={"texts": [], "picture": None})
