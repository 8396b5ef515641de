"""Device tails, keywords and noise. The texts are model-written, with made-up link codes."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trailtext.domain.extent import Point
from trailtext.sms.inbound.keywords import Keyword, keyword_of
from trailtext.sms.inbound.noise import SplitPart, is_auto_reply, is_tapback, split_part
from trailtext.text.emergency import emergency_language
from trailtext.text.reading import Reading, read_text

HERE = Point(latitude=47.428, longitude=-121.4135)
INREACH = "inreachlink.com/g-7Q_x-2"
MESSENGER = "https://messenger.garmin.com/"
ZOLEO = "http://sms2zoleo.com/Ab-9"
TAIL = f" {INREACH}  (47.4280, -121.4135)"


@pytest.mark.parametrize("typed", ["STOP", "fires at 38.328,-119.637?", ""])
@pytest.mark.parametrize(
    ("tail", "device", "position", "link"),
    [
        (TAIL, "inreach", HERE, INREACH),
        (f"{TAIL} - Jo O'Neil", "inreach", HERE, INREACH),
        (f" {INREACH} - Jo  (47.4280,-121.4135)", "inreach", HERE, INREACH),
        (f" {INREACH}", "inreach", None, INREACH),
        (f" https://{INREACH} - jo", "inreach", None, f"https://{INREACH}"),
        (f" {INREACH}  (0.0000, 0.0000)", "inreach", None, INREACH),
        (f" {INREACH}  (147.4280, -121.4135)", "inreach", None, INREACH),
        (f" {INREACH}  (47.4280, -12", "inreach", None, INREACH),
        (
            f"\n\nView the location or send a reply to Jo:\n{INREACH}\n\n"
            "Jo sent this message from: Lat 47.428 Lon -121.4135\n\n"
            "Do not reply directly to this message.",
            "inreach",
            HERE,
            INREACH,
        ),
        (f" {MESSENGER}r?extId=g-7Q_x", "inreach", None, f"{MESSENGER}r?extId=g-7Q_x"),
        (
            f" {MESSENGER}web/reply/g7 (47.428, -121.4135)",
            "inreach",
            HERE,
            f"{MESSENGER}web/reply/g7",
        ),
        (f" {ZOLEO}", "zoleo", None, ZOLEO),
        (f" My location is 47.4280, -121.4135 Map: {ZOLEO}", "zoleo", HERE, ZOLEO),
        (f" location is 47.4280, -121.4135 Map {ZOLEO}", "zoleo", HERE, ZOLEO),
        (" Sent from my ZOLEO", "zoleo", None, None),
        ("", None, None, None),
    ],
)
def test_a_tail_is_parted_from_what_was_typed(typed, tail, device, position, link):
    expected = Reading(text=typed, device=device, position=position, link=link)
    assert read_text(typed + tail) == expected


@pytest.mark.parametrize("after", ["(2/2)", "any fires?", "- Send Help"])
def test_words_after_a_tail_are_kept(after):
    assert read_text(f"hi{TAIL} {after}").text == f"hi {after}"


def test_joined_parts_lose_both_tails_and_keep_the_later_position():
    reading = read_text(f"any {INREACH}  (47.0, -121.0) fires{TAIL}")
    assert (reading.text, reading.position) == ("any fires", HERE)


def test_a_text_of_nothing_but_tails_is_read():
    assert read_text("inr.ch/a " * 1500).text == ""


@pytest.mark.parametrize(
    ("keyword", "texts"),
    [
        (Keyword.STOP, ["STOP", " stop. ", "“Stop!”", "STOPALL", "Opt-out", "Arrêt", "cancel"]),
        (Keyword.STOP, ["End", "quit", "REMOVE", "td", "unsubscribe", "revoke", "please stop"]),
        (Keyword.START, ["start", "UNSTOP"]),
        (Keyword.HELP, ["help", "Help?", "INFO", "¡Ayuda!"]),
        (Keyword.MORE, ["more", "'MORE'", "more pls", "más"]),
        (Keyword.TEXT_ONLY, ["text only", "Text-Only", "TEXTONLY"]),
        (Keyword.MAPS_ON, ["maps on"]),
        (Keyword.SHORT, ["short", "Short replies"]),
        (Keyword.LONG, ["LONG"]),
        (Keyword.FORGET, ["FORGET", "forget me"]),
        (None, ["End of the trail?", "stop at the lake?", "Help, I'm lost", "forget it", "yes"]),
        (None, ["please help", "more fires?", "cancel my alert", "stop 2", "stop там", "", "?"]),
    ],
)
def test_only_a_whole_text_is_a_keyword(keyword, texts):
    assert {text: keyword_of(text) for text in texts} == dict.fromkeys(texts, keyword)


@pytest.mark.parametrize(
    "body",
    [
        "Liked “Alder Fire 6mi NE. If in danger use SOS.”",
        'Loved "You: 47.4280, -121.4135"',
        'Questioned "No place named "Mirror Lk" found."',
        "Laughed at “one\ntwo”",
        "Emphasised “Alder Fire 6mi…",
        "Liked an image",
        "Removed a like from “Alder Fire”",
        "Removed an exclamation from “Alder Fire”",
        "Reacted 👍 to “Alder Fire”",
        "Reacted ❤️ to an image",
        "Reacted with a sticker to “Alder Fire”",
        "\u200a\u200b👍🏽\u200b to “\u200aAlder Fire\u200a”\u200a",
        '‼️ to "Alder Fire"',
        'Removed 😂 from "Alder Fire"',
        "Le gustó “Incendio Alder”",
        "Reaccionó con 👍 a “Incendio Alder”",
        "A aimé « Alder Fire »",
        "A ajouté un « J’aime » à « Alder Fire ».",
        "Gefällt „Alder Fire“",
        "Curtiu “Alder Fire”",
    ],
)
def test_a_reaction_is_a_tapback(body):
    assert is_tapback(body)


@pytest.mark.parametrize(
    "body",
    [
        "Liked the campsite, any fires?",
        "Loved “Mirror Lake”, any fires near it?",
        'Loved "Mirror Lake" but is there smoke at "Cathedral"',
        'Loved "the view but I broke my leg',
        "Liked an image you sent, zoom in?",
        "how far to “Mirror Lake”",
    ],
)
def test_a_question_is_not_a_tapback(body):
    assert not is_tapback(body)


@pytest.mark.parametrize(
    ("text", "automatic"),
    [
        ("Auto-reply: driving, will answer later", True),
        ("[Auto Reply] Away until Monday", True),
        ("I’m driving with Focus turned on. I’ll see your message when I get there.", True),
        ("(I’m not receiving notifications. If this is urgent, reply “urgent”.)", True),
        ("I'm in a meeting and will get back to you", True),
        ("Thanks for your message! We will respond shortly.", True),
        ("This number is not monitored.", True),
        ("Free Msg: Unable to send message - Message Blocking is active.", True),
        ("Respuesta automática: estoy conduciendo", True),
        ("I'm driving to the trailhead, any fires?", False),
        ("driving up now, will text you later. is hwy 2 smoky?", False),
        ("out of office all week, weather for section J", False),
        ("can you send an automatic text if a fire starts", False),
        ("Starting my day, all is well", False),
    ],
)
def test_an_automatic_reply_is_told_from_a_person(text, automatic):
    assert is_auto_reply(text) is automatic


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("(1/2) im at 47.4280N", SplitPart(1, 2, "im at 47.4280N")),
        ("121.4135W fires? (2/2)", SplitPart(2, 2, "121.4135W fires?")),
        ("[2 of 3]and then", SplitPart(2, 3, "and then")),
        ("1/2 im at the pass", SplitPart(1, 2, "im at the pass")),
        ("1/2: mile 2396", SplitPart(1, 2, "mile 2396")),
        ("Part 1 of 2: camped at", SplitPart(1, 2, "camped at")),
        ("are there fires near the (1/2)", SplitPart(1, 2, "are there fires near the")),
        ("im at 47.4280 1/2", SplitPart(1, 2, "im at 47.4280")),
        ("any fires? 2/2", SplitPart(2, 2, "any fires?")),
    ],
)
def test_a_part_marker_is_found_at_either_end(text, part):
    assert split_part(text) == part


@pytest.mark.parametrize(
    "text",
    [
        "1/2 mile from the pass",
        "3/4 of the way up",
        "1/2 way there, wx?",
        "1/4-mile visibility",
        "weather for 1/2",
        "wx 3/4",
        "fires 7/8",
        "back saturday (7/8)",
        "8/14 forecast",
        "1/2/2027 forecast",
        "permit starts 2027/1/2",
        "walked 2 1/2",
        "day 2 of 5",
        "2 of 3 are tired",
        "(3/2) what",
        "(1/1) fires",
        "1/2",
    ],
)
def test_fractions_and_dates_are_not_part_markers(text):
    assert split_part(text) is None


PIECES = [TAIL, INREACH, ZOLEO, *'()/12 -“”"\n٣²', "Liked ", "help ", "not ", "location is 9, 9"]


@settings(max_examples=200)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_can_be_read(body):
    text = read_text(body).text
    assert len(text) <= len(body)
    for check in (keyword_of, is_tapback, is_auto_reply, split_part, emergency_language):
        check(text)
