"""A false alarm costs a model call and often the better answer. All drafts are model-written."""
# ruff: noqa: E501

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fact_check.turns import (
    AT_2396,
    HOTSPOTS,
    TWO_FAR,
    WEATHER,
    failed,
    faults,
    fire,
    search,
    step,
)

ON_THE_TRAIL = """\
Alder Fire 6mi NE, crosses PCT mi 2408-2411, 12mi ahead. Closed 2402-2425. You: mi 2396. Wind from fire, gusts 30. Perimeter 9h old.
Closure starts in 6 trail miles (2402 to 2425). Alder Fire crosses in 12, at 2408-2411.
The Alder Fire (1,200 acres, 10% contained) is 6.2 miles northeast and crosses the PCT. Trail closed mi 2402-2425. Birch Fire 14 mi SW, new, size unknown.
Do not continue north: PCT closed from mile 2402 to mile 2425. Alder Fire is on the trail at 2408-11. Use SOS if threatened.
Alder: 10km NE, 486 ha, crosses mi 2408-2411. Closed 2402-2425, 10 km ahead. Birch 23km SW.
You are 6 mi SW of the Alder Fire, which crosses the trail. You are 14 mi from the Birch Fire. Closed 2402-2425.
Incendio Alder a 6 millas al NE, 1.200 acres, 10% contenido, cruza el PCT en millas 2408-2411. Cerrado 2402-2425. Datos de hace 9 h.
**Alder Fire** ~6 mi NE — 1.2k ac, 10%. Crosses 2408–2411. Closure 2402–2425 (23 mi long).
It is not safe to go on. Alder Fire crosses PCT 2408-2411. Closed 2402-2425. Red Flag Warning until 8pm, low 44F.
I can't say it is safe. Alder Fire crosses 12mi ahead, and a closure starts 6mi ahead. Stay at least 3 miles from it.
2 fires: Alder 6mi NE crossing mi 2408-2411, Birch 14mi SW with no perimeter yet. Closed 2402-2425. No other fires within 50mi.
ALDER FIRE 6MI NE CROSSES MI 2408-2411. CLOSED 2402-2425.
Alder Fire closure covers mi 2402-2425. The fire itself is 6mi NE and covers 3 miles of trail, 2408-2411. Turn back and walk 2 miles to water.
Avoid Alder Fire, 6mi NE, across the PCT at mi 2408. It is 1200 acres. Closed 2402-2425. Call 911 or 360-555-0100 if you see flames.
Alder Fire crosses mi 2408-2411. Spans 3mi of trail. Closed 2402-2425. Map: https://maps.example/m/9mi2AbCdEf1234
Alder and Birch Fires are 6mi and 14mi away. Alder crosses at 2408. Closure at 2402. Birch was reported 1h ago.
Alder Fire has closed the trail at 2402-2425, and crosses it at 2408-2411. 60% chance of storms. Stay safe.
At 47.428, -121.414: Alder Fire 6mi NE, crosses 2408-2411, closed 2402-2425. Data 6 min old.
""".splitlines()

OFF_THE_TRAIL = """\
Map of 2 fires near Section J.
Here is your map.
Bolt Creek Fire 8mi W, 14.8k acres, 43% contained. Suiattle River Fire 21mi N, 2,320 ac, 0%.
Nearest: Bolt Creek, 7.6 mi west, about 15,000 acres. Perimeter mapped 9 hours ago.
Bolt Cr fire is 12 km W, 5,976 hectares (23 sq mi).
The 14,766-acre Bolt Creek Fire is seven miles away, and the 2,300-acre Suiattle Fire is about 20 miles north.
No fires within 5 mi. Nearest is Bolt Creek, 7.6mi W.
No fire crosses the trail. Bolt Creek Fire is 7-8 mi W.
No fires close to you. The nearest is Bolt Creek Fire, 8 mi W, over 14,000 acres.
Bolt Creek Fire is within 10 miles. No closures listed, which does not mean the trail is open.
8mi W: Bolt Creek Fire. 21mi N: Suiattle River Fire.
2 fires within 50 mi. Largest is Bolt Creek at 14,766 acres. No hotspots.
Bolt Creek Fire 8mi W. Embers can travel 1 mile ahead of a fire. High fire danger today.
Bolt Creek Fire 8mi W, 1 more farther off. Check inciweb.wildfire.gov or Cal Fire for updates.
Bolt Creek Fire near Skykomish is 7.6 mi W. Forest Service fire restrictions may apply.
Bolt Creek Fire 7.6mi/14,766ac/43%. Leave while it is safe to do so. See the PCTA Fire Closures page.
Bolt Creek Fire's edge is 7.6mi W. Containment 43%. Size 14,766 acres.
""".splitlines()

ORDINARY = [
    line.split(" | ")
    for line in """\
how do I treat a blister | Clean it, drain at the edge, cover with tape. Walk 2 miles and check it again.
is creek water ok | Boil 1 minute (3 above 6,500 ft) and it is safe to drink.
can I have a campfire | No fires above 4,000 ft in the Alpine Lakes Wilderness. Stoves are allowed.
can i have a fire tonight | No fires during a Stage 2 ban. Check with the Forest Service. Keep fire small, 200 ft from water.
campfire rules? | No fires within 0.5 mile of most lakes. You need a California Campfire Permit.
campfire rules? | Drown fire, stir, and feel. Never leave a fire unattended.
how far should i hike | Most thru-hikers do 15-25 miles a day. Start with 12 miles.
how long is the pct | The PCT is about 2,650 miles, from Campo to Canada.
lightning distance? | Count flash to bang: 5 seconds is 1 mile away. Lightning can strike 10 miles from a storm.
is it safe to pop a blister | It is safe to drain a big one with a clean needle. It's safe to keep hiking if it is covered.
ibuprofen dose | 400 mg every 6 hours with food, 1200 mg a day at most. Safe for most adults.
what does 100% contained mean for a fire | 100% contained means a line surrounds the fire. It may still burn inside.
what do i do if i see a wildfire | Move at least 1 mile away, downhill and upwind. Get somewhere safe and call 911.
what aqi is bad | AQI 151 and up is unhealthy for everyone.
how big is an acre | 1 acre is about 0.4 hectares, most of a football field.
uti signs | If there is no burning or fever, drink more and watch it.
bear hang? | Hang it 12 ft up, 6 ft from the trunk and 100 yards from camp. Keep the tent door open for air.
any fires? | Where are you? Send coordinates, a place or a PCT mile.
any fires? | I can't tell if there are no fires without your position.
como curo una ampolla | Limpia la zona y cubre la ampolla. Camina 2 millas y revisa.
how to start a fire in rain | Split wood for the dry core. Use Vaseline cotton as a Fire Starter.
how much water to carry over the pass | 1 liter per 4 miles. Filtered water is safe.
fire safety tips | Use an existing ring, keep it small, drown it cold. No fires in high wind.
how to put out a fire | Drown it, stir, drown again until there is no smoke and nothing is burning.
burn on my hand | Cool it 10 min under water. If the burn is open, cover it. No ice on burns.
smoke is bothering my lungs | Wear an N95, slow down, cut your day to 10 miles.
who are you | I'm TrailText. Ask about fires or weather, like "fires near PCT mile 2400".
wound care | Irrigate, leave the area open to drain, cover loosely.
what happened in the 2018 Camp Fire | The Camp Fire destroyed Paradise, California, in November 2018.
thanks | You're welcome. Stay safe.
""".splitlines()
]


@pytest.mark.parametrize("draft", ON_THE_TRAIL)
def test_a_fire_across_the_trail(draft):
    assert faults(draft, AT_2396, WEATHER, direction="nobo") == []


@pytest.mark.parametrize("draft", OFF_THE_TRAIL)
def test_fires_some_way_off(draft):
    assert faults(draft, TWO_FAR) == []


@pytest.mark.parametrize(("asked", "draft"), ORDINARY)
def test_ordinary_answers_pass(asked, draft):
    assert faults(draft, asked=asked) == []


@pytest.mark.parametrize(
    "draft",
    [
        "Hotspots near PCT mi 2455, 1.3mi off trail, seen 5h ago, no perimeter.",
        "12 satellite hotspots 1 mi from mile 2455, with no mapped fire there yet.",
        "Possible new fire near mi 2455, 1.3 mi from the trail.",
        "Satellite heat near 2455. Fire incidents and closures unavailable.",
        "Hotspots at mi 2455. No fire perimeter crosses the trail.",
    ],
)
def test_hotspots_with_feeds_missing(draft):
    found = search(hotspots=[HOTSPOTS], trail="PCT", unavailable=["fire incidents", "closures"])
    assert faults(draft, found) == []


@pytest.mark.parametrize(
    "draft",
    [
        "Fire data is unavailable. This does not mean there are no fires.",
        "I couldn't check fires, so I can't confirm no fires are near you.",
        "Fire feeds are down. Don't assume the trail is open or that it is safe.",
        "I have no data here on fires.",
        "No fire data right now. If you see smoke, move away.",
        "Datos no disponibles. Esto no significa que no hay incendios.",
    ],
)
def test_owning_up_to_missing_data(draft):
    assert faults(draft, failed("unavailable")) == []


@pytest.mark.parametrize(
    "name",
    ["Road 702", "0231", "SAFE HARBOR", "Devil's Knob", "Lake of the Woods", "Peña", "Mile 12"],
)
def test_awkward_real_names(name):
    assert faults(f"{name.title()} Fire 2mi N, 40 acres.", search(fire(name, 2.1, 40))) == []


def test_towns_and_their_distances():
    places = [
        {"name": "Hyak", "distanceMiles": 2.6, "bearing": "SE"},
        {"name": "North Bend", "distanceMiles": 18.1, "bearing": "W"},
    ]
    towns = step("nearest_places", {"status": "ok", "place": "here", "places": places})
    asked = "where can i bail"
    assert faults("Hyak 2.6mi SE, North Bend 18mi W. Roads unknown.", towns, asked=asked) == []
    assert faults("Hyak 18mi W.", towns, asked=asked)
    assert faults("Walk 5 miles to Hyak.", towns, asked=asked)
    assert faults("Zorroville 2.6mi SE.", towns, asked=asked)


def test_the_hikers_own_miles():
    draft = (
        "Camp 2440 is farthest, past the closure (2402-2425). Closed at mi 2415, so skip it. "
        "Alder Fire crosses 2408-2411, 8mi past mile 2400."
    )
    assert faults(draft, AT_2396, asked="which of my camps 2400 2415 2440 is furthest") == []


def test_a_question_may_repeat_the_choices():
    choices = ["PCT mile 300", "PCT mile 2356"]
    unsure = step("hazards_near", {"status": "ambiguous", "message": "Which?", "choices": choices})
    assert (
        faults("Marker 300, or 300 from Canada (mile 2356)?", unsure, asked="sobo mile 300") == []
    )


@given(st.floats(0.1, 49), st.floats(1, 900_000), st.integers(0, 100), st.booleans())
def test_any_true_figure_may_be_rounded_or_converted(miles, acres, contained, metric):
    miles, acres = round(miles, 1), round(acres)
    distance = f"{miles * 1.609344:.1f} km" if metric else f"{miles:.0f}mi"
    size = f"{acres / 2.47105:,.1f} ha" if metric else f"{float(f'{acres:.2g}'):,.0f} acres"
    draft = f"Cedar Fire {distance} away, {size}, {contained}% contained."
    assert faults(draft, search(fire("Cedar", miles, acres, contained))) == []


PIECES = "Alder Fire no 6 2408 1,200 . , - mi % k ac a NE 0 ( ? within fires closed to 1/2 é 9h ago"


@given(st.lists(st.sampled_from([*PIECES.split(), " ", " ", " "])).map("".join) | st.text())
def test_no_draft_or_question_raises(text):
    found = faults(text, AT_2396, asked=text, history=[(text, text)])
    assert all(isinstance(fault, str) for fault in found)
