"""The length, climb and time of a walk."""

from math import ceil

from trailtext.domain.units import METRES_PER_FOOT
from trailtext.domain.walking import walking_hours
from trailtext.wording.voice import Voice

TIMED_FROM_MILES = 0.5


def walk(voice: Voice, miles: float, climb_feet: float | None) -> str:
    """Such as "6.3mi, 400ft up, 2-4h"."""
    return ", ".join(filter(None, (voice.distance(miles), *effort(voice, miles, climb_feet))))


def effort(voice: Voice, miles: float, climb_feet: float | None) -> tuple[str, str]:
    """The climb and the time. Either is empty if it is too small to tell."""
    height = rounded_height(voice, climb_feet)
    time = _time(*walking_hours(miles, climb_feet)) if miles >= TIMED_FROM_MILES else ""
    return height and voice.say("{height} up", height=height), time


def rounded_height(voice: Voice, feet: float | None) -> str:
    step_feet = 10 / METRES_PER_FOOT if voice.metric else 100  # the terrain is no finer
    rounded_feet = round((feet or 0) / step_feet) * step_feet
    return voice.height(rounded_feet) if rounded_feet else ""


def _time(fastest_hours: float, slowest_hours: float) -> str:
    if slowest_hours <= 1.5:
        return f"{round(fastest_hours * 12) * 5}-{ceil(slowest_hours * 12) * 5}min"
    return f"{round(fastest_hours)}-{ceil(slowest_hours)}h"
