"""The weather service's own words, in the reader's language. Those we do not know stay English."""

import re
from datetime import time

from trailtext.domain.phrase import Phrase
from trailtext.wording.voice import Voice


def _by_english(*phrases: Phrase) -> dict[str, Phrase]:
    return {phrase.template: phrase for phrase in phrases}


_EVENTS = _by_english(
    Phrase("Red Flag Warning"), Phrase("Fire Weather Watch"), Phrase("Air Quality Alert"),
    Phrase("Severe Thunderstorm Warning"), Phrase("Severe Thunderstorm Watch"),
    Phrase("Flash Flood Warning"), Phrase("Flood Warning"), Phrase("Flood Watch"),
    Phrase("Winter Storm Warning"), Phrase("Winter Storm Watch"), Phrase("Blizzard Warning"),
    Phrase("Winter Weather Advisory"), Phrase("High Wind Warning"), Phrase("Wind Advisory"),
    Phrase("Extreme Heat Warning"), Phrase("Heat Advisory"), Phrase("Tornado Warning"),
    Phrase("Avalanche Warning"), Phrase("Evacuation Immediate"),
)  # fmt: skip
_SKIES = _by_english(
    Phrase("sunny"), Phrase("mostly sunny"), Phrase("partly sunny"), Phrase("clear"),
    Phrase("mostly clear"), Phrase("partly cloudy"), Phrase("mostly cloudy"), Phrase("cloudy"),
    Phrase("rain"), Phrase("light rain"), Phrase("heavy rain"), Phrase("rain showers"),
    Phrase("showers and thunderstorms"), Phrase("drizzle"), Phrase("freezing rain"),
    Phrase("snow"), Phrase("light snow"), Phrase("heavy snow"), Phrase("snow showers"),
    Phrase("rain and snow"), Phrase("rain and snow showers"), Phrase("blowing snow"),
    Phrase("fog"), Phrase("haze"), Phrase("smoke"), Phrase("frost"),
)  # fmt: skip
_FORMS = (
    Phrase("{first} then {last}"), Phrase("slight chance {first}"), Phrase("chance {first}"),
    Phrase("{first} likely"), Phrase("areas of {first}"), Phrase("patchy {first}"),
    Phrase("isolated {first}"), Phrase("scattered {first}"),
)  # fmt: skip
_TIMINGS = (Phrase("before {first}"), Phrase("after {first}"), Phrase("between {first} and {last}"))


def event_name(event: str, voice: Voice) -> str:
    return voice.say(_EVENTS[event]) if event in _EVENTS else event


def sky(summary: str, voice: Voice) -> str:
    words = summary.lower()
    if words in _SKIES:
        return voice.say(_SKIES[words])
    for form in _FORMS:
        if blanks := _blanks(form, words):
            return voice.say(form, **{key: sky(part, voice) for key, part in blanks.items()})
    return words


def timing(words: str, voice: Voice) -> str:
    for form in _TIMINGS:
        if blanks := _blanks(form, words):
            return voice.say(form, **{key: _clock(part, voice) for key, part in blanks.items()})
    return words


def _blanks(form: Phrase, words: str) -> dict[str, str]:
    match = re.fullmatch(form.template.format(first="(?P<first>.+)", last="(?P<last>.+)"), words)
    return match.groupdict() if match else {}


def _clock(words: str, voice: Voice) -> str:
    match = re.fullmatch(r"(\d+)([ap])m", {"noon": "12pm", "midnight": "12am"}.get(words, words))
    if not match or voice.language == "en":
        return words
    return voice.clock(time(int(match[1]) % 12 + 12 * (match[2] == "p")))
