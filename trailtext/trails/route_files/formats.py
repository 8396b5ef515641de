"""Which format a file is in, by its content. Points, areas, times and heights are passed over."""

from lxml.etree import XMLSyntaxError

from trailtext.errors import Invalid
from trailtext.trails.route_files.fit import is_fit, read_fit
from trailtext.trails.route_files.geojson import read_geojson
from trailtext.trails.route_files.tracks import Document
from trailtext.trails.route_files.unwrapping import FORMATS
from trailtext.trails.route_files.xml_formats import read_xml
from trailtext.trails.route_files.xml_tree import parse_xml

_BEFORE_THE_FIRST_CHARACTER = b"\xef\xbb\xbf\xfe\xff\0 \t\r\n"


def read_document(content: bytes) -> Document:
    if is_fit(content):
        return read_fit(content)
    first = content.lstrip(_BEFORE_THE_FIRST_CHARACTER)[:1]
    if first in (b"{", b"["):
        return read_geojson(content)
    try:
        if first == b"<" and (document := read_xml(parse_xml(content))):
            return document
    except (UnicodeDecodeError, XMLSyntaxError):  # the tree decodes its text only as it is read
        raise Invalid("The file has bytes that are not text. Export it again.") from None
    cause = "not in a format that can be read" if first else "empty"
    raise Invalid(f"The file is {cause}. Export the route as {FORMATS}.")
