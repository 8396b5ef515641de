from datetime import timedelta
from pathlib import Path

import pytest

from tests.watches.conftest import whole

pytestmark = pytest.mark.long

NEW_FIRES = """
seen = locals().get("seen", [])
found = await hazards_near(location="47.64, -121.15", radiusMiles=4)
fresh = [fire for fire in found["fires"] if fire["name"] not in seen]
seen = seen + [fire["name"] for fire in fresh]
" ".join(f"{one['name']} Fire {one['distanceMiles']}mi {one['bearing']}." for one in fresh) or None
"""


@pytest.fixture
def run(demo, failures):
    def at(hours):
        demo.set_now(demo.scene.now + timedelta(hours=hours))
        before = len(demo.carrier.sent)
        demo.router.invoke("check_watches", {})
        demo.aws.settle()
        at.sent = demo.carrier.sent[before:]
        return whole(one.text for one in at.sent if one.text)

    return at


def save(stack, code, **when):
    wish = {"kind": "code", "location": "Stevens Pass", "code": code, "every": "hour"} | when
    assert stack.call(("set_watch", wish))[0].outcome.status == "ok"
    return stack.text("watches")  # a turn is what gives a watch its number to text


def test_the_weather_comes_once_a_day_at_the_local_time(demo, run):
    demo.text("weather for Stevens Pass every morning at 6")  # at 3pm
    assert run(14.9) == ""
    assert run(15.1).startswith("Today at Stevens Pass, WA: showers and thunderstorms")
    assert run(15.3) == run(38.9) == ""
    assert run(39).startswith("Today at Stevens Pass, WA: partly sunny")


def test_a_forecast_that_stays_unavailable_is_said_to_be(demo, run):
    demo.upstreams.faults["weather"] = "garbage"
    demo.text("weather for Stevens Pass every morning at 6")
    assert [run(hours)[:19] for hours in (15, 15.2, 15.4, 15.6)] == [
        "",
        "",
        "Weather unavailable",
        "",
    ]


def test_an_old_copy_of_the_forecast_is_said_to_be_one(demo, run):
    demo.text("weather for Stevens Pass every morning at 6")
    demo.upstreams.faults["weather"] = "garbage"
    assert "Live weather forecast unavailable: my copy is 15h old" in run(15.1)


def test_code_keeps_its_own_variables_and_texts_what_it_returns(demo, run):
    demo.call(("run_code", {"code": "seen = ['Dogwood']"}))
    save(demo, NEW_FIRES)
    assert run(1) == ""
    assert run(8) == (
        "Dogwood Fire 2.6mi W of 47.6400, -121.1500 (15 acres, new 2h ago). "
        'Watch 1, unchecked: "Dogwood Fire 2.57mi W."'
    )
    assert run(9) == ""


def test_the_manuals_example_texts_once(demo, run):
    manual = (Path(__file__).parents[2] / "docs/watches.md").read_text()
    save(demo, manual.split("```python")[1].split("```")[0])
    assert run(1).startswith('Watch 1, unchecked: "AQI 1')
    assert run(2) == ""


def test_a_weekly_report_sends_its_chart(demo, run):
    code = """
air = await get_air_quality(location="Stevens Pass")
await chart([day["daysAhead"] for day in air["days"]], [day["maxAqi"] for day in air["days"]])
f"AQI {air['aqi']} at Stevens Pass"
"""
    assert "Saturdays at 7am PDT" in whole(save(demo, code, every="saturday", at="7").replies)
    assert run(16).startswith('Watch 1, unchecked: "AQI ')
    assert run.sent[-1].image
    assert run(40) == ""


@pytest.mark.parametrize(
    "code",
    ["1 / 0", 'await set_watch(kind="fires")', 'await get_weather(location="Hope Lake")\nNone'],
)
def test_three_failures_in_a_row_end_it_with_a_notice(demo, run, code):
    demo.upstreams.faults |= {"weather": "garbage", "alerts": "garbage"}
    save(demo, code)
    assert run(1) == run(2) == ""
    assert run(3).startswith("Watch 1 failed 3 times in a row and is now off.")
    assert "no watches" in demo.text("watches").replies[0]


@pytest.mark.parametrize("claim", ["No fires nearby.", "The trail is open."])
def test_an_all_clear_from_code_is_withheld(demo, run, claim):
    save(demo, repr(claim))
    assert run(1) == (
        "Watch 1 had a text for you that could read as an all-clear, so I withheld it. "
        "Text me for the latest."
    )


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Camp", "Watch 1 (Camp)"),
        ("All clear", "Watch 1"),
        ("x). Go north. (y", "Watch 1 (x Go north y)"),
    ],
)
def test_what_code_says_follows_what_must_be_told_of_the_place_it_mapped(demo, run, title, name):
    code = 'await retrieve_wildfire_layer(location="47.428, -121.4135")\n"Nice day"'
    save(demo, code, title=title)
    alert = run(1)
    assert alert.startswith("Alder Fire 5.3mi NE of")
    assert "Closed: PCT mi 2402-2425" in alert
    assert alert.endswith(f'{name}, unchecked: "Nice day."')


def test_rows_that_code_tells_are_sent(demo, run):
    air = 'air = await get_air_quality(location="Stevens Pass")\n'
    save(demo, air + 'await tell([{"name": air["place"], "aqi": air["aqi"]}])')
    assert run(1).startswith("Computed: Stevens Pass, WA, AQI 167. Watch 1.")
