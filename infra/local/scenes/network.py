"""A scene's trail network: made by the real build, and kept on disk."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import BadZipFile, ZipFile

import infra
import trailtext
from infra.local.scenes.files import BadScene, cache_folder, digest, write_whole
from infra.local.scenes.scene import Scene
from infra.local.server import serving

if TYPE_CHECKING:
    from infra.network.climb import Heights

_CODE = (  # that has a say in the tiles
    *sorted(Path(infra.__path__[0]).glob("network/*.py")),
    Path(infra.__path__[0], "local/scenes/services/terrarium.py"),
    *(
        Path(trailtext.__path__[0], f"{name}.py")
        for name in ("routing/tile_format", "sources/fields", "sources/names", "sources/terrain")
    ),
)


def network_objects(scene: Scene) -> dict[str, bytes]:
    """What the bucket holds after a build, by key."""
    if not scene.network:
        return {}
    name = f"network-{digest([*scene.network, *scene.terrain, *_CODE])}"
    kept = cache_folder() / f"{name}.zip"
    with suppress(OSError, BadZipFile), ZipFile(kept) as archive:
        return {key: archive.read(key) for key in archive.namelist()}
    objects, file = _built(scene, name), BytesIO()
    with ZipFile(file, "w") as archive:
        for key, body in objects.items():
            archive.writestr(key, body)
    with suppress(OSError):  # the cache only saves time
        write_whole(kept, file.getvalue())
    return objects


def _built(scene: Scene, name: str) -> dict[str, bytes]:
    # Most runs find the tiles in the cache, and need not pay for these imports.
    from infra.network.build import build
    from infra.network.climb import no_heights
    from infra.network.extracts import CannotBuild
    from infra.network.files import open_extract

    try:
        extracts = [open_extract(path) for path in scene.network]
        if not scene.terrain:
            return dict(build(extracts, no_heights, scene.now))
        with _heights_of(scene, name) as heights:
            return dict(build(extracts, heights, scene.now))
    except CannotBuild as error:
        raise BadScene(str(error)) from None


@contextmanager
def _heights_of(scene: Scene, name: str) -> Iterator["Heights"]:
    """From a server of its own: the build came before the scene's faults began."""
    import httpx2

    from infra.local.scenes.services.terrarium import Terrarium
    from infra.network.climb import served_heights

    terrain = Terrarium(scene.terrain)
    terrain.load()
    with (
        serving(lambda request: terrain.tile(request.path, request)) as url,
        httpx2.Client(trust_env=False) as client,
    ):
        yield partial(served_heights, client, f"{url}/{{z}}/{{x}}/{{y}}.png?{name}")
