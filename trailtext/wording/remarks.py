"""The menu of advice, questions and acknowledgements. Each is said only if its condition holds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from trailtext.domain.hazards import Fire, is_only_an_alert
from trailtext.domain.phrase import Phrase
from trailtext.tools.call import Hiker
from trailtext.tools.conditions import Weather
from trailtext.tools.reply import AboutTheHiker, Remark
from trailtext.trails.directions import direction_of, sign_of
from trailtext.wording import limits
from trailtext.wording.fact import Fact, Need
from trailtext.wording.hazards import Search
from trailtext.wording.skies import periods_with
from trailtext.wording.voice import Voice

MAX_REMARKS = 3
RED_FLAG = "Red Flag Warning"
ASK_WHERE = Phrase("Where? Send coordinates, a trail mile or a place name.")
_EXAMPLES = Phrase('Try "fires near Stevens Pass", "PCT mile 2396 nobo ahead", "weather" or "map".')


@dataclass(frozen=True)
class Grounds:
    """What a remark's condition may look at."""

    searches: Sequence[Search]
    forecasts: Sequence[Weather]
    hiker: Hiker
    said: AboutTheHiker  # in this text
    pictures_arrive: bool
    has_set_watch: bool
    has_said_sos: bool = False
    tells_of_check_in: bool = False

    def has_closure(self) -> bool:
        """That they could still stay out of."""
        own = (
            one
            for each in self.searches
            if each.view.is_you
            for one in each.found.closures
            if not is_only_an_alert(one)
        )
        return all(one.distance_miles for one in own) and any(
            one.crossings or not one.distance_miles
            for each in self.searches
            for one in each.found.closures
            if not is_only_an_alert(one)
        )

    def is_blocked_ahead(self) -> bool:
        """For someone still outside. To one who is inside, going on may be the way out."""
        own = [each for each in self.searches if each.view.is_you and each.view.direction]
        spans = [
            [each.view.miles_ahead(mile) or 0 for mile in (span.from_mile, span.to_mile)]
            for each in own
            for one in each.ranked
            if not is_only_an_alert(one.hazard)
            for span in one.hazard.crossings or ()
        ]
        is_inside = any(min(ends) <= 0 <= max(ends) for ends in spans)
        return not is_inside and any(min(ends) > 0 for ends in spans)

    def is_in_a_fire(self) -> bool:
        return any(
            each.view.is_reader and isinstance(one.hazard, Fire) and not one.hazard.distance_miles
            for each in self.searches
            for one in each.ranked
        )

    def lists_evacuations(self) -> bool:
        return any(
            each.found.evacuations_only_in or any(one.evacuation for one in each.found.closures)
            for each in self.searches
        )

    def has_red_flag(self) -> bool:
        return any(one.event == RED_FLAG for each in self.forecasts for one in each.alerts)

    def has_storms(self) -> bool:
        return any(periods_with("storms", one.periods) for one in self.forecasts)


class _Entry(NamedTuple):
    words: Phrase
    holds: Callable[[Grounds], object] = lambda _: True  # true of the service, whatever the data


# The reader may be at home, where that country's number would fail.
_OF_SOMEONE_ABROAD = {
    Remark.THEY_MAY_HAVE_MOVED: Phrase(
        "They may have moved since. If they are overdue or in danger, "
        "call your own emergency number."
    ),
    Remark.OVERDUE_HIKER: Phrase(
        "If they are overdue, call your own emergency number, or the police or park where they "
        "last were. I can't see where anyone is, and silence proves nothing."
    ),
}
_MENU = {
    Remark.STAY_OUT_OF_CLOSURE: _Entry(Phrase("Do not enter the closure."), Grounds.has_closure),
    Remark.DO_NOT_GO_ON: _Entry(
        Phrase("Do not plan to go through: the trail ahead is closed or burning."),
        Grounds.is_blocked_ahead,
    ),
    Remark.SEES_SMOKE: _Entry(
        Phrase(
            "If you see fire, move away and report it to 911: it may be unlisted. SOS if in danger."
        )
    ),
    Remark.UNDER_LIGHTNING: _Entry(
        Phrase(
            "Lightning: get down off ridges and summits now, away from lone trees and water. "
            "Spread out. SOS if anyone is struck."
        )
    ),
    Remark.CANNOT_JUDGE_RISK: _Entry(Phrase("I can't judge the risk for you. SOS if threatened.")),
    Remark.SOS_IF_IN_DANGER: _Entry(Phrase("If in danger use SOS or 911.")),
    Remark.STORMS_CAN_COME_EARLY: _Entry(
        Phrase("Storms can come earlier than forecast."), Grounds.has_storms
    ),
    Remark.KEEP_OFF_RIDGES: _Entry(
        Phrase("In thunder, keep off ridges and summits."), Grounds.has_storms
    ),
    Remark.THEY_MAY_HAVE_MOVED: _Entry(
        Phrase("They may have moved since. If they are overdue or in danger, call 911."),
        lambda it: it.searches,
    ),
    Remark.OVERDUE_HIKER: _Entry(
        Phrase(
            "If they are overdue, call 911, or the county sheriff or park where they last were. "
            "I can't see where anyone is, and silence proves nothing."
        )
    ),
    Remark.NO_CAMPFIRE: _Entry(
        Phrase("Light no fire in a Red Flag Warning."), Grounds.has_red_flag
    ),
    **{remark: _Entry(words) for remark, words in limits.LIMITS.items()},
    Remark.NO_PICTURES: _Entry(
        Phrase("No map: pictures can't be sent to you."), lambda it: not it.pictures_arrive
    ),
    Remark.NO_SUCH_ALERT: _Entry(limits.NO_SUCH_ALERT, lambda it: not it.has_set_watch),
    Remark.NO_CHECK_INS: _Entry(
        limits.LIMITS[Remark.NO_CHECK_INS], lambda it: not it.tells_of_check_in
    ),
    Remark.ASK_WHERE: _Entry(ASK_WHERE),
    Remark.ASK_WHERE_THEY_ARE: _Entry(
        Phrase("Send their last known mile, place or coordinates to check for fires there.")
    ),
    Remark.ASK_DIRECTION: _Entry(
        Phrase("Are you {one} or {other}?"),
        lambda it: not sign_of(it.hiker.trail, it.hiker.direction),
    ),
    Remark.NOT_UNDERSTOOD: _Entry(
        Phrase("I did not understand that. {examples} Emergency: SOS or 911.")(examples=_EXAMPLES)
    ),
    Remark.NOTED: _Entry(
        Phrase("Noted: {settings}."), lambda it: it.said.direction or it.said.units or it.said.trail
    ),
    Remark.WELCOME: _Entry(Phrase("Any time. Text again for an update.")),
    Remark.INTRODUCTION: _Entry(
        Phrase("I'm a bot for fires, closures, weather and air. I can't send rescue. {examples}")(
            examples=_EXAMPLES
        )
    ),
}
_URGENT = (Remark.SEES_SMOKE, Remark.UNDER_LIGHTNING)
# These are themselves the answer to what was asked. The rest comment on the facts.
ANSWERING = frozenset({
    *_URGENT, Remark.OVERDUE_HIKER, Remark.NO_CAMPFIRE, Remark.NO_SUCH_ALERT,
    *limits.LIMITS,
})  # fmt: skip
_UNITS = {
    "metric": Phrase("metric units"),
    "imperial": Phrase("miles and Fahrenheit"),
}


def remark_facts(remarks: Sequence[Remark], grounds: Grounds, voice: Voice) -> dict[Remark, Fact]:
    said = grounds.said
    told = (
        said.trail and voice.trail(said.trail),
        said.direction and voice.direction(said.direction, in_full=True),
        said.units and voice.say(_UNITS[said.units]),
    )
    ways = sorted(direction_of(grounds.hiker.trail, sign) for sign in (1, -1))
    one_way, other_way = (
        voice.direction(one, in_full=True) + ("" if voice.language == "en" else f" ({one})")
        for one in ways  # with a word that the answer can use
    )
    blanks = {"settings": ", ".join(filter(None, told)), "one": one_way, "other": other_way}

    def fact(remark: Remark) -> Fact:
        is_partly_known = remark is Remark.NO_EVACUATION_DATA and grounds.lists_evacuations()
        phrase = limits.SOME_EVACUATIONS if is_partly_known else _MENU[remark].words
        if remark in _OF_SOMEONE_ABROAD and voice.is_abroad:
            phrase = _OF_SOMEONE_ABROAD[remark]
        words = voice.say(phrase, **blanks)
        need = Need.REQUIRED if remark in ANSWERING else Need.ANSWER
        return Fact(words, need, is_urgent=remark in _URGENT)

    allowed = [one for one in dict.fromkeys(remarks) if _MENU[one].holds(grounds)]
    facts = {one: fact(one) for one in allowed[:MAX_REMARKS]}
    if Remark.OVERDUE_HIKER in facts:  # which says as much
        facts.pop(Remark.THEY_MAY_HAVE_MOVED, None)
    if grounds.has_said_sos:
        facts.pop(Remark.SOS_IF_IN_DANGER, None)
    elif grounds.is_in_a_fire():
        sos = fact(Remark.SOS_IF_IN_DANGER)
        facts[Remark.SOS_IF_IN_DANGER] = replace(sos, need=Need.REQUIRED, is_beside_reader=True)
    elif facts.keys() & {Remark.SEES_SMOKE, Remark.CANNOT_JUDGE_RISK}:  # which say so already
        facts.pop(Remark.SOS_IF_IN_DANGER, None)
    return facts
