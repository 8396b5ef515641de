"""Weather, air and avalanche danger."""

from dataclasses import replace

from trailtext.brains.rules.replies.inquiry import Inquiry
from trailtext.brains.rules.request import Note
from trailtext.brains.rules.subjects import Subject
from trailtext.tools.conditions import GET_AIR_QUALITY, GET_AVALANCHE, GET_WEATHER
from trailtext.tools.contract import Failure
from trailtext.wording.conditions import air_passage, avalanche_passage, weather_passage
from trailtext.wording.passage import Passage
from trailtext.wording.viewpoint import Viewpoint


def weather(inquiry: Inquiry) -> list[Passage]:
    subject = inquiry.subject
    found = inquiry.lookups.get(GET_WEATHER, location=_spot(subject))
    if isinstance(found, Failure):
        return [inquiry.failed(subject, found, "weather")]
    passage = weather_passage(found, inquiry.request.days, _view(subject), inquiry.voice)
    is_timed = any(
        period.timing and period.timing in passage.drafts[passage.wanted].text
        for period in found.periods
    )
    if Note.STORMS in inquiry.request.notes and is_timed:
        return [passage, Passage.of("Storms can come earlier than forecast.")]
    return [passage]


def air(inquiry: Inquiry) -> list[Passage]:
    subject = inquiry.subject
    found = inquiry.lookups.get(GET_AIR_QUALITY, location=_spot(subject))
    if isinstance(found, Failure):
        return [inquiry.failed(subject, found, "air quality")]
    return [air_passage(found, inquiry.request.days, _view(subject), inquiry.voice)]


def avalanche(inquiry: Inquiry) -> list[Passage]:
    subject = inquiry.subject
    found = inquiry.lookups.get(GET_AVALANCHE, location=_spot(subject))
    if isinstance(found, Failure):
        return [inquiry.failed(subject, found, "avalanche forecast", "The danger is unknown.")]
    return [avalanche_passage(found, _view(subject), inquiry.voice)]


def _spot(subject: Subject) -> str:
    if subject.from_mile is None or subject.to_mile is None:
        return subject.location
    return f"{subject.location} mile {(subject.from_mile + subject.to_mile) / 2:.1f}"


def _view(subject: Subject) -> Viewpoint:
    view = subject.view
    return view if view.kind == "spot" else replace(view, name=f"the middle of {view.name}")
