"""Small check-ins, for the pure core."""

from datetime import UTC, datetime, time, timedelta

from trailtext.check_ins import course
from trailtext.domain.extent import Point
from trailtext.state.check_ins import CheckIn, Contact
from trailtext.state.last_seen import LastSeen
from trailtext.state.watches import Recipient
from trailtext.tools.call import Hiker
from trailtext.tools.check_ins import Terms

NOW = datetime(2026, 8, 14, 20, tzinfo=UTC)  # Friday, 1pm in the Cascades
DUE = NOW + timedelta(hours=5)
ONCE = Terms(due_at=DUE, time_zone="America/Los_Angeles")
DAILY = ONCE.model_copy(update={"daily_at": time(18), "ends_at": DUE + timedelta(days=2)})


def contact(name):
    recipient = Recipient(sealed_number=f"sealed-{name}", device=None)
    return Contact(conversation_id=name, recipient=recipient, hiker_name="Ann")


HIKER, MUM, DAD = map(contact, ("hiker", "mum", "dad"))


def last_seen(pooled=False, began_at=NOW):
    return LastSeen(
        conversation_id="hiker",
        hiker=Hiker(position=Point(latitude=47.428, longitude=-121.4135), positioned_at=NOW),
        began_at=began_at,
        vouched_at=began_at,
        pooled=pooled,
        keep_for_s=30 * 86400,
    )


def check_in(terms=ONCE, pooled=False):
    return course.started(CheckIn(hiker_id="hiker"), terms, HIKER, last_seen(pooled))


def after(hours):
    """Since it was due."""
    return DUE + timedelta(hours=hours)
