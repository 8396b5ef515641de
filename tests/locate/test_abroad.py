import json

import pytest

from infra.local.scenes.scene import Scene
from infra.local.stack import LocalStack
from tests.locate.conftest import locator_for
from trailtext.brains.rules.understanding import understand
from trailtext.domain.extent import Point
from trailtext.errors import Ambiguous, NotCovered, NotFound, Unavailable
from trailtext.sources.world_places import read_entries
from trailtext.text.language import language_of

# Model-written.
PLACES = """name,kind,state,latitude,longitude,population
Golden,town,CO,39.7555,-105.2211,
Golden,town,BC,51.299,-116.965,
Perth,town,ND,48.714,-99.458,
Perth,town,Western Australia,-31.952,115.861,1900000
Perth,town,Tasmania,-41.572,147.171,2500
Perth,town,Scotland,56.395,-3.431,47000
Cuba,town,NM,36.022,-106.958,
Taos,town,NM,36.407,-105.573,
Lake Ontario,lake,NY,43.6,-77.8,
Mirror Lake,lake,WA,47.343,-121.438,
Mirror Lake,lake,AB,51.416,-116.241,
Keremeos,town,BC,49.203,-119.829,
Chamonix-Mont-Blanc,town,France,45.924,6.869,
Richmond,town,Tasmania,-42.735,147.438,900
Richmond,town,Queensland,-20.731,143.143,600
"""
DENVER, LOUISE = Point(latitude=39.74, longitude=-104.99), Point(latitude=51.43, longitude=-116.18)


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    file = tmp_path_factory.mktemp("abroad") / "places.csv"
    file.write_text(PLACES)
    with LocalStack(Scene(label="T", now="2026-08-14T22:00Z", places=file)) as running:
        yield running


def resolve(words, position=None):
    return locator_for(position).resolve(words)


def foreign_requests(stack):
    return [one for one in stack.upstreams.requests if "nationalmap" not in one.path]


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("Golden, BC", "Golden, BC"),
        ("golden british columbia", "Golden, BC"),
        ("Golden, B.C., Canada", "Golden, BC"),
        ("Perth, Australia", "Perth, Western Australia"),
        ("Perth, Tasmania, Australia", "Perth, Tasmania"),
        ("Perth in the UK", "Perth, Scotland"),
        ("Chamonix", "Chamonix-Mont-Blanc, France"),
        ("Keremeos", "Keremeos, BC"),
        ("Taos, New Mexico", "Taos, NM"),
        ("Lake Ontario", "Lake Ontario, NY"),
        ("Cuba", "Cuba, NM"),
    ],
)
def test_a_name_is_found_in_its_own_land(stack, words, name):
    assert resolve(words).name == name


@pytest.mark.parametrize(
    ("words", "count"), [("Perth", 3), ("Golden", 2), ("Richmond, Australia", 2)]
)
def test_a_doubt_is_a_question_whose_choices_settle_it(stack, words, count):
    with pytest.raises(Ambiguous) as doubt:
        resolve(words)
    assert len({resolve(choice).point for choice in doubt.value.choices}) == count


def test_the_hikers_position_settles_the_country(stack):
    assert resolve("Golden", DENVER).name == "Golden, CO"
    assert resolve("Golden", LOUISE).name == "Golden, BC"
    assert resolve("Mirror Lake", LOUISE).name == "Mirror Lake, AB"
    with pytest.raises(NotFound):
        resolve("Keremeos", DENVER)


def test_with_only_the_us_a_namesake_still_gets_a_word(stack, monkeypatch):
    monkeypatch.setenv("TRAILTEXT_REGIONS", "us")
    stack.upstreams.requests.clear()
    assert resolve("Perth").assumption == "That is not Perth, Australia or Perth, Scotland."
    for words in ("Golden, BC", "Perth Australia", "Chamonix"):
        with pytest.raises(NotCovered, match="nothing is ruled out"):
            resolve(words)
    with pytest.raises(NotFound):
        resolve("Osoyoos Lake")
    assert not foreign_requests(stack)


@pytest.mark.parametrize("fault", ["http-500", "error-200", "garbage"])
def test_a_foreign_gazetteer_that_is_down_fails_only_foreign_questions(stack, fault, monkeypatch):
    monkeypatch.setattr("trailtext.sources.http.RETRY_PAUSE_S", 0)
    monkeypatch.setattr(stack.upstreams, "faults", {"canadaPlaces": fault, "worldPlaces": fault})
    stack.upstreams.requests.clear()
    assert resolve("Taos").name == "Taos, NM"
    assert not foreign_requests(stack)
    with pytest.raises(NotFound):
        resolve("Toas")
    for words, position in (("Taos, BC", None), ("Taos, France", None), ("Taos", LOUISE)):
        with pytest.raises(Unavailable):
            resolve(words, position)


def test_the_recorded_searches(shared_data):
    def read(name):
        path = shared_data / f"recorded/open-meteo/geocoding_{name}_2023.json"
        return read_entries(json.loads(path.read_text("utf-8"))).entries

    assert [(one.kind, one.country, one.parts[0]) for one in read("several")] == [
        ("town", "FR", "Île-de-France"),
        ("town", "US", "Texas"),
    ]
    assert read("no_match") == []


@pytest.mark.parametrize(
    ("text", "location"),
    [
        ("fires near golden bc?", "golden, BC"),
        ("FIRES NEAR GOLDEN, BC, CANADA", "GOLDEN, BC"),
        ("weather in Nelson British Columbia tomorrow", "Nelson, BC"),
        ("wx hope bc", "hope, BC"),
        ("wx field, bc", "field, BC"),
        ("fires near London ON", "London, ON"),
        ("wx perth, western australia", "perth, Western Australia"),
        ("wx Wellington New Zealand", "Wellington, New Zealand"),
        ("wx Springfield, Otago, New Zealand", "Springfield, Otago, New Zealand"),
        ("avalanche danger chamonix france", "chamonix france"),
        ("wx taos, new mexico", "taos, NM"),
        ("wx Stevens Pass bc my tent leaks", "Stevens Pass"),
        ("Stevens Pass ab 5pm", "Stevens Pass"),
        ("wx jasper ab tomorrow", "jasper, AB"),
        ("wx Hinton, Canada tomorrow", "Hinton, Canada"),
        ("WX STEVENS PASS ON FRIDAY", "STEVENS PASS"),
        ("wx near Lake Ontario", "Lake Ontario"),
    ],
)
def test_the_rules_keep_a_land_with_its_place(text, location):
    assert [one.location for one in understand(text).places] == [location]


@pytest.mark.parametrize("rest", ["Canada next week", "mexico was 4 months ago"])
def test_where_the_trail_ends_is_not_where_its_pass_is(rest):
    assert understand(f"at Stevens Pass, {rest}").places[0].location == "Stevens Pass"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("riesgo de avalancha en Banff", "es"),
        ("risque d'avalanche à Chamonix", "fr"),
        ("Lawinengefahr in Chamonix", "de"),
    ],
)
def test_what_is_asked_about_shows_the_language(text, language):
    assert (language_of(text), understand(text).kinds) == (language, {"avalanche"})
