"""The pages that registration asks for: how to join, the terms and the privacy policy."""

from dataclasses import dataclass
from functools import partial

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from trailtext.sms.operator import Operator
from trailtext.web.pages import page

_TEMPLATES = {"/": "join", "/join": "join", "/terms": "terms", "/privacy": "privacy"}


@dataclass(frozen=True)
class TermsPages:
    operator: Operator
    phone_number: str
    keep_days: int

    def routes(self) -> list[Route]:
        return [Route(path, partial(self.show, name)) for path, name in _TEMPLATES.items()]

    def show(self, template: str, request: Request) -> Response:
        return page(
            template,
            brand=self.operator.brand,
            support=self.operator.support,
            number=self.phone_number,
            keep_days=self.keep_days,
        )
