"""Text in the bundled font. A glyph and its halo are rasterised once, then only copied."""

import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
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
        text = printable(text)
        left = round(x - align * text_width(text, self.font)) - _pad_px(self.font)
        top = round(y + 0.33 * self.font.size_px) - _baseline_px(self.font)
        if self.halo_px:
            image.paste(self.halo_color, (left, top), _line(text, self.font, self.halo_px))
        image.paste(self.color, (left, top), _line(text, self.font, 0))


def text_width(text: str, font: Font) -> int:
    return sum(_advance_px(character, font) for character in printable(text))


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
    probe = Font(24)
    for candidate in (character, unicodedata.normalize("NFKD", character)[0]):
        if not np.array_equal(_glyph(candidate, probe, 0), _glyph(_NOT_A_CHARACTER, probe, 0)):
            return candidate
    return "?"


def _fitting(text: str, font: Font, width_px: int) -> int:
    """How many characters fit. At least one does, so that wrapping always ends."""
    for count, character in enumerate(text):
        width_px -= _advance_px(character, font)
        if width_px < 0:
            return max(count, 1)
    return len(text)


def _line(text: str, font: Font, halo_px: int) -> Image.Image:
    pad = _pad_px(font)
    mask = np.zeros((_baseline_px(font) + pad, text_width(text, font) + 2 * pad), np.uint8)
    x = 0
    for character in text:
        glyph = _glyph(character, font, halo_px)
        place = mask[:, x : x + glyph.shape[1]]
        np.maximum(place, glyph, out=place)
        x += _advance_px(character, font)
    return Image.frombuffer("L", mask.shape[::-1], mask, "raw", "L", 0, 1)


@lru_cache(maxsize=4096)
def _glyph(character: str, font: Font, halo_px: int) -> Mask:
    pad, baseline = _pad_px(font), _baseline_px(font)
    image = Image.new("L", (_advance_px(character, font) + 2 * pad, baseline + pad))
    pen = ImageDraw.Draw(image)
    pen.text((pad, baseline), character, 255, _face(font), "ls", stroke_width=halo_px)
    return np.asarray(image)


@lru_cache(maxsize=4096)
def _advance_px(character: str, font: Font) -> int:
    return round(_face(font).getlength(character))


def _pad_px(font: Font) -> int:
    """Room for descenders, overhangs and a halo."""
    return font.size_px // 4 + 5


def _baseline_px(font: Font) -> int:
    return font.size_px + 4


@cache
def _face(font: Font) -> ImageFont.FreeTypeFont:
    path = Path(font_source_sans_pro.font_directory, f"SourceSansPro-{font.weight}.ttf")
    # The basic layout is the same on every host; the other needs libraries that Lambda lacks.
    return ImageFont.truetype(path, font.size_px, layout_engine=ImageFont.Layout.BASIC)
