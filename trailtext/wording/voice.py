"""Numbers and phrases in the reader's units and language."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from trailtext.domain.units import HECTARES_PER_ACRE, KM_PER_MILE, METRES_PER_FOOT
from trailtext.wording.ages import age_in_words
from trailtext.wording.spanish import SPANISH


@dataclass(frozen=True)
class Voice:
    now: datetime
    metric: bool = False
    spanish: bool = False
    terse: bool = False  # for short texts, where a size must not crowd out a closure

    def say(self, template: str, **values: object) -> str:
        """A template that has no translation stays in English."""
        return (SPANISH.get(template, template) if self.spanish else template).format(**values)

    def listing(self, items: Sequence[str]) -> str:
        if len(items) < 2:
            return "".join(items)
        return self.say("{first} and {last}", first=", ".join(items[:-1]), last=items[-1])

    def distance(self, miles: float) -> str:
        amount, unit = (miles * KM_PER_MILE, "km") if self.metric else (miles, "mi")
        return f"{max(0.1, round(amount, 1)) if amount < 10 else round(amount):g}{unit}"

    def area(self, acres: float) -> str:
        amount = acres * HECTARES_PER_ACRE if self.metric else acres
        figure = f"{max(0.1, round(amount, 1)):g}" if amount < 10 else f"{amount:,.0f}"
        if self.spanish:  # where a comma is the decimal mark
            figure = figure.replace(",", "")
        return f"{figure} {'ha' if self.metric else 'acre' if figure == '1' else 'acres'}"

    def speed(self, mph: float) -> str:
        return f"{mph * KM_PER_MILE:.0f}km/h" if self.metric else f"{mph:.0f}mph"

    def temperature(self, fahrenheit: float) -> str:
        return f"{round((fahrenheit - 32) / 1.8)}C" if self.metric else f"{round(fahrenheit)}F"

    def height(self, feet: float) -> str:
        return f"{feet * METRES_PER_FOOT:,.0f}m" if self.metric else f"{feet:,.0f}ft"

    def bearing(self, compass_point: str) -> str:
        return compass_point.replace("W", "O") if self.spanish else compass_point

    def age(self, moment: datetime) -> str:
        words = age_in_words(self.now - moment)
        return self.say(words.template, **dict(words.values))

    def time(self, local: datetime) -> str:
        """Such as "Fri 8pm", with the date once a weekday would be ambiguous."""
        is_near = abs(local - self.now) < timedelta(days=6)
        day = f"{local:%a}" if is_near else f"{local:%b} {local.day}"
        minutes = f":{local:%M}" if local.minute else ""
        return f"{day} {local.hour % 12 or 12}{minutes}{'am' if local.hour < 12 else 'pm'}"


def sentence(*clauses: str) -> str:
    """The clauses that are not empty, with a capital and a full stop."""
    text = ", ".join(filter(None, clauses))
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?")) else ".")


def mile_span(from_mile: float, to_mile: float) -> str:
    """Trail miles are markers, so they are never converted."""
    low, high = sorted((round(from_mile), round(to_mile)))
    return str(low) if low == high else f"{low}-{high}"
