from datetime import timedelta

import numpy as np
import pytest

from infra.local.scenes.demo import build, demo_scene, erosion
from infra.local.scenes.scene import BadScene, Scene

P = "47.4280, -121.4135"


def result(stack, name, **arguments):
    return stack.call((name, arguments))[0].outcome.result


def test_it_has_every_feed():
    scene = demo_scene()
    assert scene.label == "DEMO"
    assert [key for key in Scene.model_fields if not getattr(scene, key)] == [
        "trails",
        "recordings",
        "report",
        "faults",
    ]


def test_it_is_the_same_each_time_it_is_made():
    folder = demo_scene().perimeters.parent
    made = build.demo_files()
    assert [name for name in made if (folder / name).read_bytes() != made[name]] == []


def test_a_cache_that_cannot_be_written_says_what_to_do(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    with pytest.raises(BadScene, match="XDG_CACHE_HOME"):
        demo_scene()


def test_all_eroded_land_drains_to_the_border():
    rng = np.random.default_rng(1)
    start = rng.uniform(0, 500, (12, 9)).astype(np.float32)
    land = erosion.erode(start, np.full_like(start, 0.5), 2, (2, 2, 2), rng)
    falls = land.metres - land.metres.ravel()[land.drains_to].reshape(land.metres.shape)
    assert (falls[1:-1, 1:-1] > 0).all()


def test_it_tells_its_story(demo):
    near = result(demo, "hazards_near", location=P)
    alder, birch, burn = near["fires"]
    assert (alder["name"], alder["acres"], alder["percentContained"]) == ("Alder", 1200, 10)
    assert (alder["distanceMiles"], alder["bearing"]) == (pytest.approx(5.3, abs=0.1), "NE")
    assert (birch["acres"], round(birch["distanceMiles"]), birch["bearing"]) == (None, 14, "SW")
    assert burn["kind"] == "prescribed"
    assert [cluster["count"] for cluster in near["hotspots"]] == [4]
    assert "unavailable" not in near

    along = result(demo, "hazards_along_trail", trailName="PCT WA Section J")
    for kind, first, last in (("fires", 2408, 2411), ("closures", 2402, 2425)):
        expected = {"fromMile": first, "toMile": last}
        assert along[kind][0]["crossings"] == [pytest.approx(expected, abs=0.11)]

    demo.set_now(demo_scene().now + timedelta(hours=6))
    later = result(demo, "hazards_near", location=P)
    assert "Dogwood" in [fire["name"] for fire in later["fires"]]


def test_its_side_trail_is_found_by_name(demo):
    assert result(demo, "retrieve_trail_layer", trailName="Snow Lake Trail")["status"] == "queued"
