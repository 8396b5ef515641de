"""Every page: escaped, with nothing from elsewhere, and kept out of indexes and referrers."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from starlette.responses import HTMLResponse

from trailtext.wording import page_words
from trailtext.wording.voice import Voice

PRIVATE = {
    "Cache-Control": "no-store",  # or a browser would still show it after FORGET
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex, nofollow",
}
_NOTHING = "'none'"


def page(
    template: str,
    status: int = 200,
    *,
    brand: str,
    script: str = "",
    voice: Voice | None = None,
    **values: object,
) -> HTMLResponse:
    """`script` names a file beside the template. Only it and the style sheet are allowed to run."""
    style, code = _inlined("style.css"), script and _inlined(script)
    policy = (
        f"default-src 'none'; img-src 'self' data:; style-src {_hash(style)}; "
        f"script-src {_hash(code) if code else _NOTHING}; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    )
    values |= {
        "brand": brand,
        "words": page_words,
        "language": voice.language if voice else "en",
        "say": voice.say if voice else str,
    }
    html = _templates().get_template(f"{template}.html").render(style=style, script=code, **values)
    return HTMLResponse(html, status, PRIVATE | {"Content-Security-Policy": policy})


def notice(status: int, title: str, advice: str, brand: str) -> HTMLResponse:
    return page("notice", status, brand=brand, title=title, advice=advice)


@cache
def _inlined(name: str) -> Markup:
    return Markup(
        " ".join(files(__package__).joinpath("templates", name).read_text("utf-8").split())
    )


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
