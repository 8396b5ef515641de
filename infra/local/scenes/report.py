"""What the upstreams once answered `doctor`, in the form in which a scene serves it again."""

from base64 import b64decode, b64encode
from collections.abc import Mapping
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from infra.local.server import HttpResponse


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, alias_generator=to_camel, populate_by_name=True)


class Answer(_Part):
    url: str  # at the upstream's usual address
    parameters: dict[str, str]  # of the query or the form
    status: int
    body: str
    is_base64: bool = False

    @classmethod
    def of(cls, url: str, parameters: Mapping[str, str], status: int, body: bytes) -> Self:
        try:
            text, is_base64 = body.decode(), False
        except UnicodeDecodeError:
            text, is_base64 = b64encode(body).decode(), True
        return cls(
            url=url, parameters=dict(parameters), status=status, body=text, is_base64=is_base64
        )

    @property
    def response(self) -> HttpResponse:
        body = b64decode(self.body) if self.is_base64 else self.body.encode()
        return HttpResponse(self.status, body)


class Report(_Part):
    version: Literal[1]
    findings: list[str] = []  # as `doctor` printed them
    answers: list[Answer]

    def response_to(self, url: str, parameters: Mapping[str, str]) -> HttpResponse | None:
        """Only to the very same question. Of a request that was repeated, the last try's."""
        for answer in reversed(self.answers):
            if (answer.url, answer.parameters) == (url, parameters):
                return answer.response
        return None
