"""From an upload to the documents in it, through any archive. Its name plays no part."""

import gzip
import re
import zlib
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from trailtext.errors import Invalid

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 4 * MEGABYTE  # as base64, the most that fits in a Lambda's 6 MB event
MAX_EXPANDED_BYTES = 16 * MEGABYTE
MAX_MEMBERS = 100
MAX_WRAPPINGS = 2  # a zip of KMZ or gzipped files

FORMATS = "GPX, KML, KMZ, GeoJSON, FIT or TCX"
SIMPLIFY = "Export only the route, or simplify it."
TOO_LARGE = (
    f"The file is over {MAX_FILE_BYTES // MEGABYTE} MB. Zip it and send the zip, which may hold "
    f"up to {MAX_EXPANDED_BYTES // MEGABYTE} MB. Or export only the route."
)
_DAMAGED = "The archive is damaged, cut short or has a password. Export it again."
_EXPANDS = f"The file expands to over {MAX_EXPANDED_BYTES // MEGABYTE} MB. {SIMPLIFY}"

_BOUNDED = (ZIP_STORED, ZIP_DEFLATED)
_START_BYTES = 2000
_ROUTE_XML = re.compile(rb"<(?:gpx|kml|TrainingCenterDatabase)\b")
_MEMBER = re.compile(
    r"(?!__MACOSX/|(?:.*/)?\._).*\.(?:gpx|km[lz]|(?:geo)?json|fit|tcx|gz|zip)", re.IGNORECASE
)


def documents_in(file: bytes) -> list[bytes]:
    """One, unless it is an archive of several."""
    if len(file) > MAX_FILE_BYTES:
        raise Invalid(TOO_LARGE)
    contents = [file]
    try:
        for _ in range(MAX_WRAPPINGS):
            wrapped, contents = contents, []
            for one in wrapped:
                contents += _unwrapped(one)
                _check_size([*map(len, contents)])
    except (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error):
        raise Invalid(_DAMAGED) from None
    return contents


def _unwrapped(file: bytes) -> list[bytes]:
    if file.startswith(b"PK"):
        return _unzip(file)
    if file.startswith(b"\x1f\x8b"):
        with gzip.open(BytesIO(file)) as stream:
            return [stream.read(MAX_EXPANDED_BYTES + 1)]
    return [file]


def _unzip(file: bytes) -> list[bytes]:
    with ZipFile(BytesIO(file)) as archive:
        members = [one for one in archive.infolist() if _is_a_route(archive, one)]
        if not members:
            raise Invalid(f"The archive holds no {FORMATS} file.")
        _check_size([one.file_size for one in members])
        return [_extract(archive, one) for one in members]


def _is_a_route(archive: ZipFile, member: ZipInfo) -> bool:
    """By its name, or for XML, which could be anything, by how it starts."""
    if member.filename.lower().endswith(".xml") and member.compress_type in _BOUNDED:
        with archive.open(member) as stream:
            return bool(_ROUTE_XML.search(stream.read(_START_BYTES)))
    return bool(_MEMBER.fullmatch(member.filename))


def _check_size(sizes_bytes: list[int]) -> None:
    if len(sizes_bytes) > MAX_MEMBERS:
        raise Invalid(f"The archive holds over {MAX_MEMBERS} route files. Send only one route.")
    if sum(sizes_bytes) > MAX_EXPANDED_BYTES:
        raise Invalid(_EXPANDS)


def _extract(archive: ZipFile, member: ZipInfo) -> bytes:
    """A read of stated length is bounded even if the header lies, but only for these methods."""
    if member.compress_type not in _BOUNDED:
        raise Invalid("The archive uses an unusual compression. Send the file inside it.")
    with archive.open(member) as stream:
        return stream.read(member.file_size)
