import gzip
import math
import re
import struct
import zipfile
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyproj import Geod

from tests.trails.made import WALK, A, B, C, D, fit, geojson, gpx, kml, tcx, zipped
from trailtext.errors import Invalid
from trailtext.trails.route_files.course import read_course
from trailtext.trails.route_files.omissions import Omissions
from trailtext.trails.route_files.unwrapping import MAX_EXPANDED_BYTES, MAX_FILE_BYTES

WALK_MILES = Geod(ellps="WGS84").line_length(*zip(*WALK[1], strict=True)) / 1609.344
GX_TRACK = "".join(f"<when/><gx:coord>{x} {y} 900</gx:coord>" for x, y in WALK[1])
SHAPING = "".join(f'<gpxx:rpt lat="{y}" lon="{x}"/>' for x, y in (B, C))


def all_commas(text):
    return re.sub(r"(?<=\d) (?=-?\d)", ",", text)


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
    "kml of all commas": all_commas(kml(WALK)),
    "kml of all commas with heights": all_commas(kml(WALK, comma=", ", height=",0")),
    "gpx with a bare ampersand": gpx(WALK, height="<desc>Lakes & ridges, R&R&nbsp;</desc>"),
    "gpx with an unclosed tag": gpx(WALK, height="<desc>Steep<br>and loose</desc>"),
    "tcx": tcx(WALK[0], [[A, None, B]], [[C, D]]),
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
    "gzip": lambda text: gzip.compress(text.encode()),
    "zip of a gzip": lambda text: zipped({"a.gpx.gz": gzip.compress(text.encode())}),
    "zip": lambda text: zipped({"__MACOSX/._doc.kml": "\0", "a.png": "", "doc.kml": text}),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("form", FORMS)
def test_the_form_and_the_extension_change_nothing(form, saving):
    course = read_course(SAVINGS[saving](FORMS[form]), "misnamed.txt")
    assert course.name == WALK[0]
    assert course.lonlat.tolist() == [list(point) for point in WALK[1]]
    assert course.miles[-1] == pytest.approx(WALK_MILES, abs=0.001)
    assert course.omissions == Omissions()


@pytest.mark.parametrize("form", FORMS)
def test_a_legacy_encoding_that_is_not_declared_spoils_only_the_name(form):
    course = read_course(FORMS[form].encode("cp1252"))
    assert (course.name, course.lonlat.tolist()) == ("Ca\ufffdon walk", [*map(list, WALK[1])])


def test_one_that_is_declared_is_read():
    assert read_course(gpx(WALK).replace("UTF-8", "ISO-8859-1").encode("latin-1")).name == WALK[0]


@pytest.mark.parametrize("wrap", [bytes, gzip.compress, lambda file: zipped({"1.FIT": file})])
def test_fit_is_read_without_the_records_that_have_no_fix(wrap):
    course = read_course(wrap(fit(WALK[0], [None, A, B, None, C, D])))
    assert (course.name, course.omissions) == (WALK[0], Omissions())
    assert course.lonlat == pytest.approx(np.array(WALK[1]), abs=1e-6)


def test_a_pause_in_a_tcx_lap_is_a_gap():
    assert read_course(tcx("", [[A, B], [C, D]]).encode()).gaps == 1


CUTTABLE = {name: text.encode() for name, text in FORMS.items() if "json" not in name}


@pytest.mark.parametrize("file", [*CUTTABLE.values(), fit(*WALK)], ids=[*CUTTABLE, "fit"])
def test_wherever_a_file_is_cut_it_says_so_and_no_point_is_invented(file):
    whole, lengths = read_course(file).lonlat.tolist(), []
    for end in range(len(file) // 2, len(file)):
        with suppress(Invalid):
            course = read_course(file[:end])
            assert course.omissions.is_cut_short
            assert course.lonlat.tolist() == whole[: len(course.lonlat)]
            lengths.append(len(course.lonlat))
    assert (lengths[0] < len(whole), lengths[-1]) == (True, len(whole))


def test_a_line_that_cannot_be_walked_is_counted():
    linked = kml(WALK, ("Dot", [A]), ("Blank", [])).replace("<Folder>", "<Folder><NetworkLink/>")
    assert read_course(linked.encode()).omissions == Omissions(unread_lines=3)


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
    "cut before a line": (gpx(WALK)[:200], "cut short"),
    "two files in one": (gpx(WALK) * 2, r"XML is broken at line \d"),
    "a line swallowed": (gpx(WALK, WALK).replace("</trk>", "</trk><![CDATA[", 1), "XML is broken"),
    "decimal commas in KML": (kml(WALK).replace("47.", "47,").replace("121.", "121,"), "-121,41"),
    "half a character": (kml(WALK).replace("walk", "&#xD800;"), "not text"),
    "damaged FIT": (fit(*WALK).replace(b"walk", b"talk"), "damaged"),
    "indoor FIT": (fit("", [None] * 3), "no line"),
    "broken JSON": (geojson(WALK)[:-3], "JSON is broken or cut short at line 1"),
    "other JSON": ('{"hello": 1}', "not GeoJSON"),
    "deep JSON": ("[" * 100_000, "not GeoJSON"),
    "swapped": (geojson(("", [A[::-1], B[::-1]])), "47.43, -121.41. Export it in WGS 84"),
    "not a number": (gpx(("", [A, ("nan", 47)])), "not a longitude and latitude"),
    "missing": (gpx(WALK).replace('lat="47.45"', ""), "not a longitude and latitude"),
    "large": (gpx(WALK).ljust(MAX_FILE_BYTES), "over 4 MB. Zip it"),
    "swelling zip": (zipped({"doc.kml": SWOLLEN}), "expands to over 16 MB"),
    "lying zip": (understated(zipped({"doc.kml": SWOLLEN})), "damaged"),
    "bzip2 zip": (zipped({"doc.kml": kml(WALK)}, zipfile.ZIP_BZIP2), "unusual compression"),
    "swelling gzip": (gzip.compress(SWOLLEN, 1), "expands to over 16 MB"),
    "zip of nothing": (zipped({"notes.txt": "hello"}), "holds no GPX"),
    "half a zip": (zipped({"doc.kml": kml(WALK)})[:99], "damaged"),
    "entities": (LAUGHS, "entities"),
    "entities that multiply": (
        '<!DOCTYPE gpx [<!ENTITY e0 "ha">'
        + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
        + ']><gpx a="&e12;">&e12;</gpx>',
        "XML is broken",
    ),
    "swelling zip of gzips": (
        zipped({f"{n}.gz": gzip.compress(SWOLLEN[: 2**23], 1) for n in range(3)}),
        "expands to over 16 MB",
    ),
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
    st.sampled_from(
        [*(SAVINGS[how](text) for text in FORMS.values() for how in ("plain", "zip")), fit(*WALK)]
    ),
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
