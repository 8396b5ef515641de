"""Builds a function's artefact, for `sam build`. Each bundle is made once and then linked."""

import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

from infra.aws.template import functions

ROOT = Path(__file__).parents[2]
BUNDLES = ROOT / ".aws-sam" / "bundles"
UV = ROOT / ".tools" / "uv" / "bin" / "uv"
PLATFORM = "x86_64-manylinux_2_34"  # Amazon Linux 2023
TASK_ROOT = "/var/task"
MAX_BYTES = 200_000_000  # Lambda's limit is 250 MB

PACKAGES = ("functions", "layers_store", "trailtext")
SHIPPED = frozenset({".css", ".html", ".js", ".json", ".po", ".py", ".toml", ".txt"})
# botocore describes over 400 services, in most of its size.
SERVICES = frozenset(
    {"dynamodb", "kms", "lambda", "pinpoint-sms-voice-v2", "s3", "sns", "sqs", "ssm"}
)


class BuildFailed(Exception):
    """The text says what to do."""


def build(logical_id: str, destination: Path) -> None:
    (function,) = (one for one in functions().values() if one.logical_id == logical_id)
    runtime = function.properties["Runtime"]
    if runtime != f"python{sys.version_info.major}.{sys.version_info.minor}":
        raise BuildFailed(f"Bytecode for {runtime} needs {runtime}. Set LAMBDA_PYTHON in Makefile.")
    BUNDLES.mkdir(parents=True, exist_ok=True)
    with (BUNDLES / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # for `sam build --parallel`
        for part in (_dependencies(function.bundle), _own_code()):
            shutil.copytree(part, destination, copy_function=_link, dirs_exist_ok=True)
    if (size := size_bytes(destination)) > MAX_BYTES:
        raise BuildFailed(
            f"{function.name} is {size / 1e6:.0f} MB, over the limit of {MAX_BYTES / 1e6:.0f}. "
            f"Trim requirements/{function.bundle}.in."
        )


def size_bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def own_files(root: Path = ROOT) -> Iterator[Path]:
    """Chosen by kind, so that a stray `.env` or a saved map is never deployed."""
    for package in PACKAGES:
        for path in sorted((root / package).rglob("*")):
            hidden = any(part.startswith(".") for part in path.relative_to(root).parts)
            if path.suffix in SHIPPED and not hidden:
                yield path


def _dependencies(bundle: str) -> Path:
    pins = ROOT / "requirements" / f"{bundle}.txt"
    folder = _folder(bundle, [pins])
    if not folder.exists():
        work = _start(bundle)
        _run(
            *(UV, "pip", "install", "--quiet", "--python", sys.executable),
            *("--python-platform", PLATFORM, "--only-binary", ":all:", "--link-mode", "copy"),
            *("--no-deps", "--requirement", pins, "--target", work),
        )
        _prune(work)
        _finish(work, folder)
    return folder


def _own_code() -> Path:
    files = list(own_files())
    folder = _folder("own", files)
    if not folder.exists():
        work = _start("own")
        for path in files:
            copy = work / path.relative_to(ROOT)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
        _finish(work, folder)
    return folder


def _folder(name: str, inputs: list[Path]) -> Path:
    """Named for what goes into it, so that it is made again when that changes."""
    digest = sha256(sys.implementation.cache_tag.encode())
    for path in (Path(__file__), *inputs):
        digest.update(str(path.relative_to(ROOT)).encode() + path.read_bytes())
    return BUNDLES / name / digest.hexdigest()[:16]


def _start(name: str) -> Path:
    shutil.rmtree(BUNDLES / name, ignore_errors=True)
    work = BUNDLES / name / "unfinished"
    work.mkdir(parents=True)
    return work


def _finish(work: Path, folder: Path) -> None:
    # A zip rounds file times, which would make ordinary bytecode look out of date.
    _run(
        *(sys.executable, "-m", "compileall", "-q", "-j", "0"),
        *("--invalidation-mode", "unchecked-hash", "-s", work, "-p", TASK_ROOT, work),
    )
    for path in work.rglob("*"):  # Lambda runs as another user, whatever the builder's umask
        path.chmod(0o755 if path.stat().st_mode & 0o100 else 0o644)
    work.rename(folder)


def _prune(work: Path) -> None:
    services = (work / "botocore" / "data").glob("*/")
    unused = [one for one in services if one.name not in SERVICES]
    for folder in (*unused, *work.glob("**/tests/"), *work.glob("**/__pycache__/")):
        shutil.rmtree(folder, ignore_errors=True)  # one may be inside another
    # Scripts name the builder's Python. The sandbox's worker is a program of its own.
    scripts = [one for one in work.glob("bin/*") if one.name != "monty"]
    for path in (*scripts, *work.glob(".lock"), *work.glob("zstandard/_cffi*.so")):  # PyPy's
        path.unlink()


def _link(source: str, destination: str) -> None:
    try:
        os.link(source, destination)
    except OSError:  # another file system
        shutil.copy2(source, destination)


def _run(*command: str | Path) -> None:
    if subprocess.run(command, check=False).returncode:
        raise BuildFailed(f"This failed: {' '.join(map(str, command))}")


if __name__ == "__main__":
    try:
        build(sys.argv[1], Path(sys.argv[2]))
    except BuildFailed as error:
        sys.exit(str(error))
