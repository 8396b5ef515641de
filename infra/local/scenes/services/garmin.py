"""Where an inReach's link leads. No scene holds a message, and the page may refuse a script."""

from infra.local.server import HttpRequest, HttpResponse

SHORT_LINKS, MESSENGER = "https://inreachlink.com", "https://messenger.garmin.com"


def short_link(path: str, _: HttpRequest) -> HttpResponse:
    return HttpResponse(301, headers={"Location": f"{MESSENGER}/r?extId={path.strip('/')}"})


def messenger(path: str, request: HttpRequest) -> HttpResponse:
    if path == "/r":
        return HttpResponse(307, headers={"Location": f"/web/reply/{request.query['extId']}"})
    return HttpResponse(403, b"<html><title>Just a moment...</title></html>")
