"""XML from a stranger, as a tree of lower-case local names. Slips are forgiven, and losses not."""

import re
from contextlib import suppress
from typing import NamedTuple

from lxml import etree
from lxml.etree import _Element as Element

from trailtext.errors import Invalid
from trailtext.trails.route_files.unwrapping import SIMPLIFY

__all__ = ["Element", "Xml", "parse_xml"]

MAX_TAGS = 1_000_000

_HOLD_POINTS = ("trkpt", "rtept", "trackpoint", "coordinates", "coord")
_OPENS_POINTS = re.compile(rf"<(?:\w+:)?(?:{'|'.join(_HOLD_POINTS)})\b".encode(), re.IGNORECASE)


class Xml(NamedTuple):
    root: Element
    is_cut_short: bool


def parse_xml(content: bytes) -> Xml:
    """Namespaces are dropped, not resolved: exports disagree on them and leave some undeclared."""
    if content.count(b"<") > MAX_TAGS:
        raise Invalid(f"The file has over {MAX_TAGS:,} XML tags. {SIMPLIFY}")
    parser = etree.XMLParser(
        recover=True,
        resolve_entities=False,
        no_network=True,
        huge_tree=True,  # one KML line may be most of the file
        remove_comments=True,
        remove_pis=True,
    )
    root = etree.fromstring(content, parser)
    errors = list(parser.error_log.filter_from_errors())
    if root is None:
        raise _broken(errors[0])
    if (dtd := root.getroottree().docinfo.internalDTD) is not None and dtd.entities():
        raise Invalid("The file defines XML entities, which are not expanded. Export it again.")
    for element in root.iter(etree.Element):
        with suppress(ValueError):  # a name that damage made
            element.tag = re.split("[}:]", str(element.tag))[-1].lower()
    if not errors:
        return Xml(root, is_cut_short=False)

    # The parser lists only its first errors, and does not say what it skipped. The markup does.
    markup = content.replace(b"\0", b"")
    cut_at = markup.rfind(b">")
    if len(_OPENS_POINTS.findall(markup, 0, cut_at + 1)) > sum(1 for _ in root.iter(*_HOLD_POINTS)):
        raise _broken(errors[-1])
    closing = rb"</(?:\w+:)?%b\s*>" % re.escape(str(root.tag).encode())
    is_cut_short = not re.search(closing, markup, re.IGNORECASE)
    if is_cut_short and markup.rfind(b"<") < cut_at < len(markup.rstrip()) - 1:
        _drop_last_figure(root)
    return Xml(root, is_cut_short)


def _drop_last_figure(root: Element) -> None:
    """Cut to "47.5", 47.5812 would be a point miles away."""
    last = root
    while len(last):
        last = last[-1]
    if isinstance(last.tag, str) and last.text:
        last.text = last.text.rstrip("0123456789.+-")


def _broken(error: "etree._LogEntry") -> Invalid:
    return Invalid(f"The file's XML is broken at line {error.line}. Export it again.")
