from io import BytesIO

import httpx2
import numpy as np
import pytest
from PIL import Image

from infra.local.scenes.basemap.elevation import VOID
from infra.local.scenes.services.terrarium import Terrarium
from trailtext.errors import Unavailable
from trailtext.sources import terrain
from trailtext.sources.terrain import heights_feet


@pytest.fixture(autouse=True)
def nothing_held(monkeypatch):
    monkeypatch.setattr(terrain, "_held", {})


def png(colour, side=256):
    file = BytesIO()
    Image.new("RGBA", (side, side), colour).save(file, "PNG")
    return httpx2.Response(200, content=file.getvalue())


@pytest.fixture
def served(answered_by):
    def serve(*paths):
        service = Terrarium(paths)

        def respond(request):
            answer = service.tile(request.url.path.partition("/terrarium")[2], None)
            return httpx2.Response(answer.status, content=answer.body)

        return answered_by(respond)

    return serve


@pytest.fixture
def slope(served, tmp_path):
    """Rises 1,200 m to the east and 2,400 m to the south, with one void in the middle."""
    rows, columns = np.indices((121, 121))
    metres = 10 * columns + 20 * rows
    metres[60, 60] = VOID
    (tmp_path / "N47W122.hgt").write_bytes(metres.astype(">i2").tobytes())
    return served(tmp_path / "N47W122.hgt")


def test_the_published_example_decodes(answered_by):
    asked = []
    upstream = answered_by(lambda request: asked.append(request.url.path) or png((137, 219, 68)))
    assert heights_feet(upstream, [(-121.4135, 47.428)]) * 0.3048 == pytest.approx([2523.266])
    assert asked == ["/elevation-tiles-prod/terrarium/12/666/1433.png"]


def test_heights_run_true_across_the_seams_of_tiles(slope):
    lonlat = np.linspace((-121.9, 47.9), (-121.7, 47.75), 5000)
    metres = 1200 * (lonlat[:, 0] + 122) + 2400 * (48 - lonlat[:, 1])
    assert heights_feet(slope, lonlat) * 0.3048 == pytest.approx(metres, abs=0.02)


@pytest.mark.parametrize(
    "line", [[(-121.52, 47.5), (-121.5, 47.5)], [(-121.01, 47.3), (-120.99, 47.3)]]
)
def test_a_void_or_the_end_of_the_ground_is_unknown_and_no_cliff(slope, line):
    feet = heights_feet(slope, np.linspace(*line, 500))
    assert np.isfinite(feet[0])
    assert np.isnan(feet[-1])
    assert np.nanmax(abs(np.diff(feet))) < 1


@pytest.mark.parametrize("answer", [httpx2.Response(404), png((128, 0, 0, 0)), png((120, 0, 0))])
def test_a_missing_tile_a_clear_pixel_and_the_sea_floor_are_unknown(answered_by, answer):
    assert np.isnan(heights_feet(answered_by(lambda _: answer), [(-121, 47)])).all()


@pytest.mark.parametrize(
    "answer", [httpx2.Response(403), httpx2.Response(200, text="<html>"), png((128, 0, 0), 512)]
)
def test_a_bad_answer_is_unavailable(answered_by, answer):
    with pytest.raises(Unavailable, match="terrain"):
        heights_feet(answered_by(lambda _: answer), [(-121, 47)])


def test_so_many_tiles_are_held_and_no_more(answered_by, monkeypatch):
    monkeypatch.setattr(terrain, "MAX_HELD", 2)
    asked = []
    upstream = answered_by(lambda request: asked.append(request) or png((128, 0, 0)))
    for longitude in (-121, -121, -122, -123):
        heights_feet(upstream, [(longitude, 47)])
    assert len(asked) == 3
    assert len(terrain._held) <= 2
    assert heights_feet(upstream, []).shape == (0,)


def test_mount_marcy(served, shared_data):
    upstream = served(shared_data / "terrain/N44W074.hgt.gz")
    assert heights_feet(upstream, [(-73.9237, 44.11277)]) == pytest.approx([5305], abs=60)
