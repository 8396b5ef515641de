"""The phone page's files and its three requests."""

import re
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from font_source_sans_pro import font_files_otf
from pydantic import BaseModel, Field, ValidationError

from infra.local.phone.handsets import Device, Handsets
from infra.local.server import HttpRequest, HttpResponse
from trailtext.errors import TrailTextError

_STATIC = Path(__file__).with_name("static")
_FILES = {
    "/": (_STATIC / "index.html", "text/html; charset=utf-8"),
    "/phone.css": (_STATIC / "phone.css", "text/css; charset=utf-8"),
    "/phone.js": (_STATIC / "phone.js", "text/javascript; charset=utf-8"),
    "/regular.otf": (Path(font_files_otf["SourceSansPro"]), "font/otf"),
    "/semibold.otf": (Path(font_files_otf["SourceSansProSemibold"]), "font/otf"),
}
_LOOPBACK = re.compile(r"(?:127\.0\.0\.1|localhost)(?::\d{1,5})?")
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Typed(BaseModel):
    device: Device
    text: str = Field(pattern=r"\S", max_length=1600)
    position: str = Field(default="", max_length=100)  # where an inReach is


class Wait(BaseModel):
    hours: float = Field(gt=0, le=24 * 30)


@dataclass(frozen=True)
class PhoneApp:
    handsets: Handsets

    def __call__(self, request: HttpRequest) -> HttpResponse:
        try:
            response = _refusal(request) or self._respond(request)
        except ValidationError as error:
            first = error.errors()[0]
            response = _error(400, f"{'.'.join(map(str, first['loc'])) or 'body'}: {first['msg']}")
        except TrailTextError as error:
            response = _error(400, str(error))
        return HttpResponse(response.status, response.body, {**response.headers, **_HEADERS})

    def _respond(self, request: HttpRequest) -> HttpResponse:
        match request.method, request.path:
            case "GET" | "HEAD", path if path in _FILES:
                file, kind = _FILES[path]
                return HttpResponse(200, file.read_bytes(), {"Content-Type": kind})
            case "GET", path if jpeg := self.handsets.pictures.get(path):
                return HttpResponse(200, jpeg, {"Content-Type": "image/jpeg"})
            case "POST", "/api/text":
                typed = Typed.model_validate_json(request.body)
                self.handsets.send(typed.device, typed.text, typed.position)
            case "POST", "/api/clock":
                self.handsets.wait(timedelta(hours=Wait.model_validate_json(request.body).hours))
            case "GET", "/api/state":
                pass
            case _:
                return _error(404, "There is no such page.")
        return HttpResponse.json(self.handsets.state())


def _refusal(request: HttpRequest) -> HttpResponse | None:
    """Any site that the browser has open can reach loopback, and a text may spend an API key."""
    host = request.headers.get("host", "")
    if not _LOOPBACK.fullmatch(host):
        return _error(403, "Open this page as 127.0.0.1 or localhost.")
    if request.headers.get("origin", f"http://{host}") != f"http://{host}":
        return _error(403, "Only the phone page may ask this.")
    is_json = request.headers.get("content-type", "").startswith("application/json")
    return (
        _error(415, "Send application/json.") if request.method == "POST" and not is_json else None
    )


def _error(status: int, message: str) -> HttpResponse:
    return HttpResponse.json({"error": message}, status)
