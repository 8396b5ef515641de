"""The recipe in docs/trails.md: a long trail is one entry in trails.toml."""

import json
import os
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest

import trailtext
from tests.locate.made import fire, write_scene

pytestmark = pytest.mark.long

ROOT = Path(__file__).parents[2]
# Both run from 47 N to 48 N, which is 69 miles. The markers of the first say 80.
ENTRIES = """
[xyt]
name = "XYT"
aliases = ["Xylem Trail"]
credit = "Friends of the XYT"
centerline_url = "https://xyt.example/line/FeatureServer/0"
markers_url = "https://xyt.example/markers/FeatureServer/0"
marker_fields = ["Measure", "X", "Y"]
corridor = { west = -119, south = 46, east = -117, north = 49 }
states = { WA = 0.0 }
landmarks = [
    { mile = 0, at = [47, -118], starts = "WA A", name = "Root" },
    { mile = 40, at = [47.5, -118], starts = "WA B", name = "Stem" },
    { mile = 80, at = [48, -118], name = "Leaf" },
]

[zzt]
name = "Zigzag Trail"
credit = "Zigzag Club"
centerline_url = "https://zzt.example/line/FeatureServer/0"
corridor = { west = -120, south = 46, east = -118, north = 49 }
landmarks = [
    { mile = 0, at = [48, -119], name = "Zig" },
    { mile = 70, at = [47, -119], name = "Zag" },
]
"""
TEXTS = (
    AT_A_MILE := "XYT mile 12 fires",
    A_MAP := "map fires on the xylem trail section A",
    A_WATCH := "text me if a fire starts within 5 mi of XYT section B",
    AT_A_POSITION := "47.2500, -118.0000 where am i",
    PAST_THE_END := "XYT mile 90 fires",
    MEASURED := "zzt mile 12 fires",
    NO_TRAIL := "mile 2396 where am i",
)
FOLLOW_UPS = {
    "XYT nobo mile 12 anything ahead|now at mm 18 anything ahead": "You: XYT mi 18 nobo",
    "XYT nobo mile 12 anything ahead|nobo mm 18 anything ahead": "You: XYT mi 18 nobo",
    "XYT nobo mile 12 anything ahead|fires at mile 30": "of XYT mi 30",
    "XYT nobo mile 12 anything ahead|section B fires": "XYT WA Section B",
    "XYT nobo mile 12 anything ahead|fires miles 30-40": "XYT mi 30-40",
    "XYT nobo mile 12 anything ahead|fires near Stevens Pass|fires at mile 30": "of XYT mi 30",
    "fires on the XYT|sobo mm 30 anything ahead": "You: XYT mi 30 sobo",
    "XYT mile 90 fires|mile 30": "of XYT mi 30",
    "47.2500, -118.0000 where am i|fires at mile 30": "of XYT mi 30",
    "fires at mile 30 inreachlink.com/gAb-12_cD  (47.2500, -118.0000)": "of XYT mi 30",
    "zzt mile 12 fires|section B fires": "The Zigzag Trail has no lettered sections.",
    "fires on XYT section J": "There is no such XYT section. They are WA A-B.",
    "XYT mile 12 fires|section J fires": "There is no such XYT section.",
}
BACK_AGAIN = "XYT mile 12 fires|PCT mile 2396 fires|im at mile 2400 where am i"


def write(path, *features):
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("catalogue")
    library = shutil.copytree(trailtext.__path__[0], folder / "trailtext")
    catalogue = library / "trails/trails.toml"
    catalogue.write_text(catalogue.read_text("utf-8") + ENTRIES, "utf-8")

    scene = write_scene(folder)
    for key, longitude in (("xyt", -118), ("zzt", -119)):
        line = {"type": "LineString", "coordinates": [[longitude, 47], [longitude, 48]]}
        write(folder / f"{key}.json", {"type": "Feature", "properties": {}, "geometry": line})
    markers = "".join(f"{mile},-118,{47 + mile / 80}\n" for mile in range(81))
    (folder / "xyt.csv").write_text(f"mile,lon,lat\n{markers}")
    later = fire("Later", -118.02, 47.75)
    discovered = datetime(2026, 8, 14, 23, tzinfo=UTC).timestamp() * 1000
    later["properties"]["attr_FireDiscoveryDateTime"] = discovered
    fires = (fire("Sap", -118.02, 47.2), fire("Bend", -119.02, 47.75), later)
    write(folder / "fires.json", *fires)
    files = {
        "xyt": {"centerline": "xyt.json", "markers": "xyt.csv"},
        "zzt": {"centerline": "zzt.json"},
    }
    scene.write_text(json.dumps(json.loads(scene.read_text()) | {"trails": files}))

    texts = [*TEXTS, *FOLLOW_UPS, BACK_AGAIN]
    run = subprocess.run(
        [sys.executable, Path(__file__).with_name("with_more_trails.py"), scene, *texts],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (folder, ROOT)))},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def test_it_is_in_answers_with_its_markers_miles(seen):
    assert "Sap Fire 3.5mi N of XYT mi 12, crosses XYT mi 16-20" in seen[AT_A_MILE]["reply"]
    assert "XYT mi 20" in seen[AT_A_POSITION]["reply"]
    assert "The XYT ends at mile 80." in seen[PAST_THE_END]["reply"]


def test_it_is_on_maps_under_any_of_its_names(seen):
    assert seen[A_MAP]["drawn"] == ["XYT WA Section A"]


def test_it_can_be_watched(seen):
    assert "Watch 1 is on: fires within 5mi of XYT WA Section B" in seen[A_WATCH]["reply"]
    (alert,) = seen["alerts"]
    assert "New: Later Fire crosses XYT mi 60-64" in alert


def test_the_doctor_checks_its_feed(seen):
    assert seen["doctor"]["Feed trail-xyt"] == "Miles 0 to 80."
    assert seen["doctor"]["Feed trail-zzt"] == "Miles 0 to 69."


def test_with_no_markers_miles_are_measured_from_mile_0_and_called_unofficial(seen):
    assert "crosses Zigzag Trail about mi 14-17" in seen[MEASURED]["reply"]
    assert "Miles are unofficial, from Zig." in seen[MEASURED]["reply"]
    assert "unofficial" not in seen[AT_A_MILE]["reply"]


def test_a_text_that_names_no_trail_still_means_the_first(seen):
    assert "PCT mi 2396" in seen[NO_TRAIL]["reply"]


@pytest.mark.parametrize("texts", FOLLOW_UPS)
def test_a_mile_or_section_stays_on_the_conversations_trail(seen, texts):
    assert FOLLOW_UPS[texts] in seen[texts]["reply"]
    assert "PCT" not in seen[texts]["reply"]


def test_naming_another_trail_moves_the_conversation_to_it(seen):
    assert "PCT mi 2400" in seen[BACK_AGAIN]["reply"]


def test_a_tool_given_no_trail_takes_the_one_that_the_hiker_is_on(seen):
    assert seen["on the trail"] == ["XYT mile 12", "XYT WA Section B"]


def test_two_positions_beside_it_are_the_stretch_between_them(seen):
    # The line is one straight segment, so its markers snap a little off.
    assert seen["between"] == pytest.approx(["XYT", 20, 40], abs=0.3)
