"""What a map's short link shows: its page, its picture, and its layers as GeoJSON or KML."""

from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Literal
from zoneinfo import ZoneInfo

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from layers_store.store import GeometryGone, LayerStore, follow_link
from trailtext.domain.thresholds import DATED_AFTER
from trailtext.geo.countries import country_at
from trailtext.state.map_answers import load_map_answer
from trailtext.state.reports import is_shared
from trailtext.storage import Bucket, Table
from trailtext.web.pages import PRIVATE, notice, page
from trailtext.wording.ages import age_in_words
from trailtext.wording.voice import Voice

OLD_AFTER = timedelta(hours=6)
Ending = Literal["geojson", "kml"]
_MEDIA_TYPES = {"geojson": "application/geo+json", "kml": "application/vnd.google-earth.kml+xml"}


@dataclass(frozen=True)
class MapPages:
    table: Table
    bucket: Bucket
    brand: str

    def routes(self) -> list[Route]:
        return [
            Route("/m/{id}.jpg", self.picture),
            Route("/m/{id}.geojson", partial(self.layers, "geojson")),
            Route("/m/{id}.kml", partial(self.layers, "kml")),
            Route("/m/{id}", self.overview),
        ]

    def overview(self, request: Request) -> Response:
        store = self._store(request)
        if not store or not (saved := store.map(request.path_params["id"])):
            return _gone(self.brand)
        answer = load_map_answer(self.table, saved.conversation_id, saved.id)
        now = self.table.clock()
        ages = sorted((now - one.as_of, one.noun or one.type) for one in saved.layers if one.as_of)
        language = answer.language if answer else "en"
        voice = Voice(now, language=language, country=partial(country_at, saved.center))
        zone = ZoneInfo(saved.time_zone)
        answers = [
            {
                "words": one,
                "time": voice.moment(one.at.astimezone(zone)),
                "age": age_in_words(now - one.at),
                "is_dated": now - one.at > DATED_AFTER,
            }
            for one in (answer.answers(saved.made_at) if answer else ())
        ]
        return page(
            "map",
            brand=self.brand,
            voice=voice,
            map=saved,
            captions=answer.captions if answer else [],
            answers=answers,
            age=age_in_words(now - saved.made_at),
            is_dated=now - saved.made_at > DATED_AFTER,
            is_old=now - saved.made_at >= OLD_AFTER,
            data_ages={noun: age_in_words(age) for age, noun in ages},  # the oldest of each kind
            notes=dict.fromkeys(layer.note for layer in saved.layers if layer.note),
            has_features=any(layer.feature_count for layer in saved.layers),
        )

    def picture(self, request: Request) -> Response:
        store = self._store(request)
        image = store and self.bucket.get(store.image_key(request.path_params["id"]))
        return Response(image.body, 200, PRIVATE, "image/jpeg") if image else _gone(self.brand)

    def layers(self, ending: Ending, request: Request) -> Response:
        store = self._store(request)
        if not store or not (saved := store.map(request.path_params["id"])):
            return _gone(self.brand)
        from trailtext.web.downloads.fitting import file_of  # numpy would slow a page's cold start

        zipped = "gzip" in request.headers.get("accept-encoding", "")
        try:
            body = file_of(store, saved, ending, zipped)
        except GeometryGone:
            return _gone(self.brand)
        if body is None:
            advice = "Ask for a map of a smaller area."
            return notice(413, "Too much to download", advice, self.brand)
        headers = PRIVATE | {
            "Content-Disposition": f'attachment; filename="map-{saved.made_at:%Y-%m-%d}.{ending}"',
            "Vary": "Accept-Encoding",
            **({"Content-Encoding": "gzip"} if zipped else {}),
        }
        return Response(body, 200, headers, _MEDIA_TYPES[ending])

    def _store(self, request: Request) -> LayerStore | None:
        link = follow_link(self.table, request.path_params["id"])
        if link is None or is_shared(link.conversation_id):  # which opens only to a follower
            return None
        return LayerStore(self.table, self.bucket, link.conversation_id, timedelta())


def _gone(brand: str) -> Response:
    return notice(
        404, "This map has expired", "Or the link is incomplete. Text for a new map.", brand
    )
