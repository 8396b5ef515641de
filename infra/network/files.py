"""Opens an OpenStreetMap file of either kind."""

import gzip
import zlib
from codecs import BOM_UTF8
from datetime import UTC, datetime
from importlib.util import find_spec
from pathlib import Path

import orjson

from infra.network.extracts import CannotBuild, Extract
from infra.network.overpass import overpass_extract

OSMIUM_ENDINGS = (".pbf", ".osm", ".osm.gz", ".osm.bz2")


def open_extract(path: Path) -> Extract:
    """One that does not say when it was made is dated by the file."""
    try:
        saved_on = datetime.fromtimestamp(path.stat().st_mtime, UTC).date()
        if path.name.endswith(OSMIUM_ENDINGS):
            require_osmium()
            from infra.network.pbf import pbf_extract

            return pbf_extract(path, saved_on)
        body = path.read_bytes()
        body = gzip.decompress(body) if body.startswith(b"\x1f\x8b") else body
        return overpass_extract(path.name, orjson.loads(body.removeprefix(BOM_UTF8)), saved_on)
    except (OSError, EOFError, zlib.error) as error:
        raise CannotBuild(f"{path}: {getattr(error, 'strerror', None) or 'broken gzip'}") from None
    except orjson.JSONDecodeError:
        raise CannotBuild(f"{path}: neither whole Overpass JSON nor named .osm.pbf") from None


def require_osmium() -> None:
    if not find_spec("osmium"):
        raise CannotBuild("Reading .osm.pbf needs osmium. Run: make .venv/installed-network")
