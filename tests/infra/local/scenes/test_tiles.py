import io

import numpy as np
import pytest
import shapely
from PIL import Image
from shapely.geometry import mapping

from infra.local.scenes.basemap.elevation import VOID, Elevation
from infra.local.scenes.basemap.frame import Frame, to_world
from infra.local.scenes.basemap.shading import TOPO
from infra.local.scenes.upstreams import NOT_SERVED


def hgt(heights):
    return np.asarray(heights).astype(">i2").tobytes()


def picture(get, lonlat, zoom=11, columns_on=0):
    """The tile that holds a position, and the position's row and column in it."""
    (column, row), (x, y) = np.divmod((to_world(lonlat) * (256 << zoom)).astype(int), 256)
    body = get("topo_tiles", f"/{zoom}/{row}/{column + columns_on}").body
    return np.asarray(Image.open(io.BytesIO(body)), int), (y, x)


def color_at(get, lonlat):
    pixels, at = picture(get, lonlat)
    return pixels[at]


@pytest.fixture
def hill(serve):
    """A steep cone in the middle of a level square, with a lake and a town on the level."""
    rows, columns = np.indices((241, 241)) - 120
    lake = {"geometry": mapping(shapely.box(-121.9, 47.1, -121.85, 47.15)), "properties": {}}
    files = {
        "N47W122.hgt": hgt(np.maximum(3000 - 150 * np.hypot(rows, columns), 100)),
        "water": {"features": [lake]},
        "places": "name,kind,state,latitude,longitude\nEdgewater,town,WA,47.8,-121.295\n",
    }
    return serve(files, terrain="N47W122.hgt", water="water", places="places")


def test_with_no_terrain_the_base_is_plain(serve):
    pixels, _ = picture(serve(), (-121.5, 47.5))
    assert pixels.shape == (256, 256, 3)
    assert abs(pixels - TOPO.plain).max() <= 2


def test_light_comes_from_the_north_west(hill):
    assert color_at(hill, (-121.53, 47.53)).mean() > color_at(hill, (-121.47, 47.47)).mean() + 40


def test_a_lake_is_where_its_outline_is(hill):
    assert abs(color_at(hill, (-121.87, 47.12)) - TOPO.water).max() <= 3
    assert abs(color_at(hill, (-121.84, 47.12)) - TOPO.water).max() > 20


def test_terrain_fades_out_without_a_cliff(hill):
    pixels, (row, column) = picture(hill, (-121.7, 48))
    assert abs(pixels[row, column] - TOPO.plain).max() <= 2
    assert abs(np.diff(pixels[:, column], axis=0)).max() <= 4


def test_a_name_runs_on_into_the_next_tile(hill):
    _, (row, column) = picture(hill, (-121.295, 47.8))
    following, _ = picture(hill, (-121.295, 47.8), columns_on=1)
    assert column > 240
    assert following[row - 5 : row + 5, :30].min() < 100


def test_a_painted_tile_is_kept(hill, tmp_path):
    hill("topo_tiles", "/11/716/332")
    (kept,) = (tmp_path / "cache").rglob("*.jpg")
    assert hill("imagery_tiles", "/11/716/332").body != kept.read_bytes()
    kept.write_bytes(b"from the cache")
    assert hill("topo_tiles", "/11/716/332").body == b"from the cache"


def test_every_zoom_is_served_as_far_as_the_real_service_goes(hill):
    assert all(picture(hill, (-121.5, 47.5), zoom)[0].size for zoom in range(17))
    assert {hill("topo_tiles", path).status for path in ("/17/0/0", "/1/2/0", "/x")} == {404}


def test_a_cut_off_terrain_file_is_an_error(serve):
    get = serve({"N47W122.hgt": b"123456"}, terrain="N47W122.hgt")
    assert get("topo_tiles", "/11/716/332").status == NOT_SERVED


def test_heights_run_true_across_a_seam_and_a_void(tmp_path):
    ramp = np.tile(np.arange(241) * 10, (121, 1))
    ramp[60, 119] = VOID
    paths = [tmp_path / "N47W122.hgt", tmp_path / "N47W121.hgt"]
    paths[0].write_bytes(hgt(ramp[:, :121]))
    paths[1].write_bytes(hgt(ramp[:, 120:]))
    longitudes, latitudes = Frame(11, 716, 335).axes()
    assert longitudes[0] < -121 < longitudes[-1]
    assert latitudes[-1] < 47.5 < latitudes[0]
    metres = Elevation(paths).metres(longitudes, latitudes)
    assert abs(metres - (longitudes + 122) * 1200).max() < 8
