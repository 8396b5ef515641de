"""Posting and ending the operator's notices. A wrong one misleads everyone, so none is guessed."""

from datetime import date, datetime
from typing import NamedTuple

from layers_store.features import Features
from layers_store.packing import pack_as_text
from trailtext.errors import Invalid
from trailtext.geo.shapes import as_features, widened
from trailtext.locate.area import Area
from trailtext.sources.closures import in_force
from trailtext.sources.fields import plain_name
from trailtext.sources.notices import Notice, Notices, as_closure
from trailtext.text.gsm import to_gsm

MAX_CHARACTERS = 40  # of a title or a source, which share a text with the closure
MAX_DAYS = 366


class Ground(NamedTuple):
    name: str
    shape: Features


def ground_at(area: Area, radius_miles: float | None) -> Ground:
    if area.assumption:
        raise Invalid(f"{area.assumption} Say exactly which place is closed.")
    if radius_miles:
        name = f"Within {radius_miles:g} mi of {area.name}"
        return Ground(name, as_features(widened(area.shape, radius_miles)))
    if area.point:
        raise Invalid(f"{area.name} is one spot. Give two miles of a trail, or --radius.")
    return Ground(area.name, as_features(area.shape))


def posting(
    notices: Notices, ground: Ground, title: str, source: str, last_day: date, now: datetime
) -> Notices:
    for what, words in (("title", title), ("source", source)):
        if not 0 < len(words.strip()) <= MAX_CHARACTERS or not words.isprintable():
            raise Invalid(f"The {what} must be one line of 1 to {MAX_CHARACTERS} characters.")
        if not to_gsm(words).strip():
            raise Invalid(f"The {what} has no character that a text can carry.")
    if plain_name(title) != title.strip():
        raise Invalid('The title must be a plain name, such as "Fox Fire Closure".')
    if (last_day - now.date()).days > MAX_DAYS:
        raise Invalid(f"{last_day} is over a year away. Post it again when it is extended.")
    notice = Notice(
        number=notices.last_number + 1,
        title=title.strip(),
        place=ground.name,
        source=source.strip(),
        last_day=last_day,
        shape=pack_as_text(ground.shape),
    )
    if not in_force(as_closure(notice), now):
        raise Invalid(f"{last_day} has passed.")
    return Notices(each=[*standing(notices, now), notice], last_number=notice.number)


def ending(notices: Notices, number: int, now: datetime) -> Notices:
    each = standing(notices, now)
    if number not in [one.number for one in each]:
        raise Invalid(f"No notice {number} is in force. See trailtext notice list.")
    return notices.model_copy(update={"each": [one for one in each if one.number != number]})


def standing(notices: Notices, now: datetime) -> list[Notice]:
    return [one for one in notices.each if in_force(as_closure(one), now)]
