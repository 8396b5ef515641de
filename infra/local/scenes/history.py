"""A scene's `perimeterHistory`, put through the real refresh."""

import logging
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from uuid import uuid4

from infra.local.scenes.files import digest
from infra.local.scenes.scene import Scene
from infra.local.scenes.upstreams import SceneUpstreams, addresses
from infra.local.server import serving
from trailtext.errors import Unavailable
from trailtext.sources.addresses import Addresses
from trailtext.sources.snapshots import Snapshots, history_key, lease_key
from trailtext.sources.wfigs import PERIMETERS
from trailtext.storage import Blob

KEY = history_key(PERIMETERS)

logger = logging.getLogger(__name__)
_replayed: dict[str, Blob | None] = {}  # by the times and the files' content


def replay_history(scene: Scene, snapshots: Snapshots) -> None:
    """Only the history is left, so the scene starts with no snapshot, as every other does."""
    past = sorted(scene.perimeter_history.items())
    name = digest((path for _, path in past), salt=str([moment for moment, _ in past]))
    if name not in _replayed:
        scratch = replace(snapshots.bucket, name=f"history-{uuid4().hex}")
        scratch.client.create_bucket(Bucket=scratch.name)
        for moment, path in past:
            _refresh(replace(snapshots, bucket=scratch), moment, path)
        _replayed[name] = scratch.get(KEY)
    if kept := _replayed[name]:
        snapshots.bucket.put(KEY, kept.body)


def _refresh(snapshots: Snapshots, moment: datetime, path: Path) -> None:
    then = Scene(label="then", now=moment, perimeters=path)
    with serving(SceneUpstreams(then, lambda: moment)) as url:
        served = Addresses.from_environment(addresses(url))
        upstream = replace(snapshots.upstream, now=moment, addresses=served)
        try:
            replace(snapshots, upstream=upstream).refresh_if_due(PERIMETERS)
        except Unavailable as error:
            logger.warning("The refresh refused %s: %s", path, error.reason)
            snapshots.leases.delete(lease_key(PERIMETERS))  # its rest ended long before the next
