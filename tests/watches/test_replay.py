"""A fire that grows for five days, through every function from the schedule to the carrier."""

from datetime import timedelta

import pytest

from tests.hazards.made import NOW, box, incident, ms, perimeter, point, record
from tests.watches.conftest import whole

pytestmark = pytest.mark.long


def after(hours):
    return NOW + timedelta(hours=hours)


def mapped(hours, acres, *edges):
    fields = {"IncidentSize": acres, "poly_GISAcres": acres, "PercentContained": 5}
    fields |= dict.fromkeys(("poly_PolygonDateTime", "ModifiedOnDateTime_dt"), ms(after(hours)))
    return [perimeter("Elm", box(*edges), **fields)]


def red_flag(sent, ends):
    times = {"sent": after(sent).isoformat(), "ends": after(ends).isoformat()}
    return [record(None, event="Red Flag Warning", id=f"urn:{sent}", **times)]


def test_a_growing_fire_gets_exactly_these_alerts(open_country):
    old = incident("Oak", point(-18, 10), IncidentSize=3, FireDiscoveryDateTime=ms(after(-72)))
    country = open_country(incidents=[old])
    confirmation = country.text("watch PCT miles 2310-2350 until Thursday")
    assert confirmation.startswith(
        "Watch 1 is on: fires within 20mi of PCT miles 2310-2350 through Thu Aug 20. "
        "Delivery is not guaranteed. Text UNWATCH 1 to turn it off. Oak Fire 18mi from PCT "
        "mi 2310 ("
    )
    elm = incident("Elm", point(15, 30), IncidentSize=40, FireDiscoveryDateTime=ms(after(7)))
    order = record(box(-3, 26, 18, 36), ClosureOrderName="Elm Closure", ClosureStatus="Active")
    story = {
        1: {},
        3: {"heat": [(15, 30), (15.3, 30.2)]},  # a satellite sees it first
        6: {"heat": [(14, 31), (14.5, 32)]},  # the heat drifts
        8: {"incidents": [old, elm]},  # it is reported
        18: {"perimeters": mapped(17, 900, 13, 29, 16, 33)},  # it gains an outline
        24: {"alerts": red_flag(23, 50)},
        30: {"alerts": red_flag(29, 50), "perimeters": mapped(29, 9000, 9, 28, 16, 33)},
        36: {"perimeters": [], "incidents": [old], "heat": [(9.5, 30), (14, 31)]},  # it drops out
        42: {"perimeters": mapped(41, 9900, 8, 28, 16, 33), "incidents": [old, elm]},  # and returns
        42.5: {"faults": {"perimeters": "http-500"}},  # for one run
        48: {"faults": {}, "heat": [(8.5, 30), (7, 30), (5.5, 30), (4, 30)]},  # it runs at night
        66: {"perimeters": mapped(65, 40_000, -1, 29, 16, 33), "closures": [order], "heat": []},
        72: {"perimeters": mapped(71, 42_000, -1, 28, 16, 34)},  # a mile more each way
        76: {"faults": {"perimeters": "error-200"}},
        90: {},  # still down
        96: {"faults": {}, "perimeters": mapped(95, 70_000, -2, 28, 16, 41)},
        120: {},
        160: {"incidents": [old, elm, incident("Fir", point(1, 15))]},  # the watch has ended
    }
    alerts = {}
    for hours, news in story.items():
        vars(country).update(news)
        if text := country.check(hours):
            alerts[hours] = text.removesuffix(" Watch 1: PCT miles 2310-2350.")
    assert alerts == {
        3: "New: Hotspots 15mi from PCT mi 2330, possible unmapped fire, seen 1h ago.",
        8: "New: Elm Fire 15mi from PCT mi 2330 (40 acres, containment unknown, new 1h ago).",
        24: "Red Flag Warning until Sun 5pm at PCT miles 2310-2350.",
        30: "Closer, was 15mi: Elm Fire 9mi from PCT mi 2333 "
        "(9,000 acres, 5% contained, mapped 1h ago).",
        48: "Closer: Hotspots 4mi from PCT mi 2330, possible unmapped fire, seen 1h ago.",
        66: "Spread: Elm Fire crosses PCT mi 2329-2333 (40,000 acres, 5% contained, mapped 1h ago)"
        ". Closed: PCT mi 2326-2336 (USFS order).",
        76: "Live fire perimeters unavailable: my copy is 4h old, so newer fires would be missing. "
        "Until that data is back, silence tells you nothing.",
        96: "Spread: Elm Fire crosses PCT mi 2328-2341 "
        "(70,000 acres, 5% contained, mapped 1h ago).",
    }


def test_the_demo_shows_a_watch_firing(demo, failures):
    demo.text("Text me if a fire starts within 10 mi of PCT WA section J")
    assert demo.run_schedules() == []
    demo.set_now(demo.scene.now + timedelta(hours=8))
    assert whole(one.text for one in demo.run_schedules()).startswith("New: Dogwood Fire 2.5mi")
