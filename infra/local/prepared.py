"""Keeps a scene's packed feeds on disk, so that only its first run pays for fetching them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

import layers_store
import trailtext
from functions import _aws
from infra import local
from infra.local.scenes.scene import Scene, cache_folder
from infra.local.stack import LocalStack
from trailtext.domain.gaps import DataKind
from trailtext.sources.catalogue import providing
from trailtext.sources.snapshots import FOLDER


@contextmanager
def prepared_feeds(scene: Scene, stack: LocalStack) -> Iterator[None]:
    bucket = stack.bucket
    folder = cache_folder() / "feeds" / sha256(scene.fingerprint().encode()).hexdigest()[:16]
    suffix = f".{_code_version()}"
    kept = {FOLDER + path.stem: path for path in folder.glob(f"*{suffix}")}
    for key, path in kept.items():
        bucket.put(key, path.read_bytes())
    for feed in providing(DataKind.PERIMETERS):  # the large ones
        if FOLDER + feed.key not in kept:
            stack.upstreams.load(feed.key)
    yield
    if _aws.now() != scene.now:
        return  # the clock was moved, so these feeds hold fires that the scene's start does not
    with suppress(OSError):  # a cache that cannot be written only makes the next run slower
        for key in set(bucket.keys(FOLDER)) - kept.keys():
            if blob := bucket.get(key):
                _replace(folder / (key.removeprefix(FOLDER) + suffix), blob.body)


def _replace(path: Path, body: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    for outdated in path.parent.glob(f"{path.stem}.*"):
        outdated.unlink(missing_ok=True)
    unfinished = path.with_name(f"unfinished-{os.getpid()}")
    unfinished.write_bytes(body)
    unfinished.replace(path)


def _code_version() -> str:
    """Changes when any code that makes a snapshot does."""
    library = Path(trailtext.__path__[0])
    folders = (
        library / "sources",
        library / "geo",
        Path(layers_store.__path__[0]),
        Path(local.__path__[0]),
    )
    paths = [
        library / "trails/trails.toml",
        *(path for one in folders for path in one.rglob("*.py")),
    ]
    stamps = sorted((path.name, path.stat().st_mtime_ns) for path in paths)
    return sha256(repr(stamps).encode()).hexdigest()[:12]
