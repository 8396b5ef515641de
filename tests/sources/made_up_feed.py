"""A fire feed of an agency that does not exist, written as docs/data-sources.md says to."""

from datetime import timedelta

from trailtext.domain.extent import Bounds
from trailtext.domain.gaps import DataKind
from trailtext.sources.addresses import Address
from trailtext.sources.coverage import Coverage
from trailtext.sources.fields import quantity, tidy_name
from trailtext.sources.http import parse_json
from trailtext.sources.properties import UNNAMED, FireProperties
from trailtext.sources.shapes import gathered, shape_of
from trailtext.sources.snapshots import Caveat, Feed, WithCaveats
from trailtext.sources.upstream import Upstream


def _fetch(upstream: Upstream) -> WithCaveats:
    body = upstream.http.download(FIRES.provides, upstream.addresses.of(FIRES.address))
    shapes, caveats = [], []
    for record in parse_json(FIRES.provides, body)["burns"]:
        name = tidy_name(record.get("title")) or UNNAMED
        fire = FireProperties(ids=[f"tas-{record['number']}"], name=name, kind="wildfire")
        if acres := quantity(record.get("acres")):
            fire["acres"] = acres
        if shape := shape_of(record.get("outline"), fire):
            shapes.append(shape)
        else:
            caveats.append(Caveat(f"A fire listed as {name} could not be placed on the map."))
    return WithCaveats(gathered(shapes), caveats)


FIRES: Feed = Feed(
    key="perimeters-tasmania",
    provides=DataKind.PERIMETERS,
    covers=Coverage("Tasmania", box=Bounds(west=143, south=-45, east=150, north=-39.5)),
    credit="Made-up Fire Service",
    address=Address("tasmania_url", "https://fires.invalid/burns.json"),
    fetch=_fetch,
    refresh_every=timedelta(minutes=20),
    usable_for=timedelta(hours=24),
    fields={"name": "title", "acres": "acres"},
)
