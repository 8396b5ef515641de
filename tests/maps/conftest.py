import re
from dataclasses import dataclass, field
from io import BytesIO

import pytest
from PIL import Image, ImageDraw

from infra.local.server import HttpResponse, serving
from tests.maps.made import SPOT, share_of_world
from trailtext.clock import Deadline
from trailtext.sources.addresses import Addresses
from trailtext.sources.cache import Cache
from trailtext.sources.http import Http, new_client
from trailtext.sources.sources import Sources
from trailtext.sources.upstream import Upstream

MAPBOX = r"/styles/v1/mapbox/[\w-]+/static/(-?[\d.]+),(-?[\d.]+),(\d+(?:\.\d\d?)?)/(\d+)x\4@2x"


@dataclass
class BaseMapServer:
    """A white world with a black dot on `spot`, as tiles and as Mapbox serves it."""

    spot = SPOT
    requests: list = field(default_factory=list)
    instead: dict = field(default_factory=dict)  # a response for the paths that a pattern matches

    def __call__(self, request):
        self.requests.append(request)
        for pattern, response in self.instead.items():
            if re.search(pattern, request.path):
                return response
        if match := re.fullmatch(r"/\w+/(\d+)/(\d+)/(\d+)", request.path):
            z, y, x = map(int, match.groups())
            if z <= 16 and max(x, y) < 2**z:
                return self.picture((x + 0.5) / 2**z, (y + 0.5) / 2**z, 256 * 2**z, 256)
        if match := re.fullmatch(MAPBOX, request.path):
            if request.query != {"access_token": "good"}:
                return HttpResponse.json({"message": "Not Authorized - Invalid Token"}, 401)
            longitude, latitude, zoom, side = map(float, match.groups())
            if abs(latitude) <= 85.05 and zoom <= 22 and side <= 1280:
                center = share_of_world(latitude, longitude)
                return self.picture(*center, 2 * 512 * 2**zoom, 2 * int(side))
        return HttpResponse(404)

    def picture(self, center_x, center_y, world_px, side_px):
        x, y = share_of_world(self.spot.latitude, self.spot.longitude)
        at = [(share * world_px + side_px / 2 - 0.5) for share in (x - center_x, y - center_y)]
        image = Image.new("L", (side_px, side_px), 255)
        ImageDraw.Draw(image).circle([round(one) for one in at], 4, fill=0)
        image.save(out := BytesIO(), "PNG", compress_level=1)
        return HttpResponse(200, out.getvalue())


@pytest.fixture
def base_server():
    with serving(server := BaseMapServer()) as server.url:
        yield server


@pytest.fixture
def sources(base_server, bucket, clock):
    addresses = Addresses(
        topo_tiles_url=base_server.url + "/topo/{z}/{y}/{x}",
        imagery_tiles_url=base_server.url + "/imagery/{z}/{y}/{x}",
        mapbox_url=base_server.url,
    )
    with new_client() as client:
        upstream = Upstream(Http(client, Deadline.after(60)), addresses, clock.now)
        yield Sources(upstream, None, Cache(bucket, clock.now))
