"""Every page: escaped, in one request, with no script, and kept out of indexes and referrers."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from starlette.responses import HTMLResponse

PRIVATE = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex, nofollow",
}


def page(template: str, status: int = 200, **values: object) -> HTMLResponse:
    style_hash = b64encode(sha256(_style().encode()).digest()).decode()
    policy = (
        f"default-src 'none'; img-src 'self' data:; style-src 'sha256-{style_hash}'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    )
    html = _templates().get_template(f"{template}.html").render(style=Markup(_style()), **values)
    return HTMLResponse(html, status, PRIVATE | {"Content-Security-Policy": policy})


def notice(status: int, title: str, advice: str) -> HTMLResponse:
    return page("notice", status, title=title, advice=advice)


@cache
def _style() -> str:
    return " ".join(files(__package__).joinpath("templates/style.css").read_text("utf-8").split())


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
