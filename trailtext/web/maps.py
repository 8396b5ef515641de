"""What a map's short link shows."""

from dataclasses import dataclass
from datetime import timedelta

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from layers_store.storage import Bucket, Table
from layers_store.store import LayerStore, follow_link

PRIVATE = {
    "Cache-Control": "private, max-age=3600",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}


@dataclass(frozen=True)
class MapPages:
    table: Table
    bucket: Bucket

    def routes(self) -> list[Route]:
        return [Route("/m/{id}.jpg", self.picture), Route("/m/{id}", self.picture)]

    def picture(self, request: Request) -> Response:
        if link := follow_link(self.table, request.path_params["id"]):
            store = LayerStore(self.table, self.bucket, link.conversation_id, timedelta())
            if image := self.bucket.get(store.image_key(link.map_id)):
                return Response(image.body, media_type="image/jpeg", headers=PRIVATE)
        return PlainTextResponse("This map has expired, or the link is incomplete.", 404)
