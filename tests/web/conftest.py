import os
import shutil
from urllib.parse import urlsplit

import pytest

from infra.local.phone.app import PhoneApp
from infra.local.phone.handsets import Handsets
from infra.local.server import serving

PHONE_WIDTH = {"width": 360, "height": 740}
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="module")
def browser():
    """Per module: Playwright keeps an event loop running, which would break other tests."""
    stop = pytest.fail if os.environ.get("TRAILTEXT_REQUIRE_EXTRAS") == "1" else pytest.skip
    try:
        from playwright.sync_api import expect, sync_playwright
    except ImportError:
        stop("Playwright is not installed")
    chromium = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
    if not chromium:
        stop("no Chromium on PATH; see .ci/install-browser")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def open_page(browser):
    """A script error, a breach of the page's policy or a request off loopback fails the test."""
    faults, contexts = [], []

    def note_request(request):
        if urlsplit(request.url).hostname != "127.0.0.1":
            faults.append(request.url)

    def note_message(message):
        if message.type == "error" and "the server responded with" not in message.text:
            faults.append(message.text)

    def open_(url, **options):
        context = browser.new_context(**{"viewport": PHONE_WIDTH, **options})
        context.set_default_timeout(60_000)
        context.on("request", note_request)
        context.on("console", note_message)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        contexts.append(context)
        page = context.new_page()
        page.goto(url)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def phone_url(demo):
    with serving(PhoneApp(Handsets(demo))) as url:
        yield url
