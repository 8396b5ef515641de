"""From a request to a reply."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from trailtext.brains.occasion import Occasion
from trailtext.brains.rules.follow_ups import complete, open_topic
from trailtext.brains.rules.lookups import Lookups
from trailtext.brains.rules.replies import (
    comparison,
    conditions,
    fires,
    fixed,
    maps,
    one_fire,
    places,
    watches,
)
from trailtext.brains.rules.replies.inquiry import Inquiry
from trailtext.brains.rules.request import Kind, MapWish, Note, Request
from trailtext.brains.rules.subjects import ASK_WHERE, UNREADABLE_LINK, Subjects, Unsettled
from trailtext.brains.terms import terms_of
from trailtext.state.conversations import Conversation, Question, Topic
from trailtext.text.shaping import TEXT_LENGTH
from trailtext.tools.toolbox import Toolbox
from trailtext.wording.passage import Passage, fit
from trailtext.wording.voice import Voice, sentence

Replier = Callable[[Inquiry], list[Passage]]


def _fires(inquiry: Inquiry) -> list[Passage]:
    if name := one_fire.fire_meant(inquiry):
        return one_fire.details(inquiry, name)
    return comparison.compare(inquiry) if len(inquiry.subjects) > 1 else fires.around(inquiry)


def _for_each_place(replier: Replier) -> Replier:
    def reply(inquiry: Inquiry) -> list[Passage]:
        each = [replace(inquiry, subjects=[subject]) for subject in inquiry.subjects]
        if len(each) == 1:
            return replier(inquiry)
        return [part.headed(one.subject.view.name) for one in each for part in replier(one)]

    return reply


REPLIERS: dict[Kind, Replier] = {
    Kind.BRIEFING: _fires,
    Kind.FIRES: _fires,
    Kind.AHEAD: _for_each_place(fires.ahead),
    Kind.BAIL: _for_each_place(places.bail),
    Kind.WEATHER: _for_each_place(conditions.weather),
    Kind.AIR: _for_each_place(conditions.air),
    Kind.AVALANCHE: _for_each_place(conditions.avalanche),
    Kind.WHERE: _for_each_place(places.where),
    Kind.NEAREST: _for_each_place(places.nearest),
    Kind.WATCH: watches.set_watches,
}


@dataclass(frozen=True)
class RuleReply:
    text: str
    more: str = ""
    topic: Topic | None = None  # None leaves the last one standing
    question: Question | None = None


@dataclass(frozen=True)
class RuleBrain:
    conversation: Conversation
    toolbox: Toolbox
    occasion: Occasion
    located: bool  # this text came with a position
    link_unread: bool  # or with a link to one, which could not be followed

    def reply(self, request: Request) -> RuleReply:
        is_metric = self.conversation.hiker.units == "metric"
        is_terse = self.occasion.text_length < TEXT_LENGTH
        voice = Voice(self.occasion.now, is_metric, request.spanish, is_terse)
        last_map = self.conversation.last_map if self.occasion.pictures_arrive else None
        if request.watch and request.watch.action != "set":
            return RuleReply(watches.manage(request.watch, Lookups(self.toolbox)))
        try:
            if last_map and not request.watch and maps.refines(request, last_map):
                return self._fitted(
                    [maps.Refinement(request, last_map, self.toolbox, voice).reply()]
                )
            completed = complete(request, self.conversation, self.occasion.now, self.located)
            return self._answer(completed, voice, asked_plainly=bool(request.kinds))
        except Unsettled as doubt:
            return self._ask(request, doubt, voice)

    def _answer(self, request: Request, voice: Voice, asked_plainly: bool) -> RuleReply:
        kinds = [kind for kind in Kind if kind in request.kinds]
        if not kinds:
            return RuleReply(fixed.small_talk(request), question=self.conversation.question)
        if not any(kind in REPLIERS for kind in kinds):
            return RuleReply(" ".join(fixed.FIXED[kind] for kind in kinds))
        lookups = Lookups(self.toolbox)
        finder = Subjects(lookups, self.toolbox.context.hiker, voice)
        subjects = finder.of(request, self.located)
        topic = open_topic(self.conversation, self.occasion.now)
        inquiry = Inquiry(request, subjects, topic, lookups, finder, voice)
        passages = []
        if Note.EMERGENCY in request.notes and not asked_plainly:
            passages.append(Passage.of(_emergency(request)))
        for kind in kinds:
            passages += (
                REPLIERS[kind](inquiry) if kind in REPLIERS else [Passage.of(fixed.FIXED[kind])]
            )
        terms = " ".join(terms_of(self.toolbox.steps))  # which have their own assumptions
        remarks = [one.remark for one in subjects if one.remark and one.remark not in terms]
        passages[0] = passages[0].qualified(" ".join(map(sentence, remarks)))
        passages += self._map(inquiry)
        return replace(self._fitted(passages), topic=self._topic(inquiry))

    def _map(self, inquiry: Inquiry) -> list[Passage]:
        wish, can_send = inquiry.request.map, self.occasion.pictures_arrive
        if wish.asked or wish.is_change:
            return [maps.draw(inquiry) if can_send else Passage.of(maps.NO_PICTURES)]
        if can_send and maps.goes_without_asking(inquiry):
            maps.draw(inquiry)  # nobody is waiting for it, so its failure is not worth a text
        return []

    def _fitted(self, passages: list[Passage]) -> RuleReply:
        draft = fit(passages, self.occasion.label, self.occasion.text_length)
        return RuleReply(draft.text, " ".join(draft.left_out))

    def _topic(self, inquiry: Inquiry) -> Topic:
        request = inquiry.request
        return Topic(
            kinds=sorted(request.kinds),
            places=[
                replace(one.mention, sure=True)
                for one in inquiry.subjects
                if one.mention and not (one.view.is_reader and not self.located)
            ],
            at=self.occasion.now,
            radius_miles=request.radius_miles,
            days=list(request.days),
        )

    def _ask(self, request: Request, doubt: Unsettled, voice: Voice) -> RuleReply:
        if Note.EMERGENCY in request.notes:
            return RuleReply(f"{_emergency(request)} {voice.say(ASK_WHERE)}")
        not_found = doubt.failure is not None and doubt.failure.status == "not_found"
        is_noise = not_found and not any(place.sure for place in request.places)
        is_request = request.kinds or request.map != MapWish() or Note.FOLLOW_UP in request.notes
        if is_noise and not is_request:
            return RuleReply(fixed.small_talk(request), question=self.conversation.question)
        lines = [UNREADABLE_LINK if self.link_unread and doubt.about is None else doubt.reply]
        lines += [fixed.FIXED[kind] for kind in Kind if kind in request.kinds & fixed.FIXED.keys()]
        if Note.SIGHTING in request.notes:
            lines.append(voice.say(fires.SIGHTING_ADVICE))
        choices = doubt.failure.choices if doubt.failure else []
        question = Question(
            waiting=request.text, about=doubt.about, choices=choices, at=self.occasion.now
        )
        return RuleReply(" ".join(lines), question=question)


def _emergency(request: Request) -> str:
    return fixed.EMERGENCY_SPANISH if request.spanish else fixed.EMERGENCY
