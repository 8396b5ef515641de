"""Whether the wind blows from a fire."""

from collections.abc import Sequence

from trailtext.domain.compass import same_way
from trailtext.domain.hazards import Closure, Hazard
from trailtext.tools.conditions import Weather
from trailtext.wording.hazard import hazard_name
from trailtext.wording.voice import Voice, sentence

WIND_MATTERS_MILES = 15


def burning_nearby(hazards: Sequence[Hazard]) -> list[Hazard]:
    return [
        hazard
        for hazard in hazards
        if hazard.bearing
        and hazard.distance_miles <= WIND_MATTERS_MILES
        and not isinstance(hazard, Closure)
    ]


def wind_from_fire(hazards: Sequence[Hazard], weather: Weather, voice: Voice) -> str:
    """Empty unless it is. Wind the other way is no comfort: it turns."""
    if not weather.periods or not (now := weather.periods[0]).wind_mph:
        return ""
    for hazard in burning_nearby(hazards):
        if same_way(hazard.bearing, now.wind_from):
            speed = voice.speed(now.gust_mph or now.wind_mph)
            return sentence(
                voice.say("Wind from {name}", name=hazard_name(hazard, voice)),
                voice.say("gusts {speed}", speed=speed) if now.gust_mph else speed,
            )
    return ""
