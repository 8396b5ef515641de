"""An earlier release, taken from the history and built, to be measured beside this checkout."""

import subprocess
import sys
from pathlib import Path

from infra.aws.build import ROOT
from infra.local.runtime import PYTHON

_BUILD_ALL = """
from infra.aws.build import ROOT, build, functions
for function in functions().values():
    build(function.logical_id, ROOT / ".aws-sam/build" / function.logical_id)
"""


def built_release(commit: str) -> Path:
    """Its root. It has its own pinned libraries, and shares our Python and runtime client."""
    root = ROOT / ".bench_cache" / f"release-{commit}"
    if (root / "built").exists():
        return root
    print(f"Building release {commit} in {root}", flush=True)
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True, check=False)
    if archive.returncode:
        sys.exit(f"This needs a clone whose history has {commit}. Try: git fetch --unshallow")
    subprocess.run(["rm", "-rf", root], check=True)
    root.mkdir(parents=True)
    subprocess.run(["tar", "-x"], cwd=root, input=archive.stdout, check=True)
    (root / ".tools").symlink_to(ROOT / ".tools")
    subprocess.run([PYTHON, "-c", _BUILD_ALL], cwd=root, check=True)
    (root / "built").touch()
    return root
