import json
import os
import shutil
import subprocess
import sys

import httpx2
import pytest

from infra.aws.deploy.steps import PINNED_SAM
from infra.aws.template import functions, resolve, template_path
from infra.local.cloud import name_resources
from infra.local.sam_local import ENVIRONMENT, EVENTS, HOST, PORT, offer_to_sam
from infra.local.scenes.demo import demo_scene
from infra.local.scripted_claude import ScriptedClaude, environment, say
from infra.local.server import serving
from tests.infra.local.examples import MILE, SECRETS, wrong_answers

pytestmark = pytest.mark.long

ROOT = template_path().parent
# SAM's own command line, as far as the container: it prints the environment that it would pass.
SAM_UNTIL_DOCKER = """
import json, os, sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and os._exit(9))
from samcli.cli.main import cli
from samcli.commands.local.cli_common.invoke_context import InvokeContext
from samcli.commands.local.lib.local_lambda import LocalLambdaRunner
from samcli.lib.utils import version_checker

def invoke(self, name, **_):
    print(json.dumps(self._make_env_vars(self.provider.get(name)).resolve()))

version_checker.fetch_and_compare_versions = lambda: None
InvokeContext._add_account_id_to_global = lambda self: None  # which would ask STS
InvokeContext._get_container_manager = lambda *_, **__: None
InvokeContext.lambda_runtime = None
LocalLambdaRunner.invoke = invoke
cli(sys.argv[1:], prog_name="sam")
"""


def unpacked(variables):
    """As a function sees them, once its package is imported."""
    show = "import functions, json, os; print(json.dumps(dict(os.environ)))"
    return json.loads(
        subprocess.check_output([sys.executable, "-c", show], env=variables, cwd=ROOT)
    )


def test_every_function_has_an_event_file():
    assert {path.stem for path in EVENTS.glob("*.json")} == set(functions())


def test_every_handler_answers_its_event_file(open_stack):
    with serving(ScriptedClaude(say(MILE))) as url:
        stack = open_stack(demo_scene(), TRAILTEXT_BRAIN="rules", **environment(url), **SECRETS)
        assert wrong_answers(stack) == {}
    *answer, picture = stack.carrier.sent  # and no link, as the failed MMS's map is not stored
    assert "Alder Fire" in answer[0].text
    assert picture.image


def test_the_environment_file_needs_one_port_and_holds_no_model_key(open_stack, tmp_path):
    stack = open_stack(demo_scene(), ANTHROPIC_API_KEY="private")
    offer_to_sam(stack, tmp_path / "env.json")
    text = (tmp_path / "env.json").read_text()
    variables = unpacked(json.loads(text)["HazardsNear"])
    assert "private" not in text
    assert variables["TRAILTEXT_TABLE"] == stack.known["Table"]
    assert variables["TRAILTEXT_PERIMETERS_URL"].startswith(variables["AWS_ENDPOINT_URL"])
    avalanche = variables["TRAILTEXT_AVALANCHE_URL"].replace(HOST, "127.0.0.1")
    assert httpx2.get(avalanche, headers={"User-Agent": "TrailText"}).json()["features"]


def test_a_deployed_function_has_no_local_setting():
    for function in functions().values():
        deployed = resolve(function.variables, name_resources("https://example.com"))
        assert ("AWS_ENDPOINT_URL" in deployed, deployed["LOCAL_OVERRIDES"]) == (False, "")


@pytest.mark.parametrize("has_samconfig", [True, False])
def test_a_plain_sam_local_invoke_gets_the_local_stack(demo, tmp_path, has_samconfig):
    python = (ROOT / PINNED_SAM).with_name("python")
    if not python.exists():
        pytest.skip("make build installs SAM")
    for name in ["template.yaml", "samconfig.toml"][: 1 + has_samconfig]:
        shutil.copy(ROOT / name, tmp_path)
    offer_to_sam(demo, tmp_path / ENVIRONMENT)
    shell = {
        "PATH": os.environ["PATH"],
        "HOME": str(tmp_path),
        "SAM_CLI_TELEMETRY": "0",
        "AWS_EC2_METADATA_DISABLED": "true",
        **dict.fromkeys(
            ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"], "yours"
        ),
    }

    command = [python, "-B", "-c", SAM_UNTIL_DOCKER, "local", "invoke", "GenerateMap"]
    given = unpacked(json.loads(subprocess.check_output(command, cwd=tmp_path, env=shell)))

    assert "yours" not in given.values()
    if has_samconfig:
        assert given["AWS_ENDPOINT_URL"] == demo.aws.url.replace("127.0.0.1", HOST)
        assert (given["TRAILTEXT_TABLE"], given["TRAILTEXT_LABEL"]) == (demo.known["Table"], "DEMO")
    else:
        assert given["AWS_ENDPOINT_URL"] == f"http://{HOST}:{PORT}"


def test_make_invoke_keeps_sam_itself_from_the_shells_account(tmp_path):
    (tmp_path / ".aws-sam/build").mkdir(parents=True)
    for made in (ENVIRONMENT, ".aws-sam/build/template.yaml"):
        (tmp_path / made).touch()
    (sam := tmp_path / "sam").write_text("#!/bin/sh\nenv")
    sam.chmod(0o755)
    shell = os.environ | dict.fromkeys(["AWS_PROFILE", "AWS_ACCESS_KEY_ID"], "yours")

    command = [sys.executable, "-m", "infra.local.sam_local", "generate_map", sam]
    given = subprocess.check_output(command, cwd=tmp_path, env=shell, text=True)

    assert "=yours" not in given
    assert f"AWS_ENDPOINT_URL_STS=http://127.0.0.1:{PORT}" in given.split()
