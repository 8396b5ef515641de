"""Telling whether two outlines are the very same."""

from collections.abc import Iterator
from hashlib import sha256
from itertools import pairwise

from layers_store.features import Features


def digests(outlines: Features) -> Iterator[str]:
    """Of each one's vertices, and of how they make rings and parts."""
    for first, last in pairwise(outlines.feature_offsets.tolist()):
        parts = outlines.part_offsets[first : last + 1]
        rings = outlines.ring_offsets[parts[0] : parts[-1] + 1]
        digest = sha256(outlines.xy[rings[0] : rings[-1]].tobytes())
        digest.update((parts - parts[0]).tobytes() + (rings - rings[0]).tobytes())
        yield digest.hexdigest()[:32]
