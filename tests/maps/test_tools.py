"""The three functions, on the demo scene."""

import re
from datetime import timedelta
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from functions import _aws, generate_map
from layers_store.packing import unpack
from layers_store.store import LayerStore
from tests.render.helpers import need_maplibre
from trailtext.maps.captions import Shown, what_is_not_seen

SECTION = "PCT Washington Section J"
LAYERS = [
    ("retrieve_wildfire_layer", {"location": SECTION}),
    ("retrieve_trail_layer", {"trailName": SECTION}),
]


def test_a_map_is_drawn_refined_with_nothing_but_its_base_and_viewed(demo):
    *_, drawn = demo.call(*LAYERS, ("generate_map", {}))
    map_id = drawn.outcome.result["mapId"]
    assert drawn.outcome.result == {
        "status": "ok",
        "mapId": map_id,
        "mapUrl": f"{demo.web_url}/m/{map_id}",
    }
    assert Image.open(BytesIO(demo.picture(drawn))).format == "JPEG"

    demo.upstreams.requests.clear()
    _, refined, viewed = demo.call(
        ("retrieve_satellite_base", {}),
        ("generate_map", {"fromMap": "last", "center": "Alder", "zoom": 18}),
        ("view_map", {"mapId": "last"}),
    )
    assert all(re.search("USGSImageryOnly|geonames", one.path) for one in demo.upstreams.requests)
    assert viewed.outcome.result["layerIds"] == ["satellite-2", "wildfires-0", "trail-1"]
    assert (viewed.outcome.picture, viewed.outcome.shown) == (None, refined.outcome.picture)

    others = [("view_map", {"mapId": map_id}), ("generate_map", {"fromMap": map_id})]
    assert {step.outcome.status for step in demo.call(*others, sender="+12065550199")} == {
        "not_found"
    }

    located = [
        ("generate_map", {"fromMap": "last", "style": "plain", "center": place})
        for place in ("47.5, -121.2", "Nowhere Gulch")
    ]
    assert [step.outcome.status for step in demo.call(*located)] == ["ok", "not_found"]


def test_a_setting_changes_the_renderer_and_nothing_else(demo, monkeypatch):
    need_maplibre()
    *_, ours = demo.call(*LAYERS, ("generate_map", {"style": "plain"}))
    monkeypatch.setenv("TRAILTEXT_RENDERER", "maplibre")
    (theirs,) = demo.call(("generate_map", {"fromMap": "last"}))
    one, other = (
        np.asarray(Image.open(BytesIO(demo.picture(step))), int) for step in (ours, theirs)
    )
    assert 0 < np.abs(one - other).mean() < 2


def test_the_trail_goes_on_past_a_stretch_that_stays_the_place(demo):
    stretch = {"trailName": "PCT", "fromMile": 2430, "toMile": 2440}
    queued, located = demo.call(
        ("retrieve_trail_layer", stretch), ("locate", {"location": "trail-0"})
    )
    store = LayerStore(demo.table, demo.bucket, demo.conversation_id(), timedelta(days=1))
    features = unpack(store.packed_geometry(store.layer("trail-0")))
    assert [row["role"] for row in features.properties[:3]] == ["context", "context", "trail"]
    assert located.outcome.area.model_dump() == pytest.approx(queued.outcome.area.model_dump())


def test_a_map_that_lacks_a_feed_does_not_say_that_there_are_no_fires(demo):
    demo.upstreams.faults["incidents"] = "garbage"
    (step,) = demo.call(("retrieve_wildfire_layer", {"location": "38.328, -119.637"}))
    layer = _aws.layer_store(demo.toolbox().context).layer(step.outcome.result["layerId"])
    assert layer.feature_count == 0
    assert what_is_not_seen([Shown(layer, 0)]) == ""


def test_a_map_has_the_wind_only_if_the_turn_looked_it_up(demo):
    spot, draw = {"location": "47.428, -121.4135"}, ("generate_map", {"style": "plain"})
    store = _aws.layer_store(demo.toolbox().context)
    demo.call(("retrieve_wildfire_layer", spot), draw)
    assert store.last_map().wind is None
    demo.call(("get_weather", spot), ("generate_map", {"fromMap": "last"}))
    wind = store.last_map().wind
    assert (wind.blows_from, wind.mph, wind.gust_mph, wind.period) == ("NE", 15, 30, "Fri daytime")


def test_imagery_gets_names_and_is_drawn_without_them_if_their_feed_is_down(demo, monkeypatch):
    rows = []

    def note(_, drawings):
        rows[:] = [row for one in drawings for row in one.features.properties]

    monkeypatch.setitem(generate_map.RENDERERS, "compositor", note)
    demo.upstreams.faults |= {"terrain": "garbage", "places": "garbage"}
    *_, drawn = demo.call(*LAYERS, ("generate_map", {"style": "satellite"}))
    assert (drawn.outcome.status, {row.get("kind") for row in rows} & {"town", "pass"}) == (
        "ok",
        set(),
    )
    del demo.upstreams.faults["places"]
    demo.call(("generate_map", {"fromMap": "last"}))
    assert {"name": "Skykomish", "kind": "town"} in rows
    assert {"name": "Stevens Pass", "kind": "pass"} in rows
