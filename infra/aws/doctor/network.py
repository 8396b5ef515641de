"""What trail network there is, and how old."""

from collections.abc import Iterator
from datetime import datetime

from infra.aws.doctor.findings import Diagnosis, failed, passed, warned
from infra.network.job import summary
from trailtext.domain.extent import Bounds
from trailtext.errors import Unavailable
from trailtext.routing.tiles import network_around, stored_index
from trailtext.storage import Bucket

SUBJECT = "Trail network"
OLD_AFTER_DAYS = 180
BUILD = "Run trailtext network build --states, with every state that your hikers walk in."
FOR_A_SCENE = "Give the scene a recent extract as its network."


def check_network(bucket: Bucket, now: datetime, build: str = BUILD) -> Iterator[Diagnosis]:
    try:
        if (index := stored_index(bucket)) is None:
            yield warned(SUBJECT, "There is none, so no way out can be mapped.", build)
            return
        _, _, west, south, *_ = next(tile for tile in index.tiles if tile.edges)
        network_around(bucket, Bounds(west=west, south=south, east=west, north=south))
    except Unavailable as error:
        fix = f"Use credentials that may read {bucket.name}. If these may: {build}"
        yield failed(SUBJECT, f"Unavailable: {error.reason}.", fix)
        return
    days = (now.date() - index.mapped_on).days
    detail = f"{summary(index)} Days since: {days}."
    yield warned(SUBJECT, detail, build) if days > OLD_AFTER_DAYS else passed(SUBJECT, detail)
