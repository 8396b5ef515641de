"""What carriers require: the brand, a support contact and the opt-in notice."""

from html import unescape
from typing import get_args

import httpx2
import pytest

from infra.local.cloud import PHONE_NUMBER
from tests.sms.helpers import INREACH
from trailtext.domain.phrase import Language
from trailtext.sms.inbound.keywords import Keyword
from trailtext.sms.operator import REQUIRED_REPLIES, Operator
from trailtext.wording.voice import Voice

BRAND, SUPPORT = "Cascade Trail Friends", "trail_help_desk@cascade.example.org"
WATCH = "text me if a fire starts near Snoqualmie Pass"


@pytest.mark.parametrize("language", get_args(Language))
@pytest.mark.parametrize("keyword", REQUIRED_REPLIES)
def test_each_reply_is_one_text_with_the_brand_and_911(keyword, language, clock):
    operator = Operator(brand=BRAND, support=SUPPORT)
    (text,) = operator.reply_to(keyword, Voice(clock(), language=language), "DEMO")
    assert BRAND in text
    assert "911" in text
    assert text.endswith(SUPPORT) == (keyword is Keyword.HELP)


def test_the_longest_names_take_two_texts_and_lose_nothing(clock):
    operator = Operator(brand="{brand} " + "B" * 22, support=f"https://example.org/{'s' * 40}")
    first, second = operator.reply_to(Keyword.HELP, Voice(clock()))
    assert "911" in first
    assert second.endswith(operator.support)


def test_start_gets_the_notice_and_then_a_watch_does_not(sms_stack):
    stack = sms_stack(brand=BRAND, support=SUPPORT)
    (notice,) = stack.text("START").replies
    for required in (BRAND, "frequency", "rates may apply", "HELP", "STOP"):
        assert required in notice
    assert notice not in stack.text(WATCH).replies


def test_a_satellite_messenger_is_sent_no_at_sign(sms_stack):
    stack = sms_stack(support="help@example.org")
    assert stack.text("HELP").replies[0].endswith("help@example.org")
    assert stack.text("HELP" + INREACH).replies[0].endswith("help at example.org")


def test_the_notice_follows_a_first_watch_and_changes_no_other_reply(sms_stack):
    texts = ["I broke my leg", f"I broke my leg, {WATCH}", "fires near Stevens Pass", WATCH, WATCH]

    def replies(**settings):
        stack = sms_stack(**settings)
        stack.text("TEXT ONLY")
        return [stack.text(text).replies for text in texts]

    plain, registered = replies(), replies(brand=BRAND, support=SUPPORT)
    assert "rates may apply" in registered[3].pop()
    assert registered == plain


def test_the_pages_say_what_registration_asks_and_keep_the_brand_as_text(sms_stack):
    stack = sms_stack(brand="<b>Ridge</b>", support=SUPPORT, keep_days=7)
    wanted = {
        "": [f"START to {PHONE_NUMBER}", "frequency varies", "rates may apply", 'href="/privacy"'],
        "join": ["HELP", "STOP", 'href="/terms"'],
        "terms": ["frequency varies", "rates may apply", "not liable", "911", PHONE_NUMBER],
        "privacy": ["not shared with third parties", "7 days", "FORGET"],
    }
    for path, phrases in wanted.items():
        html = httpx2.get(f"{stack.web_url}/{path}").raise_for_status().text
        words = " ".join(unescape(html).split())
        assert [one for one in (*phrases, SUPPORT, "<b>Ridge</b>") if one not in words] == []
        assert "<b>Ridge" not in html
