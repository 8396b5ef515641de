"""Following a shared link to its position. The link is a stranger's, so its hosts are fixed."""

import re
from contextlib import suppress
from dataclasses import replace
from urllib.parse import SplitResult, urljoin, urlsplit

from trailtext.domain.extent import Point
from trailtext.domain.gaps import DataKind
from trailtext.errors import Ambiguous, Invalid, NotFound, Unavailable
from trailtext.locate.positions import find_position
from trailtext.sources.addresses import Addresses
from trailtext.sources.http import Response
from trailtext.sources.upstream import Upstream
from trailtext.wording import notes

SOURCE = DataKind.LINKS
MAX_HOPS = 5
TIMEOUT_S = 6.0
REDIRECTS = (301, 302, 303, 307, 308)
DEAD_ENDS = (400, 404, 410)

# Only Garmin's pages are read. A map site's page is centred on whoever asks, which is us.
INREACH_HOSTS = frozenset(
    {"inreachlink.com", "www.inreachlink.com", "inr.ch", "messenger.garmin.com"}
    | {
        f"{region}{site}.garmin.com"
        for region in ("", "us0.", "eur.", "aus.")
        for site in ("explore", "inreach")
    }
)
HOSTS = INREACH_HOSTS | {
    "sms2zoleo.com",
    "www.sms2zoleo.com",
    "maps.app.goo.gl",
    "goo.gl",
    "google.com",
    "www.google.com",
    "maps.google.com",
    "maps.apple",
    "maps.apple.com",
}

# The new page may refuse a script, and what it holds is not known. The old one takes its token.
_NEW_INREACH_PAGE = re.compile(
    r"https?://messenger\.garmin\.com/(?:r\?(?:\S*&)?extId=|web/reply/)([\w-]+)", re.I | re.ASCII
)
_OLD_INREACH_PAGE = "https://explore.garmin.com/textmessage/txtmsg?extId={}"

_DEGREES = r"\"?(-?\d{1,3}\.\d+)\"?"
_INREACH_POSITIONS = (
    re.compile(rf'"Latitude"\s*:\s*{_DEGREES}\s*,\s*"Longitude"\s*:\s*{_DEGREES}', re.IGNORECASE),
    re.compile(rf'"L"\s*:\s*{_DEGREES}\s*,\s*"N"\s*:\s*{_DEGREES}'),
)


def follow(link: str, upstream: Upstream) -> Point:
    """Raises `NotFound` if the link leads to no position, `Unavailable` if a host fails."""
    url = link if re.match(r"[a-z]+:", link, re.IGNORECASE) else f"https://{link}"
    return _follow(url, _within(upstream, TIMEOUT_S), may_try_old_page=True)


def ask_once(url: str, upstream: Upstream) -> Response:
    """One hop, and only to a listed host."""
    return upstream.http.request(
        SOURCE,
        _address(_allowed(url, upstream.addresses), upstream.addresses),
        accept=(200, *REDIRECTS, *DEAD_ENDS),
        follow_redirects=False,
    )


def _within(upstream: Upstream, seconds: float) -> Upstream:
    http = upstream.http
    return replace(upstream, http=replace(http, deadline=http.deadline.within(seconds)))


def _follow(url: str, upstream: Upstream, *, may_try_old_page: bool) -> Point:
    for _ in range(MAX_HOPS):
        if point := _position_in_url(url):
            return point
        if may_try_old_page and (new_page := _NEW_INREACH_PAGE.match(url)):
            may_try_old_page = False
            briefly = _within(upstream, upstream.http.deadline.remaining_s / 2)
            with suppress(NotFound, Unavailable):
                return _follow(
                    _OLD_INREACH_PAGE.format(new_page[1]), briefly, may_try_old_page=False
                )
        response = ask_once(url, upstream)
        if response.status == 200 and urlsplit(url).hostname in INREACH_HOSTS:
            return _position_on_inreach_page(response.body.decode(errors="replace"))
        if response.status not in REDIRECTS or not response.headers.get("location"):
            raise _unreadable()
        try:
            url = urljoin(url, response.headers["location"])
        except ValueError:
            raise _unreadable() from None
    if point := _position_in_url(url):
        return point
    raise _unreadable()


def _position_in_url(url: str) -> Point | None:
    try:
        found = find_position(url.replace(" ", "%20"))
    except (Ambiguous, Invalid):
        return None
    return found.point if found and not found.assumption else None


def _allowed(url: str, addresses: Addresses) -> SplitResult:
    """Comparing the whole authority with the list also refuses any user name or port."""
    try:
        parts = urlsplit(url)
    except ValueError:
        raise _unreadable() from None
    hosts = HOSTS | set(addresses.link_hosts.lower().replace(",", " ").split())
    climbs = ".." in parts.path.split("/")  # behind a gateway, that would leave the host's folder
    if parts.scheme not in ("http", "https") or parts.netloc.lower() not in hosts or climbs:
        raise _unreadable()
    return parts


def _address(parts: SplitResult, addresses: Addresses) -> str:
    gateway = addresses.link_gateway_url.rstrip("/")
    origin = f"{gateway}/" if gateway else f"{parts.scheme}://"
    return f"{origin}{parts.hostname}{parts.path or '/'}{'?' if parts.query else ''}{parts.query}"


def _position_on_inreach_page(page: str) -> Point:
    """A message sent without a fix has 0, 0. Two positions leave no way to tell which is meant."""
    page = page.replace('\\"', '"')  # the new page's JSON is inside a script's string
    stated = {
        (round(float(latitude), 5), round(float(longitude), 5))
        for form in _INREACH_POSITIONS
        for latitude, longitude in form.findall(page)
    } - {(0, 0)}
    if len(stated) != 1:
        raise _unreadable()
    latitude, longitude = stated.pop()
    if abs(latitude) > 90 or abs(longitude) > 180:
        raise _unreadable()
    return Point(latitude=latitude, longitude=longitude)


def _unreadable() -> NotFound:
    return NotFound(notes.UNREADABLE_LINK)
