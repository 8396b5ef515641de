"""From a hiker's words to a due time, by the rules, and which texts are an OK."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.check_ins.made import NOW
from trailtext.brains.rules.check_in_wishes import take_check_in
from trailtext.check_ins.times import next_terms, read_terms
from trailtext.errors import Invalid
from trailtext.sms.checking_in.ok import is_ok
from trailtext.sms.inbound.keywords import keyword_of
from trailtext.sms.inbound.wishes import wish_in
from trailtext.text.emergency import emergency_language
from trailtext.tools.check_ins import CheckInWish

PACIFIC = ZoneInfo("America/Los_Angeles")


def wish_of(text):
    assert not any(read(text) for read in (keyword_of, wish_in, emergency_language))
    _, wished = take_check_in(text)
    return wished and wished.wish


def terms_of(text, now=NOW, is_pooled=False):
    return read_terms(wish_of(text), PACIFIC, now, is_pooled=is_pooled)


def local(moment):
    return f"{moment.astimezone(PACIFIC):%a %H:%M}"


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("check in by 6pm", "Fri 18:00"),
        ("Check-in by 6 P.M. please", "Fri 18:00"),
        ("checkin 1830", "Fri 18:30"),
        ("I'll check in by 6", "Fri 18:00"),
        ("check in by 12:30", "Sat 00:30"),
        ("check in by 0630", "Sat 06:30"),
        ("check in by noon", "Sat 12:00"),
        ("check in by midnight", "Fri 23:59"),
        ("check in by 8 tonight", "Fri 20:00"),
        ("check in this evening", "Fri 18:00"),
        ("check in tomorrow night at 1", "Sun 01:00"),
        ("remind me to check in at 6pm", "Fri 18:00"),
        ("check in by 6pm. weather tomorrow", "Fri 18:00"),
        ("check in tomorrow morning at 8", "Sat 08:00"),
        ("check in by 6pm, tomorrow", "Sat 18:00"),
        ("set a check in for sunday 5pm", "Sun 17:00"),
        ("check in by Aug 17 at 4pm", "Mon 16:00"),
        ("check in by 8/17 4pm", "Mon 16:00"),
        ("check in in 3 hours", "Fri 16:00"),
        ("check on me in 90 min", "Fri 14:30"),
        ("move my check-in to 9pm", "Fri 21:00"),
        ("if i dont check in by 8pm text my wife 206-555-0199", "Fri 20:00"),
        ("PCT mile 2400 nobo check in by 6pm", "Fri 18:00"),
        ("check-in a las 18:00", "Fri 18:00"),
        ("me reporto mañana a las 9 de la mañana", "Sat 09:00"),
        ("check-in a las 6 de la tarde", "Fri 18:00"),
        ("check-in à 18h", "Fri 18:00"),
        ("je pointe demain à 9h30", "Sat 09:30"),
        ("Check-in bis 18 Uhr", "Fri 18:00"),
        ("Ich melde mich morgen bis 9 Uhr", "Sat 09:00"),
    ],
)
def test_one_check_in(text, due):
    terms = terms_of(text)
    assert (local(terms.due_at), terms.daily_at) == (due, None)


@pytest.mark.parametrize(
    ("text", "first", "days"),
    [
        ("check in every evening", "Fri 18:00", 30),
        ("daily check-in", "Fri 18:00", 30),
        ("check in every night at 8", "Fri 20:00", 30),
        ("check in every morning at 7 until monday", "Sat 07:00", 3),
        ("check in every day by 7:30pm for 5 days", "Fri 19:30", 5),
        ("check-in cada tarde", "Fri 18:00", 30),
        ("check-in todos los días a las 19:00 hasta el domingo", "Fri 19:00", 3),
        ("check-in chaque soir", "Fri 18:00", 30),
        ("pointage tous les soirs à 20h jusqu'à dimanche", "Fri 20:00", 3),
        ("Check-in jeden Abend", "Fri 18:00", 30),
        ("Check-in jeden Morgen um 8 Uhr bis Sonntag", "Sat 08:00", 2),
    ],
)
def test_a_daily_check_in(text, first, days):
    each = [terms_of(text)]
    while coming := next_terms(each[-1], NOW):
        each.append(coming)
    assert (local(each[0].due_at), len(each)) == (first, days)


@pytest.mark.parametrize(
    ("action", "texts"),
    [
        ("end", ["CHECK-IN OFF", "cancel my check in", "stop check-ins", "turn off my check in"]),
        ("end", ["cancel tonight's check in", "end my daily check-in", "no more check ins please"]),
        ("end", ["cancela mi check-in", "annuler le pointage", "Check-in beenden"]),
        ("list", ["check in", "when is my check-in?", "do i have a check in", "my check ins"]),
        ("list", ["do I need to check in tonight?", "did I check in?"]),
        (
            "list",
            ["¿cuándo es mi check-in?", "quand est mon check-in ?", "Wann ist mein Check-in?"],
        ),
    ],
)
def test_ending_and_listing(action, texts):
    assert {text: wish_of(text) for text in texts} == dict.fromkeys(
        texts, CheckInWish(action=action)
    )


@pytest.mark.parametrize(
    "text",
    [
        "she was supposed to check in by 6pm",
        "my son didn't check in at 6pm",
        "check in at the hostel by 6pm",
        "don't cancel my check in",
        "I can't check in by 6pm",
        "should I cancel my check in?",
        "is the fire under control",
        "check in by 6pm eastern",
        "check in every other day",
        "el fuego está bajo control a las 6",
    ],
)
def test_a_clause_that_is_not_all_understood_changes_nothing(text):
    assert take_check_in(text) == (text, None)


def test_the_rest_of_the_text_is_left():
    rest, _ = take_check_in("I'm at 47.4280, -121.4135. Check in by 6pm. Any fires?")
    assert rest == "I'm at 47.4280, -121.4135. Any fires?"


@pytest.mark.parametrize(
    "text",
    [
        "set a check in",
        "check in by sunday",
        "check in today at 9am",
        "check in by 25:00",
        "check in in 999 hours",
        "check in every friday at 6pm",
        "check in every day at 9am until today",
        "check in at 8am and 8pm",
        "check in in an hour and a half",
        "check in every evening, starting monday",
        "check in by 6pm, not today but sunday",
        "Check-in jeden Abend, außer Samstag",
    ],
)
def test_a_time_that_is_missing_past_too_far_or_half_read_is_refused(text):
    with pytest.raises(Invalid) as refusal:
        terms_of(text)
    assert refusal.value.phrase


def test_one_is_due_before_its_followers_would_have_been_forgotten():
    wish, week = CheckInWish(action="set", by="168 hours"), timedelta(days=7)
    with pytest.raises(Invalid, match="6 days"):
        read_terms(wish, PACIFIC, NOW, is_pooled=False, keep_for=week)
    assert read_terms(wish, PACIFIC, NOW, is_pooled=False).due_at == NOW + week


def test_one_on_an_inreach_is_due_while_its_sharing_lasts():
    assert terms_of("check in by noon", is_pooled=True)
    with pytest.raises(Invalid, match="24h"):
        terms_of("check in tomorrow 6pm", is_pooled=True)


@pytest.mark.parametrize(("eve", "hours"), [((2027, 3, 13), 23), ((2026, 10, 31), 25)])
def test_a_daily_one_keeps_to_the_wall_clock(eve, hours):
    first = terms_of("check in every evening", datetime(*eve, 20, tzinfo=UTC))
    second = next_terms(first, first.due_at)
    assert local(second.due_at) == "Sun 18:00"
    assert second.due_at - first.due_at == timedelta(hours=hours)


def test_only_an_explicit_ok_is_one():
    oks = [
        *("OK", "ok.", "Okay!", "I'm OK", "we’re ok", "all ok", "O.K.", "OK 2ABCDEFG", "alles ok"),
        *("sorry im ok!!", "we're all ok"),
        *("I'm checking in. Everything is okay.", "OK, PCT mile 2400", "ok 47.428, -121.4135"),
    ]
    others = ["ok?", "not ok", "I'm not OK", "ok thanks", "k", "fine", "is she ok", "ok any fires"]
    others += ["checking in", "👍", "ok mile 2400 broke my leg", "ok stop"]
    assert [text for text in (*oks, *others) if is_ok(text)] == oks
