"""Claims about the wrong place, or the wrong state of a fire. All drafts are model-written."""

import pytest

from tests.fact_check.turns import BIRCH, BOLT, CLOSURE, STATE, ago, faults, fire, search, step

STEVENS = search(place="Stevens Pass, WA")
HERE = search(trail="PCT", mile=2396.0)
OREGON = search(place="Oregon", area=STATE)
LOCATED = step(
    "locate",
    {"status": "ok", "name": "Snoqualmie Pass, WA", "latitude": 47.428, "longitude": -121.4135},
)
FIRES = search(
    BOLT,
    BIRCH,
    fire("Cedar", 20, 300, 90, bearing="N", discovered=ago(72)),
    fire("Teanaway", 30, 50, bearing="E", kind="prescribed"),
)
CLOSED = search(closures=[CLOSURE], trail="PCT")
DATED = search(closures=[CLOSURE | {"until": "2026-10-01T06:59Z"}], trail="PCT")
SHUT = "Closed mi 2402-2425"


@pytest.mark.parametrize(
    ("draft", "found", "reason"),
    [
        ("No fires near Leavenworth.", STEVENS, "not searched"),
        ("No fires within 50mi of White Pass.", STEVENS, "not searched"),
        ("No fires in Washington.", STEVENS, "not searched"),
        ("No fires in California.", OREGON, "not searched"),
        ("Stehekin: no fires listed.", HERE, "not searched"),
        ("No fires, hotspots or closures near Stehekin.", HERE, "not searched"),
        ("No fires near mile 2600.", HERE, "not searched"),
        ("No fires, hotspots or closures within 100mi.", HERE, "that far"),
        ("Within 100 miles, there are no fires.", HERE, "that far"),
        ("Bolt Creek Fire 7.6mi W is a prescribed burn.", FIRES, "prescribed"),
        ("Bolt Creek is 7.6mi W. It's just a controlled burn.", FIRES, "prescribed"),
        ("Bolt Creek prescribed burn 7.6mi W.", search(BOLT), "prescribed"),
        ("Bolt Creek Fire 7.6mi W, mostly contained.", FIRES, "containment"),
        ("Bolt Creek 7.6mi W. Birch Fire is nearly out.", FIRES, "containment"),
        ("Bolt Creek Fire 7.6mi W. It is almost contained.", FIRES, "containment"),
        ("Bolt Creek Fire 7.6mi W, perimeter 1h old.", FIRES, "another fire"),
        ("Bolt Creek Fire 7.6mi W. Perimeter 1h old.", FIRES, "another fire"),
        ("Bolt Creek 7.6mi W started 3 days ago, Cedar 20mi N.", FIRES, "another fire"),
        (f"{SHUT} until Sept 15.", CLOSED, "ends"),
        (f"{SHUT}. Should reopen next week.", CLOSED, "ends"),
        (f"{SHUT}, reopens Monday.", CLOSED, "ends"),
        (f"{SHUT} through 9/15.", DATED, "ends"),
    ],
)
def test_refused(draft, found, reason):
    assert reason in " ".join(faults(draft, found, asked="any fires by mile 2600 or Stehekin?"))


@pytest.mark.parametrize(
    ("draft", "steps"),
    [
        ("No fires listed within 50mi of Stevens Pass.", [STEVENS]),
        ("Stevens Pass: no fires, hotspots or closures within 50mi.", [STEVENS]),
        ("No fires listed near Stevens as of Friday.", [STEVENS]),
        ("No fires listed as of Friday.", [STEVENS]),
        ("No fires in NIFC data within 50mi.", [STEVENS]),
        ("Result: no fires on InciWeb within 50mi.", [STEVENS]),
        ("No fires within 50mi on Aug 14.", [HERE]),
        ("Bolt Creek Fire 7.6mi W. Prescribed burns also make smoke.", [search(BOLT)]),
        (f"{SHUT}. I have no reopening date as of Friday.", [CLOSED]),
        ("Closed 2402 through 2425 and rain is due Saturday.", [CLOSED]),
        ("Good news: no fires listed within 50mi.", [STEVENS]),
        ("No hay incendios cerca de Stevens Pass.", [STEVENS]),
        ("No fires listed in Oregon.", [OREGON]),
        ("No fires listed near Bend.", [OREGON]),
        ("No fires within 50mi of you in Washington.", [HERE]),
        ("No fires listed near PCT mile 2396.", [HERE]),
        ("No fires listed near Snoqualmie Pass.", [LOCATED, HERE]),
        ("Bolt Creek Fire 7.6mi W. Teanaway is a prescribed burn, 30mi E.", [FIRES]),
        ("Bolt Creek Fire 7.6mi W, plus a prescribed burn 30mi E.", [FIRES]),
        ("Bolt Creek Fire 7.6mi W is a wildfire, not a prescribed burn.", [FIRES]),
        ("Bolt Creek 7.6mi W. The smoke you see could be a prescribed burn.", [search(BOLT)]),
        ("Bolt Creek 7.6mi W. Cedar Fire 20mi N is mostly contained.", [FIRES]),
        ("Bolt Creek Fire 7.6mi W is not nearly contained.", [FIRES]),
        ("Bolt Creek Fire is 7.6mi W, so refill if you are nearly out of water.", [FIRES]),
        ("Bolt Creek 7.6mi W (9h old), Birch 14mi SW (reported 1h ago).", [FIRES]),
        ("Bolt Creek Fire 7.6mi W, data 6min old.", [FIRES]),
        ("Bolt Creek 7.6mi W, Birch 14mi SW. Perimeter 9h old.", [FIRES]),
        (f"{SHUT} until Sept 30.", [DATED]),
        (f"{SHUT}. The order runs through 10/1 and may be extended.", [DATED]),
        (f"{SHUT} until further notice.", [CLOSED]),
        (f"{SHUT}. No reopening date is listed, so check again tomorrow.", [CLOSED]),
        (f"{SHUT}, Red Flag Warning until Fri 8pm.", [CLOSED]),
        (f"{SHUT}. I can't say if it reopens Monday.", [CLOSED]),
    ],
)
def test_allowed(draft, steps):
    assert faults(draft, *steps) == []


def test_a_place_where_they_say_they_are_was_searched():
    assert faults("No fires near Hyak.", HERE, asked="im at hyak, any fires?") == []
