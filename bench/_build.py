"""One build of the network in a process of its own, with its tiles counted and thrown away."""

import json
import sys
import time
from functools import partial
from pathlib import Path

import httpx2

from bench._process import peak_mb
from infra.network.build import build
from infra.network.climb import served_heights
from infra.network.files import open_extract
from trailtext.clock import real_now
from trailtext.routing.tile_format import NetworkIndex


def main(extract: str, terrain_url: str) -> None:
    start_s, stored = time.process_time(), 0
    with httpx2.Client(trust_env=False) as client:
        heights = partial(served_heights, client, terrain_url)
        for built in build([open_extract(Path(extract))], heights, real_now()):
            stored += len(built.body)
    edges = sum(tile.edges for tile in NetworkIndex.model_validate_json(built.body).tiles)
    print(json.dumps([edges, time.process_time() - start_s, peak_mb(), stored / 1e6]))


if __name__ == "__main__":
    main(*sys.argv[1:])
