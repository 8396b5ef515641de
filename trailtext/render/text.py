"""Text in the bundled font. A glyph and its halo are rasterised once, then only copied."""

import unicodedata
from bisect import bisect_right
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import font_source_sans_pro
from PIL import Image, ImageDraw, ImageFont

Rgb = tuple[int, int, int]

INK: Rgb = (27, 27, 31)
PAPER: Rgb = (255, 255, 255)
_NOT_A_CHARACTER = "\uffff"


class Font(NamedTuple):
    size_px: int
    weight: str = "Regular"  # or "Semibold" or "Bold"

    @property
    def line_px(self) -> int:
        return round(self.size_px * 1.25)


@dataclass(frozen=True)
class Pen:
    font: Font
    color: Rgb = INK
    halo_px: int = 0
    halo_color: Rgb = PAPER

    def write(self, image: Image.Image, x: float, y: float, text: str, align: float = 0) -> None:
        """One line, its middle at `y`. `align` is 0 to start at `x`, 0.5 to center, 1 to end."""
        face, text = _face(self.font), printable(text)
        start = round(x - align * face.width_px(text))
        origins = list(accumulate(map(face.advance_px, text), initial=start))
        baseline, draw = round(y + 0.33 * self.font.size_px), ImageDraw.Draw(image)
        halo = [(self.halo_px, self.halo_color)] if self.halo_px else []
        for stroke_px, color in (*halo, (0, self.color)):
            for origin, character in zip(origins, text, strict=False):
                left, top, mask = face.glyph(character, stroke_px)
                draw.bitmap((origin + left, baseline + top), mask, color)


def text_width(text: str, font: Font) -> int:
    return _face(font).width_px(printable(text))


def wrap(text: str, font: Font, width_px: int, max_lines: int | None = None) -> list[str]:
    """Lines that each fit, broken between words if possible. What is cut ends in an ellipsis."""
    rest, lines = " ".join(printable(text).split()), list[str]()
    while rest:
        end = _fitting(rest, font, width_px)
        if end < len(rest) and len(lines) + 1 == max_lines:
            end = _fitting(rest, font, width_px - text_width("…", font))
            return [*lines, rest[:end].rstrip() + "…"]
        if end < len(rest) and " " in rest[: end + 1]:
            end = rest.rindex(" ", 0, end + 1)
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return lines


def printable(text: str) -> str:
    """Characters that the font has. One that it lacks loses its accents, or becomes a "?"."""
    if text.isascii() and text.isprintable():
        return text
    return "".join(map(_stand_in, unicodedata.normalize("NFC", text)))


@lru_cache(maxsize=4096)
def _stand_in(character: str) -> str:
    if character.isspace():
        return " "
    if unicodedata.category(character) in ("Cc", "Cf", "Cs", "Mn"):
        return ""
    face = _face(Font(24))
    for candidate in (character, unicodedata.normalize("NFKD", character)[0]):
        if face.glyph(candidate, 0) != face.glyph(_NOT_A_CHARACTER, 0):
            return candidate
    return "?"


def _fitting(text: str, font: Font, width_px: int) -> int:
    """How many characters fit. At least one does, so that wrapping always ends."""
    ends_px = list(accumulate(map(_face(font).advance_px, text[:width_px])))
    return max(bisect_right(ends_px, width_px), 1)


class _Glyph(NamedTuple):
    left: int  # from where the letter starts on the baseline
    top: int
    mask: Image.Image


class _Face:
    def __init__(self, font: Font) -> None:
        path = Path(font_source_sans_pro.font_directory, f"SourceSansPro-{font.weight}.ttf")
        # The basic layout is the same on every host; the other needs libraries that Lambda lacks.
        self._outlines = ImageFont.truetype(
            path, font.size_px, layout_engine=ImageFont.Layout.BASIC
        )
        self.advance_px = lru_cache(1024)(self._advance_px)
        self.glyph = lru_cache(1024)(self._glyph)

    def width_px(self, text: str) -> int:
        return sum(map(self.advance_px, text))

    def _advance_px(self, character: str) -> int:
        return round(self._outlines.getlength(character))

    def _glyph(self, character: str, stroke_px: int) -> _Glyph:
        font = self._outlines
        left, top, right, bottom = map(
            int, font.getbbox(character, stroke_width=stroke_px, anchor="ls")
        )
        mask = Image.new("L", (right - left, bottom - top))
        ImageDraw.Draw(mask).text((-left, -top), character, 255, font, "ls", stroke_width=stroke_px)
        return _Glyph(left, top, mask)


_face = cache(_Face)
