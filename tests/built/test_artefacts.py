import json
import os
import subprocess

import pytest

from infra.aws.build import MAX_BYTES, ROOT, size_bytes
from infra.aws.template import functions
from infra.local.runtime import BUILD, artefact
from infra.local.sam_local import offer_to_sam
from infra.local.scenes.demo import demo_scene

ONE_OF_EACH = {function.bundle: artefact(function) for function in functions().values()}

# Everything that `sam local invoke` does to a function's environment before it wants Docker.
AS_SAM_WOULD = """
import json, sys
from samcli.commands.local.lib.local_lambda import LocalLambdaRunner
from samcli.lib.providers.sam_function_provider import SamFunctionProvider
from samcli.lib.providers.sam_stack_provider import SamLocalStackProvider

provider = SamFunctionProvider(SamLocalStackProvider.get_stacks(sys.argv[1])[0])
runner = LocalLambdaRunner(None, provider, ".", ".", env_vars_values=json.load(open(sys.argv[2])))
print(json.dumps(runner._make_env_vars(provider.get("RunCode")).resolve()))
"""


@pytest.mark.parametrize("bundle", ONE_OF_EACH)
def test_an_artefact_is_small_and_holds_only_what_runs(bundle):
    folder = ONE_OF_EACH[bundle]
    paths = list(folder.rglob("*"))
    assert size_bytes(folder) < MAX_BYTES
    assert not {"infra", "bench", "moto", "pytest", "docs"} & {one.name for one in folder.iterdir()}
    assert [one for one in paths if one.name == "tests" or one.name.startswith(".env")] == []
    assert all(path.stat().st_mode & 0o004 for path in paths)


@pytest.mark.parametrize("bundle", ONE_OF_EACH)
def test_code_is_compiled_for_lambdas_python_and_platform(bundle):
    folder = ONE_OF_EACH[bundle]
    for source in folder.rglob("*.py"):
        header = (source.parent / "__pycache__" / f"{source.stem}.cpython-313.pyc").read_bytes()
        assert header[4] == 1  # by hash, and unchecked
    tags = {path.name.split(".")[-2] for path in folder.rglob("*.cpython-*.so")}
    assert tags == {"cpython-313-x86_64-linux-gnu"}


def test_sam_passes_the_environment_file_on_to_the_function(open_stack, tmp_path):
    offer_to_sam(open_stack(demo_scene()), given := tmp_path / "env.json")
    variables = json.loads(given.read_text())
    python = ROOT / ".tools" / "sam" / "bin" / "python"
    command = [python, "-c", AS_SAM_WOULD, BUILD / "template.yaml", given]
    printed = subprocess.check_output(command, env=os.environ)
    assert json.loads(printed).items() >= variables["RunCode"].items()
    assert variables["RunCode"]["MONTY_BIN"] == "/var/task/bin/monty"
