"""From a request to the calls and the plan that answer it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from trailtext.brains.decision import Decision
from trailtext.brains.heard import Heard
from trailtext.brains.rules import drawing, landmarks, meaning, watching
from trailtext.brains.rules.calls import calls_for, search, walk_calls
from trailtext.brains.rules.follow_ups import complete, open_topic
from trailtext.brains.rules.lookups import Lookups
from trailtext.brains.rules.request import (
    ALONG_THE_TRAIL,
    MANNER_OF_A_WALK,
    Kind,
    MapWish,
    Note,
    Request,
)
from trailtext.brains.rules.subjects import Subject, Subjects, Unsettled
from trailtext.domain.phrase import Language
from trailtext.state.conversations import Mention, Question, Topic
from trailtext.tools.call import Call, Step, call_of
from trailtext.tools.check_ins import CHECK_IN, CheckInWish
from trailtext.tools.contract import Failure
from trailtext.tools.hazards import Hazards
from trailtext.tools.places import LOCATE
from trailtext.tools.reply import AboutTheHiker, Plan, Remark
from trailtext.trails.catalogue import DEFAULT_TRAIL
from trailtext.wording import fixed, notes

_OF_THEM = {Note.ABOUT_THEM, Note.THEIR_PLACE}


@dataclass(frozen=True)
class RuleBrain:
    heard: Heard

    def decide(self) -> Decision:
        heard, request = self.heard, self.heard.request
        last_map = heard.earlier.last_map if heard.situation.pictures_arrive else None
        if heard.check_in:
            return self._with_check_in(*heard.check_in)
        if request.watch and request.watch.action != "set":
            return self._after_managing(request, watching.manage(request.watch, self._lookups))
        if (
            last_map
            and not (request.watch or request.is_declined)
            and drawing.refines(request, last_map)
        ):
            steps = drawing.redraw(request, last_map, heard.toolbox)
            return Decision(Plan(), steps, () if steps else [fixed.ASK_CENTER])
        if request.map.is_change and not (
            request.kinds or request.places or heard.situation.pictures_arrive
        ):
            return Decision(Plan(remarks=[Remark.NO_PICTURES]))
        completed = complete(request, heard.conversation, heard.situation.now, heard.is_located)
        if not completed.kinds - {Kind.FAMILY}:
            is_declined = completed.kinds or completed.is_declined
            return self._decline(completed) if is_declined else self._small_talk()
        try:
            completed = self._placed(completed)
            return self._answer(completed, self._finder.of(completed, heard.is_located))
        except Unsettled as doubt:
            return self._ask(doubt)

    def _with_check_in(self, wish: CheckInWish, language: Language | None) -> Decision:
        """The rest of the text may ask something too."""
        step, rest = self._lookups.step(CHECK_IN, **wish.model_dump()), self.heard.request
        answered = Decision(Plan())
        if rest.kinds or rest.limits:
            answered = RuleBrain(replace(self.heard, check_in=None)).decide()
        plan = answered.plan.model_copy(update={"language": language})
        return replace(answered, plan=plan, steps=[step, *answered.steps], is_understood=True)

    def _after_managing(self, request: Request, managed: Decision) -> Decision:
        """A text that ends a watch may ask something too."""
        rest = replace(request, kinds=request.kinds - {Kind.WATCH}, watch=None)
        if not rest.kinds:
            return managed
        answered = RuleBrain(replace(self.heard, request=rest)).decide()
        steps, said = [*managed.steps, *answered.steps], [*managed.notes, *answered.notes]
        return replace(answered, steps=steps, notes=said)

    def _decline(self, request: Request) -> Decision:
        """The service still tells what is urgent at the text's places, and at the hiker's."""
        own_answers = list(meaning.own_answers(request))
        is_general = not (request.kinds or request.limits or Note.MOVED in request.notes)
        plan = Plan(remarks=meaning.placeless_remarks(request))
        return Decision(plan, own_answers=own_answers, is_understood=not is_general)

    def _placed(self, request: Request) -> Request:
        """With the places that only the hiker's position can settle."""
        is_beside_them = self.heard.is_located or Note.HERE in request.notes
        if Note.ABOUT_THEM in request.notes and not (request.places or is_beside_them):
            raise Unsettled  # the sender's own position says nothing of someone else's
        if not self._finder.hiker.position:
            return replace(request, places=request.places or request.asides)
        if request.kinds & {Kind.DISTANCE, *ALONG_THE_TRAIL} and len(request.places) == 1:
            trail, _ = self._finder.the_hiker().on_trail or ("", 0)
            if end := landmarks.as_an_end_of(trail, request.places[0]):
                # For a distance, their own mile is measured to both ends.
                return replace(request, places=() if Kind.DISTANCE in request.kinds else (end,))
        return request

    def _answer(self, request: Request, subjects: Sequence[Subject]) -> Decision:
        fire = (
            self._fire_meant(request, subjects)
            if request.kinds & {Kind.FIRES, Kind.BRIEFING}
            else None
        )
        places = self._seen_from(request, subjects) if fire else subjects
        calls = [call for subject in places for call in calls_for(request, subject)]
        if Kind.DISTANCE in request.kinds and len(subjects) == 1 and not subjects[0].is_trail:
            calls.insert(0, call_of(LOCATE, location=self._finder.the_hiker().location))
        calls += self._walk_calls(request, subjects)
        said = [note for subject in subjects for note in subject.notes]
        if wish := request.watch:
            calls += [call for one in subjects for call in watching.watch_calls(request, wish, one)]
            said += watching.watch_notes(wish)
        if Note.EMERGENCY in request.notes and not self.heard.request.kinds:
            said.insert(0, fixed.CANNOT_SEND_HELP)
        steps = self._lookups.steps(calls)
        steps = [*steps, *self._map(request, subjects[0], steps)]
        remarks = list(meaning.remarks(request))
        is_drawn = request.map.asked or request.map.is_change or Note.PROFILE in request.notes
        if is_drawn and not self.heard.situation.pictures_arrive:
            remarks.append(Remark.NO_PICTURES)
        is_with_them = request.own_place or Note.EMERGENCY in request.notes
        if request.notes & _OF_THEM and subjects[0].is_named and not is_with_them:
            remarks.append(Remark.THEY_MAY_HAVE_MOVED)
        are_alike = len({one.is_trail for one in subjects}) == 1 and not request.kinds_at
        asked = list(meaning.asked(request, is_comparison=len(subjects) > 1 and are_alike))
        plan = Plan(
            asked=asked, days=list(request.days), when=request.when, fire=fire, remarks=remarks
        )
        said += meaning.passed_over(request, asked)
        own_answers = list(meaning.own_answers(request))
        return Decision(plan, steps, said, self._topic(request, subjects), own_answers=own_answers)

    def _walk_calls(self, request: Request, subjects: Sequence[Subject]) -> list[Call]:
        """From each place, unless the last is where they are going."""
        if not request.kinds & ALONG_THE_TRAIL:
            return []
        *others, last = subjects
        walks: list[tuple[Subject, Subject | None]] = [(one, None) for one in subjects]
        if Note.TO_A_PLACE in request.notes and not (last.is_hiker or last.is_trail):
            walks = [(others[0] if others else self._finder.walker(), last)]
        pictures_arrive = self.heard.situation.pictures_arrive
        return [call for walk in walks for call in walk_calls(request, *walk, pictures_arrive)]

    def _fire_meant(self, request: Request, subjects: Sequence[Subject]) -> str | None:
        """By its name, or as "the first one"."""
        if named := next((one.place for one in subjects if one.is_fire), None):
            return named.name
        topic = open_topic(self.heard.earlier, self.heard.situation.now)
        named_now = [one.mention for one in subjects if one.is_named]
        is_toward_them = Note.AT_THEM in request.notes and not named_now
        if not (topic and topic.fires and (named_now == topic.places or is_toward_them)):
            return None
        if request.ordinal is not None:
            return topic.fires[request.ordinal] if request.ordinal < len(topic.fires) else None
        is_of_it = request.notes & {Note.DETAILS, Note.PAST} and not request.notes & {
            Note.CLOSURES,
            Note.HOTSPOTS,
        }
        return (topic.fire or topic.fires[0]) if is_of_it else None

    def _seen_from(self, request: Request, subjects: Sequence[Subject]) -> list[Subject]:
        """The place in hand, and then the fire itself, in case it is far from there."""
        bases = [one for one in subjects if not one.is_fire]
        if not bases and self._finder.hiker.position:
            bases = [self._finder.the_hiker()]
        if Note.THE_TRAIL in request.notes and all(one.is_fire for one in subjects):
            topic = open_topic(self.heard.earlier, self.heard.situation.now)
            fires = (one.place.bounds.center for one in subjects if one.place)
            first = DEFAULT_TRAIL.name if any(map(DEFAULT_TRAIL.may_pass, fires)) else ""
            usual = (topic and topic.trail) or self._finder.hiker.trail or first
            trail, _ = (bases and bases[0].on_trail) or (usual, 0)
            bases = [self._finder.named(Mention(trail, "trail"))] if trail else bases
        return [*bases[:1], *(one for one in subjects if one.is_fire)]

    def _map(self, request: Request, subject: Subject, answers: Sequence[Step]) -> list[Step]:
        is_asked = request.map.asked or request.map.is_change
        if not self.heard.situation.pictures_arrive or not (
            is_asked or request.kinds == {Kind.FIRES} or Kind.BAIL in request.kinds
        ):
            return []
        result = self._lookups.steps([search(request, subject)])[0].result
        found = result if isinstance(result, Hazards) else None
        if not (is_asked or drawing.goes_without_asking(request, found, answers)):
            return []
        steps = self.heard.toolbox.run(drawing.map_calls(request, subject, found))
        return steps if is_asked else []  # nobody is waiting for it, so its faults are not told

    def _topic(self, request: Request, subjects: Sequence[Subject]) -> Topic:
        is_typed = not self.heard.is_located
        return Topic(
            kinds=sorted(request.kinds),
            places=[
                replace(one.mention, sure=True)
                for one in subjects
                if one.is_named and not (one.is_hiker and one.mention.form != "name" and is_typed)
            ],
            at=self.heard.situation.sent_at,
            radius_miles=request.radius_miles,
            days=list(request.days),
            when=request.when,
            manner=sorted(request.notes & MANNER_OF_A_WALK),
            is_of_someone_else=bool(request.notes & _OF_THEM) and not request.own_place,
        )

    def _ask(self, doubt: Unsettled) -> Decision:
        heard, request, step = self.heard, self.heard.request, doubt.step
        is_noise = doubt.is_not_found and not any(place.sure for place in request.places)
        is_request = request.kinds or request.map != MapWish() or Note.FOLLOW_UP in request.notes
        if Note.EMERGENCY in request.notes:
            return Decision(
                Plan(remarks=meaning.placeless_remarks(request)), notes=[fixed.CANNOT_SEND_HELP]
            )
        if is_noise and not is_request:
            return self._small_talk()
        said, remarks = list(doubt.notes), meaning.placeless_remarks(request)
        if step is None and heard.update.is_unplaced and heard.reading.link:
            said.append(notes.UNREADABLE_LINK)
        elif step is None and Note.ABOUT_THEM in request.notes:
            remarks += [Remark.OVERDUE_HIKER, Remark.ASK_WHERE_THEY_ARE]
        elif step is None and Note.MOVED not in request.notes:
            remarks.append(Remark.ASK_WHERE)
        choices = step.result.choices if step and isinstance(step.result, Failure) else []
        if step and doubt.is_not_found and (meant := landmarks.perhaps_meant(step.location or "")):
            said, choices = [fixed.DID_YOU_MEAN(name=meant)], [meant]
        question = Question(
            waiting=request.text,
            about=step.location if step else None,
            choices=choices,
            at=heard.situation.now,
        )
        steps, own_answers = [step] if step and not said else [], list(meaning.own_answers(request))
        return Decision(Plan(remarks=remarks), steps, said, None, question, own_answers)

    def _small_talk(self) -> Decision:
        """For a text that asks for nothing we know."""
        request = self.heard.request
        puzzled = (
            Remark.CANNOT_DO_THAT if Note.OPEN_QUESTION in request.notes else Remark.NOT_UNDERSTOOD
        )
        remark = Remark.INTRODUCTION if Note.GREETING in request.notes else puzzled
        if Note.QUESTION not in request.notes and (
            request.direction or request.units or request.own_trail
        ):
            remark = Remark.NOTED
        elif Note.QUESTION not in request.notes and Note.THANKS in request.notes:
            remark = Remark.WELCOME
        said = AboutTheHiker(
            direction=request.direction, units=request.units, trail=request.own_trail
        )
        return Decision(
            Plan(remarks=[remark], hiker=said),
            question=self.heard.earlier.question,
            is_understood=remark is not puzzled,
        )

    @cached_property
    def _lookups(self) -> Lookups:
        return Lookups(self.heard.toolbox)

    @cached_property
    def _finder(self) -> Subjects:
        trail = self.heard.toolbox.context.hiker.trail
        return Subjects(self._lookups, self.heard.update.current, trail)
