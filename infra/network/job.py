"""An operator's build: from states and files to a bucket."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from infra.network import geofabrik
from infra.network.build import Track, build
from infra.network.climb import no_heights, served_heights
from infra.network.extracts import CannotBuild
from infra.network.files import open_extract, require_osmium
from infra.network.publish import publish
from trailtext.clock import real_now
from trailtext.errors import Unavailable
from trailtext.routing.tile_format import NetworkIndex
from trailtext.sources.addresses import Addresses
from trailtext.sources.http import new_client
from trailtext.storage import Bucket


class Job:
    """Making one checks all that can be checked without a download."""

    def __init__(self, states: str | None, files: Sequence[Path] = (), with_climb: bool = True):
        self.downloads = [] if states is None else geofabrik.file_names(states)
        if self.downloads:
            require_osmium()
        self._extracts = [open_extract(path) for path in files]
        self._with_climb = with_climb

    def run(self, bucket: Bucket, contact: str, track: Track) -> NetworkIndex:
        with TemporaryDirectory(prefix="trailtext-") as folder, new_client(contact) as client:
            paths = [geofabrik.download(client, one, Path(folder), track) for one in self.downloads]
            extracts = [*self._extracts, *map(open_extract, paths)]
            served = partial(served_heights, client, Addresses.from_environment().terrain_url)
            heights = served if self._with_climb else no_heights
            try:
                return publish(bucket, build(extracts, heights, real_now(), track))
            except Unavailable as error:
                fix = "Try again, or run trailtext network build with --no-climb."
                raise CannotBuild(
                    f"Terrain tiles are unavailable ({error.reason}). {fix}"
                ) from None


def summary(index: NetworkIndex) -> str:
    edges = sum(tile.edges for tile in index.tiles)
    return (
        f"{edges:,} edges in {len(index.tiles):,} tiles, "
        f"from {', '.join(index.extracts)}, mapped on {index.mapped_on}."
    )
