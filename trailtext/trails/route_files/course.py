"""Reads a route file from end to end."""

import re
import unicodedata
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

from layers_store.features import Floats
from trailtext.errors import Invalid
from trailtext.geo.earth import miles_between
from trailtext.trails.route_files.arranging import arrange
from trailtext.trails.route_files.formats import read_document
from trailtext.trails.route_files.omissions import Omissions
from trailtext.trails.route_files.tracks import Document, Track, check_size, track_of
from trailtext.trails.route_files.unwrapping import documents_in

MAX_MILES = 10_000
MAX_NAME_LENGTH = 80
JOINED_MILES = 0.02  # legs drawn this close were meant to meet
LEAST_STEP_MILES = 2e-6  # not zero, which would mean a gap

_NO_LINE = "The file has no line in it. Export a track or a route, not only waypoints or areas."
_CUT_BEFORE_A_LINE = "The file was cut short, and has no line in it. Export it again."
_JOINERS = "\u200c\u200d"
_NO_NAME = re.compile(
    r"|untitled\b.*|.*\bexport|.*\.(?:gpx|km[lz]|fit|tcx)|active log.*", re.IGNORECASE
)


class Course(NamedTuple):
    name: str
    lonlat: Floats
    miles: Floats  # as a `Trail` has them: a gap adds none
    gaps: int
    left_out: int  # lines that only repeat the others
    omissions: Omissions


def read_course(file: bytes, file_name: str = "") -> Course:
    """Raises `Invalid`, with the cause. `file_name` only names a course that has no name."""
    documents: list[Document] = []
    for content in documents_in(file):
        documents.append(read_document(content))
        check_size(documents)
    listed = [track_of(listing) for document in documents for listing in document.listings]
    omissions = Omissions(
        is_cut_short=any(document.is_cut_short for document in documents),
        unread_lines=sum(track.unread_lines for track in listed),
        stray_points=sum(track.stray_points for track in listed),
    )
    tracks = [track for track in listed if track.segments]
    if not tracks:
        raise Invalid(_CUT_BEFORE_A_LINE if omissions.is_cut_short else _NO_LINE)
    drawn = [segment for track in tracks for segment in track.segments]
    if sum(_steps(segment).sum() for segment in drawn) > MAX_MILES:
        raise Invalid(
            f"The file's lines add up to over {MAX_MILES:,} miles. Export only the route."
        )
    segments = arrange(tracks)
    pieces = _unbroken(segments)
    return Course(
        name=_name(documents[0].name, tracks, file_name),
        lonlat=np.vstack(pieces),
        miles=np.concatenate([np.append(0, _steps(piece)) for piece in pieces]).cumsum(),
        gaps=len(pieces) - 1,
        left_out=len(drawn) - len(segments),
        omissions=omissions,
    )


def _unbroken(segments: list[Floats]) -> list[Floats]:
    runs = [[segments[0]]]
    for segment in segments[1:]:
        apart_miles = miles_between(runs[-1][-1][-1], segment[0])
        if apart_miles > JOINED_MILES or abs(runs[-1][-1][-1][0] - segment[0][0]) > 180:
            runs.append([segment])
        else:
            runs[-1].append(segment if apart_miles else segment[1:])
    return [np.vstack(run) for run in runs]


def _steps(line: Floats) -> Floats:
    return np.maximum(miles_between(line[:-1], line[1:]), LEAST_STEP_MILES)


def _name(of_document: str, tracks: list[Track], file_name: str) -> str:
    of_file = PurePosixPath(file_name).stem.replace("_", " ")
    names = [of_document, of_file, tracks[0].name]
    if len(tracks) == 1:
        names.insert(0, names.pop())
    return next((name for name in map(_one_line, names) if not _NO_NAME.fullmatch(name)), "Route")


def _one_line(name: str) -> str:
    """Without control characters, or the marks that reverse the text around them."""
    start = " ".join(name[: 10 * MAX_NAME_LENGTH].split())
    shown = (c for c in start if unicodedata.category(c)[0] != "C" or c in _JOINERS)
    return "".join(shown)[:MAX_NAME_LENGTH].strip()
