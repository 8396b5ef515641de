import gzip
import math
import struct
import zipfile
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyproj import Geod

from tests.trails.made import WALK, A, B, C, D, geojson, gpx, kml, zipped
from trailtext.errors import Invalid
from trailtext.trails.route_files.course import read_course
from trailtext.trails.route_files.unwrapping import MAX_EXPANDED_BYTES, MAX_FILE_BYTES

WALK_MILES = Geod(ellps="WGS84").line_length(*zip(*WALK[1], strict=True)) / 1609.344
GX_TRACK = "".join(f"<when/><gx:coord>{x} {y} 900</gx:coord>" for x, y in WALK[1])
SHAPING = "".join(f'<gpxx:rpt lat="{y}" lon="{x}"/>' for x, y in (B, C))
FORMS = {
    "gpx": gpx(WALK),
    "gpx route": gpx(WALK, tag="rte"),
    "garmin route": gpx((WALK[0], [A, D]), tag="rte").replace(
        "</rtept>", f"<extensions>{SHAPING}</extensions></rtept>", 1
    ),
    "gpx with heights": gpx(WALK, height="<ele>2900</ele>"),
    "gpx with an undeclared prefix": gpx(WALK, height="<extensions><x:hr>9</x:hr></extensions>"),
    "gpx with decimal commas": gpx(WALK).replace("47.", "47,").replace("121.", "121,"),
    "gpx with no fix and repeats": gpx((WALK[0], [A, A, (0, 0), B, C, C, D])),
    "gpx with an outside DTD": gpx(WALK).replace("<gpx ", '<!DOCTYPE gpx SYSTEM "x.dtd"><gpx '),
    "kml": kml(WALK),
    "kml with spaces and heights": kml(WALK, comma=", ", height=",900"),
    "kml track": f"<kml><Placemark><name>{WALK[0]}</name><gx:Track>{GX_TRACK}</gx:Track>"
    "</Placemark></kml>",
    "geojson": geojson(WALK),
    "geojson with heights and times": geojson(WALK, height=(900, 1744086957006)),
    "geojson with unknown heights": geojson(WALK, height=(math.nan,)),
}
SAVINGS = {
    "plain": str.encode,
    "mark": lambda text: text.encode("utf-8-sig"),
    "crlf after a blank line": lambda text: f"\n{text}".replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-be"),
    "windows": lambda text: text.encode("cp1252"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "zip": lambda text: zipped({"__MACOSX/._doc.kml": "\0", "a.png": "", "doc.kml": text}),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("form", FORMS)
def test_the_form_and_the_extension_change_nothing(form, saving):
    course = read_course(SAVINGS[saving](FORMS[form]), "misnamed.txt")
    assert course.name == WALK[0]
    assert course.lonlat.tolist() == [list(point) for point in WALK[1]]
    assert course.miles[-1] == pytest.approx(WALK_MILES, abs=0.001)


def test_a_bare_geometry_is_named_for_its_file():
    course = read_course(
        b'{"type":"LineString","coordinates":[[8,48],[8,49]]}', "Black_Forest.json"
    )
    assert (course.name, round(course.miles[-1])) == ("Black Forest", 69)


def test_a_name_is_one_short_line_with_no_hidden_marks():
    name = read_course(geojson(("<b>Up\n\u202edown\x1b " + "x" * 500, [A, B])).encode()).name
    assert name == ("<b>Up down " + "x" * 80)[:80]


def test_a_line_is_cut_at_the_antimeridian_and_not_drawn_round_the_globe():
    points = [(179.9, 52), (179.9999, 52), (-179.9999, 52), (-179.9, 52)]
    course = read_course(gpx(("Aleutians", points)).encode())
    assert (round(course.miles[-1], 1), course.gaps) == (8.5, 1)


def understated(archive):
    """Both of its headers claim ten bytes."""
    true_size = struct.pack("<I", MAX_EXPANDED_BYTES + 1)
    assert archive.count(true_size) == 2
    return archive.replace(true_size, struct.pack("<I", 10))


SWOLLEN = b" " * (MAX_EXPANDED_BYTES + 1)
LAUGHS = '<!DOCTYPE gpx [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;">]><gpx><name>&b;</name></gpx>'
REFUSED = {
    "empty": (b" \n", "is empty"),
    "waypoints": (gpx(), "no line"),
    "one point": (gpx(("Still", [A, A])), "no line"),
    "an area": ('{"type":"Polygon","coordinates":[[[0,1],[1,1],[1,2],[0,1]]]}', "no line"),
    "a photograph": (b"\xff\xd8\xff\xe0\0\x10JFIF", "not in a format"),
    "a web page": ("<html><body/></html>", "not in a format"),
    "cut short": (gpx(WALK)[:-40], r"XML is broken \(.* at line \d"),
    "broken JSON": (geojson(WALK)[:-3], "JSON is broken at line 1"),
    "other JSON": ('{"hello": 1}', "not GeoJSON"),
    "deep JSON": ("[" * 100_000, "not GeoJSON"),
    "swapped": (geojson(("", [A[::-1], B[::-1]])), "47.43, -121.41. Export it in WGS 84"),
    "not a number": (gpx(("", [A, ("nan", 47)])), "not a longitude and latitude"),
    "missing": (gpx(WALK).replace('lat="47.45"', ""), "not a longitude and latitude"),
    "large": (gpx(WALK).ljust(MAX_FILE_BYTES), "over 4 MB"),
    "swelling zip": (zipped({"doc.kml": SWOLLEN}), "expands to over 16 MB"),
    "lying zip": (understated(zipped({"doc.kml": SWOLLEN})), "damaged"),
    "bzip2 zip": (zipped({"doc.kml": kml(WALK)}, zipfile.ZIP_BZIP2), "unusual compression"),
    "swelling gzip": (gzip.compress(SWOLLEN, 1), "expands to over 16 MB"),
    "zip of nothing": (zipped({"notes.txt": "hello"}), "holds no KML"),
    "half a zip": (zipped({"doc.kml": kml(WALK)})[:99], "damaged"),
    "entities": (LAUGHS, "entities"),
    "entities in utf-16": (LAUGHS.encode("utf-16"), "entities"),
    "outside entity": ('<!DOCTYPE a [<!ENTITY b SYSTEM "secret.txt">]><gpx>&b;</gpx>', "entities"),
    "many tags": (zipped({"doc.kml": "<kml>" + "<a/>" * 1_000_000}), "XML tags"),
    "many lines": (kml(*[("", [A, B])] * 2001), "over 2,000 lines"),
    "many files": (zipped({f"{n}.kml": "" for n in range(101)}), "over 100 route files"),
    "many points": (kml(("", [(1, 1)] * 500_001)), "over 500,000 points"),
    "round the world": (gpx(("", [(0, 1), (170, 1), (0, 2)])), "over 10,000 miles"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_file_that_cannot_be_used_gets_its_cause(case):
    file, cause = REFUSED[case]
    with pytest.raises(Invalid, match=cause):
        read_course(file if isinstance(file, bytes) else file.encode())


@given(
    st.sampled_from([SAVINGS[how](text) for text in FORMS.values() for how in ("plain", "zip")]),
    st.floats(0, 1),
    st.binary(max_size=3),
)
def test_a_damaged_file_is_refused_or_still_a_line(file, share, noise):
    at = int(share * len(file))
    with suppress(Invalid):
        course = read_course(file[:at] + noise + file[at + 1 :])
        assert course.miles[-1] > 0
        assert (np.diff(course.miles) >= 0).all()
        assert np.isfinite(course.lonlat).all()
