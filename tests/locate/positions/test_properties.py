"""Positions are written here by arithmetic and by pyproj, never by the code that reads them."""

import re
import sys
from functools import cache

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pyproj import Geod, Transformer

from trailtext.domain.extent import Point
from trailtext.errors import Ambiguous, Invalid
from trailtext.locate.positions import find_link, find_position, find_trail_mile, find_unread

anywhere = st.builds(Point, latitude=st.floats(-79, 83), longitude=st.floats(-179.9, 179.9)).filter(
    lambda point: abs(point.latitude) + abs(point.longitude) > 0.001  # 0, 0 means no fix
)
out_west = st.builds(Point, latitude=st.floats(32, 48.9), longitude=st.floats(-124, -102))
settings_of_a_text = st.sampled_from(["{}", "fires near {}?", "2 of us at {}, any smoke"])
among_numbers = st.tuples(
    st.sampled_from(["day 12 ", "day 40 ", "12/25 ", "10:30 ", "temp 41° ", "did 18.5 ", "18, "]),
    st.sampled_from(["", " 3 people", ", 5400 ft", " at 10:30", " 14", " s bound", " min temp?"]),
).map("{}".join)


def metres_between(one, other):
    return Geod(ellps="WGS84").inv(one.longitude, one.latitude, other.longitude, other.latitude)[2]


def write_angle(degrees, letters, form):
    whole_dms, tenths = divmod(round(abs(degrees) * 36_000), 36_000)
    whole_ddm, thousandths = divmod(round(abs(degrees) * 60_000), 60_000)
    return form.format(
        h=letters[degrees < 0],
        sign="-" if degrees < 0 else "",
        decimal=f"{abs(degrees):.5f}",
        comma=f"{abs(degrees):.5f}".replace(".", ","),
        d=whole_dms,
        m=tenths // 600,
        s=tenths % 600 / 10,
        dd=whole_ddm,
        mm=thousandths / 1000,
    )


def write(point, form, between=" "):
    angles = write_angle(point.latitude, "NS", form), write_angle(point.longitude, "EW", form)
    return between.join(angles)


@cache
def projection(zone, south):
    return Transformer.from_crs(4326, (32700 if south else 32600) + zone)


def to_utm(point):
    zone = int((point.longitude + 180) // 6) + 1
    band = "CDEFGHJKLMNPQRSTUVWXX"[int((point.latitude + 80) // 8)]
    east, north = projection(zone, band < "N").transform(point.latitude, point.longitude)
    return zone, band, int(east), min(9_999_998, max(0, int(north)))


def to_mgrs(point, digits):
    zone, band, east, north = to_utm(point)
    column = "ABCDEFGHJKLMNPQRSTUVWXYZ"[(zone - 1) % 3 * 8 + east // 100_000 - 1]
    row = "ABCDEFGHJKLMNPQRSTUV"[(north // 100_000 + (0 if zone % 2 else 5)) % 20]
    return f"{zone}{band}", column + row, f"{east:07}"[2:][:digits], f"{north:07}"[2:][:digits]


def to_plus_code(point):
    north, east = int((point.latitude + 90) * 8000), int((point.longitude + 180) * 8000)
    digits = "".join(
        "23456789CFGHJMPQRVWX"[axis // 20**place % 20]
        for place in range(4, -1, -1)
        for axis in (north, east)
    )
    return f"{digits[:8]}+{digits[8:]}"


LETTERED = [
    "{decimal}{h}",
    "{h} {decimal}°",
    "{comma} {h}",
    "{d}°{m:02}'{s:04.1f}\"{h}",
    "{d}° {m}’ {s}” {h}",
    "{h}{d} {m} {s}",
    "{d} {m:02} {s} {h}",
    "{d}-{m:02}-{s:04.1f}{h}",
    "{h}{dd} {mm:06.3f}",
    "{dd}°{mm:.3f}'{h}",
    "{h}{dd}.{mm:06.3f}",
]
BARE = ["{decimal}", "{comma}", "{d} {m} {s}", "{dd} {mm:.3f}"]


@settings(max_examples=300)
@given(st.sampled_from(LETTERED), anywhere, st.sampled_from([" ", ", "]), settings_of_a_text)
def test_lettered_degrees_read_back_anywhere(form, point, between, setting):
    assert (
        metres_between(find_position(setting.format(write(point, form, between))).point, point) < 3
    )


@settings(max_examples=200)
@given(
    st.sampled_from(BARE), st.booleans(), out_west, st.sampled_from([" ", ", "]), settings_of_a_text
)
def test_bare_degrees_read_back_and_a_missing_minus_is_owned_up_to(
    form, signed, point, between, setting
):
    found = find_position(setting.format(write(point, "{sign}" * signed + form, between)))
    assert metres_between(found.point, point) < 3
    assert (found.assumption is None) == signed


@settings(max_examples=300)
@given(st.sampled_from(LETTERED + ["{sign}" + form for form in BARE]), out_west, among_numbers)
def test_numbers_on_either_side_do_not_move_a_position(form, point, setting):
    assert metres_between(find_position(setting.format(write(point, form))).point, point) < 3


@given(anywhere, settings_of_a_text)
def test_utm_agrees_with_pyproj(point, setting):
    found = find_position(setting.format("{}{} {} {:07}".format(*to_utm(point))))
    assert metres_between(found.point, point) < 4


@given(
    out_west | anywhere.filter(lambda point: not 0 <= point.longitude <= 42),  # Norway's odd zones
    st.integers(2, 5),
    st.sampled_from([" ", ""]),
)
def test_mgrs_reads_back_as_the_middle_of_its_square(point, digits, between):
    found = find_position("MGRS " + between.join(to_mgrs(point, digits)))
    assert metres_between(found.point, point) < 0.72 * 10 ** (5 - digits) + 2


@given(out_west, settings_of_a_text)
def test_plus_codes_read_back_full_or_short(point, setting):
    code = to_plus_code(point)
    assume(re.search("[A-Z]", code[4:]))  # "2345+67" is a sum
    near = Point(latitude=point.latitude + 0.3, longitude=point.longitude - 0.3)
    assert metres_between(find_position(setting.format(code)).point, point) < 10
    assert metres_between(find_position(setting.format(code[4:]), near).point, point) < 10


PIECES = [
    *"0123456789 ,.-+°'\"NSEWT:/é٣²\n\x00\ud800",
    *("47", "121", "90", "180", "60", ".4280", "269494", "4245499", "11S", " KC ", "lat ", "lon "),
    *("utm ", "mgrs ", "CHHP+6J", "geo:", "google.com/maps?q=", "%", "pct ", "mile ", " to "),
]


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(PIECES), max_size=16).map("".join) | st.text(), st.none() | anywhere
)
def test_no_text_raises_anything_but_a_question_or_a_refusal(text, near):
    find_link(text)
    find_unread(text)
    find_trail_mile(text)
    try:
        found = find_position(text, near)
    except (Ambiguous, Invalid):
        return
    assert found is None or 0 <= found.span[0] < found.span[1] <= len(text)


def calls_made(text):
    calls = 0

    def count(*_):
        nonlocal calls
        calls += 1

    sys.setprofile(count)
    try:
        find_position(text)
        find_trail_mile(text)
    finally:
        sys.setprofile(None)
    return calls


@pytest.mark.parametrize("unit", ["1 x ", "1.1 ", "1 n ", "pct 1 ", "10m up ", "geo:1 "])
def test_work_grows_in_step_with_a_hostile_text(unit):
    short, long = ((unit * 1600)[:length] for length in (200, 1600))
    assert calls_made(long) < 9 * calls_made(short)
