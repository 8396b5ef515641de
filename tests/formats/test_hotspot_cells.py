"""The world's hotspots as the first release to hold them stored them. Never edit the sample."""

import json
from pathlib import Path

import pytest

from layers_store.features import unproject
from layers_store.packing import unpack_text
from trailtext.domain.extent import Bounds
from trailtext.sources.cells import opened

SAMPLE = json.loads(Path(__file__).with_name("hotspot-cells-v1.json").read_bytes())


def test_stored_cells_open_whole_or_only_where_asked():
    cells = unpack_text(SAMPLE["packed"])
    assert [row["frpMw"] for row in opened(cells).properties] == [12, None]
    alps = opened(cells, Bounds(west=7, south=46, east=9, north=47))
    assert unproject(alps.xy).tolist() == [pytest.approx([8.0, 46.5], abs=1e-6)]
    assert alps.properties == [
        {"seenAt": 1786738200, "confidence": "low", "frpMw": None, "pixelMiles": 0.25}
    ]
