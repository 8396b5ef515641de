"""The length, climb and time of a walk."""

from math import ceil

from trailtext.domain.units import METRES_PER_FOOT
from trailtext.domain.walking import walking_hours
from trailtext.wording.voice import Voice

TIMED_FROM_MILES = 0.5


def walk(voice: Voice, miles: float, climb_feet: float | None) -> str:
    """Such as "6.3mi, 400ft up, 2-4h"."""
    parts = [voice.distance(miles)]
    step_feet = 10 / METRES_PER_FOOT if voice.metric else 100  # the terrain is no finer
    if rounded_feet := round((climb_feet or 0) / step_feet) * step_feet:
        parts.append(voice.say("{height} up", height=voice.height(rounded_feet)))
    if miles >= TIMED_FROM_MILES:
        parts.append(_time(*walking_hours(miles, climb_feet)))
    return ", ".join(parts)


def _time(fastest_hours: float, slowest_hours: float) -> str:
    if slowest_hours <= 1.5:
        return f"{round(fastest_hours * 12) * 5}-{ceil(slowest_hours * 12) * 5}min"
    return f"{round(fastest_hours)}-{ceil(slowest_hours)}h"
