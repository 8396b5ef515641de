"""The stored form of `Features`. `docs/storage.md` describes it."""

import struct
from base64 import b64decode, b64encode

import numpy as np
import orjson
import zstandard
from numpy.typing import NDArray

from layers_store.features import Features, offsets

MAGIC = b"TTF"
VERSION = 1
_COUNTS = struct.Struct("<4I")  # vertices, rings, parts, features
_VERTICES_AT_ONCE = 100_000  # a nation's outlines are 80 MB before any copy


class UnreadableGeometry(ValueError):
    """The bytes are damaged, or were written by a newer release."""


def pack(features: Features) -> bytes:
    levels = (features.ring_offsets, features.part_offsets, features.feature_offsets)
    sections: list[bytes | memoryview] = [
        _COUNTS.pack(len(features.xy), *(len(level) - 1 for level in levels)),
        *(np.diff(level).astype("<u4").tobytes() for level in levels),
        features.kinds.tobytes(),
        _planes(features.xy).ravel().data,
        orjson.dumps(features.properties),
    ]
    compressor = zstandard.ZstdCompressor(level=1, write_checksum=True)
    frame = compressor.compressobj(size=sum(map(len, sections)))
    return b"".join([MAGIC, bytes([VERSION]), *map(frame.compress, sections), frame.flush()])


def _planes(xy: NDArray[np.uint32]) -> NDArray[np.uint8]:
    """Neighbouring vertices are close, so the high bytes of their differences are runs of zeros."""
    planes = np.empty((4, 2, len(xy)), np.uint8)
    for start in range(0, len(xy), _VERTICES_AT_ONCE):
        block = slice(start, start + _VERTICES_AT_ONCE)
        for axis in (0, 1):
            before = xy[start - 1, axis] if start else np.uint32(0)
            steps = np.diff(xy[block, axis], prepend=before).view(np.int32)
            zigzag = np.asarray((steps << 1) ^ (steps >> 31), "<i4")
            planes[:, axis, block] = zigzag.view(np.uint8).reshape(-1, 4).T
    return planes


def unpack(blob: bytes) -> Features:
    if blob[:4] != MAGIC + bytes([VERSION]):
        raise UnreadableGeometry(f"not packed geometry of version {VERSION}")
    try:
        body = zstandard.decompress(memoryview(blob)[4:])
    except zstandard.ZstdError as error:
        raise UnreadableGeometry(f"packed geometry is damaged: {error}") from error
    vertices, rings, parts, count = _COUNTS.unpack_from(body)
    ends = np.cumsum([_COUNTS.size, 4 * rings, 4 * parts, 4 * count, count, 8 * vertices])
    _, *lengths, kinds, planes, properties = np.split(np.frombuffer(body, np.uint8), ends)
    xy = _vertices(planes.reshape(4, 2, vertices))
    ring_offsets, part_offsets, feature_offsets = (offsets(one.view("<u4")) for one in lengths)
    rows = orjson.loads(properties.data)
    return Features(xy, ring_offsets, part_offsets, feature_offsets, kinds.copy(), rows)


def _vertices(planes: NDArray[np.uint8]) -> NDArray[np.uint32]:
    xy = np.empty((planes.shape[2], 2), np.uint32)
    for start in range(0, len(xy), _VERTICES_AT_ONCE):
        block = slice(start, start + _VERTICES_AT_ONCE)
        for axis in (0, 1):
            steps = planes[3, axis, block].astype(np.uint32)
            for plane in planes[2::-1, axis, block]:
                steps <<= 8
                steps |= plane
            signs = -(steps & 1)
            steps >>= 1
            steps ^= signs
            steps[:1] += xy[start - 1, axis] if start else 0
            steps.cumsum(dtype=np.uint32, out=xy[block, axis])
    return xy


def pack_as_text(features: Features) -> str:
    """For a shape that travels inside JSON, and is opened only if it is needed."""
    return b64encode(pack(features)).decode()


def unpack_text(text: str) -> Features:
    return unpack(b64decode(text))
