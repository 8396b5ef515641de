"""A place given from another: "10 miles north of Index"."""

import re
from typing import NamedTuple

from trailtext.domain.compass import degrees_of
from trailtext.domain.extent import Point
from trailtext.domain.units import KM_PER_MILE, METRES_PER_MILE
from trailtext.locate.positions.found import Span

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
        from geographiclib.geodesic import Geodesic  # few places are offsets

        heading, metres = degrees_of(self.compass_point), self.miles * METRES_PER_MILE
        end = Geodesic.WGS84.Direct(start.latitude, start.longitude, heading, metres)
        return Point(latitude=end["lat2"], longitude=end["lon2"])


def find_offsets(text: str) -> list[Offset]:
    return [_read(match) for match in _OFFSET.finditer(text)]


def _read(match: re.Match[str]) -> Offset:
    figure, is_metric = float(match["figure"]), match["unit"].lower().startswith("k")
    point = re.sub(r"orth|outh|ast|est|[ -]", "", match["way"].lower()).upper()
    wording = f"{figure:g}{'km' if is_metric else 'mi'} {point} of"
    return Offset(figure / (KM_PER_MILE if is_metric else 1), point, wording, match.span())
