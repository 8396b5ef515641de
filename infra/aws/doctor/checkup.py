"""Every check, in order. One that fails stops only those that depend on it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from anthropic import AnthropicBedrock

from infra.aws.deploy.account import open_account
from infra.aws.deploy.secrets import MODEL_KEY, stored_secrets
from infra.aws.deploy.steps import UPDATABLE, how_to_unstick
from infra.aws.doctor.findings import Diagnosis, checking, failed, passed
from infra.aws.doctor.model import check_models, operators_bedrock
from infra.aws.doctor.network import FOR_A_SCENE, check_network
from infra.aws.doctor.report import Recorder
from infra.aws.doctor.upstreams import KEYS, check_upstreams
from infra.aws.doctor.wiring import check_alarms, check_stack
from infra.local.scenes.scene import Scene
from infra.local.stack import LocalStack
from trailtext.clock import real_now
from trailtext.storage import Bucket

_PARAMETERS = {
    "TRAILTEXT_BEDROCK": "Bedrock",
    "TRAILTEXT_CONTACT": "Contact",
    "TRAILTEXT_MODEL": "Model",
    "TRAILTEXT_REGIONS": "Regions",
    "TRAILTEXT_SMALL_MODEL": "SmallModel",
    "TRAILTEXT_TRAILS": "Trails",
}


@dataclass
class Checkup:
    stack_name: str
    region: str | None
    scene: Scene | None  # with one, AWS is left alone
    link: str | None = None  # from an inReach, to try
    report_file: Path | None = None
    # What the deployed functions would use, in place of what the shell holds.
    _settings: dict[str, str] = field(default_factory=dict)
    _bedrock: AnthropicBedrock | None = None

    def findings(self) -> Iterator[Diagnosis]:
        if self.scene is None:
            yield from checking("AWS", self._deployment)
        with LocalStack(self.scene, self._settings) as local:
            if self.scene and (self.scene.network or not self.scene.report):  # a report has none
                yield from check_network(local.bucket, self.scene.now, FOR_A_SCENE)
            yield from self._upstreams()
            yield from check_models(self._bedrock)

    def _upstreams(self) -> Iterator[Diagnosis]:
        recorder = Recorder.from_environment(KEYS) if self.report_file else None
        yield from check_upstreams(self.scene is not None, self.link, recorder)
        if recorder and self.report_file:
            yield recorder.save(self.report_file)

    def _deployment(self) -> Iterator[Diagnosis]:
        account = open_account(self.region)
        yield passed("AWS", f"Account {account.id}, {account.region}.")
        self._bedrock = operators_bedrock(account)
        stack = account.stack(self.stack_name)
        if stack is None:
            fix = "Run trailtext deploy, or give --stack or --region."
            yield failed("Stack", f"There is no stack named {self.stack_name}.", fix)
            return
        if stack.status in UPDATABLE:
            yield passed("Stack", f"{stack.name} is {stack.status}.")
        else:
            yield failed("Stack", f"{stack.name} is {stack.status}.", how_to_unstick(stack))
        if not stack.outputs:
            return
        if "InboundTopic" not in stack.outputs:
            yield failed("Stack", f"{stack.name} is not TrailText's.", "Give another --stack.")
            return
        secrets = stored_secrets(account, stack.name)
        self._settings = {
            **{name: secrets.get(name, "") for name in (MODEL_KEY, *KEYS)},
            **{variable: stack.parameters[name] for variable, name in _PARAMETERS.items()},
        }
        yield from check_stack(account, stack, secrets)
        yield from checking("Alarms", partial(check_alarms, account, stack))
        yield from check_network(Bucket(account.client("s3"), stack.outputs["Bucket"]), real_now())
