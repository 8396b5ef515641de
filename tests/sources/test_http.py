import logging
import time
from contextlib import suppress
from dataclasses import replace
from threading import Event

import httpx2
import pytest
from httpx2 import Response

from infra.local.server import HttpResponse, serving
from trailtext.clock import Deadline
from trailtext.domain.extent import Bounds
from trailtext.errors import Unavailable
from trailtext.sources import arcgis, http
from trailtext.sources.http import Http, new_client

URL = "http://127.0.0.1/SECRET/layer"


def in_turn(*outcomes):
    waiting = list(outcomes)

    def respond(request):
        respond.requests.append(request)
        if isinstance(outcome := waiting.pop(0), Exception):
            raise outcome
        return outcome

    respond.requests = []
    return respond


@pytest.mark.parametrize("first", [Response(503), httpx2.RemoteProtocolError("hung up")])
def test_a_passing_fault_is_tried_again(answered_by, first):
    upstream = answered_by(in_turn(first, Response(200, json=[1])))
    assert upstream.http.json("feed", URL) == [1]


@pytest.mark.parametrize(
    ("outcomes", "reason"),
    [
        ([Response(500), Response(500)], "HTTP 500"),
        ([Response(429)], "HTTP 429"),
        ([Response(200, text="<html>")], "unreadable answer"),
        ([httpx2.ConnectError(URL)], "no connection"),
        ([httpx2.ReadTimeout(URL)], "timed out"),
        ([httpx2.ReadError(URL)] * 2, "connection lost"),
    ],
)
def test_a_failure_is_unavailable_and_does_not_quote_the_address(answered_by, outcomes, reason):
    with pytest.raises(Unavailable) as raised:
        answered_by(in_turn(*outcomes)).http.json("feed", URL)
    assert raised.value.reason == reason
    assert "SECRET" not in str(raised.value)
    assert raised.value.__cause__ is None


def test_a_body_that_trickles_meets_the_deadline(answered_by):
    def trickle():
        while True:
            time.sleep(0.01)
            yield b"x"

    upstream = answered_by(lambda request: Response(200, content=trickle()), seconds=0.05)
    with pytest.raises(Unavailable, match="timed out"):
        upstream.http.download("feed", URL)


def test_a_body_has_a_largest_size(answered_by, monkeypatch):
    monkeypatch.setattr(http, "MAX_BODY_BYTES", 10)
    with pytest.raises(Unavailable, match="too large"):
        answered_by(in_turn(Response(200, text="x" * 11))).http.download("feed", URL)


def test_a_silent_server_is_given_up_on():
    release = Event()
    with serving(lambda request: HttpResponse(200 if release.wait(5) else 204)) as url:
        with pytest.raises(Unavailable, match="timed out"):
            Http(new_client(), Deadline.after(60)).download("feed", url, silence_s=0.05)
        release.set()


def test_requests_are_identified_and_their_addresses_are_not_logged(caplog):
    caplog.set_level(logging.INFO)
    with serving(lambda request: HttpResponse.json(request.headers["user-agent"])) as url:
        agent = Http(new_client("ops@example.org"), Deadline.after(9)).json("feed", url + "/SECRET")
    assert agent.startswith("TrailText/")
    assert agent.endswith("ops@example.org")
    assert "SECRET" not in caplog.text


@pytest.mark.parametrize(
    "more", [{"exceededTransferLimit": True}, {"properties": {"exceededTransferLimit": True}}]
)
def test_arcgis_pages_advance_by_what_was_received(answered_by, more):
    respond = in_turn(
        Response(200, json={"features": [1, 2, 3], **more}), Response(200, json={"features": [4]})
    )
    box = Bounds(west=-122, south=47, east=-121, north=48)
    assert [*arcgis.query(answered_by(respond).http, "feed", URL, within=box)] == [1, 2, 3, 4]
    assert [each.url.params["resultOffset"] for each in respond.requests] == ["0", "3"]
    assert respond.requests[0].url.params["geometry"] == "-122.0,47.0,-121.0,48.0"


@pytest.mark.parametrize(
    "second",
    [
        {"error": {"code": 429, "message": "Too many requests"}},
        {"error": "no", "features": []},
        {"features": [], "exceededTransferLimit": True},
        {"features": None},
        [],
    ],
)
def test_arcgis_raises_if_an_answer_stops_short(answered_by, second):
    first = {"features": [1], "exceededTransferLimit": True}
    upstream = answered_by(in_turn(Response(200, json=first), Response(200, json=second)))
    with pytest.raises(Unavailable):
        list(arcgis.query(upstream.http, "feed", URL))


@pytest.mark.parametrize(("code", "tries"), [(500, 2), (400, 2), (429, 1)])
def test_arcgis_is_asked_again_after_an_error_under_200_unless_its_quota_is_spent(
    answered_by, code, tries
):
    error = Response(200, json={"error": {"code": code}})
    respond = in_turn(error, Response(200, json={"features": [1]}))
    with suppress(Unavailable):
        assert [*arcgis.query(answered_by(respond).http, "feed", URL)] == [1]
    assert len(respond.requests) == tries


def test_the_schedule_waits_longer_for_arcgis_than_a_hiker_does(answered_by):
    respond = in_turn(*[Response(200, json={"features": []})] * 2)
    usual = answered_by(respond, seconds=230).http
    for one in (usual, replace(usual, is_patient=True)):
        list(arcgis.query(one, "feed", URL, page_timeout_s=30))
    assert [one.extensions["timeout"]["read"] for one in respond.requests] == [30, 90]


def test_arcgis_loses_no_record_when_others_are_deleted_between_pages(answered_by):
    layer = list(range(250))

    def respond(request):
        start = int(request.url.params["resultOffset"])
        page = {"features": layer[start:][:100], "exceededTransferLimit": start + 100 < len(layer)}
        del layer[:3]
        return Response(200, json=page)

    assert [*arcgis.query(answered_by(respond).http, "feed", URL)] == list(range(250))


def test_arcgis_literals_stay_literals():
    assert arcgis.quoted("Devil's") == "'Devil''s'"
