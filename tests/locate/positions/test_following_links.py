from datetime import UTC, datetime

import httpx2
import pytest

from trailtext.clock import Deadline
from trailtext.domain.extent import Point
from trailtext.errors import NotFound, Unavailable
from trailtext.locate.links import MAX_HOPS, follow
from trailtext.sources.addresses import Addresses
from trailtext.sources.http import Http
from trailtext.sources.upstream import Upstream

SNOQUALMIE = Point(latitude=47.428, longitude=-121.4135)
PIN = "https://www.google.com/maps?q=47.428,-121.4135"
SHORT = "https://maps.app.goo.gl/Abc123"
INREACH_PAGE = "https://us0.explore.garmin.com/textmessage/txtmsg?extId=1"


class Web:
    """Answers from a table, with no socket: a string redirects, and an unknown URL is a 404."""

    def __init__(self, answers, seconds=5, **addresses):
        self.answers, self.asked = answers, []
        client = httpx2.Client(transport=httpx2.MockTransport(self.answer))
        http = Http(client, Deadline.after(seconds))
        self.upstream = Upstream(http, Addresses(**addresses), datetime(2026, 8, 14, tzinfo=UTC))

    def answer(self, request):
        self.asked.append(str(request.url))
        answer = self.answers.get(str(request.url), httpx2.Response(404))
        if isinstance(answer, str):
            return httpx2.Response(302, headers={"Location": answer})
        return answer


@pytest.mark.parametrize("target", [PIN, f"https://consent.google.com/m?continue={PIN}"])
def test_following_stops_at_the_first_url_with_coordinates(target):
    web = Web({SHORT: target})
    assert follow(SHORT, web.upstream) == SNOQUALMIE
    assert web.asked == [SHORT]


def test_a_link_with_coordinates_is_not_fetched():
    web = Web({})
    assert follow(PIN, web.upstream) == SNOQUALMIE
    assert web.asked == []


@pytest.mark.parametrize(
    "page",
    [
        '{"Latitude": 47.428, "Longitude": -121.4135}',
        '{"Latitude":0.0,"Longitude":0.0} data: {"L":47.428,"N":-121.4135,"A":900}',
    ],
)
def test_an_inreach_page_gives_its_position(page):
    web = Web(
        {
            "https://inreachlink.com/g-7Q_x-2": INREACH_PAGE,
            INREACH_PAGE: httpx2.Response(200, text=page),
        }
    )
    assert follow("inreachlink.com/g-7Q_x-2", web.upstream) == SNOQUALMIE


@pytest.mark.parametrize(
    "page",
    [
        "<html>Sign in</html>",
        '{"Latitude":0.0,"Longitude":0.0}',
        '{"Latitude":147.0,"Longitude":10.0}',
        '{"Latitude":47.0,"Longitude":-121.0} {"Latitude":38.0,"Longitude":-119.0}',
    ],
)
def test_an_inreach_page_without_one_true_position_gives_none(page):
    with pytest.raises(NotFound):
        follow(INREACH_PAGE, Web({INREACH_PAGE: httpx2.Response(200, text=page)}).upstream)


NEW_PAGE = "https://messenger.garmin.com/web/reply/g-7Q_x-2"
OLD_PAGE = "https://explore.garmin.com/textmessage/txtmsg?extId=g-7Q_x-2"
TO_THE_NEW_PAGE = {
    "https://inreachlink.com/g-7Q_x-2": "https://messenger.garmin.com/r?extId=g-7Q_x-2",
    "https://messenger.garmin.com/r?extId=g-7Q_x-2": "/web/reply/g-7Q_x-2",
}
AS_OF_OLD = httpx2.Response(200, text='{"Latitude": 47.428, "Longitude": -121.4135}')
IN_A_SCRIPT = httpx2.Response(200, text=r'push("{\"latitude\":47.428,\"longitude\":-121.4135}")')


@pytest.mark.parametrize("link", ["inreachlink.com/g-7Q_x-2", NEW_PAGE])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (AS_OF_OLD, httpx2.Response(403)),
        (AS_OF_OLD, httpx2.Response(200, text='{"latitude":39.04,"longitude":-77.48}')),
        (httpx2.Response(404), IN_A_SCRIPT),
        (httpx2.Response(403), IN_A_SCRIPT),
        (NEW_PAGE, IN_A_SCRIPT),
    ],
    ids=["new refuses", "old is believed", "old is gone", "old refuses", "old leads to new"],
)
def test_garmins_new_host_gives_a_position_by_either_page(link, old, new):
    assert (
        follow(link, Web(TO_THE_NEW_PAGE | {OLD_PAGE: old, NEW_PAGE: new}).upstream) == SNOQUALMIE
    )


@pytest.mark.parametrize(("status", "error"), [(403, Unavailable), (200, NotFound)])
def test_garmins_new_host_may_give_none(status, error):
    web = Web(TO_THE_NEW_PAGE | {NEW_PAGE: httpx2.Response(status, text="<title>Messenger")})
    with pytest.raises(error):
        follow("inreachlink.com/g-7Q_x-2", web.upstream)
    assert web.asked.count(OLD_PAGE) == 1


def test_a_map_sites_page_is_not_believed():
    page = httpx2.Response(200, text='{"Latitude":39.04,"Longitude":-77.48}')
    with pytest.raises(NotFound):
        follow(SHORT, Web({SHORT: page}).upstream)


@pytest.mark.parametrize(
    "elsewhere",
    [
        "https://example.org/x",
        "//example.org/x",
        "https://maps.app.goo.gl.example.org/x",
        "https://maps.app.goo.gl@example.org/x",
        "https://user@maps.app.goo.gl/x",
        "https://maps.app.goo.gl:8443/x",
        "ftp://maps.app.goo.gl/x",
    ],
)
def test_no_hop_leaves_the_list_of_hosts(elsewhere):
    web = Web({SHORT: elsewhere})
    with pytest.raises(NotFound):
        follow(SHORT, web.upstream)
    with pytest.raises(NotFound):
        follow(elsewhere, web.upstream)
    assert web.asked == [SHORT]


def test_an_operator_can_list_a_shortener():
    hops = {"http://sms2zoleo.com/Ab-9": "https://short.example/A", "https://short.example/A": PIN}
    web = Web(hops, link_hosts="other.example, short.example")
    assert follow("http://sms2zoleo.com/Ab-9", web.upstream) == SNOQUALMIE


def test_a_loop_of_redirects_ends():
    web = Web({SHORT: "/Abc123"})
    with pytest.raises(NotFound):
        follow(SHORT, web.upstream)
    assert len(web.asked) == MAX_HOPS


def test_a_dead_link_is_not_found_and_a_failing_host_is_unavailable():
    with pytest.raises(NotFound, match="Send coordinates"):
        follow(SHORT, Web({}).upstream)
    with pytest.raises(Unavailable):
        follow(SHORT, Web({SHORT: httpx2.Response(429)}).upstream)
    with pytest.raises(Unavailable, match="timed out"):
        follow(SHORT, Web({SHORT: PIN}, seconds=0).upstream)


def test_a_gateway_takes_every_hop():
    gateway = "http://gateway.example/links"
    first, second = f"{gateway}/maps.apple/p/A?x=1", f"{gateway}/maps.app.goo.gl/Abc123"
    web = Web({first: SHORT, second: PIN}, link_gateway_url=gateway)
    assert follow("maps.apple/p/A?x=1", web.upstream) == SNOQUALMIE
    with pytest.raises(NotFound):
        follow("maps.apple/../example.org/x", web.upstream)
    assert web.asked == [first, second]
