"""From where, and to whom, a watch's alert speaks."""

from dataclasses import replace

from trailtext.locate.area import Area
from trailtext.state.watches import Watch
from trailtext.wording import watches as words
from trailtext.wording.fact import Fact
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice


def walker_of(watch: Watch, voice: Voice) -> Viewpoint | None:
    if not ((walking := watch.walking) and walking.spot):
        return None
    hiker = walking.hiker.model_copy(update={"is_followed": watch.is_a_followers})
    return Viewpoint.of(walking.spot, hiker, voice)


def view_of(watch: Watch, area: Area, voice: Voice) -> Viewpoint:
    """A fixed watch never speaks of "you", since they will have moved on."""
    if not (walker := walker_of(watch, voice)):
        return Viewpoint(area.place, voice)
    return walker if area.point else Viewpoint(replace(area, given_by="mile").place, voice)


def signature_of(watch: Watch, view: Viewpoint) -> Fact:
    if not (walking := watch.walking):
        return words.signature(watch.number, view.voice, view.name)
    if walking.hiker_name is not None:
        return words.of_the_followed(walking.hiker_name, view)
    return words.signature(watch.number, view.voice, "" if view.is_reader else view.name)
