"""A hiker's phone and inReach and a phone at home, and all that each has sent and received."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from threading import RLock
from typing import TYPE_CHECKING, Any, Literal

from functions import _aws
from infra.local.carrier import Sent
from infra.local.phone.silence import why_no_reply
from infra.local.phone.sizes import Sizes
from infra.local.stack import HIKER, LocalStack
from trailtext.domain.extent import Point
from trailtext.errors import Invalid
from trailtext.geo.time_zones import time_zone_at
from trailtext.locate.positions import find_position

if TYPE_CHECKING:
    from trailtext.trails.route_files.course import Course

Device = Literal["phone", "inreach", "home"]
Entry = dict[str, Any]

NUMBERS: dict[Device, str] = {"phone": HIKER, "inreach": "+12065550199", "home": "+12065550142"}
SNOQUALMIE_PASS = Point(latitude=47.4280, longitude=-121.4135)
INREACH_CHARACTERS = 160


class Handsets:
    def __init__(self, stack: LocalStack, course: "Course | None" = None) -> None:
        self.pictures: dict[str, bytes] = {}  # by path
        self._stack = stack
        self._sizes = Sizes(stack)
        self._threads: dict[Device, list[Entry]] = {device: [] for device in NUMBERS}
        self._position = SNOQUALMIE_PASS
        self._seen = len(stack.carrier.sent)
        self._one_at_a_time = RLock()
        if course:
            for number in (NUMBERS["phone"], NUMBERS["inreach"]):
                stack.save_route(course, stack.conversation_id(number))

    def send(self, device: Device, text: str, position: str) -> None:
        with self._one_at_a_time:
            tail = self._inreach_tail(text, position) if device == "inreach" else ""
            exchange = self._stack.text(text + tail, NUMBERS[device])
            calls = self._sizes.weigh(exchange, NUMBERS[device])
            received = self._received()
            turn: Entry = {"text": text, "tail": tail, "brain": exchange.brain, "calls": calls}
            turn["isReport"] = exchange.is_report
            if not received[device]:
                turn["silence"] = why_no_reply(self._stack, NUMBERS[device], text + tail)
            self._note(device, received.pop(device), **turn)
            self._note_unasked(received)

    def wait(self, span: timedelta) -> None:
        if self._stack.scene is None:
            raise Invalid("Only a scene has a clock that can be moved.")
        with self._one_at_a_time:
            self._stack.set_now(_aws.now() + span)
            self._stack.run_schedules()
            self._note_unasked(self._received())

    def state(self) -> dict[str, Any]:
        with self._one_at_a_time:
            self._note_unasked(self._received())  # `sam local invoke` may have sent some
            scene = self._stack.scene
            return {
                "label": scene and scene.label,
                "now": self._clock_face(_aws.now()),
                "position": str(self._position),
                "webUrl": self._stack.web_url,
                "threads": {device: list(thread) for device, thread in self._threads.items()},
            }

    def _inreach_tail(self, text: str, position: str) -> str:
        if len(text) > INREACH_CHARACTERS:
            raise Invalid(f"An inReach sends at most {INREACH_CHARACTERS} characters.")
        if not position.strip():
            return " - Sent via Garmin inReach"
        found = find_position(position)
        if not found:
            raise Invalid("Give the inReach's position as coordinates, or leave it empty.")
        self._position = found.point
        return f" inreachlink.com/gLocal0 ({found.point})"

    def _received(self) -> dict[Device, list[Sent]]:
        new = self._stack.carrier.sent[self._seen :]
        self._seen += len(new)
        return {device: [one for one in new if one.to == to] for device, to in NUMBERS.items()}

    def _note_unasked(self, received: dict[Device, list[Sent]]) -> None:
        for device, sent in received.items():
            if sent:
                self._note(device, sent)

    def _note(self, device: Device, sent: Sequence[Sent], **turn: Any) -> None:
        replies: list[Entry] = []
        for one in sent:
            if one.image:
                self.pictures[path := f"/pictures/{one.id}.jpg"] = one.image
                replies.append({"picture": path, "page": one.context.get("link")})
            else:
                replies.append({"text": one.text, "order": self._stack.carrier.sent.index(one)})
        self._threads[device].append(
            {"at": self._clock_face(_aws.now()), "replies": replies, **turn}
        )

    def _clock_face(self, moment: datetime) -> dict[str, str]:
        local = moment.astimezone(time_zone_at(self._position))
        return {
            "day": f"{local:%a %b} {local.day}",
            "time": f"{local.hour % 12 or 12}:{local:%M} {'AM' if local.hour < 12 else 'PM'}",
            "zone": f"{local:%Z}",
        }
