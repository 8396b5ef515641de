import json
from pathlib import Path

import pytest

from tests.trails.made import WALK, gpx, kml, zipped
from trailtext.trails.route_files.unwrapping import MAX_FILE_BYTES

pytestmark = pytest.mark.long

DESKTOP = {"width": 1280, "height": 800}
LAPTOP = {"width": 1366, "height": 650}
MARKUP = '<img src=x onerror="alert(1)">'


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    return expect


def send(page, text):
    page.wait_for_selector("body[aria-busy=false]")
    page.get_by_label("Message", exact=True).fill(text)
    page.get_by_label("Send").click()
    page.wait_for_selector("body[aria-busy=false]")


def choose(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.set_input_files("input[type=file]", file)
    page.get_by_role("button", name="Upload", exact=True).click()


def fits_its_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_an_example_brings_a_map_that_opens_its_page(open_page, phone_url, expect):
    page = open_page(phone_url, viewport=LAPTOP)
    page.get_by_role("button", name="Map the fires").click()
    expect(page.locator(".bubble.in").first).to_contain_text("Alder Fire crosses PCT")
    expect(page.locator(".picture img")).not_to_have_js_property("naturalWidth", 0)
    expect(page.locator(".bubble.in").first).to_be_in_viewport(ratio=1)
    layer = page.locator("details", has_text="retrieve_wildfire_layer")
    expect(layer.locator(".size.seen")).to_contain_text(" B")
    expect(layer.locator(".size.kept")).to_contain_text(" kB")
    layer.click()
    expect(layer.locator("pre")).to_contain_text('"status": "queued"')

    with page.context.expect_page() as opened:
        page.locator(".picture").click()
    map_page = opened.value
    map_page.set_viewport_size({"width": 360, "height": 740})
    expect(map_page.get_by_label("The answer")).to_contain_text("Alder Fire crosses PCT")
    expect(map_page.locator("img")).not_to_have_js_property("naturalWidth", 0)
    assert fits_its_screen(map_page)
    with map_page.expect_download() as download:
        map_page.get_by_role("link", name="GeoJSON").click()
    features = json.loads(Path(download.value.path()).read_bytes())["features"]
    assert "Alder" in [feature["properties"].get("name") for feature in features]


def test_an_inreach_sends_its_position_and_gets_no_picture(open_page, phone_url, expect):
    page = open_page(phone_url)
    send(page, MARKUP)
    expect(page.locator(".bubble.out")).to_have_text(MARKUP)
    assert fits_its_screen(page)

    page.get_by_label("inReach").check()
    send(page, "map the fires near me")
    expect(page.get_by_role("log")).to_contain_text("You: PCT mi 2396")
    expect(page.locator("#thread img")).to_have_count(0)
    assert fits_its_screen(page)
    send(page, "x" * 161)
    expect(page.get_by_role("alert")).to_contain_text("at most 160 characters")
    expect(page.get_by_label("Message", exact=True)).to_have_value("x" * 161)

    page.reload()
    expect(page.locator(".bubble.out")).to_have_text(MARKUP)


def test_someone_at_home_follows_and_opens_their_page(open_page, phone_url, expect):
    page = open_page(phone_url)
    send(page, "I am at PCT mile 2396 nobo. Share my location as Ana")
    page.get_by_label("At home").check()
    page.get_by_role("button", name="FOLLOW").click()
    expect(page.locator("label", has_text="Phone").locator(".unread")).to_have_text("1")
    send(page, "where is she?")
    assert fits_its_screen(page)
    theirs = open_page(page.locator(".bubble a").get_attribute("href"))
    expect(theirs.get_by_label("The answer")).to_contain_text("Ana was at PCT mi 2396")
    expect(theirs.locator("img")).not_to_have_js_property("naturalWidth", 0)
    assert fits_its_screen(theirs)

    page.get_by_role("radio", name="Phone").check()
    expect(page.locator(".unread:visible")).to_have_count(0)
    send(page, "STOP")
    send(page, "hello")
    expect(page.locator(".silence")).to_contain_text("this number has sent STOP")
    theirs.reload()
    expect(theirs.get_by_role("heading", level=1)).to_have_text("This link no longer works")


def test_moving_the_clock_makes_a_watch_fire(open_page, phone_url, expect):
    page = open_page(phone_url, viewport=DESKTOP)
    page.get_by_role("button", name="Text me if a fire starts").click()
    expect(page.get_by_role("log")).to_contain_text("not guaranteed")
    page.get_by_role("button", name="+1 h").click()
    expect(page.get_by_role("status")).to_contain_text("nothing to send")
    page.get_by_role("button", name="+8 h").click()
    expect(page.locator(".unasked")).to_contain_text("Dogwood")
    expect(page.locator("#now")).to_have_text("Sat Aug 15, 12:00 AM PDT")


def test_a_route_is_uploaded_with_scripts_off(open_page, demo, expect):
    page = open_page(demo.text("ROUTE").replies[0].split()[-1], java_script_enabled=False)
    choose(page, "points.gpx", gpx().encode())
    expect(page.get_by_role("alert")).to_contain_text("no line")
    choose(page, "misnamed.gpx", zipped({"doc.kml": kml((MARKUP, WALK[1]))}))
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(page.locator("#length")).to_contain_text("7.3 miles")
    assert 200 < page.locator("svg path").bounding_box()["width"] < 360
    methods = []
    page.on("request", lambda request: methods.append(request.method))
    page.reload()
    assert methods == ["GET"]
    choose(page, "cut.gpx", gpx(WALK).encode()[:-8])
    expect(page.get_by_role("note")).to_contain_text("cut short")
    assert "your route mi 7" in demo.text("fires along my route").replies[0]


def test_a_large_file_is_stopped_before_it_is_sent(open_page, phone_url, expect):
    phone = open_page(phone_url)
    send(phone, "route")
    page = open_page(phone.locator(".bubble a").get_attribute("href"))
    choose(page, "large.gpx", b" " * (MAX_FILE_BYTES + 1))
    assert "over 4 MB" in page.locator("input").evaluate("input => input.validationMessage")
    choose(page, "walk.gpx", gpx(WALK).encode())
    expect(page.get_by_role("heading", level=1)).to_have_text(WALK[0])
    assert fits_its_screen(page)
