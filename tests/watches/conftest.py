import json
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import count

import pytest

from functions import _aws
from infra.local.scenes.scene import load_scene
from infra.local.scenes.upstreams import SceneUpstreams, addresses
from infra.local.server import serving
from infra.local.stack import HIKER
from tests.hazards.made import NOW, at, line, record
from trailtext.storage import Key

FAR_HEAT = (600, -300)  # a nation with no hotspot at all is taken for a broken feed


@dataclass
class Country:
    """Model-written feeds that a test changes as time passes. The PCT runs north from mile 2300."""

    folder: object
    perimeters: list = field(default_factory=list)
    incidents: list = field(default_factory=list)
    closures: list = field(default_factory=list)
    alerts: list = field(default_factory=list)
    heat: list = field(default_factory=list)  # miles east and north
    faults: dict = field(default_factory=dict)
    now: object = NOW
    _versions: object = field(default_factory=count)

    def __call__(self, request):
        return self.upstreams(request)

    def publish(self):
        folder = self.folder / str(next(self._versions))
        folder.mkdir()
        layers = {
            name: getattr(self, name) for name in ("perimeters", "incidents", "closures", "alerts")
        }
        for name, features in {
            **layers,
            "trail": [record(line(*((0, n) for n in range(61))))],
        }.items():
            (folder / name).write_text(
                json.dumps({"type": "FeatureCollection", "features": features})
            )
        markers = ["{},{},{}".format(2300 + north, *at(0, north)) for north in range(61)]
        (folder / "markers").write_text("\n".join(["mile,lon,lat", *markers]))
        seen = f"{self.now - timedelta(hours=1):%Y-%m-%d,%H%M}"
        rows = [
            "{1},{0},".format(*at(*one)) + f"{seen},N20,n,0.4,0.4" for one in (FAR_HEAT, *self.heat)
        ]
        header = "latitude,longitude,acq_date,acq_time,satellite,confidence,scan,track"
        (folder / "hotspots").write_text("\n".join([header, *rows]))
        scene = {name: name for name in (*layers, "hotspots")} | {
            "label": "TEST",
            "now": self.now.isoformat(),
            "trail": {"centerline": "trail", "markers": "markers"},
            "faults": self.faults,
        }
        (folder / "scene.json").write_text(json.dumps(scene))
        self.scene = load_scene(folder / "scene.json")
        self.upstreams = SceneUpstreams(self.scene, _aws.now)

    def text(self, body, sender=HIKER):
        return whole(self.stack.text(body, sender).replies)

    def check(self, hours, sender=HIKER):
        """What the sender gets from one run of the schedules, so many hours after the start."""
        self.now = NOW + timedelta(hours=hours)
        self.publish()
        self.stack.set_now(self.now)
        for feed in (
            "perimeters",
            "hotspots",
            "closures",
        ):  # a failed feed rests for a minute of real time
            self.stack.table.delete(Key(f"feed#{feed}", "lease"))
        return whole(one.text for one in self.stack.run_schedules() if one.to == sender)


def whole(parts):
    """Without the label and the numbering."""
    words = [word for part in parts for word in part.split()[1:]]
    return " ".join(word for word in words if word not in ("1/2", "2/2", "1/3", "2/3", "3/3"))


@pytest.fixture
def failures(monkeypatch):
    """A check swallows a watch's error, so as to go on to the next. Here none may go unseen."""
    caught = []
    monkeypatch.setattr("functions.check_watch_batch.log_failure", caught.append)
    yield caught
    if caught:
        raise caught[0]


@pytest.fixture
def open_country(open_stack, tmp_path, failures):
    with ExitStack() as running:

        def start(settings=None, **feeds):
            country = Country(tmp_path, **feeds)
            country.publish()
            upstream = addresses(running.enter_context(serving(country)))
            country.stack = open_stack(country.scene, **upstream, **(settings or {}))
            return country

        yield start
