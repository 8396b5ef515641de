"""Text in the bundled font. A glyph and its halo are rasterised once, then only copied."""

import unicodedata
from bisect import bisect_right
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import font_source_sans_pro
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

Rgb = tuple[int, int, int]
Mask = NDArray[np.uint8]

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
        left = round(x - align * face.width_px(text)) - face.pad_px
        top = round(y + 0.33 * self.font.size_px) - face.baseline_px
        letters, *halo = face.masks(text, self.halo_px)
        if halo:
            image.paste(self.halo_color, (left, top), halo[0])
        image.paste(self.color, (left, top), letters)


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
        if not np.array_equal(face.glyph(candidate, 0), face.glyph(_NOT_A_CHARACTER, 0)):
            return candidate
    return "?"


def _fitting(text: str, font: Font, width_px: int) -> int:
    """How many characters fit. At least one does, so that wrapping always ends."""
    ends_px = list(accumulate(map(_face(font).advance_px, text[:width_px])))
    return max(bisect_right(ends_px, width_px), 1)


class _Face:
    def __init__(self, font: Font) -> None:
        path = Path(font_source_sans_pro.font_directory, f"SourceSansPro-{font.weight}.ttf")
        # The basic layout is the same on every host; the other needs libraries that Lambda lacks.
        self._outlines = ImageFont.truetype(
            path, font.size_px, layout_engine=ImageFont.Layout.BASIC
        )
        self.pad_px = font.size_px // 4 + 3  # for descenders, overhangs and a halo
        self.baseline_px = font.size_px + 1
        self.advance_px = lru_cache(1024)(self._advance_px)
        self.glyph = lru_cache(1024)(self._glyph)

    def width_px(self, text: str) -> int:
        return sum(map(self.advance_px, text))

    def masks(self, text: str, halo_px: int) -> list[Image.Image]:
        """The letters, and then their halo if they have one."""
        line = np.zeros(
            (self.width_px(text) + 2 * self.pad_px, *self.glyph(" ", halo_px).shape[1:]), np.uint8
        )
        x = 0
        for character in text:
            glyph = self.glyph(character, halo_px)
            place = line[x : x + len(glyph)]
            np.maximum(place, glyph, out=place)
            x += self.advance_px(character)
        planes = np.ascontiguousarray(line.transpose(1, 2, 0))
        return [Image.frombuffer("L", mask.shape[::-1], mask, "raw", "L", 0, 1) for mask in planes]

    def _advance_px(self, character: str) -> int:
        return round(self._outlines.getlength(character))

    def _glyph(self, character: str, halo_px: int) -> Mask:
        """By column, mask and row, so that copying it into a line is one run of memory."""
        size = (self.advance_px(character) + 2 * self.pad_px, self.baseline_px + self.pad_px)
        masks = []
        for stroke_px in sorted({0, halo_px}):
            pen = ImageDraw.Draw(mask := Image.new("L", size))
            origin = (self.pad_px, self.baseline_px)
            pen.text(origin, character, 255, self._outlines, "ls", stroke_width=stroke_px)
            masks.append(np.asarray(mask).T)
        return np.ascontiguousarray(np.stack(masks, 1))


_face = cache(_Face)
