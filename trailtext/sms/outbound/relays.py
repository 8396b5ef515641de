"""Sends the relays that are due. One that fails waits for the next scheduled run."""

from collections.abc import Callable

from trailtext.sms.outbound.courier import Addressee
from trailtext.sms.outbound.pace import Priority
from trailtext.sms.service import SmsService
from trailtext.state.relays import Relay, Relays
from trailtext.state.sealed_numbers import NumberSeal
from trailtext.text.shaping import shape


def send_relays(
    service: SmsService, seal: NumberSeal, note_failure: Callable[[Exception], None]
) -> None:
    for relay in Relays(service.table).due():
        if service.courier.deadline.passed:
            return
        try:
            _send(relay, service, seal)
        except Exception as error:  # noqa: BLE001
            note_failure(error)


def _send(relay: Relay, service: SmsService, seal: NumberSeal) -> None:
    """It stops where forecasts do, so that nobody can spend another's budget for fire alerts."""
    reader = relay.conversation_id
    if not service.budgets.has_alerts(reader, is_of_fires=False):
        return
    number = seal.open(relay.recipient.sealed_number, reader)
    to = Addressee(number, lambda: not service.senders.standing(reader).opted_out)
    texts = shape(relay.text, service.label).parts
    if service.notify(reader, to, relay.id, texts, allowance=None, priority=Priority.ALERT):
        service.budgets.spend("alerts", reader, len(texts))
    Relays(service.table).remove(reader, relay.id)
