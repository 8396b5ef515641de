"""Model-written texts, one for each way of writing a position or of seeming to."""

import pytest
from pyproj import Geod

from trailtext.domain.extent import Point
from trailtext.errors import Ambiguous, Invalid
from trailtext.locate.positions import find_link, find_position, find_short_plus_code

SNOQUALMIE = Point(latitude=47.4280, longitude=-121.4135)
SONORA = Point(latitude=38.3280, longitude=-119.6370)


def lines(block):
    return [line.strip() for line in block.strip().splitlines()]


def metres_between(one, other):
    return Geod(ellps="WGS84").inv(one.longitude, one.latitude, other.longitude, other.latitude)[2]


PLAINLY_SNOQUALMIE = lines("""
    47.4280, -121.4135
    47.428,-121.4135
    47.428 -121.4135
    47.428  -121.4135
    47.4280-121.4135
    47.4280; -121.4135
    47.4280/-121.4135
    47.4280, - 121.4135
    +47.4280, -121.4135
    (47.4280, -121.4135)
    [47.4280,-121.4135]
    47.4280, −121.4135
    47.4280, –121.4135
    47.4280°, -121.4135°
    47.428 minus 121.4135
    47.4280N 121.4135W
    47.4280N121.4135W
    47.4280n, 121.4135w
    47.4280° N, 121.4135° W
    47.4280 N 121.4135 W
    47.4280N -121.4135W
    47.4280N, -121.4135
    47.4280, 121.4135W
    47.4280 121.4135 W
    47.4280 W121.4135
    N47.4280 W121.4135
    N 47.4280, W 121.4135
    N47.4280 121.4135W
    N: 47.4280 W: 121.4135
    121.4135W 47.4280N
    W121.4135 N47.4280
    47.428 north 121.4135 west
    47.428 degrees north, 121.4135 degrees west
    north 47.428 west 121.4135
    47.428 norte 121.4135 oeste
    47.428 N 121.4135 O
    lat 47.428 lon -121.4135
    Lat: 47.428, Long: -121.4135
    latitude=47.428&longitude=-121.4135
    lon -121.4135 lat 47.428
    longitude 121.4135 W, latitude 47.428 N
    lat/lon 47.428, -121.4135
    lon/lat: -121.4135, 47.428
    47.428 lat, -121.4135 long
    47,4280, -121,4135
    47,4280 -121,4135
    47,4280,-121,4135
    47,428; -121,4135
    47,4280 N 121,4135 W
    47°25’40.8”N 121°24’48.6”W
    47°25'40.8"N, 121°24'48.6"W
    47° 25′ 40.8″ N 121° 24′ 48.6″ W
    47º25'40.8''N 121º24'48.6''W
    47°25'40,8"N 121°24'48,6"W
    47°25'40.8" -121°24'48.6"
    47*25'40.8"N 121*24'48.6"W
    47 25'40.8"N 121 24'48.6"W
    47d25m40.8sN 121d24m48.6sW
    47 deg 25 min 40.8 sec N 121 deg 24 min 48.6 sec W
    47 degrees 25 minutes 41 seconds north, 121 degrees 24 minutes 49 seconds west
    47 25 40.8 N 121 24 48.6 W
    47 25 41N 121 24 49W
    N47 25 41 W121 24 49
    47 25 40.8, -121 24 48.6
    47 25 41 -121 24 49
    47-25-40.8N 121-24-48.6W
    47:25:40.8N 121:24:48.6W
    472541N 1212449W
    4725.680N 12124.810W
    N47 25.680 W121 24.810
    N 47° 25.680' W 121° 24.810'
    N47°25.680 W121°24.810
    47°25.68'N 121°24.81'W
    47 25.680N 121 24.810W
    47 25.68 -121 24.81
    N47 25,680 W121 24,810
    N47 25.680 W121.4135
    N47.4280 W121 24.810
    84VWCHHP+6J
    84vwchhp+6j
    84VW CHHP+6J
    47.4280, —121.4135
    47deg25'41"N 121deg24'49"W
    47, 25, 41 N, 121, 24, 49 W
    4725.680,N,12124.810,W
    lat is 47.428, my long is -121.4135
    https://maps.apple.com/place?coordinate=47.4280%2C-121.4135
    https://maps.apple.com/?ll=47.428,-121.4135&q=Dropped%20Pin
    maps.apple.com/?q=47.428,-121.4135&sll=40.1,-100.2
    https://www.google.com/maps/@47.428,-121.4135,15z
    google.com/maps?q=47.428,-121.4135
    http://maps.google.com/?q=loc:47.428,+-121.4135
    https://maps.google.com/?q=47.428, -121.4135
    https://www.google.de/maps/search/?api=1&query=47.428%2C-121.4135
    https://www.google.com/maps/place/Pass/@47.1,-121.9,9z/data=!4m6!3m5!8m2!3d47.428!4d-121.4135
    https://www.google.com/maps/place/47.428,-121.4135/@47.1,-121.9,9z
    https://www.google.com/maps/place/47%C2%B025'40.8%22N+121%C2%B024'48.6%22W/@47.1,-121.9,9z
    https://www.google.com/maps/search/84VWCHHP%2B6J
    https://plus.codes/84VWCHHP+6J
    geo:47.428,-121.4135;u=35
    geo:0,0?q=47.428,-121.4135
    https://caltopo.com/map.html#ll=47.428,-121.4135&z=14&b=mbt
    https://www.gaiagps.com/map/?loc=14.0/-121.4135/47.4280
    https://www.openstreetmap.org/#map=15/47.4280/-121.4135
    https://www.openstreetmap.org/?mlat=47.428&mlon=-121.4135#map=9/47.1/-121.9
    https://osmand.net/map?pin=47.42800,-121.41350#9/47.1/-121.9
    https://osmand.net/go?lat=47.428&lon=-121.4135&z=15
    http://fms.ws/1aBcDe/47.42800N/121.41350W
    https://mapy.com/en/turisticka?x=-121.4135&y=47.428&z=15
    https://mapy.com/s?source=coor&id=-121.4135%2C47.428&x=-121.9&y=47.1
    forecast.weather.gov/MapClick.php?lon=-121.4135&lat=47.428
    https://www.bing.com/maps?cp=47.428~-121.4135&lvl=14
    https://www.windy.com/47.428/-121.4135?47.429,-121.414,11
    https://example.org/#14.25/-121.4135/47.428
    https://www.google.com/maps/dir/38.328,-119.637/39.0,-120.0/47.428,-121.4135/@42.9,-120.5,6z
    https://www.google.com/maps/dir//47.428,-121.4135
    https://www.google.com/maps/dir/?api=1&origin=38.3,-119.6&destination=47.428,-121.4135
    https://maps.apple.com/?saddr=38.328,-119.637&daddr=47.428,-121.4135
    https://www.openstreetmap.org/directions?route=38.3%2C-119.6%3B47.428%2C-121.4135
""")
SETTINGS = [
    "{}",
    "any fires near {}?",
    "party of 2, we're at {}. 14 miles to go",
    "it's {} east of the pass",
    "heading south {} with 3 others",
    "mile 2396 {} 5 miles from camp",
    "wx\n{}\nthanks",
]


@pytest.mark.parametrize("written", PLAINLY_SNOQUALMIE)
def test_a_position_is_read_wherever_it_stands(written):
    for setting in SETTINGS:
        text = setting.format(written)
        found = find_position(text)
        assert found, text
        assert metres_between(found.point, SNOQUALMIE) < 20, text
        assert found.assumption is None, text
        assert text[slice(*found.span)] == written.strip("()[]"), text
        assert find_link(text) is None, text


@pytest.mark.parametrize(
    ("written", "within_m"),
    [
        ("11S 269494 4245499", 3),
        ("11s 0269494 4245499", 3),
        ("11 S 269494mE 4245499mN", 3),
        ("UTM 11S 269494E, 4245499N", 3),
        ("11S 269494.12 m E 4245499.34 m N", 3),
        ("11S E269494 N4245499", 3),
        ("11S 4245499N 269494E", 3),
        ("11N 269494 4245499", 3),
        ("zone 11 north 269494 4245499", 3),
        ("269494mE 4245499mN zone 11S", 3),
        ("11S2694944245499", 3),
        ("11S 269,494 4,245,499", 3),
        ("11SKC6949445499", 3),
        ("11S KC 69494 45499", 3),
        ("11 S KC 6949 4549", 10),
        ("USNG 11S KC 694 454", 75),
        ("11s kc 694454", 75),
    ],
)
def test_a_grid_reference_is_read_wherever_it_stands(written, within_m):
    for setting in SETTINGS:
        found = find_position(text := setting.format(written))
        assert found, text
        assert metres_between(found.point, SONORA) < within_m, text
        assert found.assumption is None, text


@pytest.mark.parametrize(
    ("text", "assumption"),
    [
        ("47.428, 121.4135 fires", "Assuming 121.41W (west)."),
        ("47.428 121.4135 east of the pass", "Assuming 121.41W (west)."),
        ("camp at 47.428, 121.4135 e.g.", "Assuming 121.41W (west)."),
        ("fire to my south 47.428, 121.4135", "Assuming 121.41W (west)."),
        ("47.4280 - 121.4135", "Assuming 121.41W (west)."),
        ("47,4280,121,4135", "Assuming 121.41W (west)."),
        ("47.428N 121.4135", "Assuming 121.41W (west)."),
        ("lat 47.428 long 121.4135", "Assuming 121.41W (west)."),
        ("at 47 25 41 121 24 49 now", "Assuming 121.41W (west)."),
        ("47 25.680 121 24.810", "Assuming 121.41W (west)."),
        ("47°25'41\" 121°24'49\"", "Assuming 121.41W (west)."),
        ("-121.4135, 47.4280", "Assuming the longitude came first."),
        ("121.4135, 47.4280", "Assuming the longitude came first and 121.41W (west)."),
        ("fires 47.25.68 121.24.81", "Assuming degrees, minutes: 47.4280N 121.4135W."),
        ("N47.25.680 W121.24.810", "Assuming degrees, minutes: 47.4280N 121.4135W."),
        ("fires 47. 428, -121. 4135", "Assuming 47.4280N 121.4135W."),
        ("47.428N 121. 4135W", "Assuming 47.4280N 121.4135W."),
        ("47 .428 -121.4135", "Assuming 47.4280N 121.4135W."),
        ("day 12. N47 25. 680 W121 24. 810", "Assuming 47.4280N 121.4135W."),
        ("N47 25 680 W121 24 810", "Assuming degrees, minutes: 47.4280N 121.4135W."),
        ("47.25.40.8 -121.24.48.6", "Assuming degrees, minutes, seconds: 47.4280N 121.4135W."),
        (
            "https://www.google.com/maps/place/Some+Pass/@47.428,-121.4135,12z",
            "Assuming the middle of the linked map.",
        ),
    ],
)
def test_a_guess_is_stated(text, assumption):
    found = find_position(text)
    assert metres_between(found.point, SNOQUALMIE) < 20
    assert (found.assumption and str(found.assumption)) == assumption


@pytest.mark.parametrize(
    ("text", "latitude", "longitude"),
    [
        ("47.428N 121.4135E", 47.428, 121.4135),
        ("47.428, 121.4135 E", 47.428, 121.4135),
        ("47.428, 121.4135 east", 47.428, 121.4135),
        ("47.428, +121.4135", 47.428, 121.4135),
        ("47.428S 121.4135W", -47.428, -121.4135),
        ("S 47.428, -121.4135", -47.428, -121.4135),
        ("-33.87, 151.21", -33.87, 151.21),
        ("weather 46.5586, 7.9853", 46.5586, 7.9853),
        ("27.9881, 86.9250", 27.9881, 86.925),
        ("47.4, -121.4 fires", 47.4, -121.4),
        ("fires 47N 121W", 47, -121),
        ("47, -121", 47, -121),
        ("47.43, -121.41 am i near a fire", 47.43, -121.41),
        ("smoke S 47.428, -121.4135", 47.428, -121.4135),
        ("47, -121.41 fires", 47, -121.41),
        ("day 12. 47.428, -121.4135", 47.428, -121.4135),
        ("at 47.428, -121. 14 miles to go", 47.428, -121),
    ],
)
def test_a_stated_or_distant_position_is_taken_as_written(text, latitude, longitude):
    found = find_position(text)
    assert found.point == Point(latitude=latitude, longitude=longitude)
    assert found.assumption is None


def test_a_longitude_that_would_be_in_antarctica_came_first():
    found = find_position("-71.3033, 44.2706")
    assert found.point == Point(latitude=44.2706, longitude=-71.3033)
    assert str(found.assumption) == "Assuming the longitude came first."


def test_a_known_position_settles_the_hemisphere():
    hohhot, picos = Point(latitude=40.8, longitude=111.7), Point(latitude=43.2, longitude=-4.8)
    assert find_position("40.912, 111.801", near=hohhot).point.longitude == 111.801
    assert find_position("43.187, 4.821", near=picos).point.longitude == -4.821


@pytest.mark.parametrize("text", ["47.25.41 121.24.49", "47.428N -121.4135E", "10S 619650 5254000"])
def test_two_readings_get_a_question_that_either_answer_settles(text):
    with pytest.raises(Ambiguous) as asked:
        find_position(text)
    assert len(str(asked.value)) < 70
    one, other = (find_position(choice) for choice in asked.value.choices)
    assert one.assumption is other.assumption is None
    assert one.point != other.point


def test_a_short_plus_code_needs_a_place_nearby():
    with pytest.raises(Ambiguous, match="Which town"):
        find_position("CHHP+6J fires")
    found = find_position("CHHP+6J fires", near=Point(latitude=47.49, longitude=-121.79))
    assert metres_between(found.point, SNOQUALMIE) < 15
    assert "84VWCHHP+6J" in str(found.assumption)
    assert find_short_plus_code("at CHHP+6J North Bend") == (3, 10)
    assert find_short_plus_code("84VWCHHP+6J") is None


def test_a_coarse_square_says_how_coarse():
    found = find_position("11S KC 69 45")
    assert metres_between(found.point, SONORA) < 710
    assert str(found.assumption) == "Assuming the middle of that 1km square."


@pytest.mark.parametrize(
    "text",
    lines("""
        N47 65.680 W121 24.810
        47°60'00"N 121°24'48"W
        47°25'61"N 121°24'48"W
        47 25 68 N 121 24 81 W
        47 75.68 -121 24.81
        47.65.68 121.24.81
        97.4280, -121.4135
        91, -121
        fires 47.4, -191.4
        0.0000, 0.0000
        47.4280, -221.4135
        47.4280N 21.4135N
        lat 121.4 lon 47.4
        11T 269494 4245499
        61S 269494 4245499
        UTM 269494 4245499
        269494mE 4245499mN
        11S KC 694 45
        11S AC 694 454
    """),
)
def test_an_impossible_position_is_refused(text):
    with pytest.raises(Invalid):
        find_position(text)


@pytest.mark.parametrize(
    "text",
    lines("""
        party of 2, 14 miles to go
        did 18.5, 21.2 last two days
        did 35.25, 101.75 total
        camps 2400 2415 2440
        which of my camps 42.5, 109.5, 151.9 is closest
        camps at 42.5, 109.5
        miles 40 45 50 110 20 30
        mile 45.25 to 110.75
        miles 45.25-110.75 closed?
        water at 47.5, 121.5 and 130.2
        between 45.5 and 110.2
        paid $45.50, $120.25 for the room
        spent 45.50, 120.25 in town
        it was 12.50, 13.75 and 9.99
        high 45.5, low -2.5
        temps 35.5, -2.5
        45°, 90° in the sun
        highs 45 50 55 70 45 50
        from 32 to -10 overnight
        lows 31, -4
        call 425-555-0142
        call 425.555.0142 or 206.555.0199
        +1 425 555 0142
        12.25.2026 12.27.2026
        12/25/2026 10:30
        2026-08-14 15:00:00
        leaving 10:30, 11:45 at the latest
        splits 45:30, 110:20
        12 Sep 2026
        10SEP2026
        back 14 Feb 27
        wind 10 mph 20 30
        10m up 20
        3hrs 45
        gained 12,500, 14,200 tomorrow
        45,000, 110,000 acres
        radio 146.520, 147.300 mhz
        go 5 n 3 w
        2.5 N 1.5 E of the lake
        hwy 20 E 97 N
        I'm 5'10" 160 lbs
        5'10" 6'2"
        192.168.1.1 10.0.0.1
        order 12 345678 1234567
        2345+67
        39.99 and 119.99
        bought 45.99 110.49
        47.4280N
        pack is 32.50, 110.25 spent on food
        https://example.org/tiles/12.50/13.75
        https://maps.google.com/?q=12,34+Main+St
        inreachlink.com/11SKC694454
    """),
)
def test_ordinary_numbers_are_not_positions(text):
    assert find_position(text) is None


def test_the_first_position_wins():
    text = "fires at 38.328,-119.637 inreachlink.com/gAb12  (47.4280, -121.4135)"
    assert find_position(text).point == SONORA
    assert find_position("18.5, 47.4280, -121.4135, 1200.5").point == SNOQUALMIE


@pytest.mark.parametrize(
    "link",
    lines("""
        https://maps.app.goo.gl/Abc123?g_st=ic
        maps.apple/p/Ab.c-9
        https://goo.gl/maps/Abc123
        inreachlink.com/g-7Q_x-2
        http://sms2zoleo.com/Ab-9
        https://maps.google.com/?cid=123456
        https://caltopo.com/m/ABC12
        https://share.google/Ab3dEf9
        omaps.app/Umse5f0H8a/Camp
        om://Umse5f0H8a/Camp
        w3w.co/index.home.raft
        https://example.org/?bbox=-121.90,47.10,-121.10,47.70
        https://example.org/46.55,7.98
        https://www.google.com/maps/dir/38.328,-119.637/39.0,-120.0/Easton/@42.9,-120.5,6z
        https://www.google.com/maps/dir/38.328,-119.637//@42.9,-120.5,6z
        https://maps.apple.com/?saddr=38.328,-119.637
    """),
)
def test_a_link_without_coordinates_is_pointed_out_whole(link):
    text = f"and here ({link})?"
    assert find_position(text) is None
    assert text[slice(*find_link(text))] == link


@pytest.mark.parametrize(
    "text",
    ["rain.hi/lo?", "and/or", "2.5mi/hr", "sam@example.com", "inciweb.gov says so", "1.5l/2h"],
)
def test_what_only_resembles_a_link_is_none(text):
    assert find_link(text) is None


def test_the_far_aleutians_keep_their_east_longitude():
    found = find_position("52.9300, 173.1000")
    assert (found.point.longitude, found.assumption) == (173.1, None)


@pytest.mark.parametrize("text", ["42.0S 146.1E", "camped 42.0 S, 146.1 E last night"])
def test_a_rough_position_abroad_is_read_by_its_letters(text):
    assert find_position(text).point == Point(latitude=-42, longitude=146.1)


@pytest.mark.parametrize("text", ["46.5, 8.0", "fires near 46.5, 8.0", "46.5 8.0 any fires?"])
def test_a_rough_position_abroad_with_no_letters_is_asked_about(text):
    with pytest.raises(Ambiguous) as doubt:
        find_position(text, SNOQUALMIE)
    assert doubt.value.choices == ["46.5000N 8.0000E"]
