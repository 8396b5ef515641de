"""Brings the gettext catalogues up to date with the templates in the source: `make catalogues`."""

import ast
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

import polib

import trailtext
from trailtext.domain.phrase import Language
from trailtext.wording.voice import CATALOGUES

SOURCE = Path(trailtext.__file__).parent
TRANSLATED = [language for language in get_args(Language) if language != "en"]


def templates() -> dict[str, str]:
    """Each template that is given to `say` or `Phrase`, with the first file that has it."""
    found: dict[str, str] = {}
    for path in sorted(SOURCE.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            match node:
                case ast.Call(
                    func=ast.Name("say" | "Phrase") | ast.Attribute(attr="say"), args=[first, *_]
                ):
                    for template in _written_out(first):
                        found.setdefault(template, path.relative_to(SOURCE).as_posix())
    return found


def _written_out(node: ast.expr) -> Iterator[str]:
    match node:
        case ast.Constant(str(template)):
            yield template
        case ast.IfExp(body=one, orelse=other):
            yield from (*_written_out(one), *_written_out(other))
        case ast.JoinedStr():
            raise ValueError(f"An f-string cannot be translated: {ast.unparse(node)}")


def update(language: str) -> int:
    """Returns how many entries still need a translation."""
    path = CATALOGUES / f"{language}.po"
    before = polib.pofile(str(path)) if path.exists() else polib.POFile()
    translations = {entry.msgid: entry.msgstr for entry in before}
    after = polib.POFile(wrapwidth=100)
    after.header = before.header
    after.metadata = {"Language": language, "Content-Type": "text/plain; charset=UTF-8"}
    for template, file in templates().items():
        words = translations.get(template, "")
        after.append(polib.POEntry(msgid=template, msgstr=words, occurrences=[(file, "")]))
    after.save(str(path))
    return len(after.untranslated_entries())


if __name__ == "__main__":
    for language in TRANSLATED:
        print(f"{language}.po: {update(language)} to translate")
