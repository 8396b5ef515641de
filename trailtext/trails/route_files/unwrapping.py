"""From a file's bytes to its text, through any archive and encoding. The name plays no part."""

import codecs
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

SIMPLIFY = "Export only the route, or simplify it."
TOO_LARGE = f"The file is over {MAX_FILE_BYTES // MEGABYTE} MB. {SIMPLIFY}"
_EXPANDS = f"The file expands to over {MAX_EXPANDED_BYTES // MEGABYTE} MB. {SIMPLIFY}"

_MEMBER = re.compile(r"(?!__MACOSX/).*\.(?:kml|gpx|geojson|json)", re.IGNORECASE)
_DECLARED = re.compile(rb"\s*<\?xml[^>]{0,100}encoding=[\"']([\w-]{1,20})")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16's, which it starts with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LEGACY = re.compile(r"iso-?8859-\d+|windows-125\d|shift_jis|euc-(?:jp|kr)|gbk|big5", re.IGNORECASE)


def documents_in(file: bytes) -> list[str]:
    """One, unless it is an archive of several."""
    if len(file) > MAX_FILE_BYTES:
        raise Invalid(TOO_LARGE)
    try:
        if file.startswith(b"PK"):
            return [_decode(member) for member in _unzip(file)]
        if file.startswith(b"\x1f\x8b"):
            return [_decode(_gunzip(file))]
    except (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error):
        raise Invalid("The archive is damaged or has a password. Export it again.") from None
    return [_decode(file)]


def _unzip(file: bytes) -> list[bytes]:
    with ZipFile(BytesIO(file)) as archive:
        members = [one for one in archive.infolist() if _MEMBER.fullmatch(one.filename)]
        if not members:
            raise Invalid("The archive holds no KML, GPX or GeoJSON file.")
        if len(members) > MAX_MEMBERS:
            raise Invalid(f"The archive holds over {MAX_MEMBERS} route files. Send only one route.")
        if sum(one.file_size for one in members) > MAX_EXPANDED_BYTES:
            raise Invalid(_EXPANDS)
        return [_extract(archive, one) for one in members]


def _extract(archive: ZipFile, member: ZipInfo) -> bytes:
    """A read of stated length is bounded even if the header lies, but only for these methods."""
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise Invalid("The archive uses an unusual compression. Send the file inside it.")
    with archive.open(member) as stream:
        return stream.read(member.file_size)


def _gunzip(file: bytes) -> bytes:
    with gzip.open(BytesIO(file)) as stream:
        content = stream.read(MAX_EXPANDED_BYTES + 1)
    if len(content) > MAX_EXPANDED_BYTES:
        raise Invalid(_EXPANDS)
    return content


def _decode(content: bytes) -> str:
    """The bytes are believed before the declaration, which an editor leaves as it was."""
    return content.decode(_encoding(content), errors="replace").strip("\ufeff\x00\x1a \t\r\n")


def _encoding(content: bytes) -> str:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    if 0 in content[:2]:
        return "utf-16-be" if content[0] == 0 else "utf-16-le"
    try:
        content.decode()
    except UnicodeDecodeError:
        declared = _DECLARED.match(content)
        return _known(declared[1].decode()) if declared else "cp1252"
    return "utf-8"


def _known(encoding: str) -> str:
    try:
        return codecs.lookup(encoding).name if _LEGACY.fullmatch(encoding) else "cp1252"
    except LookupError:
        return "cp1252"
