"""A hiker's GPX, KML, KMZ or GeoJSON file as one line with miles. Start at `course`."""
