"""What could not be checked."""

from collections.abc import Iterable, Sequence

from trailtext.domain.gaps import FIRE_DATA, FIRE_LISTS, THE_LOWER_48, DataKind, Gap
from trailtext.domain.must_tell import MustTell
from trailtext.domain.phrase import Phrase
from trailtext.wording.fact import Fact, Need
from trailtext.wording.voice import Voice, sentence

_NAMES = {
    DataKind.PERIMETERS: Phrase("fire perimeters"),
    DataKind.INCIDENTS: Phrase("fire incidents"),
    DataKind.HOTSPOTS: Phrase("hotspots"),
    DataKind.CLOSURES: Phrase("closures"),
    DataKind.EVACUATIONS: Phrase("evacuation zones"),
    DataKind.SMOKE: Phrase("smoke data"),
    DataKind.FORECAST: Phrase("weather forecast"),
    DataKind.ALERTS: Phrase("weather alerts"),
    DataKind.RED_FLAGS: Phrase("Red Flag Warnings"),
    DataKind.AIR: Phrase("air quality"),
    DataKind.AVALANCHE: Phrase("avalanche forecast"),
    DataKind.PLACES: Phrase("place names"),
    DataKind.LINKS: Phrase("link lookup"),
    DataKind.BASE_MAP: Phrase("base map"),
    DataKind.NETWORK: Phrase("trail map"),
    DataKind.TERRAIN: Phrase("elevation data"),
}


def gap_facts(gaps: Sequence[Gap], voice: Voice) -> list[Fact]:
    """Of the feeds that are down. Those with no copy share a sentence."""
    down = [gap for gap in gaps if gap.state == "unavailable" and not gap.country]
    facts = (
        [_required(voice.say("{feeds} unavailable", feeds=names(down, voice)), down)]
        if down
        else []
    )
    facts += _down_across_the_border(gaps, voice)
    for of_fires in (True, False):
        stale = [
            gap for gap in gaps if gap.state == "stale" and (gap.provides in FIRE_DATA) == of_fires
        ]
        if stale:
            text = voice.say(
                "Live {feeds} unavailable: my copy is {age} old, so newer fires would be missing"
                if of_fires
                else "Live {feeds} unavailable: my copy is {age} old, so changes would be missing",
                feeds=names(stale, voice),
                age=voice.age(min(gap.as_of or voice.now for gap in stale)),
            )
            facts.append(_required(text, stale))
    return facts


def _down_across_the_border(gaps: Sequence[Gap], voice: Voice) -> list[Fact]:
    down = [gap for gap in gaps if gap.state == "unavailable" and gap.country]
    if not down:
        return []
    text = voice.say(
        "Fires in {country} may be missing: data unavailable"
        if any(gap.provides in FIRE_DATA for gap in down)
        else "{feeds} in {country} unavailable",
        country=_country(down[0]),
        feeds=names(down, voice),
    )
    return [_required(text, down)]


def _country(gap: Gap) -> str | Phrase:
    return Phrase("the US") if gap.country == "the US" else str(gap.country)


def has_no_fire_lists(gaps: Iterable[Gap]) -> bool:
    """As in most of the world, where only satellites tell of fire."""
    absent = {gap.provides for gap in gaps if gap.state == "not_covered" and gap.is_absent}
    return absent >= {*FIRE_LISTS}


def uncovered_facts(gaps: Sequence[Gap], place: str, voice: Voice) -> list[Fact]:
    if has_no_fire_lists(gaps):
        text = voice.say("Named fires and closures are not covered there: ask the local agency.")
        return [Fact(text, Need.REQUIRED)]
    facts = []
    for gap in (gap for gap in gaps if gap.state == "not_covered"):
        feeds = names([gap], voice)
        if gap.country:
            text = voice.say("I have no data on fires in {country}", country=_country(gap))
        elif gap.only_in:
            each = [
                voice.say("the lower 48") if one == THE_LOWER_48 else one for one in gap.only_in
            ]
            text = voice.say(
                "I have {feeds} only for {states}", feeds=feeds, states=voice.listing(each)
            )
        else:
            text = voice.say("I have no data on {feeds} at {place}", feeds=feeds, place=place)
        facts.append(Fact(sentence(text), Need.REQUIRED))
    return facts


def names(gaps: Iterable[Gap], voice: Voice) -> str:
    trail_data = Phrase("trail data")
    each = (voice.say(_NAMES.get(gap.provides, trail_data)) for gap in gaps)
    return voice.listing(list(dict.fromkeys(each)))


def told_by(gaps: Iterable[Gap]) -> tuple[MustTell, ...]:
    return tuple(MustTell(about=f"{gap.name} {gap.state}") for gap in gaps)


def _required(text: str, gaps: Sequence[Gap]) -> Fact:
    return Fact(sentence(text), Need.REQUIRED, tells=told_by(gaps))
