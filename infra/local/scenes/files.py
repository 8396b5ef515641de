"""Reading a scene's files, and keeping what is made from them."""

import csv
import gzip
import io
import os
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable
from functools import cache
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar
from uuid import uuid4

import orjson

T = TypeVar("T")

_GZIP_MAGIC = b"\x1f\x8b"


class BadScene(ValueError):
    """Its text is one line that names the file and the cause."""


def read_bytes(path: Path, limit: int = -1) -> bytes:
    """The content, unzipped if it is gzip whatever the file is called."""
    try:
        with path.open("rb") as file:
            zipped = file.peek(2).startswith(_GZIP_MAGIC)
            return (gzip.GzipFile(fileobj=file) if zipped else file).read(limit)
    except (OSError, EOFError, zlib.error) as error:
        raise BadScene(f"{path}: {getattr(error, 'strerror', None) or 'broken gzip'}") from None


def read_utf8(path: Path, limit: int = -1) -> bytes:
    return read_bytes(path, limit).removeprefix(BOM_UTF8)


def read_json(path: Path) -> Any:
    try:
        return orjson.loads(read_utf8(path))
    except orjson.JSONDecodeError as error:
        raise BadScene(f"{path}: not JSON ({error.msg}, line {error.lineno})") from None


def read_features(path: Path) -> list[dict[str, Any]]:
    match read_json(path):
        case {"exceededTransferLimit": True} | {"properties": {"exceededTransferLimit": True}}:
            raise BadScene(f"{path}: only one page of a longer answer")
        case {"features": list(features)} as collection if "error" not in collection:
            return features
        case {"type": "Feature"} as feature:
            return [feature]
    raise BadScene(f"{path}: not a GeoJSON FeatureCollection")


def read_rows(path: Path) -> list[dict[str, str]]:
    try:
        header, *rows = filter(None, csv.reader(io.StringIO(read_utf8(path).decode(), newline="")))
        header = [name.strip() for name in header]
        return [dict(zip(header, row, strict=True)) for row in rows]
    except (csv.Error, ValueError):
        raise BadScene(f"{path}: not UTF-8 CSV with the same columns in every row") from None


def once(load: Callable[[], T]) -> Callable[[], T]:
    """Load at first use, and only once though requests arrive side by side."""
    lock, remembered = Lock(), cache(load)

    def loaded() -> T:
        with lock:
            return remembered()

    return loaded


def digest(paths: Iterable[Path], salt: str = "") -> str:
    whole = sha256(salt.encode())
    for path in paths:
        whole.update(path.name.encode() + sha256(path.read_bytes()).digest())
    return whole.hexdigest()[:16]


def cache_folder() -> Path:
    """Anything in it can be made again. It may not exist yet."""
    chosen = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return (chosen if chosen.is_absolute() else Path.home() / ".cache") / "trailtext"


def write_whole(path: Path, content: bytes) -> None:
    """Another process, reading or writing the same file, never meets half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid4().hex}")
    draft.write_bytes(content)
    draft.replace(path)
