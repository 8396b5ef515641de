"""Which country a sender is in, as far as can be told without looking up a place."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cache
from typing import NamedTuple

from trailtext.geo.countries import country_at
from trailtext.settings import BadSetting
from trailtext.sms.inbound.incoming import Incoming
from trailtext.sms.numbers import country_of
from trailtext.sms.service import SmsService
from trailtext.sources.served import served
from trailtext.state.conversations import load_conversation
from trailtext.storage import AWS_ERRORS
from trailtext.tools.call import Hiker
from trailtext.wording.customs import present_country


class Guess(NamedTuple):
    country: str | None
    is_sure: bool


def guess_country(hiker: Hiker, number: str, now: datetime) -> Guess:
    """A foreign phone on a line that serves only North America is taken to be visiting."""
    if country := present_country(hiker, now):
        return Guess(country, is_sure=True)
    last_seen = country_at(hiker.position) if hiker.position else None
    is_from_abroad = not number.startswith("+1") and _serves_the_world()
    return Guess(last_seen or (country_of(number) if is_from_abroad else None), is_sure=False)


def answering(text: Incoming, service: SmsService) -> SmsService:
    """The service, with the sender's emergency number in whatever it says."""

    @cache
    def country() -> str | None:
        hiker = Hiker(position=text.reading.position)
        if not hiker.position and _serves_the_world():
            with suppress(*AWS_ERRORS):
                hiker = load_conversation(service.table, text.conversation_id).hiker
        return guess_country(hiker, text.number, service.table.clock()).country

    return replace(service, country=country)


def _serves_the_world() -> bool:
    with suppress(BadSetting):  # which must not silence an emergency reply
        return "world" in served().regions
    return False
