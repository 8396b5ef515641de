import gzip
import json
import re
from datetime import timedelta

import httpx2
import numpy as np
import pytest
import shapely

from infra.local.router import MAX_PAYLOAD_BYTES
from infra.local.stack import HIKER
from layers_store.geojson import from_geojson
from layers_store.layer import Layer, SavedMap
from layers_store.packing import pack
from layers_store.store import LayerStore, new_link_id
from tests.trails.made import WALK, gpx
from trailtext.state.map_answers import MapAnswer, save_map_answer
from trailtext.trails.route_files.unwrapping import MAX_FILE_BYTES
from trailtext.web.downloads import fitting

MARKUP = "<script>alert(1)</script>"


@pytest.fixture
def web():
    with httpx2.Client(trust_env=False, timeout=60) as client:
        yield client


def save_map(stack, features, words=""):
    store = LayerStore(stack.table, stack.bucket, stack.conversation_id(), timedelta(days=1))
    layer = Layer(
        type="wildfires", number=0, descriptor=[], feature_count=len(features), note=words
    )
    layer = store.enqueue("attempt", layer, pack(from_geojson(features)))
    saved = SavedMap(
        id=new_link_id(),
        conversation_id=store.conversation_id,
        made_at=stack.scene.now,
        layers=[layer],
        title=words,
        label=words,
        credits=(words,),
    )
    store.save_picture(saved.id, b"\xff\xd8")
    store.save_map("call", saved)
    answer = MapAnswer(map_id=saved.id, text=words, sentences=[words])
    save_map_answer(stack.table, store.conversation_id, answer, store.keep_for)
    return f"{stack.web_url}/m/{saved.id}"


def ragged_fire(longitude, radius, vertices):
    turn = np.linspace(0, 2 * np.pi, vertices, endpoint=False)
    reach = radius * (1 + 0.1 * np.sin(9 * turn) + 0.002 * np.sin(997 * turn))
    ring = np.stack([longitude + reach * np.cos(turn), 45 + reach * np.sin(turn)], 1).tolist()
    return {"geometry": {"type": "Polygon", "coordinates": [ring]}, "properties": {"at": longitude}}


def test_the_page_of_a_map(demo, web):
    exchange = demo.text("map of fires near PCT Washington section J")
    url = exchange.steps[-1].outcome.result["mapUrl"]
    page = web.get(url)
    for words in (
        "Alder Fire crosses PCT",
        "DEMO: not live data",
        "checked Aug 14, 2026, 3:00 PM PDT",
        "Invented fires",
    ):
        assert words in page.text
    assert "Cedar Flat" in page.text  # which the texts left for MORE
    assert "MORE" not in page.text
    assert len(page.content) < 8_000
    assert not re.search(rf"<script|https?:|{HIKER[2:]}|{demo.conversation_id()}", page.text)
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert "script-src 'none'" in page.headers["content-security-policy"]
    assert web.get(f"{url}.jpg").content == exchange.jpeg

    demo.set_now(demo.scene.now + timedelta(hours=9))
    assert "made 9h ago and is not updated" in web.get(url).text

    endings = ("", ".jpg", ".geojson", ".kml")
    for headers in (web.get(url + one).headers for one in endings):
        assert "noindex" in headers["x-robots-tag"]
        assert headers["cache-control"] == "no-store"
    demo.text("FORGET")
    assert [web.get(url + one).status_code for one in endings] == [404] * 4


def test_words_stay_text_and_links_expire(demo, web):
    url = save_map(demo, [], MARKUP)
    page = web.get(url).text
    assert "<script" not in page
    assert page.count("&lt;script&gt;alert(1)") == 7
    assert web.get(url[:-1]).status_code == 404
    demo.set_now(demo.scene.now + timedelta(days=1))
    assert "expired" in web.get(url).text


def test_a_large_download_is_simplified_to_fit_and_loses_no_fire(demo, web):
    fires = [ragged_fire(-125 + at / 5, 0.05, 1000) for at in range(250)]
    fires.append(ragged_fire(-100.1, 0.00002, 50))  # smaller than any tolerance
    response = web.get(save_map(demo, fires) + ".geojson", headers={"Accept-Encoding": "identity"})
    assert len(response.content) * 4 / 3 < MAX_PAYLOAD_BYTES
    found = response.json()
    assert found["trailtext"]["simplifiedMetres"] == 5
    assert [one["properties"]["at"] for one in found["features"]] == [
        one["properties"]["at"] for one in fires
    ]
    for at in (0, -1):
        before, after = (
            shapely.geometry.shape(one[at]["geometry"]) for one in (fires, found["features"])
        )
        assert before.hausdorff_distance(after) < 0.0001


def test_a_download_is_whole_and_zipped_if_it_can_be_and_refused_if_it_must(demo, web, monkeypatch):
    url = save_map(demo, [ragged_fire(-120, 0.05, 500)]) + ".geojson"
    with web.stream("GET", url, headers={"Accept-Encoding": "gzip"}) as response:
        (fire,) = json.loads(gzip.decompress(b"".join(response.iter_raw())))["features"]
    assert len(fire["geometry"]["coordinates"][0]) == 501
    monkeypatch.setattr(fitting, "MAX_BYTES", 100)
    assert "smaller area" in web.get(url).text


def test_a_large_kml_file_fits_too(demo, web, monkeypatch):
    monkeypatch.setattr(fitting, "MAX_BYTES", 8_000)
    url = save_map(demo, [ragged_fire(-120, 0.05, 500)]) + ".kml"
    response = web.get(url, headers={"Accept-Encoding": "identity"})
    assert len(response.content) <= 8_000
    assert "Outlines are simplified by up to 5 m" in response.text
    assert response.headers["content-type"] == "application/vnd.google-earth.kml+xml"
    assert response.headers["content-disposition"].endswith('map-2026-08-14.kml"')


def test_an_upload_link_outlives_a_preview_but_not_a_newer_link_or_two_hours(demo, web):
    first, second = (demo.text(word).replies[0].split()[-1] for word in ("ROUTE", "Route."))
    assert re.fullmatch(r"/r/[A-Za-z0-9]{14}", second.removeprefix(demo.web_url))
    assert [web.get(url).status_code for url in (first, second, second)] == [404, 200, 200]
    demo.set_now(demo.scene.now + timedelta(hours=2))
    assert "Text ROUTE" in web.post(second, content=gpx(WALK)).text


def test_the_largest_file_fits_an_event_and_a_bad_one_leaves_the_route(demo, web):
    url, sizes, run = demo.text("ROUTE").replies[0].split()[-1], [], demo.router.run
    demo.router.run = lambda function, payload: sizes.append(len(payload)) or run(function, payload)
    largest = gpx(WALK).encode().ljust(MAX_FILE_BYTES)
    saved = web.post(url, files={"file": ("a.gpx", largest)})
    assert (saved.status_code, demo.web_url + saved.headers["location"]) == (303, url)
    assert MAX_FILE_BYTES < sizes[0] < MAX_PAYLOAD_BYTES

    multipart = {"Content-Type": "multipart/form-data; boundary=x"}
    for upload, cause in [
        ({"files": {"file": ("a.gpx", largest + b" ")}}, "Zip it"),
        ({"content": b"nonsense", "headers": multipart}, "did not arrive whole"),
        ({"content": b"--x--\r\n", "headers": multipart}, "No file"),
    ]:
        refused = web.post(url, **upload)
        assert refused.status_code == 422
        assert cause in refused.text
        assert "7.3 miles" in refused.text


def test_a_pooled_number_keeps_a_route_for_hours(demo, web):
    url = demo.text("ROUTE inreachlink.com/gAb12 (47.4280, -121.4135)").replies[0].split()[-1]
    assert "for 6 hours" in web.post(url, content=gpx(WALK)).text
    demo.set_now(demo.scene.now + timedelta(hours=6))
    assert demo.call(("locate", {"location": "my route"}))[0].outcome.status == "not_found"


def test_every_page_is_in_the_operators_name_alone(demo, web, monkeypatch):
    monkeypatch.setenv("TRAILTEXT_BRAND", "Ridge Line")
    links = [save_map(demo, []), demo.text("ROUTE").replies[0].split()[-1]]
    for link in (*links, *(f"{link}x" for link in links), f"{demo.web_url}/join"):
        html = web.get(link).text
        assert ("Ridge Line is not a rescue service" in html, "TrailText" in html) == (True, False)
