"""A follower's page: what they were last told, for as long as they follow."""

from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from layers_store.store import LayerStore
from trailtext.domain.thresholds import DATED_AFTER
from trailtext.geo.countries import country_at
from trailtext.state.follows import Follows
from trailtext.state.last_seen import LastSeenStore
from trailtext.state.reports import shared_conversation
from trailtext.storage import Bucket, Table
from trailtext.web.pages import PRIVATE, notice, page
from trailtext.wording.ages import age_in_words
from trailtext.wording.sharing import hiker_called
from trailtext.wording.voice import Voice


@dataclass(frozen=True)
class FollowerPages:
    table: Table
    bucket: Bucket
    brand: str
    label: str

    def routes(self) -> list[Route]:
        return [Route("/f/{token}.jpg", self.picture), Route("/f/{token}", self.overview)]

    def overview(self, request: Request) -> Response:
        """The position is read afresh. The hazards are as they were when the follower asked."""
        follows, now = Follows(self.table), self.table.clock()
        report = follows.report(request.path_params["token"])
        follow = report and follows.under(report.permit)
        seen = follow and LastSeenStore(self.table).get(follow.hiker_id)
        if not (report and follow and seen and (position := seen.hiker.position)):
            return self._gone()
        voice = Voice(now, language=report.language, country=partial(country_at, position))
        return page(
            "following",
            brand=self.brand,
            voice=voice,
            label=self.label,
            name=hiker_called(follow.hiker_name, voice),
            position=position,
            position_age=age_in_words(now - (seen.hiker.positioned_at or now)),
            has_moved=seen.hiker.positioned_at != report.positioned_at,
            report=report,
            age=age_in_words(now - report.made_at),
            is_dated=now - report.made_at > DATED_AFTER,
        )

    def picture(self, request: Request) -> Response:
        report = Follows(self.table).report(request.path_params["token"])
        if not (report and report.map_id):
            return self._gone()
        shared = shared_conversation(report.permit.hiker_id)
        key = LayerStore(self.table, self.bucket, shared, timedelta()).image_key(report.map_id)
        image = self.bucket.get(key)
        return Response(image.body, 200, PRIVATE, "image/jpeg") if image else self._gone()

    def _gone(self) -> Response:
        advice = "It has expired, or the following has ended. If you still follow, text WHERE."
        return notice(404, "This link no longer works", advice, self.brand)
