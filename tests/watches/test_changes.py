from datetime import timedelta

import pytest

from layers_store.geojson import from_geojson
from tests.hazards.made import (
    NOW,
    along,
    box,
    hotspots,
    incident,
    north_trail,
    perimeter,
    point,
    record,
    spot,
)
from trailtext.hazards.surroundings import Surroundings
from trailtext.sources.closures import read_closures
from trailtext.sources.shapes import gathered
from trailtext.sources.wfigs import read_fires
from trailtext.state.watches import Told
from trailtext.watches.changes import compare, is_markedly_closer
from trailtext.watches.feeds import Nearby
from trailtext.watches.fires import survey_of


class Watcher:
    def __init__(self, area=None):
        self.survey, self.told = survey_of(Surroundings(area or spot(), 20)), Told()

    def sees(self, *fires, heat=(), closures=(), flags=(), hours=0):
        nearby = Nearby(
            read_fires("fires", fires).features,
            hotspots(*heat) if heat else gathered([]),
            read_closures(closures).features,
            from_geojson(flags) if flags else gathered([]),
        )
        found = compare(self.told, nearby, self.survey, NOW + timedelta(hours=hours))
        self.told = Told.model_validate_json(found.told.model_dump_json())
        news = [f"{one.news.name} {getattr(one.hazard, 'name', 'heat')}" for one in found.changes]
        return news + ["FLAG"] * len(found.red_flags)


def elm(east):
    return perimeter("Elm", box(east, -2, 25, 2))


def flag(starts, ends, zone="fire/WAZ659", where=None):
    times = {"startsAt": NOW.timestamp() + starts * 3600, "endsAt": NOW.timestamp() + ends * 3600}
    return record(where or box(-30, -30, 30, 30), zone=zone, **times)


@pytest.mark.parametrize(
    ("miles", "was", "expected"),
    [(14, 20, True), (15, 20, False), (1, 2, True), (0.4, 1, False), (0, 0.2, True), (0, 0, False)],
)
def test_markedly_closer(miles, was, expected):
    assert is_markedly_closer(miles, was) is expected


def test_a_slow_advance_adds_up_and_a_wobble_does_not():
    watcher = Watcher()
    steps = [22, 19, 21, 19, 17, 15, 13, 16, 13, 12]
    assert [east for east in steps if watcher.sees(elm(east))] == [19, 13]


def test_a_fire_is_the_same_under_a_new_name_or_a_new_id():
    watcher = Watcher()
    assert watcher.sees(incident("Unit 7", point(10, 0), IrwinID="a")) == ["NEW Unit 7"]
    assert watcher.sees(incident("Elm", point(10, 0), IrwinID="a")) == []
    assert watcher.sees(perimeter("Elm", box(9, -1, 12, 1), IrwinID="b")) == []


def test_a_namesake_elsewhere_is_another_fire():
    watcher, first = Watcher(), incident("Bear", point(10, 0), IrwinID="a")
    watcher.sees(first)
    assert watcher.sees(first, incident("Bear", point(-12, 0), IrwinID="b")) == ["NEW Bear"]


def test_a_second_nameless_fire_beside_the_first_is_new():
    watcher, first = Watcher(), incident(None, point(10, 0), IrwinID="a")
    watcher.sees(first)
    assert watcher.sees(first, incident(None, point(10, 1.5), IrwinID="b")) == ["NEW Unnamed"]


def test_a_fire_and_its_own_heat_are_one_change():
    assert Watcher().sees(incident("Elm", point(10, 0)), heat=[(9.5, 0.5)]) == ["NEW Elm"]


def test_heat_that_drifts_is_not_new_but_heat_elsewhere_is():
    watcher = Watcher()
    assert [watcher.sees(heat=[(12, north)]) for north in range(8)] == [["NEW heat"]] + [[]] * 7
    assert watcher.sees() == watcher.sees(heat=[(12, 0)]) == []
    assert watcher.sees(heat=[(12, 0), (-15, 0)]) == ["NEW heat"]


def test_heat_inside_a_perimeter_is_not_new_when_the_perimeter_drops_out():
    watcher, heat = Watcher(), [(6, 0), (18, 1)]
    watcher.sees(elm(17), heat=heat[1:])
    assert watcher.sees(elm(5), heat=heat) == ["CLOSER Elm"]
    assert watcher.sees(heat=heat) == []


def test_heat_that_reaches_other_miles_matters_though_the_fire_is_already_on_the_trail():
    watcher, fire = Watcher(along(north_trail())), perimeter("Elm", box(-1, 10, 3, 12))
    flank = [(2, north) for north in range(12, 22)]
    watcher.sees(fire)
    assert watcher.sees(fire, heat=flank) == []
    assert watcher.sees(fire, heat=[*flank, (0.3, 21)]) == ["ON_THE_TRAIL heat"]
    assert watcher.sees(fire, heat=[*flank, (0.3, 21), (0.1, 22)]) == []


def test_a_spot_on_a_trail_hears_of_a_crossing_that_is_no_closer():
    watcher = Watcher(spot(trail=north_trail(), mile=1000))
    watcher.sees(perimeter("Elm", box(1, 10, 3, 12)))
    assert watcher.sees(perimeter("Elm", box(-1, 10, 3, 12))) == ["ON_THE_TRAIL Elm"]


def test_a_closure_is_news_when_it_grows_and_not_when_it_is_renumbered():
    def order(number, north):
        return [record(box(-2, 10, 2, north), ClosureOrderName="Elm", ClosureOrderNumber=number)]

    watcher = Watcher(along(north_trail()))
    assert watcher.sees(closures=order("1", 15)) == ["NEW Elm"]
    assert watcher.sees(closures=order("2", 15)) == []
    assert watcher.sees(closures=order("3", 25)) == ["ON_THE_TRAIL Elm"]


def test_a_red_flag_is_told_once_for_its_time_and_only_where_it_holds():
    watcher = Watcher()
    assert watcher.sees(flags=[flag(0, 8, where=box(5, -9, 30, 9))]) == []
    assert watcher.sees(flags=[flag(0, 8)]) == ["FLAG"]
    assert watcher.sees(flags=[flag(2, 10)], hours=2) == []
    assert watcher.sees(flags=[flag(2, 10)], hours=9) == ["FLAG"]  # they think it is over
    assert watcher.sees(flags=[flag(24, 32)], hours=11) == ["FLAG"]
    assert watcher.sees(flags=[flag(24, 56)], hours=25) == ["FLAG"]
