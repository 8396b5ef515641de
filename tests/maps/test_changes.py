"""A reply about a redrawn map says what happened to it, and not what was asked for."""

import pytest

from infra.local.server import HttpResponse
from tests.maps.made import fire
from tests.maps.test_making import desk
from trailtext.maps.captions import left_off
from trailtext.maps.layer_types import CLOSURES, SATELLITE, SMOKE, WILDFIRES
from trailtext.maps.links import link_to, picture_of
from trailtext.tools.call import Outcome, Step
from trailtext.tools.maps import MapRequest
from trailtext.wording.maps import _place, map_facts
from trailtext.wording.voice import Voice

__all__ = ["desk"]


@pytest.fixture
def redraw(desk):
    """Gives the reply after its title. The first map has one fire, and an empty closure layer."""
    desk.queue(WILDFIRES, fire(3, 3))
    desk.queue(CLOSURES)
    desk.make(style="plain")

    def redraw(**request):
        request = {"from_map": "last"} | request
        saved = desk.make(**request)
        link = link_to(saved, picture_of(desk.store, saved, "http://127.0.0.1"))
        arguments = MapRequest(**request).to_json()
        step = Step(name="generate_map", arguments=arguments, outcome=Outcome.of(link))
        said = " ".join(fact.text for fact in map_facts(step, [], Voice(saved.made_at)))
        return said.removeprefix(f"Map of {saved.title}")

    return redraw


def test_a_zoom_at_its_limit(redraw):
    assert redraw(zoom=1) == ", at zoom 3."
    assert redraw(zoom_by=-1) == ". It zooms out no further."
    assert redraw(zoom=2) == ". It is still at zoom 3."
    assert redraw(zoom_by=1) == ", zoomed in."
    assert redraw(zoom=18) == ", at zoom 18. The place itself is out of view."
    assert redraw(zoom_by=1).startswith(". It zooms in no further.")


def test_a_center_that_it_has(redraw):
    assert redraw(center="Alder") == ", centered."
    assert redraw(center="Alder") == ". It was already centered there."


def test_layers_that_are_not_there_to_drop(redraw):
    assert redraw(without=["smoke", "closures"]) == (
        ". It did not have smoke and closures to take off."
    )
    assert redraw(without=["lava"]) == ". The map had no such layer to take off."
    assert redraw(without=["the fires"]) == ", with fires hidden."


def test_layers_that_add_nothing_to_see(desk, redraw):
    desk.queue(WILDFIRES, fire(3, 3))
    assert redraw() == ". It already had fires, which I fetched again."
    desk.queue(SMOKE)
    assert redraw() == "."
    desk.queue(SMOKE, fire(90, 90))
    assert redraw() == ". Zoom out to see smoke."
    desk.queue(CLOSURES, fire(1, 1))
    assert redraw() == ", with closures."


def test_imagery_is_claimed_once_it_is_drawn(desk, redraw, base_server):
    assert redraw(style="plain") == ". It was already on a plain background."
    base_server.instead["imagery"] = HttpResponse(404)
    assert redraw(style="satellite") == ". Satellite imagery is unavailable for it."
    desk.queue(SATELLITE, subject=None)
    assert redraw(from_map=None) == ". Satellite imagery is unavailable for it."
    del base_server.instead["imagery"]
    assert redraw(style="satellite") == ", on satellite imagery (old, shows no fire)."
    assert redraw(without=["satellite"]) == ", on topo."


def test_a_hazard_that_was_taken_off_is_owned_up_to_until_it_is_back(desk):
    for kind in (WILDFIRES, CLOSURES, SMOKE):
        desk.queue(kind, fire(3, 3))
    desk.make(style="plain")
    desk.make(from_map="last", without=["closures", "smoke"])
    saved = desk.make(from_map="last", without=["fires"])
    assert left_off(saved.layers, saved.hidden) == "Does not show fires or closures."
    desk.queue(CLOSURES)
    assert desk.make(from_map="last").hidden == ("fires",)


def test_a_route_is_not_a_proper_name(clock):
    assert _place("Your route mile 5", Voice(clock.now)) == "your route mile 5"
