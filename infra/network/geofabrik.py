"""Geofabrik's extracts of the states."""

from collections.abc import Iterator
from math import ceil
from pathlib import Path

import httpx2

from infra.network.build import Track
from infra.network.extracts import CannotBuild
from trailtext.clock import Deadline
from trailtext.geo.states import STATE_NAMES, state_code
from trailtext.settings import Settings

TIMEOUT_S = 4 * 3600  # California is over a gigabyte
SILENCE_S = 60
_CHUNK_BYTES = 1 << 20
_ELSEWHERE = {"AS", "GU", "MP"}  # Geofabrik files them under Oceania


class ExtractSettings(Settings):
    extracts_url: str = "https://download.geofabrik.de/north-america/us"


def file_names(states: str) -> list[str]:
    """From "WA,OR", or from their names."""
    names = []
    for given in filter(None, map(str.strip, states.split(","))):
        code = state_code(given.lower())
        if code is None or code in _ELSEWHERE:
            raise CannotBuild(f"There is no extract of a state {given!r}. Give codes, as in WA,OR.")
        name = "us-virgin-islands" if code == "VI" else STATE_NAMES[code].lower().replace(" ", "-")
        names.append(f"{name}-latest.osm.pbf")
    if not names:
        raise CannotBuild("--states names no state. Give codes, as in WA,OR.")
    return list(dict.fromkeys(names))


def download(client: httpx2.Client, name: str, folder: Path, track: Track) -> Path:
    """Never resumed, since the file is replaced every day."""
    url = f"{ExtractSettings.from_environment().extracts_url.rstrip('/')}/{name}"
    try:
        with (
            client.stream("GET", url, timeout=SILENCE_S, follow_redirects=True) as response,
            (folder / name).open("wb") as file,
        ):
            if response.status_code != 200:
                raise _failed(name, f"HTTP {response.status_code}")
            chunks = ceil(int(response.headers.get("content-length", 0)) / _CHUNK_BYTES)
            file.writelines(track(_chunks(response), f"Downloading {name} (MB)", chunks or None))
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise _failed(name, type(error).__name__) from None
    except OSError as error:
        raise CannotBuild(f"Cannot save {name} in {folder.parent}: {error.strerror}.") from None
    return folder / name


def _chunks(response: httpx2.Response) -> Iterator[bytes]:
    deadline = Deadline.after(TIMEOUT_S)
    for chunk in response.iter_bytes(_CHUNK_BYTES):
        if deadline.passed:
            raise httpx2.ReadTimeout("too slow")
        yield chunk


def _failed(name: str, cause: str) -> CannotBuild:
    setting = ExtractSettings.variable("extracts_url")
    return CannotBuild(f"Cannot download {name} ({cause}). Try again, or set {setting}.")
