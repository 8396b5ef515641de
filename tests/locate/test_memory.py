"""A place is resolved once in a turn."""

import pytest

from tests.locate.conftest import locator_for
from tests.locate.made import SNOQUALMIE, SONORA
from trailtext.locate.locator import Locator
from trailtext.tools.call import Call, Hiker

SECTION_J = "PCT Washington section J"


@pytest.fixture
def readings(monkeypatch):
    """Each text that any function has had to read as a place."""
    read, seen = Locator._read, []
    read_trail = Locator._read_trail

    def noting(self, location):
        seen.append(location)
        return read(self, location)

    def noting_trail(self, trail_name, *miles):
        before = len(seen)
        area = read_trail(self, trail_name, *miles)
        seen[before:] = [trail_name]  # it may have been read as a location on the way
        return area

    monkeypatch.setattr(Locator, "_read", noting)
    monkeypatch.setattr(Locator, "_read_trail", noting_trail)
    return seen


def test_the_rule_brain_resolves_the_readmes_question_once(demo, readings):
    exchange = demo.text(f"Show me fires near {SECTION_J}")
    assert exchange.jpeg
    assert sum(bool(step.outcome.place) for step in exchange.steps) == 6
    assert readings == ["PCT WA Section J"]


@pytest.mark.parametrize("locations", [0, 3])
def test_calls_made_together_resolve_their_place_once(demo, readings, locations):
    near = ("retrieve_wildfire_layer", "retrieve_hotspot_layer", "hazards_near")[:locations]
    steps = demo.call(
        ("retrieve_trail_layer", {"trailName": SECTION_J}),
        ("hazards_along_trail", {"trailName": SECTION_J}),
        *((tool, {"location": SECTION_J}) for tool in near),
    )
    assert {step.outcome.place.name for step in steps} == {"PCT WA Section J"}
    assert not any(step.outcome.resolved for step in steps)
    assert readings == [SECTION_J]


def test_a_forecasts_spot_does_not_stand_in_for_its_stretch(demo, readings):
    at = {"location": SECTION_J}
    weather, hazards = demo.call(("get_weather", at), ("hazards_near", at))
    assert (weather.outcome.place.kind, hazards.outcome.place.kind) == ("spot", "stretch")
    assert readings == [SECTION_J]


def test_a_place_is_read_again_once_the_hiker_has_moved(open_stack, made_scene):
    toolbox, points = open_stack(made_scene).toolbox(), []
    for position in (SNOQUALMIE, SONORA):
        toolbox.context = toolbox.context.model_copy(update={"hiker": Hiker(position=position)})
        points.append(toolbox.call("locate", {"location": "me"}).outcome.place.point)
    assert points == [SNOQUALMIE, SONORA]


@pytest.mark.parametrize("order", [1, -1])
def test_the_same_words_as_a_location_and_as_a_trail_stay_apart(open_stack, made_scene, order):
    words, toolbox = "PCT near Stevens Pass", open_stack(made_scene).toolbox()
    calls = [
        Call(name="locate", arguments={"location": words}),
        Call(name="hazards_along_trail", arguments={"trailName": words}),
        Call(name="hazards_along_trail", arguments={"trailName": words, "toMile": 100}),
    ]
    spot, near, to_100 = [toolbox.run([call])[0].outcome.place for call in calls[::order]][::order]
    assert spot.name == "Stevens Pass, WA"
    assert (near.name, to_100.name) == ("PCT miles 2442.3-2492.3", "PCT miles 0-100")


@pytest.mark.parametrize(
    "words",
    [
        "47.4011, -121.4013",
        "mile 2396",
        "Mount Rainier",
        "PCT in the Sierra",
        "PCT miles 2600-2700",
        "North Country Trail mile 30",
        "High Sierra Trail",
        "eastern Washington",
        "Alaska",
        "Stuart Range",
        "Bolt Creek Fire",
        "Birch Fire",
    ],
)
def test_a_place_comes_back_as_it_was(open_stack, made_scene, readings, words):
    stack, locator = open_stack(made_scene), locator_for()
    first = locator.resolve(words)
    asked = len(stack.upstreams.requests)
    again = locator.resolve(words)
    assert (readings, len(stack.upstreams.requests)) == ([words], asked)
    assert again.place == first.place
    assert again.shape.equals_exact(first.shape, 1e-7)
