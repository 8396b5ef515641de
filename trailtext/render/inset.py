"""A second, small view. It stands beside the legend, so that it covers nothing on the map."""

from collections.abc import Sequence
from dataclasses import dataclass

from PIL.Image import Image

from trailtext.render.canvas import Canvas
from trailtext.render.compositor import Renderer
from trailtext.render.drawing import Drawing
from trailtext.render.labels import labelled_marks, place_labels
from trailtext.render.mosaic import plain_base
from trailtext.render.room import Room, glance
from trailtext.render.view import SIZE_PX

INSET_PX = 400
LOW_PX, HIGH_PX = (SIZE_PX - INSET_PX) // 2, (SIZE_PX + INSET_PX) // 2


@dataclass(frozen=True)
class Inset:
    title: str
    drawings: Sequence[Drawing]  # of a whole view, whose middle is the inset


def draw_inset(inset: Inset, renderer: Renderer) -> Image:
    """On plain ground: tiles would be more requests, and their detail is lost at this size."""
    canvas = Canvas.blank(SIZE_PX, SIZE_PX)
    canvas.cover(plain_base())
    bare = glance(canvas)
    renderer(canvas, inset.drawings)
    room = Room(bare, glance(canvas), labelled_marks(inset.drawings))
    for start, end in ((0, LOW_PX + 2), (HIGH_PX - 2, SIZE_PX)):
        room.take((start, 0, end, SIZE_PX))
        room.take((0, start, SIZE_PX, end))
    for label in place_labels(inset.drawings, room):
        label.write(canvas.image)
    return canvas.image.crop((LOW_PX, LOW_PX, HIGH_PX, HIGH_PX))
