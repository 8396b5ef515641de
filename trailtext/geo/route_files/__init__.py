"""A hiker's GPX, KML, KMZ or GeoJSON file as one line with miles. See docs/routes.md."""

from trailtext.geo.route_files.course import Course, read_course
from trailtext.geo.route_files.unwrapping import MAX_FILE_BYTES

__all__ = ["MAX_FILE_BYTES", "Course", "read_course"]
