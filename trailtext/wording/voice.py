"""Numbers, times and templates in the reader's units and language."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from functools import cache
from pathlib import Path

from trailtext.domain.direction import Direction
from trailtext.domain.phrase import Language, Phrase
from trailtext.domain.place import OWN_ROUTE
from trailtext.domain.units import HECTARES_PER_ACRE, KM_PER_MILE, METRES_PER_FOOT
from trailtext.trails.catalogue import LONG_TRAILS
from trailtext.wording.ages import age_in_words
from trailtext.wording.emergency_numbers import USUAL, emergency_number

CATALOGUES = Path(__file__).with_name("catalogues")
_DIRECTIONS: dict[Direction, Phrase] = {
    "nobo": Phrase("northbound"),
    "sobo": Phrase("southbound"),
    "eastbound": Phrase("eastbound"),
    "westbound": Phrase("westbound"),
    "clockwise": Phrase("clockwise"),
    "counterclockwise": Phrase("counterclockwise"),
}


@dataclass(frozen=True)
class Voice:
    now: datetime
    metric: bool = False
    language: Language = "en"
    # Where an emergency would be. Finding out is slow, and few sentences need it.
    country: Callable[[], str | None] = field(default=lambda: None, compare=False)

    def say(self, template: str | Phrase, /, **values: object) -> str:
        """Write a template out in the call, where `make catalogues` finds it."""
        if isinstance(template, Phrase):
            return self.say(template.template, **{**dict(template.values), **values})
        words = {
            key: self.say(one) if isinstance(one, Phrase) else one for key, one in values.items()
        }
        return self.with_emergency_number(catalogue(self.language).get(template, template)).format(
            **words
        )

    def with_emergency_number(self, words: str) -> str:
        """Any template may say 911. A figure in a blank, such as a mile, is left alone."""
        if USUAL not in words:
            return words
        return re.sub(rf"(?<![\d,.]){USUAL}\b", emergency_number(self.country()), words)

    @property
    def is_abroad(self) -> bool:
        return self.country() not in (None, "US")

    def listing(self, items: Sequence[str]) -> str:
        if len(items) < 2:
            return "".join(items)
        return self.say("{first} and {last}", first=", ".join(items[:-1]), last=items[-1])

    def distance(self, miles: float) -> str:
        amount, unit = (miles * KM_PER_MILE, "km") if self.metric else (miles, "mi")
        return f"{max(0.1, round(amount, 1)) if amount < 10 else round(amount):g}{unit}"

    def area(self, acres: float) -> str:
        amount = acres * HECTARES_PER_ACRE if self.metric else acres
        figure = f"{max(0.1, round(amount, 1)):g}" if amount < 10 else self.number(round(amount))
        if self.metric:
            return f"{figure} ha"
        return self.say("1 acre" if figure == "1" else "{count} acres", count=figure)

    def number(self, amount: float) -> str:
        """Outside English, a comma would read as the decimal mark."""
        return f"{round(amount, 2):{',' if self.language == 'en' else ''}.15g}"

    def speed(self, mph: float, *, with_unit: bool = True) -> str:
        amount, unit = (mph * KM_PER_MILE, "km/h") if self.metric else (mph, "mph")
        return f"{amount:.0f}{unit if with_unit else ''}"

    def temperature(self, fahrenheit: float) -> str:
        return f"{round((fahrenheit - 32) / 1.8)}C" if self.metric else f"{round(fahrenheit)}F"

    def height(self, feet: float) -> str:
        amount, unit = (feet * METRES_PER_FOOT, "m") if self.metric else (feet, "ft")
        return self.number(round(amount)) + unit

    def bearing(self, compass_point: str) -> str:
        return compass_point.translate(str.maketrans("NESW", self.say("NESW")))

    def trail(self, name: str) -> str:
        return self.say("your route") if name == OWN_ROUTE else name

    def miles(self, trail: str, figures: str) -> str:
        """Trail miles are markers, so they are never converted."""
        if not (listed := LONG_TRAILS.get(trail)):
            return f"{self.trail(trail)} mi {figures}"
        if listed.has_official_miles:
            return f"{listed.short} mi {figures}"
        return self.say("{trail} about mi {miles}", trail=listed.short, miles=figures)

    def direction(self, direction: Direction, *, in_full: bool = False) -> str:
        is_short = direction in ("nobo", "sobo") and not in_full
        return direction if is_short else self.say(_DIRECTIONS[direction])

    def age(self, moment: datetime) -> str:
        return self.say(age_in_words(self.now - moment))

    def weekday(self, day: date) -> str:
        names = self.say("Monday Tuesday Wednesday Thursday Friday Saturday Sunday")
        return names.split()[day.weekday()]

    def short_weekday(self, day: date) -> str:
        return self.say("Mon Tue Wed Thu Fri Sat Sun").split()[day.weekday()]

    def date(self, day: date) -> str:
        month = self.say("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec").split()[day.month - 1]
        return self.say("{month} {day}", month=month, day=day.day)

    def clock(self, at: time) -> str:
        if self.language != "en":
            return f"{at.hour}:{at.minute:02}"
        minutes = f":{at.minute:02}" if at.minute else ""
        return f"{at.hour % 12 or 12}{minutes}{'am' if at.hour < 12 else 'pm'}"

    def time(self, local: datetime) -> str:
        """Such as "Fri 8pm", with the date once a weekday would be ambiguous."""
        is_near = abs(local - self.now) < timedelta(days=6)
        day = self.short_weekday(local) if is_near else self.date(local)
        return f"{day} {self.clock(local.time())}"

    def moment(self, local: datetime) -> str:
        """Such as "Fri Aug 14, 3pm PDT", which holds whenever and wherever it is read."""
        zone = f"{local:%Z}" if f"{local:%Z}".isalpha() else f"UTC{local:%Z}"
        return f"{self.short_weekday(local)} {self.date(local)}, {self.clock(local.time())} {zone}"


@cache
def catalogue(language: Language) -> Mapping[str, str]:
    """Translations by their English template."""
    if language == "en":
        return {}
    import polib  # most texts are in English, and start without it

    entries = polib.pofile(str(CATALOGUES / f"{language}.po")).translated_entries()
    return {entry.msgid: entry.msgstr for entry in entries}


def sentence(*clauses: str) -> str:
    """The clauses that are not empty, with a capital and a full stop."""
    text = ", ".join(filter(None, clauses))
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")


def bracketed(text: str, *details: str) -> str:
    """A sentence, with whichever details there are in brackets at its end."""
    known = ", ".join(filter(None, details))
    return sentence(f"{text} ({known})" if known else text)


def mile_span(from_mile: float, to_mile: float) -> str:
    low, high = sorted((round(from_mile), round(to_mile)))
    return str(low) if low == high else f"{low}-{high}"
