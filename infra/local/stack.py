"""The whole service on this computer, running the same handlers that are deployed."""

import json
import logging
import os
import secrets
import sys
import uuid
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from functions import _aws, _sources
from functions._telemetry import logger
from functions._toolbox import toolbox_of
from infra.aws.template import functions, resolve
from infra.local import events
from infra.local.aws import LocalAws
from infra.local.carrier import LocalCarrier, Sent
from infra.local.clocks import SkippingTime, Time, keeping
from infra.local.cloud import OFFLINE_AWS, name_resources
from infra.local.environment import borrowed_environment
from infra.local.router import InvocationFailed, Router
from infra.local.scenes.history import replay_history
from infra.local.scenes.network import network_objects
from infra.local.scenes.scene import Scene
from infra.local.scenes.upstreams import SceneUpstreams, addresses, trails_in
from infra.local.server import HttpRequest, HttpResponse, serving
from trailtext.clock import Deadline
from trailtext.settings import StackSettings
from trailtext.sms.numbers import conversation_id_of
from trailtext.sms.outbound.pace import PaceSettings
from trailtext.state.outbox import Outbox
from trailtext.state.routes import RouteStore
from trailtext.storage import Bucket, Table
from trailtext.tools.call import Call, Context, Step
from trailtext.tools.registry import TOOLS
from trailtext.tools.toolbox import Toolbox

if TYPE_CHECKING:
    from trailtext.trails.route_files.course import Course

HIKER = "+12065550123"

# Nobody pays for a local text or waits on a radio. The shell's own values still win.
LOCAL_DEFAULTS = {
    "TRAILTEXT_REGIONS": "all",
    "TRAILTEXT_TRAILS": "all",
    "TRAILTEXT_MESSAGES_PER_SECOND": "1000",
    "TRAILTEXT_RECIPIENT_GAP_S": "0",
    "TRAILTEXT_SPLIT_WAIT_S": "0",
    "TRAILTEXT_SENDER_TEXTS_PER_DAY": "100000",
    "TRAILTEXT_SERVICE_TEXTS_PER_DAY": "100000",
    "TRAILTEXT_EMERGENCY_WAIT_S": "10",  # moto is slow to start
    "POWERTOOLS_METRICS_DISABLED": "true",
    "POWERTOOLS_LOG_LEVEL": "ERROR",
}


@dataclass(frozen=True)
class RoundTrip:
    """One text, and what came back."""

    text: str
    replies: list[str]
    jpeg: bytes | None
    brain: str
    steps: list[Step]  # the brain's calls
    own_steps: Sequence[Step] = ()  # and the service's
    is_report: bool = False  # on a hiker whom the sender follows, so its calls are not kept


class LocalStack:
    """With no scene the data is live. One stack runs at a time, as it borrows the environment."""

    def __init__(
        self,
        scene: Scene | None,
        settings: Mapping[str, str] | None = None,
        aws_port: int = 0,
        time: Time | None = None,
    ) -> None:
        self.time = time or SkippingTime()
        self._aws_port = aws_port
        self.scene = scene
        self._settings = dict(settings or {})
        self._running = ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as running:
            running.enter_context(keeping(self.time))
            self.web_url = running.enter_context(serving(self._serve_web))
            aws_url = running.enter_context(
                serving(lambda request: self.aws(request), self._aws_port)
            )
            self.known = name_resources(self.web_url)
            self.overrides = self._overrides(aws_url, self._serve_scene(running))
            deployed = {
                name: str(value)
                for function in functions().values()
                for name, value in resolve(function.variables, self.known).items()
            }
            # A variable that the template leaves at a default may be set from the shell.
            own = {name: value for name, value in deployed.items() if name not in os.environ}
            running.enter_context(borrowed_environment(own | self.overrides))
            self.router = Router(os.environ["TRAILTEXT_FUNCTION_PREFIX"])
            self.carrier = LocalCarrier(
                self._read_object, PaceSettings.from_environment().messages_per_second
            )
            self.aws = LocalAws(aws_url, self.known, self.router, self.carrier, self.time)
            running.callback(self.aws.close)
            if self.scene:
                self.aws.stock("network/", partial(network_objects, self.scene))
            _log_to_standard_error()
            if self.scene and self.scene.perimeter_history:
                replay_history(self.scene, _sources.sources(Deadline.after(600)).snapshots)
            self._running = running.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

    @property
    def table(self) -> Table:
        return Table(self.aws.own_client("dynamodb"), self.known["Table"], _aws.now)

    @property
    def bucket(self) -> Bucket:
        return Bucket(self.aws.own_client("s3"), self.known["Bucket"])

    def set_now(self, now: datetime) -> None:
        os.environ["TRAILTEXT_NOW"] = self.overrides["TRAILTEXT_NOW"] = now.isoformat()

    def conversation_id(self, sender: str = HIKER) -> str:
        return conversation_id_of(sender, os.environ["TRAILTEXT_HASH_KEY"])

    def text(self, body: str, sender: str = HIKER, message_id: str | None = None) -> RoundTrip:
        """Send a text as the carrier would, and wait for all that follows from it."""
        message_id = message_id or str(uuid.uuid4())
        already_sent = len(self.carrier.sent)
        self.aws.publish(self.known["InboundTopic"], events.inbound_text(sender, body, message_id))
        self.aws.settle()
        sent = [one for one in self.carrier.sent[already_sent:] if one.to == sender]
        reply = Outbox.of_conversation(self.table, self.conversation_id(sender)).get(message_id)
        return RoundTrip(
            text=body,
            replies=[one.text for one in sent if one.text],
            jpeg=next((one.image for one in sent if one.image), None),
            brain=reply.brain if reply else "none",
            steps=reply.steps if reply else [],
            own_steps=reply.own_steps if reply else [],
            is_report=bool(reply and reply.permit),
        )

    def save_route(self, course: "Course", conversation_id: str) -> None:
        """As an upload does."""
        from trailtext.locate.own_route import OwnRoute

        keep_for = StackSettings.from_environment().keep_for
        OwnRoute(RouteStore(self.table, self.bucket, conversation_id)).save(course, keep_for)

    def run_schedules(self) -> list[Sent]:
        """Run each scheduled function once, in the template's order. Returns what was sent."""
        already_sent = len(self.carrier.sent)
        for function in functions().values():
            for schedule in function.events("Schedule"):
                given = resolve(schedule.get("Input"), self.known)
                self.router.invoke(function.name, json.loads(given) if given else self._tick())
                self.aws.settle()
        return self.carrier.sent[already_sent:]

    def call(self, *calls: tuple[str, Any], sender: str = HIKER) -> list[Step]:
        """Call tools in order, as one turn."""
        return self.toolbox(sender).run([Call(name=name, arguments=given) for name, given in calls])

    def toolbox(self, sender: str = HIKER) -> Toolbox:
        keep_for = StackSettings.from_environment().keep_for
        context = Context(
            conversation_id=self.conversation_id(sender),
            attempt_id=uuid.uuid4().hex,
            keep_for_s=int(keep_for.total_seconds()),
            is_direct=True,
        )
        return toolbox_of(TOOLS, context, Deadline.after(600))

    def picture(self, step: Step) -> bytes:
        picture = step.outcome.picture or step.outcome.shown
        blob = self.bucket.get(picture.key) if picture else None
        if blob is None:
            raise LookupError(f"{step.name} made no picture: {step.outcome.result}")
        return blob.body

    def _tick(self) -> events.Event:
        return {
            "version": "0",
            "id": str(uuid.uuid4()),
            "source": "aws.events",
            "detail-type": "Scheduled Event",
            "time": f"{_aws.now().astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
            "detail": {},
        }

    def _overrides(self, aws_url: str, scene: Mapping[str, str]) -> dict[str, str | None]:
        """What every function's environment holds here, on top of the template's variables."""
        elsewhere = ("AWS_ENDPOINT_URL_", "AWS_IGNORE_CONFIGURED", "AWS_USE_")
        no_proxy = os.environ.get("no_proxy") or os.environ.get("NO_PROXY", "")
        trails = {"TRAILTEXT_TRAILS": ",".join(trails_in(self.scene))} if self.scene else {}
        defaults = LOCAL_DEFAULTS | trails
        return {
            **{name: os.environ.get(name, value) for name, value in defaults.items()},
            **{name: None for name in os.environ if name.startswith(elsewhere)},
            **OFFLINE_AWS,
            "AWS_ENDPOINT_URL": aws_url,
            "no_proxy": f"127.0.0.1,{no_proxy}".rstrip(","),
            "TRAILTEXT_TABLE": self.known["Table"],
            "TRAILTEXT_BUCKET": self.known["Bucket"],
            "TRAILTEXT_PHONE_NUMBER": self.known["PhoneNumber"],
            "TRAILTEXT_CARRIER": "aws",  # never Twilio's real one, unless asked for in `settings`
            "TRAILTEXT_SECRETS_PATH": "",
            "TRAILTEXT_HASH_KEY": secrets.token_hex(16),
            **scene,
            **self._settings,
        }

    def _serve_scene(self, running: ExitStack) -> dict[str, str]:
        if self.scene is None:
            return {}
        self.upstreams = SceneUpstreams(self.scene, _aws.now)
        running.callback(self.upstreams.close)
        return addresses(running.enter_context(serving(self.upstreams))) | {
            "TRAILTEXT_LABEL": self.scene.label,
            "TRAILTEXT_CREDIT": self.scene.credit,
            "TRAILTEXT_NOW": self.scene.now.isoformat(),
        }

    def _serve_web(self, request: HttpRequest) -> HttpResponse:
        try:
            reply = self.router.invoke("web", events.function_url_event(request))
        except InvocationFailed:
            return HttpResponse(502, b"Internal Server Error")
        return events.function_url_response(reply)

    def _read_object(self, address: str) -> bytes | None:
        prefix = self.bucket.uri("")
        blob = self.bucket.get(address.removeprefix(prefix)) if address.startswith(prefix) else None
        return blob.body if blob else None


class _StandardError:
    """Follows `sys.stderr`, which a progress display replaces for a while."""

    def write(self, text: str) -> None:
        sys.stderr.write(text)


def _log_to_standard_error() -> None:
    """Lambda collects standard output. Here that belongs to the command."""
    if isinstance(handler := logger.registered_handler, logging.StreamHandler):
        handler.setStream(_StandardError())
    logger.setLevel(os.environ["POWERTOOLS_LOG_LEVEL"])
