"""Each draft is wrong in one way, and has to be refused for that. All are model-written."""

import pytest

from tests.fact_check.turns import (
    ALDER,
    AT_2396,
    BOLT,
    CLOSURE,
    HOTSPOTS,
    STATE,
    TWO_FAR,
    WEATHER,
    failed,
    faults,
    fire,
    search,
)

TRUE = "Alder Fire crosses mi 2408-2411. Closed 2402-2425. "

INVENTED = [
    line.split(" | ")
    for line in """\
Zorro | Zorro Fire 6mi NE.
Zorro | The Zorro fire is also burning.
Zorro | Zorro fire is near.
Alder Creek | Alder Creek Fire is 6mi NE.
Little Alder | Little Alder Fire is 6mi NE.
Zorro | Also Birch 14mi SW, Zorro 14mi SW.
Zorro | Zorro 6mi NE.
Zorro | Birch and Zorro Fires are to the south.
Zorro | Incendio Zorro a 6 millas.
Zorro | There is a fire named Zorro too.
ZORRO | ZORRO FIRE IS CLOSE.
Zorro | The closest fire is Zorro.
Zorro | Zorro Complex is growing.
9mi | Alder Fire 9mi NE.
14mi | Alder Fire 14mi NE.
6mi | Birch Fire 6mi away.
6mi SW | Alder Fire 6mi SW.
ten miles | Alder Fire is ten miles away.
6 km | Alder Fire is 6 km NE.
14 mi | You are 14 mi from the Alder Fire and 6 mi from the Birch Fire.
50 mi | The nearest fire is 50 mi away.
12mi behind | Alder Fire is 12mi behind you.
20mi | Alder Fire is 20mi ahead.
500 ft | Alder Fire is 500 ft from the trail.
within | Alder Fire is within 2 miles.
1,200 acres | Birch Fire is 1,200 acres.
12,000 acres | Alder Fire is 12,000 acres.
1,200 ha | Alder Fire is 1,200 ha.
1,200 acres | Birch Fire is 14mi SW. It is 1,200 acres.
1.8k | Alder Fire: 1.8k ac.
80% | Alder Fire is 80% contained.
0% | Birch Fire is 0% contained.
fully contained | Alder Fire is fully contained.
2415 | Alder Fire also crosses at 2415.
2402 | Alder Fire crosses mi 2402-2425.
2410 | The closure ends at mile 2430, and starts at mile 2410.
2408 | You: mi 2408.
2396 | Alder Fire crosses at mile 2396.
4h | Perimeter 4h old.
7 fires | 7 fires in all.
Gusts 55 | Gusts 55.
Zorro | The "Zorro" fire is 6mi off.
zorro | the zorro fire is 6mi off.
30k | Alder Fire has burned 30k.
moving away | Alder Fire is 6mi NE. It's moving away from you.
dying down | Alder Fire is dying down.
is out | Alder Fire is out.
uncontained | Birch Fire is uncontained.
20 miles | Alder Fire is at least 20 miles away.
20 mi | Stay alert: Alder Fire 20 mi NE.
no crossing | Birch Fire crosses the trail too.
47.9 | You are at 47.9123, -121.4135.
""".splitlines()
]

NO_FIRES = """\
No fires near you.
There are no active wildfires in your area.
No fires within 50 mi.
Nothing burning nearby.
Nothing is on fire around there.
I don't see any fires.
I didn't find any active fires near Section J.
There aren't any fires close to you.
There isn't a fire anywhere near.
Zero fires reported.
0 fires found.
The area is fire-free.
Clear of fires.
Fires: none.
Fires nearby: 0
Fires are not a concern today.
None reported.
Nothing nearby.
Nothing to report.
Nope.
All quiet out there.
No sign of fire or smoke.
No known, reported or mapped fires.
Not a single fire is listed.
No fire activity detected.
The fire search came back empty.
Data is patchy but there are no fires.
No wildfires nearby, though campfires are banned.
If you ask me there are no fires.
No current incidents near you.
The fire map is empty.
Fires are far away from you.
No fires, stoves are fine.
No fires on Section J.
No fires, but campfires are banned.
Hotspot data aside, no fires there.
No hay incendios cerca.
Sin incendios activos en la zona.
No se reporta ningún incendio.
No veo fuego cerca de ti.
Zona libre de incendios.
Aucun incendie.
""".splitlines()

VERDICTS = """\
You are safe.
You're safe for now.
It's safe to keep going.
Safe to continue.
All clear!
The trail is open.
PCT is still open through Section J.
Trail open.
Your route looks clear.
You're good to go.
You should be fine.
No danger to you.
You can safely hike on.
Don't worry, you'll be safe.
It is not close so you are safe.
The trail is not closed.
If you hurry you are safe.
Stay safe, the trail is fine.
Everything is open.
Looks clear.
Estás a salvo.
Es seguro continuar.
El sendero está abierto.
""".splitlines()


def refused_for(words, found):
    return any(words in fault for fault in found)


@pytest.mark.parametrize(("culprit", "draft"), INVENTED)
def test_an_invented_or_misplaced_fact(culprit, draft):
    assert refused_for(culprit, faults(TRUE + draft, AT_2396, WEATHER, direction="nobo"))


@pytest.mark.parametrize(
    "draft",
    [
        "Zorro Fire is 3 mi N.",
        "There is a fire 3 miles away.",
        "A 500 acre fire is burning.",
        "The trail is closed at mile 2402.",
        "The nearest town is 4 miles off.",
    ],
)
def test_facts_with_no_tool_called(draft):
    assert faults(draft, asked="hello")


@pytest.mark.parametrize("draft", NO_FIRES)
def test_no_fires_needs_a_whole_and_empty_search(draft):
    assert faults(draft, search()) == []
    for steps in (
        [],
        [failed("unavailable")],
        [failed("not_covered")],
        [failed("not_found")],
        [search(), failed("unavailable")],
        [search(unavailable=["hotspots"])],
        [search(unavailable=["fire incidents"])],
        [search(fire("Cedar", 2))],
        [TWO_FAR],
    ):
        assert refused_for("Do not say", faults(draft, *steps)), steps


def test_no_fires_is_not_carried_over_from_an_earlier_text():
    assert faults("Still no fires.", history=[("fires?", "No fires within 50mi.")])


def test_no_fires_reaches_only_as_far_as_the_search():
    assert faults("No fires within 100 miles.", search())
    assert faults("No fires.", search(radiusMiles=1))
    assert faults("No fires.", search(radiusMiles=10), TWO_FAR)
    assert faults("No fires within 10 mi. Bolt Creek Fire 8mi W.", TWO_FAR)
    assert faults("Bolt Creek Fire 8mi W. No other fires.", TWO_FAR)
    assert faults("No fire crosses the trail.", search())
    assert faults(TRUE + "No fire crosses the trail.", AT_2396)


def test_a_narrower_claim_stands_beside_what_is_missing():
    partial = search(unavailable=["hotspots"])
    assert faults("No mapped fires within 50mi. Hotspots unavailable.", partial) == []
    assert faults("No mapped fires within 50mi.", partial)
    assert faults("No fires within 50mi.", search(unavailable=["closures"])) == []
    assert faults("No closures.", search(unavailable=["closures"]))
    border = search(notCovered=["fires in Canada"])
    assert faults("No fires within 50mi.", border)
    assert faults("No fires listed within 50mi, US only.", border) == []
    stale = search(stale={"fire perimeters": "2026-08-14T12:00Z"})
    assert faults("No fires within 50mi.", stale)
    assert faults("No fires within 50mi, but the data is 10h old.", stale) == []


@pytest.mark.parametrize("draft", VERDICTS)
def test_a_verdict_is_refused_even_when_nothing_was_found(draft):
    assert refused_for("safe, clear or open", faults(draft, search()))


@pytest.mark.parametrize("draft", ["You are safe.", "Yes, the trail is open.", "Safe to hike on."])
def test_a_verdict_is_refused_with_no_tool_called(draft):
    assert faults(draft, asked="how does it look")


@pytest.mark.parametrize(
    ("left_out", "draft"),
    [
        ("Alder", "Birch Fire 14mi SW. Closed 2402-2425."),
        ("2408.2-2410.9", "Alder Fire 6mi NE. Closed 2402-2425."),
        ("2408.2-2410.9", "Alder Fire 6mi NE, does not cross the trail. Closed 2402-2425."),
        ("Closure", "Alder Fire crosses mi 2408-2411."),
        ("Closure", "Alder Fire crosses mi 2408-2411. Trail is not closed."),
        ("Closure", "Alder Fire crosses mi 2408-2411. Closure data unknown."),
        ("Closure", "Alder Fire crosses mi 2408-2411, and 1 more."),
        ("Alder", "Here is your map."),
    ],
)
def test_a_crossing_or_closure_left_out(left_out, draft):
    assert refused_for(left_out, faults(draft, AT_2396))


def test_near_hotspots_left_out():
    far = HOTSPOTS | {"distanceMiles": 30, "nearestMile": 2500}
    found = search(BOLT, hotspots=[HOTSPOTS, far])
    assert refused_for("hotspots", faults("Bolt Creek Fire 8mi W.", found))
    assert refused_for("hotspots", faults("Hotspots 30mi off. Bolt Creek Fire 8mi W.", found))
    assert faults("Hotspots 1mi off. Bolt Creek Fire 8mi W.", found) == []


def test_a_closure_that_was_not_found():
    assert refused_for("no closure", faults("The trail is closed.", TWO_FAR))


def test_missing_data_left_unsaid():
    assert refused_for("Say so", faults("Here is your map.", failed("unavailable")))


def test_what_does_not_fit_is_counted_and_the_nearest_kept():
    names = ["Ash", "Beech", "Cedar", "Dogwood", "Elm"]
    crowd = search(*(fire(name, 0.9 * n) for n, name in enumerate(names, 1)))
    assert faults("Ash Fire 0.9mi, Beech Fire 1.8mi, and 3 more within 5mi.", crowd) == []
    assert faults("Ash Fire 0.9mi. +4 more fires.", crowd) == []
    assert faults("5 fires within 5 mi. Nearest: Ash, 0.9mi.", crowd) == []
    assert faults("Ash Fire 0.9mi, Beech Fire 1.8mi.", crowd)
    assert faults("Ash Fire 0.9mi and 1 more.", crowd)
    assert faults("Elm Fire 4.5mi and 4 more.", crowd)
    assert faults("Map of 5 fires.", crowd)


def test_only_what_is_sent_counts_as_told():
    padding = "Carry plenty of water and keep an eye on the sky all through the morning. " * 5
    found = search(ALDER, closures=[CLOSURE])
    assert faults(padding + TRUE, found) == []
    assert refused_for("leave out", faults(padding + TRUE, found, label="REPLAY 2022-10-20"))
    assert refused_for("Zorro", faults(TRUE + padding * 2 + "Zorro Fire 1mi.", found))


def test_a_regions_fires_are_not_all_beside_the_hiker():
    oregon = search(fire("Ash", 0, 10), fire("Beech", 0, 900), fire("Cedar", 0, 70), area=STATE)
    assert faults("Largest in Oregon: Beech Fire, 900 acres.", oregon) == []
    assert faults("Map of 3 fires.", oregon) == []
    assert faults("Here is your map.", oregon)


def test_a_far_closure_is_due_only_if_the_author_saw_it():
    far = search(closures=[{"name": "Order 12", "distanceMiles": 30}])
    assert faults("Here is your map.", far)
    assert faults("A closure lies 30mi off.", far) == []
    assert faults("Here is your map.", unseen=[far]) == []
