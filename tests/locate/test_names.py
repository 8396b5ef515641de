import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.locate.conftest import locator_for
from tests.locate.made import SNOQUALMIE, VERMONT
from trailtext.domain.extent import Point
from trailtext.errors import Ambiguous, Invalid, NotFound, TrailTextError, Unavailable

pytestmark = pytest.mark.usefixtures("made")

TAIL = " inreachlink.com/gAb-12_cD  (47.4280, -121.4135)"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("SKYKOMISH", "Skykomish, WA"),
        ("City of Skykomish", "Skykomish, WA"),
        ("any fires near skykomish?", "Skykomish, WA"),
        ("skykomish weather", "Skykomish, WA"),
        ("Leavenworth, WA, USA", "Leavenworth, WA"),
        ("Leavenworth Washington", "Leavenworth, WA"),
        ("leavenworth in kansas", "Leavenworth, KS"),
        ("Lake Washington", "Lake Washington, WA"),
        ("Mt. St. Helens", "Mount Saint Helens, WA"),
        ("Hart’s Pass", "Harts Pass, WA"),
        ("Cañon City", "Cañon City, CO"),
        ("coeur dalene", "Coeur d'Alene, ID"),
        ("Sedro Woolley", "Sedro-Woolley, WA"),
        ("Hole in the Wall", "Hole in the Wall, WA"),
        ("The Dalles", "The Dalles, OR"),
        ("Indian Trail", "Indian Trail, NC"),
        ("Snoqualmie Pass", "Snoqualmie Pass, WA"),
        ("Mirror Lake, Utah", "Mirror Lake, UT"),
    ],
)
def test_a_name_in_any_spelling(text, name):
    area = locator_for().resolve(text)
    assert (area.name, area.assumption) == (name, None)


def test_a_hamlet_by_the_trail_is_not_passed_over_for_a_far_town():
    with pytest.raises(Ambiguous, match="WA or WI"):
        locator_for().resolve("Plain")


@pytest.mark.parametrize(
    ("text", "latitude", "longitude"),
    [
        ("fires 10 miles north of Skykomish", 47.855, -121.36),
        ("16.1km W of Skykomish, WA", 47.71, -121.575),
        ("5 mi south east of 47.0, -121.0", 46.949, -120.925),
    ],
)
def test_an_offset_from_a_place(text, latitude, longitude):
    point = locator_for().resolve(text).point
    assert (point.latitude, point.longitude) == pytest.approx((latitude, longitude), abs=0.002)


def test_an_offset_from_a_mile_follows_the_trail():
    assert locator_for().resolve("5 miles south of PCT mile 2400").mile == 2395


def test_the_choices_keep_an_offset():
    with pytest.raises(Ambiguous) as doubt:
        locator_for().resolve("2 miles east of Easton")
    assert doubt.value.choices == ["2mi E of Easton, WA", "2mi E of Easton, PA"]


def test_a_pass_leads_the_village_named_for_it():
    assert locator_for().resolve("Snoqualmie Pass").point.latitude == 47.401


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Mt Rainier", "Mount Rainier, WA"),
        ("Stevens Pass", "Stevens Pass, WA"),
        ("Mount Stuart", "Mount Stuart, WA"),
        ("Espanola", "Española, NM"),
        ("Janus Lake", "Lake Janus, WA"),
        ("Harts Pass trailhead", "Harts Pass, WA itself"),
        ("Bolt Creek", "mouth"),
    ],
)
def test_a_guess_is_stated(text, said):
    assert said in locator_for().resolve(text).assumption


@pytest.mark.parametrize(
    "text",
    [
        "mirror lake on the PCT",
        "Mirror Lake, WA near the Pacific Crest Trail",
        "the mirror lake on the pct in WA",
        "Mirror Lake near Snoqualmie Pass",
        "Mirror Lake near Easton",
        "mirror lake" + TAIL,
    ],
)
def test_a_qualifier_singles_out_a_namesake(text):
    assert locator_for().resolve(text).point == Point(latitude=47.33, longitude=-121.405)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("mirror lake", 4),
        ("Mirror Lake, WA", 3),
        ("Leavenworth", 2),
        ("Lake Thirty-Two", 2),
        ("Pine Fire", 2),
        ("Ridge Trail", 2),
    ],
)
def test_each_choice_resolves_to_a_different_place(text, count):
    with pytest.raises(Ambiguous) as doubt:
        locator_for().resolve(text)
    areas = [locator_for().resolve(choice) for choice in doubt.value.choices]
    assert len({area.bounds for area in areas}) == count
    assert all(text[:5].lower() in area.name.lower() for area in areas)
    assert len(str(doubt.value)) <= 160


def test_a_recent_position_settles_a_name_and_says_so():
    area = locator_for(SNOQUALMIE).resolve("mirror lake")
    assert area.point.latitude == 47.33
    assert "your last position" in area.assumption
    assert locator_for(SNOQUALMIE).resolve("mirror lake near me").point == area.point
    for locator in (locator_for(SNOQUALMIE, hours_old=72), locator_for(VERMONT)):
        with pytest.raises(Ambiguous):
            locator.resolve("mirror lake")


@pytest.mark.parametrize(
    ("text", "latitude", "longitude", "name"),
    [
        ("Stevens", 47.4, -121.4, "Stevens Pass, WA"),
        ("Rainier", 46.87, -121.52, "Mount Rainier, WA"),
        ("St Helens", 46.23, -121.55, "Mount Saint Helens, WA"),
        ("Stuart", 47.4, -121.4, "Mount Stuart, WA"),
        ("Janus", 47.7, -121.1, "Lake Janus, WA"),
    ],
)
def test_a_short_name_means_what_is_near(text, latitude, longitude, name):
    area = locator_for(Point(latitude=latitude, longitude=longitude)).resolve(text)
    assert area.name == name
    assert area.assumption.startswith(f"Assuming {name}")


def test_a_town_in_view_keeps_its_name_from_a_nearer_peak():
    area = locator_for(Point(latitude=47.95, longitude=-121.12)).resolve("Skykomish")
    assert (area.name, area.assumption) == ("Skykomish, WA", None)


def test_with_no_position_a_landmark_is_offered_beside_the_town():
    with pytest.raises(Ambiguous, match="Which Stevens: Stevens Pass WA or Stevens PA") as doubt:
        locator_for().resolve("Stevens")
    names = [locator_for().resolve(choice).name for choice in doubt.value.choices]
    assert names == ["Stevens Pass, WA", "Stevens, PA"]


@pytest.mark.parametrize(
    ("text", "position", "is_asked"),
    [
        ("Shelter Cove", SNOQUALMIE, True),
        ("Shelter Cove, CA", SNOQUALMIE, False),
        ("Shelter Cove", None, False),
        ("Harts Pass", VERMONT, False),
    ],
)
def test_a_bare_name_far_from_the_hiker_comes_with_a_question(text, position, is_asked):
    assumption = locator_for(position).resolve(text).assumption or ""
    assert ("Did you mean somewhere else?" in assumption) == is_asked


@pytest.mark.parametrize(
    "text",
    [
        '{"type": "Point", "coordinates": [-121.4135, 47.428]}',
        "{'lat': 47.428, 'lon': -121.4135}",
        '{"type":"LineString","coordinates":[[-121.41,47.42],[-121.40,47.42]]}',
        "[[-121.4135, 47.428], [-121.4, 47.43]]",
        "POINT(-121.4135 47.428)",
        "SRID=4326;POLYGON ((-121.41 47.42, -121.40 47.42, -121.41 47.43))",
        "<coordinates>-121.4135,47.428,0</coordinates>",
        '<wpt lat="47.428" lon="-121.4135"/>',
    ],
)
def test_structured_text_is_refused(text):
    for ask in (locator_for(SNOQUALMIE).resolve, locator_for(SNOQUALMIE).trail):
        with pytest.raises(Invalid, match="GeoJSON"):
            ask(text)


def test_a_label_is_not_believed_over_its_coordinates():
    assert locator_for().resolve("Skykomish, WA (46.0000, -120.0000)").name == "46.0000, -120.0000"


def test_a_large_feature_is_never_silently_a_point():
    area = locator_for().resolve("Stuart Range")
    assert area.point is None
    assert "No outline" in area.assumption
    with pytest.raises(NotFound, match="too long"):
        locator_for().resolve("Yakima River")


@pytest.mark.parametrize(
    "text",
    [
        "Skykomish, OR",
        "Skyko",
        "Old Camp",
        "party of 2, 14 miles to go",
        "did 18.5, 21.2 last two days",
        "what direction",
        "x' OR '1'='1",
        "Sky%",
        "Skykomis_x",
        "wildfires-7",
        "Nosuch Fire",
        "word " * 300,
    ],
)
def test_what_names_no_place(text):
    with pytest.raises(NotFound):
        locator_for(SNOQUALMIE).resolve(text)


def test_me_is_the_last_position_with_its_age():
    fresh = locator_for(SNOQUALMIE).resolve("me")
    assert (fresh.point, fresh.assumption) == (SNOQUALMIE, None)
    assert "5h ago" in locator_for(SNOQUALMIE, hours_old=5).resolve("fires near me").assumption
    assert "30 days" in locator_for(SNOQUALMIE, hours_old=720).resolve("HERE").assumption
    with pytest.raises(NotFound, match="Where are you"):
        locator_for().resolve("my location")


@pytest.mark.parametrize(
    ("typed", "latitude", "guessed"),
    [
        ("", 47.428, False),
        ("fires near me", 47.428, False),
        ("fires at 38.328,-119.637", 38.328, False),
        ("Skykomish", 47.71, False),
        ("Nosuch Lake", 47.428, True),
    ],
)
def test_what_was_typed_beats_what_was_appended(typed, latitude, guessed):
    area = locator_for(VERMONT).resolve(typed + TAIL)
    assert (area.point.latitude, bool(area.assumption)) == (latitude, guessed)


def test_a_short_plus_code_needs_a_town_or_a_position():
    for area in (
        locator_for(VERMONT).resolve("CHHP+6J Snoqualmie Pass, WA"),
        locator_for(SNOQUALMIE).resolve("CHHP+6J fires"),
    ):
        assert str(area.point) == "47.4281, -121.4134"
    with pytest.raises(Ambiguous):
        locator_for().resolve("CHHP+6J")
    with pytest.raises(Invalid):
        locator_for().resolve("CHHP+6J Washington")


def test_a_link_that_fails_is_not_replaced_by_an_older_position():
    with pytest.raises((NotFound, Unavailable)):
        locator_for(SNOQUALMIE).resolve("https://maps.app.goo.gl/Abc123")


def test_a_position_abroad_resolves():
    assert locator_for().resolve("49.5000, -120.5000").point.latitude == 49.5


def test_a_fire_by_name():
    outline = locator_for().resolve("the bolt creek fire")
    assert (outline.name, outline.point) == ("Bolt Creek Fire", None)
    assert outline.bounds.north == pytest.approx(47.8)
    assert locator_for().resolve("Birch Fire").point.latitude == pytest.approx(47.3)
    assert locator_for().resolve("Pine Fire, AZ").bounds.south == pytest.approx(34)


WORDS = "PCT section J WA to from near the mile 2400 - , ( ) ' Lake Mirror fire trail AT me + sobo"


@settings(max_examples=30)
@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), max_size=7).map(" ".join))
def test_any_text_gives_an_area_or_a_status(text):
    locator = locator_for(SNOQUALMIE)
    for ask in (locator.resolve, locator.trail):
        try:
            area = ask(text)
        except TrailTextError:
            continue
        assert not area.shape.is_empty


def test_a_place_on_a_border_is_found_under_either_state():
    assert locator_for().resolve("Lolo Pass, ID").assumption is None
    assert locator_for().resolve("Lolo Pass, MT").assumption == "Assuming Lolo Pass, ID."
    for elsewhere in ("Lookout Butte, MT", "Mullan, MT", "Lolo Pass, WY"):
        with pytest.raises(NotFound):
            locator_for().resolve(elsewhere)
