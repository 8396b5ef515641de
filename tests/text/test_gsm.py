import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trailtext.text.gsm import to_gsm

# The printable part of the default alphabet in 3GPP TS 23.038, without its escape table.
BASIC_GSM = set(
    "@£$¥èéùìòÇØøÅåΔ_ΦΓΛΩΠΨΣΘΞÆæßÉ !\"#¤%&'()*+,-./0123456789:;<=>?"
    "¡ABCDEFGHIJKLMNOPQRSTUVWXYZÄÖÑÜ§¿abcdefghijklmnopqrstuvwxyzäöñüà"
)
DELIVERABLE = {each for each in BASIC_GSM if each.isascii()} - {"@"}
PIECES = [*"*_`~^#-<>=|[](){}@°.,:\\\n 15aF½²—’🔥é", "https://a.b/c", "1. ", "- "]
drafts = st.text() | st.lists(st.sampled_from(PIECES), max_size=20).map("".join)


@pytest.mark.parametrize(
    ("draft", "sent"),
    [
        ("Wind 20 @ ridge, ~3 mi", "Wind 20 at ridge, about 3 mi"),
        ("It’s 41°F — don’t wait", "It's 41F - don't wait"),
        ("Low −5 °C, then –2°C", "Low -5C, then -2C"),
        ("cold—5F", "cold - 5F"),
        ("mi 2408–2411…", "mi 2408-2411..."),
        ("47°25′41″N 121.4135° W", "47 25'41\"N 121.4135W"),
        ("Slopes over 30°.", "Slopes over 30 deg."),
        (
            "<1 mi, AQI >150, ≥30 mph, ≤ -5F",
            "under 1 mi, AQI over 150, at least 30 mph, at most -5F",
        ),
        (">150 is unhealthy", "over 150 is unhealthy"),
        ("1½ mi, ¼ acre, 3 km², ±2", "1 1/2 mi, 1/4 acre, 3 km2, +/-2"),
        ("NE → SW, 5~10 mph", "NE to SW, 5-10 mph"),
        ("¿Dónde estás? ¡Peña Águila!", "Donde estas? Pena Aguila!"),
        ("🔥 Alder ⚠️ Fire 👨‍👩‍👧!", "Alder Fire!"),
        ("**Alder Fire** is _close_ [old] {x} `a`", "Alder Fire is close (old) (x) a"),
        (
            "## Fires\n- Alder 6mi\n* Birch 14mi\n\n-5F tonight",
            "Fires. Alder 6mi. Birch 14mi. -5F tonight",
        ),
        ("Do this:\n1. Drain\n2. Tape", "Do this: 1) Drain. 2) Tape"),
        ("| Fire | mi |\n|---|---|\n| Alder | 6 |", "Fire, mi. Alder, 6"),
        ("See [the map](https://a.org/m/x_1_y).", "See the map https://a.org/m/x_1_y."),
        ("https://a.org/_x_/~y@2?a=b&c=-1\nBye", "https://a.org/_x_/%7Ey%402?a=b&c=-1 Bye"),
        ("https://a.org/m/_x_", "https://a.org/m/_x_"),
        ("Пожар", "Pozhar"),
    ],
)
def test_a_draft_keeps_its_meaning(draft, sent):
    assert to_gsm(draft) == sent


@settings(max_examples=200)
@given(drafts)
def test_any_draft_becomes_one_deliverable_line(draft):
    sent = to_gsm(draft)
    assert set(sent) <= DELIVERABLE
    assert sent == " ".join(sent.split())


@given(st.lists(st.integers(-200, 3000), max_size=6), st.sampled_from("🔥°—→|@<>~\n\t*[]"))
def test_no_symbol_joins_two_numbers_or_drops_a_sign(numbers, symbol):
    sent = to_gsm(f" {symbol} x".join(map(str, numbers)).replace("-", "−"))
    assert [int(number) for number in re.findall(r"-?\d+", sent)] == numbers
