import subprocess

import pytest

from infra.aws.build import PACKAGES, ROOT, own_files
from infra.aws.template import functions


def test_bundles_pin_the_versions_that_the_tests_run_with():
    tested = {line.split()[0] for line in (ROOT / "constraints.txt").read_text().splitlines()}
    for bundle in {function.bundle for function in functions().values()}:
        pins = set((ROOT / "requirements" / f"{bundle}.txt").read_text().splitlines())
        assert pins <= tested, f"{bundle}: run `make pin`"


def test_stray_files_are_not_shipped(tmp_path):
    for name in ("kept.py", "prompt.txt", ".env.txt", "map.jpg", "__pycache__/kept.pyc", "key.pem"):
        (path := tmp_path / "trailtext" / name).parent.mkdir(exist_ok=True)
        path.touch()
    assert [path.name for path in own_files(tmp_path)] == ["kept.py", "prompt.txt"]


def test_every_file_of_ours_that_git_tracks_is_shipped():
    if not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    listing = subprocess.check_output(["git", "ls-files", *PACKAGES], cwd=ROOT, text=True)
    assert {ROOT / name for name in listing.splitlines()} - set(own_files()) == set()
