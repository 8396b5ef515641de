"""A text as the rules read it, and the hiker as it leaves them. Both brains start from here."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from trailtext.brains.evidence import Evidence, Weighed
from trailtext.brains.hiker import HikerUpdate
from trailtext.brains.rules.check_in_wishes import Wished, take_check_in
from trailtext.brains.rules.follow_ups import open_topic, resume, retimed, trails_in_hand
from trailtext.brains.rules.lookups import Lookups
from trailtext.brains.rules.mentions import trail_in
from trailtext.brains.rules.own_words import turned
from trailtext.brains.rules.places import SPOTS
from trailtext.brains.rules.request import Note, Request
from trailtext.brains.rules.understanding import understand
from trailtext.brains.situation import Situation
from trailtext.domain.phrase import Language
from trailtext.state.conversations import Conversation
from trailtext.text.language import language_of
from trailtext.text.reading import Reading
from trailtext.tools.call import Hiker
from trailtext.tools.reply import AboutTheHiker
from trailtext.tools.toolbox import Toolbox
from trailtext.wording.customs import voice_for
from trailtext.wording.voice import Voice

EARLIER_TEXTS_QUOTED = 4


@dataclass
class Heard:
    reading: Reading
    request: Request
    earlier: Conversation
    toolbox: Toolbox
    situation: Situation
    update: HikerUpdate
    weighed: Weighed
    check_in: Wished | None = None  # `request` is then the rest of the text
    _untyped: HikerUpdate | None = None  # before the position that the rules read in the text

    @classmethod
    def of(
        cls, reading: Reading, earlier: Conversation, toolbox: Toolbox, situation: Situation
    ) -> Self:
        near, is_located = (
            reading.position or earlier.hiker.position,
            bool(reading.position or reading.link),
        )
        aside = Lookups(replace(toolbox, steps=[]))  # so that it is no clue to the text's places
        trails = partial(trails_in_hand, earlier, near, aside, situation.now)
        text, check_in = take_check_in(reading.text)
        request = retimed(text, earlier, near, trails) or understand(text, near, trails)
        if request.own_place and (own_trail := earlier.hiker.trail):
            request = understand(text, near, lambda: [own_trail])  # not one asked about
        if is_located:
            request = replace(request, notes=request.notes - {Note.MOVED})
        question = None if check_in else earlier.question
        request = resume(request, question, near, trails, situation.now, is_located)
        update = HikerUpdate(earlier.hiker).at(reading.position, situation.sent_at)
        heard = cls(reading, request, earlier, toolbox, situation, update, Weighed(request))
        heard.check_in = check_in
        heard._tell_the_tools(update.hiker)  # an old position still helps to read a new one
        said = AboutTheHiker(
            position=reading.link,
            direction=request.direction or turned(reading.text, earlier.hiker.direction),
            units=request.units,
            trail=request.own_trail or (request.direction and trail_in(reading.text)),
        )
        heard.learn(said)
        heard._weigh()
        if own_place := heard.request.own_place:
            heard._untyped = heard.update
            heard.learn(AboutTheHiker(position=own_place.location))
        return heard

    @property
    def remembered(self) -> Hiker:
        """A position that they have left is forgotten, unless the doubt is of another's place."""
        request = self.request
        is_of_another = Note.ABOUT_THEM in request.notes and not request.own_place
        hiker = self.update.hiker if is_of_another else self.update.current
        return hiker.model_copy(update={"is_doubted": True}) if self.weighed.is_doubted else hiker

    def correct(self, said: AboutTheHiker) -> None:
        """By Claude, unless the text plainly says that its place is a plan or another's."""
        if self._untyped and said.not_there:
            self.update = self._untyped
        quoted = understand(said.position).places if said.position else ()
        if {one.location for one in quoted} & {one.location for one in self.request.elsewhere}:
            said = said.model_copy(update={"position": None})
        self.learn(said)

    def _weigh(self) -> None:
        aside = Lookups(replace(self.toolbox, steps=[]))
        evidence = Evidence(self.update, Lookups(self.toolbox), aside, self.situation.now)
        self.weighed = evidence.weigh(self.request)
        self.request = self.weighed.request
        has_left = self.weighed.is_unread or Note.MOVED in self.request.notes
        if has_left and not self.update.is_placed:
            self.update = replace(self.update, is_unplaced=True)
            self._tell_the_tools(self.update.current)

    def learn(self, said: AboutTheHiker) -> None:
        self.update = self.update.having_said(said, Lookups(self.toolbox), self.situation.sent_at)
        self._tell_the_tools(self.update.current)

    @property
    def conversation(self) -> Conversation:
        return self.earlier.model_copy(update={"hiker": self.update.current})

    @property
    def is_located(self) -> bool:
        """The text came with a device's position, or a link to one."""
        return bool(self.reading.position or self.reading.link)

    @property
    def radius_miles(self) -> float | None:
        """The hiker's own. In "the next 30 miles" it is a length of trail."""
        return self.request.search_miles

    @property
    def mentioned(self) -> list[str]:
        """The text's spots. The hiker, or someone close to them, may be at any one."""
        request = self.request
        spots = (one for one in (*request.places, *request.asides, request.own_place) if one)
        if Note.BETWEEN in request.notes:  # the ends of a stretch, which is searched whole
            return []
        is_them = request.own_place if self.update.is_placed else None
        return [one.location for one in spots if one.sure and one.form in SPOTS and one != is_them]

    @property
    def words(self) -> str:
        """The hiker's own, and the names of the fires that they were last told of."""
        asked = [one.asked for one in self.earlier.history[-EARLIER_TEXTS_QUOTED:]]
        fires = self.earlier.topic.fires if self.earlier.topic else []
        return "\n".join([*asked, *fires, self.reading.text])

    def voice(self, language: Language | None = None) -> Voice:
        language = language or language_of(self.reading.text) or self.situation.language
        about = [step.place.bounds.center for step in self.toolbox.steps if step.place]
        now, country = self.situation.now, self.situation.country
        return voice_for(self.update.hiker, about, now, language, country)

    def _tell_the_tools(self, hiker: Hiker) -> None:
        topic = open_topic(self.earlier, self.situation.now)
        if (
            topic
            and topic.trail
            and hiker.trail == self.earlier.hiker.trail
            and not self.request.own_place
        ):
            hiker = hiker.model_copy(update={"trail": topic.trail})  # for "what about mile 3?"
        context = self.toolbox.context
        is_near = self.update.is_placed and self.situation.is_a_walk_away(hiker.position)
        update = {"hiker": hiker, "is_vouched": context.is_vouched or is_near}
        self.toolbox.context = context.model_copy(update=update)
