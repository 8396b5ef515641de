"""Which hotspots each fire's outline explains: measured at a refresh, and looked up by questions.

A match knows an outline by its vertices and a hotspot by its position and pixel. So what it holds
is true whichever snapshots are read beside it, and what it lacks is measured on the spot. A match
that is old, missing or unreadable costs time, and changes no answer.
"""

from typing import Self

import numpy as np
from botocore.exceptions import BotoCoreError, ClientError
from numpy.typing import NDArray
from pydantic import ConfigDict, Field

from layers_store.features import Features, Floats, Indices
from trailtext.domain.gaps import DataKind
from trailtext.geo.beside import points_beside
from trailtext.geo.digests import digests
from trailtext.sources.catalogue import providing
from trailtext.sources.properties import HotspotProperties
from trailtext.sources.shapes import gathered
from trailtext.sources.snapshots import FOLDER, Snapshots
from trailtext.storage import Blob, Bucket, Record

KEY = f"{FOLDER}hotspot-match"
WORTH_STORING_FROM = 1000  # hotspots; fewer are measured faster than a match is read
# A hotspot is the middle of a pixel. Within a pixel of an outline, the heat may be inside it.
PIXEL_MILES = (0.25, 1.0)

Hotspots = Features[HotspotProperties]
Ids = NDArray[np.uint64]


class Match(Record):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    tried: bytes = b""  # the ids of every hotspot, in order
    explained: dict[str, bytes] = Field(default={})  # some of those, by the digest of an outline

    @classmethod
    def of(cls, hotspots: Hotspots, outlines: Features) -> Self:
        ids, beside = _ids(hotspots), points_beside(outlines, hotspots, _reach_miles(hotspots))
        explained = zip(digests(outlines), (ids[some].tobytes() for some in beside), strict=True)
        return cls(tried=np.unique(ids).tobytes(), explained=dict(explained))

    def holds(self, hotspots: Hotspots, outlines: Features) -> bool:
        return self._has_tried(_ids(hotspots)) and self.explained.keys() >= {*digests(outlines)}

    def beyond(self, hotspots: Hotspots, outlines: Features) -> Indices:
        """The hotspots that none of these outlines explains."""
        if not hotspots or not outlines:
            return np.arange(len(hotspots))
        ids = _ids(hotspots)
        known = self.explained if self._has_tried(ids) else {}
        found = [known.get(digest) for digest in digests(outlines)]
        is_explained = _among(ids, np.sort(_ids_in(b"".join(filter(None, found)))))
        if unknown := [index for index, some in enumerate(found) if some is None]:
            for some in points_beside(outlines.take(unknown), hotspots, _reach_miles(hotspots)):
                is_explained[some] = True
        return np.flatnonzero(~is_explained)

    def _has_tried(self, ids: Ids) -> bool:
        return bool(_among(ids, _ids_in(self.tried)).all())


NO_MATCH = Match()

_held: dict[str, tuple[Blob, Match]] = {}  # what this process last read, by bucket


def stored_match(bucket: Bucket) -> Match:
    held, match = _held.get(bucket.name, (None, NO_MATCH))
    try:
        if (blob := bucket.get(KEY, held)) and blob is not held:
            match = Match.model_validate_json(blob.body)
            _held[bucket.name] = blob, match
    except (BotoCoreError, ClientError, ValueError):
        pass  # the last one read is as true as ever
    return match


def refresh_match(snapshots: Snapshots) -> None:
    """Match the snapshots that are stored now, unless that has been done."""

    def stored(kind: DataKind) -> Features:
        feeds = [feed for feed in providing(kind) if not feed.is_in_cells]  # no outline is there
        return gathered([one.features for one in map(snapshots.stored, feeds) if one])

    bucket = snapshots.bucket
    hotspots, outlines = stored(DataKind.HOTSPOTS), stored(DataKind.PERIMETERS)
    if len(hotspots) >= WORTH_STORING_FROM and not stored_match(bucket).holds(hotspots, outlines):
        bucket.put(KEY, Match.of(hotspots, outlines).model_dump_json().encode(), "application/json")


def _reach_miles(hotspots: Hotspots) -> Floats:
    pixels = np.array([row["pixelMiles"] for row in hotspots.properties], float)
    return pixels.clip(*PIXEL_MILES).round(2)


def _ids(hotspots: Hotspots) -> Ids:
    """28 bits each of x and y, which is 15 cm, and 8 of its reach."""
    x, y = (hotspots.xy >> 4).astype("<u8").T
    ids: Ids = x << 36 | y << 8 | (_reach_miles(hotspots) * 100).round().astype("<u8")
    return ids


def _ids_in(stored: bytes) -> Ids:
    return np.frombuffer(stored, "<u8", len(stored) // 8)


def _among(ids: Ids, ordered: Ids) -> NDArray[np.bool_]:
    if not len(ordered):
        return np.zeros(len(ids), bool)
    found: NDArray[np.bool_] = ordered.take(np.searchsorted(ordered, ids), mode="clip") == ids
    return found
