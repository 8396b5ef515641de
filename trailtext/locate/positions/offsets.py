"""A place given from another: "10 miles north of Index"."""

import math
import re
from typing import NamedTuple

from trailtext.domain.compass import degrees_of
from trailtext.domain.extent import Point
from trailtext.domain.units import KM_PER_MILE
from trailtext.locate.positions.found import Span

EARTH_RADIUS_MILES = 3958.8
_OFFSET = re.compile(
    r"(?<![\w.,])(?P<figure>\d{1,3}(?:\.\d+)?) ?(?P<unit>miles?|mi|kms?|kilomet\w+)\.? "
    r"(?:due |to the )?(?P<way>(?:north|south)[ -]?(?:east|west)|north|south|east|west"
    r"|[ns][ew]?|[ew]) (?:of|from) (?:the )?",
    re.IGNORECASE | re.ASCII,
)


class Offset(NamedTuple):
    miles: float
    compass_point: str
    wording: str  # "10mi N of"
    span: Span  # the place that it is from comes next

    def from_point(self, start: Point) -> Point:
        """On a sphere, which is truer than any distance that a hiker estimates."""
        heading = math.radians(degrees_of(self.compass_point))
        arc, latitude = self.miles / EARTH_RADIUS_MILES, math.radians(start.latitude)
        sine = math.sin(latitude) * math.cos(arc)
        sine += math.cos(latitude) * math.sin(arc) * math.cos(heading)
        turn = math.atan2(
            math.sin(heading) * math.sin(arc) * math.cos(latitude),
            math.cos(arc) - math.sin(latitude) * sine,
        )
        longitude = (start.longitude + math.degrees(turn) + 180) % 360 - 180
        return Point(latitude=math.degrees(math.asin(max(-1, min(sine, 1)))), longitude=longitude)


def find_offsets(text: str) -> list[Offset]:
    return [_read(match) for match in _OFFSET.finditer(text)]


def _read(match: re.Match[str]) -> Offset:
    figure, is_metric = float(match["figure"]), match["unit"].lower().startswith("k")
    point = re.sub(r"orth|outh|ast|est|[ -]", "", match["way"].lower()).upper()
    wording = f"{figure:g}{'km' if is_metric else 'mi'} {point} of"
    return Offset(figure / (KM_PER_MILE if is_metric else 1), point, wording, match.span())
