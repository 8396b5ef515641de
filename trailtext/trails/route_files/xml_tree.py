"""XML from a stranger, as a tree of lower-case local names."""

from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from trailtext.errors import Invalid
from trailtext.trails.route_files.unwrapping import SIMPLIFY

MAX_TAGS = 1_000_000


def parse_xml(text: str) -> Element:
    """Namespaces are dropped, not resolved: exports disagree on them and leave some undeclared."""
    if text.count("<") > MAX_TAGS:
        raise Invalid(f"The file has over {MAX_TAGS:,} XML tags. {SIMPLIFY}")
    tree = TreeBuilder()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = _refuse_definitions
    parser.StartElementHandler = lambda name, attributes: tree.start(_local(name), attributes)
    parser.EndElementHandler = lambda name: tree.end(_local(name))
    parser.CharacterDataHandler = tree.data
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        cause = f"{expat.ErrorString(error.code)} at line {error.lineno}"
        raise Invalid(f"The file's XML is broken ({cause}). Export it again.") from None
    return tree.close()


def _refuse_definitions(name: str, system: str | None, public: str | None, inline: int) -> None:
    """Entities can be defined only here, since expat never fetches an outside DTD."""
    if inline:
        raise Invalid("The file defines XML entities, which are not expanded. Export it again.")


def _local(name: str) -> str:
    return name.rpartition(":")[2].lower()
