import pytest

from trailtext.locate.positions import find_trail_mile


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("pct nobo mm 2396 anything ahead", ("PCT", 2396, None, "nobo")),
        ("pct sobo mile 300 fires", ("PCT", 300, None, "sobo")),
        ("my daughter was at pct 2396 yesterday", ("PCT", 2396, None, None)),
        ("pct #2396", ("PCT", 2396, None, None)),
        ("PCT-2396", ("PCT", 2396, None, None)),
        ("pct mile 99999", ("PCT", 99999, None, None)),
        ("pct mile -5", ("PCT", -5, None, None)),
        ("mile 2396 am i near the fire", (None, 2396, None, None)),
        ("mile 2396 min temp", (None, 2396, None, None)),
        ("left trail at mile 2396", (None, 2396, None, None)),
        ("mile 2396 how's trail ahead", (None, 2396, None, None)),
        ("mile 2396 - 3 hikers", (None, 2396, None, None)),
        ("PCT2396", ("PCT", 2396, None, None)),
        ("PCT mi. 2,396.5", ("PCT", 2396.5, None, None)),
        ("pct m2396", ("PCT", 2396, None, None)),
        ("PCT mile 2024", ("PCT", 2024, None, None)),
        ("fires pct 2024", ("PCT", 2024, None, None)),
        ("pct mile 0", ("PCT", 0, None, None)),
        ("I'M AT MILE 2396", (None, 2396, None, None)),
        ("mm2396", (None, 2396, None, None)),
        ("mile marker #2396, heading north", (None, 2396, None, "nobo")),
        ("at the 2396 mile marker", (None, 2396, None, None)),
        ("trail mile 2396", (None, 2396, None, None)),
        ("nobo 2396", (None, 2396, None, "nobo")),
        ("southbound at 2396", (None, 2396, None, "sobo")),
        ("2396 sobo", (None, 2396, None, "sobo")),
        ("at 2396 on the pct", ("PCT", 2396, None, None)),
        ("mile 2396 of the Pacific Crest Trail", ("PCT", 2396, None, None)),
        ("on the pct, camped near mile 2396", ("PCT", 2396, None, None)),
        ("milla 2396 del PCT hacia el norte", ("PCT", 2396, None, "nobo")),
        ("mile 2396, is the fire heading south?", (None, 2396, None, None)),
        ("did 20 miles, now at mile 2396", (None, 2396, None, None)),
        ("day 120 mile 2396", (None, 2396, None, None)),
        ("mile 2396 and 3 of us are tired", (None, 2396, None, None)),
        ("mile 2396 - 14 miles to go", (None, 2396, None, None)),
        ("pct miles 2400-2450", ("PCT", 2400, 2450, None)),
        ("pct 2400–2450", ("PCT", 2400, 2450, None)),
        ("from mile 2450 to mile 2400", (None, 2450, 2400, None)),
        ("between mile 2400 and 2450", (None, 2400, 2450, None)),
        ("pct between miles 2400 and 2450", ("PCT", 2400, 2450, None)),
        ("mi 2402-25", (None, 2402, 2425, None)),
        ("pct km 1609.344", ("PCT", pytest.approx(1000), None, None)),
        ("cdt mile 1200", ("Continental Divide Trail", 1200, None, None)),
        ("AT mile 1200", ("Appalachian Trail", 1200, None, None)),
        ("fires near wonderland trail mile 30", ("Wonderland Trail", 30, None, None)),
        ("mile 30 of the Wonderland Trail", ("Wonderland Trail", 30, None, None)),
        ("what direction is mile 30", (None, 30, None, None)),
    ],
)
def test_a_trail_mile_is_read(text, expected):
    assert find_trail_mile(text)[:4] == expected


@pytest.mark.parametrize(
    "text",
    [
        "14 miles to go",
        "did 20 miles 3 days ago",
        "fires within 20 mi 2 days out",
        "pct 20 miles north",
        "fires on the pct within 50 miles",
        "class of PCT 2024",
        "pct 2027 permit",
        "is it 20 pct contained",
        "rain 5 mm 10 tomorrow",
        "hwy 20 mile 150",
        "which of miles 2400, 2415, 2440 is closed",
        "nobo 3 days",
        "pct section J",
        "pct 47.428, -121.4135",
        "pct 47.43, -121.41",
        "pct 47 25.680 -121 24.810",
        "pct 11S 269494 4245499",
        "nobo 10T FT 196 540",
        "pct 8/14",
        "i'm 2396",
        "es mi 2 dia",
        "inreachlink.com/mm2396",
    ],
)
def test_other_numbers_are_not_trail_miles(text):
    assert find_trail_mile(text) is None


def test_the_span_covers_the_trail_and_the_direction():
    text = "fires pct nobo mm 2396 anything ahead"
    assert text[slice(*find_trail_mile(text).span)] == "pct nobo mm 2396"
