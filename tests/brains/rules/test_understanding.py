"""Model-written texts, and what must be read from them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trailtext.brains.rules.own_words import turned
from trailtext.brains.rules.understanding import understand


def places(text):
    return [place.location for place in understand(text).places]


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("What's burning near Oakridge?", "fires"),
        ("any wildfirs arond here", "fires"),
        ("is the trail closed", "fires"),
        ("Hay incendios cerca?", "fires"),
        ("I smell smoke, which fire is it?", "air fires"),
        ("how bad is the smoke", "air"),
        ("where is the smoke from", "air fires"),
        ("is it safe at snow lake tmrw", "briefing weather"),
        ("pct nobo mm 2396 anything ahead", "ahead"),
        ("should i stop at the lake or push on", "ahead"),
        ("weather ahead?", "weather"),
        ("next 20 miles clear? nobo 2426", "ahead"),
        ("wx", "weather"),
        ("weather for a day hike out of easton", "weather"),
        ("no fire here, just want tomorrows high", "weather"),
        ("saw a bear, it ran off. anything i should do", ""),
        ("waether tmrw", "weather"),
        ("when will the storm pass", "weather"),
        ("avalanche forecast", "avalanche"),
        ("air quality index", "air"),
        ("fires, wx and aqi", "air fires weather"),
        ("whats the closest town", "nearest"),
        ("can i still get out by the side trail?", "bail"),
        ("what mile am I at", "where"),
        ("is my wife ok? she hasn't checked in", "family"),
        ("text me if a fire starts", "watch"),
        ("how big is Bolt Creek", "fires"),
        ("how do I treat a burn?", ""),
        ("party of 2, 14 miles to go", ""),
    ],
)
def test_kinds(text, kinds):
    assert sorted(understand(text).kinds) == kinds.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("SHOW ME FIRES NEAR PCT WASHINGTON SECTION J", ["PCT WA Section J"]),
        ("wildfires by the Pacific Crest Trail in Washington, section K?", ["PCT WA Section K"]),
        ("pct or section e fires", ["PCT OR Section E"]),
        ("any fires on the PCT in oregon", ["PCT OR"]),
        ("CDT fires, what direction", ["Continental Divide Trail"]),
        ("fires on the long trail", ["long trail"]),
        ("fires near the grand canyon", ["grand canyon"]),
        ("What's burning near Oakridge, Oregon?", ["Oakridge, OR"]),
        ("any wildfirs arond Bend OR", ["Bend, OR"]),
        ("leavenworth fires", ["leavenworth"]),
        ("is stehekin on fire", ["stehekin"]),
        ("weather sisters", ["sisters"]),
        ("fires near hope", ["hope"]),
        ("wx rainy pass", ["rainy pass"]),
        ("weather lake chelan tomorrow", ["lake chelan"]),
        ("fires near washington pass", ["washington pass"]),
        ("fires near bridge of the gods", ["bridge of the gods"]),
        ("fires near Mt. St. Helens", ["Mt St Helens"]),
        ("hi my name is Sam, any fires near Etna?", ["Etna"]),
        ("map of fires and the pct near 47.428,-121.4135", ["47.428,-121.4135"]),
        ("which of my camps 2400, 2415 or 2440", [f"PCT mile {m}" for m in (2400, 2415, 2440)]),
        ("pct sobo mile 300 fires", ["PCT sobo mile 300"]),
        ("mile 2440 heading south", ["PCT mile 2440"]),
        ("fires in the area surrounding Etna, California", ["Etna, CA"]),
        ("nearest town to mirror lake on the pct", ["mirror lake on the PCT"]),
        ("98826 wx", ["98826"]),
        ("zip here is 98826, wx?", ["98826"]),
        ("18.25 miles today, wx?", []),
        ("trip is aug 14-21 2026, fires?", []),
        ("wx june lake", ["june lake"]),
        ("fires 47.428, -121,, 4135", ["47.428, -121,, 4135"]),
        ("fires 47.428, -121.4l35", ["47.428, -121.4l35"]),
        ("fires near 98826", ["98826"]),
        ("map fires within 100 miles of 51.9, 179.9", ["51.9, 179.9"]),
        ("text me if a fire starts within 10 mi of 47.5 121.3", ["47.5 121.3"]),
        ("fires near 48, -121", ["48, -121"]),
        ("weather for 35.6, 83.5", ["35.6, 83.5"]),
        ("center on 47.5,-121", ["47.5,-121"]),
        ("is the pct open north of snoqualmie", ["Snoqualmie Pass"]),
        ("wheres the air better, north bend or leavenworth", ["north bend", "leavenworth"]),
        ("is it safe to day hike snow lake", ["snow lake"]),
        ("leaving at 5.30 tmrw from 2455, any storms?", ["PCT mile 2455"]),
        ("sorry typo i meant 2406", ["PCT mile 2406"]),
        ("wx at hiker town", ["hiker town"]),
        ("smoke around clear water", ["clear water"]),
        ("at 2452 heading north", ["PCT mile 2452"]),
        ("is the creek ford at 2442 passable", ["PCT mile 2442"]),
        ("thinking of running kendall katwalk, good idea?", ["kendall katwalk"]),
        ("we're driving up from Seattle to Stevens Pass. any problems?", ["Stevens Pass"]),
        ("Cle Elum - any fires?", ["Cle Elum"]),
        ("my daughter Emma is at mile 2399", ["PCT mile 2399"]),
        ("Climbing Chair Peak on Sat. lightning?", ["Chair Peak"]),
        ("lows of 35, -10 tonight?", []),
        ("highs of 65, 80 this week?", []),
        ("fires in 50, 100 miles?", []),
        ("fires at 47.428", ["47.428"]),
        ("fires OR", ["Oregon"]),
        ("fires 10 miles north of skykomish", ["10mi N of skykomish"]),
        ("wx 3km south-west of mile 2400", ["3km SW of PCT mile 2400"]),
        ("fires near banff 51.17,-115.57", ["51.17,-115.57"]),
        ("im not at stevens pass, im at snoqualmie pass. fires?", ["snoqualmie pass"]),
        ("left snoqualmie pass this morning, now at ridge lake. fires?", ["ridge lake"]),
        ("fires near me, not near Leavenworth", []),
        ("whats the nearest town to the alder fire", ["alder"]),
        ("how close is the bolt creek fire to the pct", ["bolt creek", "PCT"]),
        ("sorry I meant stevens pass", ["stevens pass"]),
        ("this climb is killing me lol. rain tomorrow?", []),
        ("is the trail open 0900-1700", []),
        ("do i need a rain jacket tmrw", []),
        ("rain at 1400?", []),
        ("que tiempo hace manana?", []),
        ("fires near stevens pass or leavenworth", ["stevens pass", "leavenworth"]),
        ("any fires near me? feeling nervous", []),
        ("lightning tmrw? want to be over the pass by noon", []),
        ("aqi? i have asthma", []),
        ("did 18.5, 21.2 last two days", []),
        ("text me if a fire starts within 20mi thru sunday", []),
    ],
)
def test_places(text, expected):
    assert places(text) == expected


@pytest.mark.parametrize(
    ("text", "own"),
    [
        ("47.428, -121.4135", "47.428, -121.4135"),
        ("pct nobo mm 2396", "PCT mile 2396"),
        ("we're camped at deep lake, weather tomorrow?", "deep lake"),
        ("I'm at Stevens Pass. Any fires near Glacier Peak?", "Stevens Pass"),
        ("im 5 miles north of mile 2396", "5mi N of PCT mile 2396"),
        ("fires at 47.428, -121.4135", None),
        ("and at mile 2440?", None),
        ("my daughter was at pct 2396 nobo", None),
        ("I'm heading to Stevens Pass", None),
    ],
)
def test_only_a_report_of_their_own_place_moves_the_hiker(text, own):
    place = understand(text).own_place
    assert (place and place.location) == own


@pytest.mark.parametrize(
    ("text", "miles"),
    [
        ("fires within 25 miles of Leavenworth", 25),
        ("fires within 30km", 18.64),
        ("20 mi radius fires at 47.5,-121.2", 20),
        ("fires within 9999 miles", 3000),
        ("fires 10 miles north of Index", None),
        ("did 18 miles today, any fires", None),
        ("done about 8 miles, any fires", None),
    ],
)
def test_radius(text, miles):
    assert understand(text).radius_miles == miles


@pytest.mark.parametrize(
    ("text", "wish"),
    [
        ("can you zoom in a bit", {"zoom_by": 1}),
        ("zoom way out", {"zoom_by": -2}),
        ("zoom 12", {"zoom": 12, "zoom_by": None}),
        ("switch to satellite view", {"style": "satellite"}),
        ("topo instead of satellite", {"style": "topo"}),
        ("any satellite hotspots?", {"style": None, "is_change": False}),
        ("remove the hotspots and add smoke", {"add": ("smoke",), "drop": ("hotspots",)}),
        ("center on Bolt Creek", {"recenter": True}),
        ("show me the forecast", {"asked": False}),
        ("fires near Index, no map", {"asked": False}),
    ],
)
def test_map_wishes(text, wish):
    assert {name: getattr(understand(text).map, name) for name in wish} == wish


@pytest.mark.parametrize(
    "text",
    [
        "is the pct closed from 2390 to 2430",
        "fires between 2390 and 2430",
        "2390-2430 open?",
        "is 2390 to 2430 clear",
    ],
)
def test_two_bare_miles_are_a_stretch(text):
    [place] = understand(text).places
    assert (place.location, place.from_mile, place.to_mile) == ("PCT", 2390, 2430)


@given(st.text(max_size=300))
def test_any_text_is_read_and_no_place_is_blank(text):
    assert all(place.strip() for place in places(text))


@pytest.mark.parametrize(
    ("text", "direction"),
    [
        ("estoy en la milla 2440", None),
        ("je suis au mile 2440 du PCT vers le sud", "sobo"),
        ("bin bei PCT Meile 2440 nach Norden", "nobo"),
        ("ich bin bei Meile 2440 auf dem PCT Richtung Süden", "sobo"),
    ],
)
def test_a_hiker_gives_their_own_mile_in_another_language(text, direction):
    request = understand(f"{text}. fires?")
    assert (request.own_place.location, request.direction) == ("PCT mile 2440", direction)


def test_spanish_al_is_not_alabama():
    assert places("tiempo al amanecer") == []


def test_watches_are_listed_and_ended_in_another_language():
    lists, ends = ["mis alertas", "mes suivis", "meine Abos"], ["quita las alertas", "Abos beenden"]
    actions = [understand(one).watch.action for one in (*lists, *ends, "arrête les alertes")]
    assert actions == ["list"] * 3 + ["end"] * 3


def test_only_a_hiker_who_says_that_they_have_turned_round_changes_direction():
    said = ["turned around, now at mile 2436", "too smoky so we turned back"]
    others = ["should I turn around?", "a sobo turned around", "what if I turned back", "fires?"]
    assert [turned(one, "nobo") for one in (*said, *others)] == ["sobo"] * 2 + [None] * 4
