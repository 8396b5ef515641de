"""The finished picture. Its words are in bands that grow to hold them, so they cover no ground."""

from collections.abc import Sequence
from dataclasses import dataclass

from PIL.Image import Image

from trailtext.render.canvas import Canvas
from trailtext.render.compass import WindArrow, draw_north_arrow, draw_scale_bar, draw_wind
from trailtext.render.compositor import Renderer, composite
from trailtext.render.drawing import Drawing
from trailtext.render.inset import INSET_PX, Inset, draw_inset
from trailtext.render.jpeg import encode_jpeg
from trailtext.render.labels import Label, labelled_marks, place_labels
from trailtext.render.legend import ROW_PX, draw_legend, legend_rows
from trailtext.render.room import Room, glance
from trailtext.render.text import PAPER, Font, Pen, Rgb, text_width, wrap
from trailtext.render.view import SIZE_PX, View

MARGIN_PX = 18
HEADER_PX = 64
INSET_TITLE_PX = 42
TEXT_PX = SIZE_PX - 2 * MARGIN_PX
SLATE: Rgb = (32, 42, 52)
AMBER: Rgb = (255, 214, 92)
PALE_AMBER: Rgb = (255, 236, 170)
_TITLE = Pen(Font(36, "Bold"), PAPER)
_INSET_TITLE = Pen(Font(26, "Bold"), PAPER)
_STAMP = Pen(Font(27, "Bold"))
_WARNING = Pen(Font(27, "Semibold"))
_REMARK = Pen(Font(24))
_CREDIT = Pen(Font(19), (88, 92, 98))

Lines = list[tuple[str, Pen]]


@dataclass(frozen=True)
class Sheet:
    view: View
    base: Image  # the size of the view
    drawings: Sequence[Drawing]
    title: str = ""
    stamp: str = ""  # says that the data is not live
    warnings: Sequence[str] = ()
    remark: str = ""
    data_times: Sequence[str] = ()
    credits: Sequence[str] = ()
    base_warning: str = ""
    has_base: bool = True  # or else other ground stands in for the one that was asked for
    base_credit_px: int = 0  # rows at the foot of the base that hold its own logo and credit
    wind: WindArrow | None = None
    inset: Inset | None = None


def render(sheet: Sheet, renderer: Renderer = composite) -> bytes:
    return encode_jpeg(draw_sheet(sheet, renderer).image)


def draw_sheet(sheet: Sheet, renderer: Renderer = composite) -> Canvas:
    warnings = _lines([" ".join([*sheet.warnings, sheet.base_warning])], _WARNING)
    inset = sheet.inset
    width_px = TEXT_PX - INSET_PX if inset else TEXT_PX
    legend = legend_rows([*sheet.drawings, *(inset.drawings if inset else ())], width_px)
    small_print = _lines([sheet.remark, *sheet.data_times], _REMARK, width_px)
    small_print += _lines(["; ".join(sheet.credits)], _CREDIT, width_px)
    map_top = HEADER_PX + (_height(warnings) + 12 if warnings else 0)
    legend_top = map_top + SIZE_PX + 10
    print_top = legend_top + len(legend) * ROW_PX + 2
    inset_bottom = map_top + SIZE_PX + INSET_TITLE_PX + INSET_PX + 2 if inset else 0
    page = Canvas.blank(SIZE_PX, max(print_top + _height(small_print) + 10, inset_bottom))

    _draw_header(page, sheet)
    page.image.paste(PALE_AMBER, (0, HEADER_PX, SIZE_PX, map_top))
    _write(page, warnings, HEADER_PX + 6)
    draw_map(page.band(map_top, SIZE_PX), sheet, renderer)
    page.image.paste(SLATE, (0, map_top + SIZE_PX, SIZE_PX, map_top + SIZE_PX + 2))
    draw_legend(page, legend, MARGIN_PX, legend_top)
    _write(page, small_print, print_top)
    if inset:
        _draw_inset(page, inset, map_top + SIZE_PX, renderer)
    return page


def draw_map(canvas: Canvas, sheet: Sheet, renderer: Renderer = composite) -> list[Label]:
    canvas.cover(sheet.base)
    bare = glance(canvas)
    renderer(canvas, sheet.drawings)
    room = Room(bare, glance(canvas), labelled_marks(sheet.drawings))
    if sheet.base_credit_px:
        room.take((0, SIZE_PX - sheet.base_credit_px, SIZE_PX, SIZE_PX))
    draw_scale_bar(canvas, sheet.view, room)
    if sheet.wind:
        draw_wind(canvas, sheet.wind, room)
    draw_north_arrow(canvas, room)
    labels = place_labels(sheet.drawings, room)
    for label in labels:
        label.write(canvas.image)
    return labels


def _draw_header(page: Canvas, sheet: Sheet) -> None:
    page.image.paste(SLATE, (0, 0, SIZE_PX, HEADER_PX))
    right = SIZE_PX - MARGIN_PX
    for stamp in wrap(sheet.stamp, _STAMP.font, TEXT_PX // 2, max_lines=1):
        left = right - text_width(stamp, _STAMP.font) - 24
        page.image.paste(AMBER, (left, 12, right, HEADER_PX - 12))
        _STAMP.write(page.image, left + 12, HEADER_PX / 2, stamp)
        right = left - MARGIN_PX
    for title in wrap(sheet.title, _TITLE.font, right - MARGIN_PX, max_lines=1):
        _TITLE.write(page.image, MARGIN_PX, HEADER_PX / 2, title)


def _draw_inset(page: Canvas, inset: Inset, top: int, renderer: Renderer) -> None:
    left = SIZE_PX - INSET_PX
    page.image.paste(SLATE, (left - 2, top, SIZE_PX, top + INSET_TITLE_PX + INSET_PX + 2))
    _INSET_TITLE.write(page.image, left + 12, top + INSET_TITLE_PX / 2, inset.title)
    page.image.paste(draw_inset(inset, renderer), (left, top + INSET_TITLE_PX))


def _lines(paragraphs: Sequence[str], pen: Pen, width_px: int = TEXT_PX) -> Lines:
    return [(line, pen) for text in paragraphs for line in wrap(text, pen.font, width_px)]


def _height(lines: Lines) -> int:
    return sum(pen.font.line_px for _, pen in lines)


def _write(page: Canvas, lines: Lines, top: int) -> None:
    for text, pen in lines:
        pen.write(page.image, MARGIN_PX, top + pen.font.line_px / 2, text)
        top += pen.font.line_px
