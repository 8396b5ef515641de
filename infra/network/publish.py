"""Replaces a bucket's network. Until the index is written, readers have the old one, whole."""

from collections.abc import Iterable
from contextlib import suppress

from infra.network.build import Built
from infra.network.extracts import CannotBuild
from trailtext.routing.tile_format import FOLDER, INDEX_KEY, NetworkIndex
from trailtext.storage import AWS_ERRORS, Bucket


def publish(bucket: Bucket, objects: Iterable[Built]) -> NetworkIndex:
    """The index is the last of the objects."""
    tiles: set[str] = set()
    try:
        for key, body in objects:
            if key != INDEX_KEY:
                tiles.add(key)
                bucket.put(key, body)
        stored = set(bucket.keys(FOLDER))
        if not tiles <= stored:
            raise CannotBuild("Another build finished during this one, and its network stands.")
    except BaseException:
        with suppress(*AWS_ERRORS):  # the next build removes whatever is left
            _delete(bucket, tiles)
        raise
    bucket.put(INDEX_KEY, body, "application/json")
    _delete(bucket, stored - tiles - {INDEX_KEY})
    return NetworkIndex.model_validate_json(body)


def _delete(bucket: Bucket, keys: Iterable[str]) -> None:
    for key in keys:
        bucket.delete(key)
