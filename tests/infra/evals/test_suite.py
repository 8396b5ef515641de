import csv
import json

import numpy as np
import pytest
from pydantic import ValidationError
from pyproj import Geod

from infra.evals.suite import Suite, load_suite
from infra.local.scenes.demo import demo_scene
from trailtext.tools.registry import TOOLS

SUITE = load_suite()
TURNS = [turn for _, conversation in SUITE.conversations() for turn in conversation.turns]


def outline_of(fire):
    scene = demo_scene()
    for path, field in ((scene.perimeters, "poly_IncidentName"), (scene.incidents, "IncidentName")):
        for feature in json.loads(path.read_text())["features"]:
            if feature["properties"][field].startswith(fire):
                drawn = feature["geometry"]
                return np.vstack(
                    drawn["coordinates"] if drawn["type"] == "Polygon" else [drawn["coordinates"]]
                )
    raise LookupError(fire)


@pytest.mark.parametrize("name", SUITE.sightings)
def test_sightings_agree_with_pyproj_on_the_scenes_files(name):
    sighting = SUITE.sightings[name]
    outline = outline_of(sighting.fire)
    here = np.tile(SUITE.places[sighting.seen_from], (len(outline), 1))

    bearings, _, metres = Geod(ellps="WGS84").inv(*here.T.tolist(), *outline.T.tolist())

    assert min(metres) / 1609.344 == pytest.approx(sighting.miles, abs=0.06)
    assert bearings[np.argmin(metres)] % 360 == pytest.approx(sighting.degrees, abs=1)


def test_places_are_the_scenes():
    scene = demo_scene()
    with scene.places.open() as places, scene.trail.markers.open() as markers:
        known = {
            (float(row["longitude"]), float(row["latitude"])) for row in csv.DictReader(places)
        }
        known |= {(float(row["lon"]), float(row["lat"])) for row in csv.DictReader(markers)}

    assert [name for name, at in SUITE.places.items() if at not in known] == ["pass"]


def test_every_definition_is_used_and_every_tool_exists():
    facts = {fact for turn in TURNS for fact in (*turn.has, *turn.lacks, turn.opens) if fact}

    assert facts == SUITE.facts.keys()
    assert {name for turn in TURNS for name in turn.sees} == SUITE.sightings.keys()
    assert set().union(*SUITE.tools.values()) <= TOOLS.keys()


def test_a_misspelt_fact_is_refused():
    misspelt = [{"name": "one", "turns": [{"text": "fires", "has": ["Aldr"]}]}]

    with pytest.raises(ValidationError, match="Aldr"):
        Suite.model_validate(SUITE.model_dump() | {"others": misspelt})
