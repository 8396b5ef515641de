"""Model-written wordings, as the rule brain reads them."""

import pytest

from trailtext.brains.rules.understanding import understand
from trailtext.brains.rules.watch_wishes import take_watch
from trailtext.tools.reply import Remark


def wish_of(text):
    """One that the request has dropped, because no such alert is offered."""
    return take_watch(text)[1] and Remark.NO_SUCH_ALERT in understand(text).limits


def read(text):
    request = understand(text)
    if not (wish := request.watch):
        return "other" if wish_of(text) else None
    places = [f"{one.location} {one.from_mile or ''}".strip() for one in request.places]
    parts = (
        wish.action,
        *wish.kinds,
        *places,
        request.radius_miles,
        wish.until,
        wish.every,
        wish.at,
    )
    return "|".join(str(part) for part in (*parts, *wish.numbers) if part)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("text me if a fire starts within 20mi thru sunday", "set|fires|20.0|sunday"),
        ("Text me if a fire starts within 20 mi through Sunday", "set|fires|20.0|Sunday"),
        ("watch PCT miles 2400-2500", "set|fires|PCT 2400.0"),
        ("watch my route for 5 days", "set|fires|your route|5 days"),
        ("Watch Stevens Pass until Aug 20", "set|fires|Stevens Pass|Aug 20"),
        ("watch stevens pass", "set|fires|stevens pass"),
        ("watch Storm Lake", "set|fires|Storm Lake"),
        ("tell me if lightning is forecast", "set|storms"),
        ("warn me of thunderstorms or fires at Stevens Pass", "set|fires|storms|Stevens Pass"),
        ("text me if lightning starts a fire", "set|fires"),
        ("prévenez-moi en cas d'orage", "set|storms"),
        ("avísame si hay tormentas", "set|storms"),
        ("Warne mich, wenn es in meiner Nähe brennt", "set|fires"),
        ("Préviens-moi si un incendie se déclare devant moi", "set|fires"),
        ("text me when the Alder Fire closure is lifted", "set|closure|Alder"),
        ("tell me when the closure lifts", "set|closure"),
        ("let me know when the trail reopens", "set|closure"),
        ("benachrichtige mich wenn die Sperrung aufgehoben wird", "set|closure"),
        ("text me when the road closure ends", "other"),
        ("stop storm alerts", "end|storms"),
        ("can you monitor section J for fires this weekend?", "set|fires|PCT Section J|weekend"),
        ("alert me about new fires near Leavenworth", "set|fires|Leavenworth"),
        ("notify me of any wildfires around Bend, OR til fri 6pm", "set|fires|Bend, OR|fri 6pm"),
        ("let me know if the Alder fire gets closer", "set|fires"),
        ("lmk if anything new pops up near mile 2450", "set|fires|PCT mile 2450"),
        ("keep an eye on Hope Lake for the next 3 days", "set|fires|Hope Lake|3 days"),
        ("warn me if a fire breaks out within 16 km of me", "set|fires|9.94"),
        ("set up a fire watch for 47.428, -121.4135", "set|fires|47.428, -121.4135"),
        ("im at mile 2396. keep me posted", "set|fires|PCT mile 2396"),
        ("text me if the trail closes", "set|fires"),
        ("text me if there's a red flag warning at Snow Lake", "set|fires|Snow Lake"),
        ("watch for fires until I get to Canada", "set|fires|I get to Canada"),
        ("avisame si hay un incendio cerca", "set|fires"),
        ("weather every morning at 6", "set|weather|day|6"),
        ("daily wx for Stevens Pass 5:30am", "set|weather|Stevens Pass|day|5:30am"),
        ("send me the forecast each evening at 7 thru 8/20", "set|weather|8/20|day|7:00pm"),
        ("forecast every friday at 5pm for Rainy Pass", "set|weather|Rainy Pass|friday|5pm"),
        ("text me the weather at mile 2450 every day", "set|weather|PCT mile 2450|day"),
        ("daily weather at 47.428, -121.4135", "set|weather|47.428, -121.4135|day"),
        ("weather at 47 25 41 N 121 24 49 W daily", "set|weather|47 25 41 N 121 24 49 W|day"),
        ("fire updates every morning", "set|fires|day"),
        ("text me if it's going to rain", "other"),
        ("alert me when AQI goes over 150", "other"),
        ("send me the air quality every morning", "other"),
        ("send me a text if a fire starts near Hope Lake", "set|fires|Hope Lake"),
        ("txt me if fire closer than 10 mi this week", "set|fires|10.0|week"),
        ("fire alerts for Stevens Pass please", "set|fires|Stevens Pass"),
        ("do I have any watches?", "list"),
        ("no need to watch anymore", "end"),
        ("watches", "list"),
        ("what are you watching?", "list"),
        ("list my alerts", "list"),
        ("UNWATCH", "end"),
        ("unwatch 2", "end|2"),
        ("stop watching", "end"),
        ("end watch", "end"),
        ("cancel watch 1 and 3", "end|1|3"),
        ("please turn off my fire alerts", "end|fires"),
        ("stop the daily weather", "end|weather"),
        ("alerts off", "end"),
        ("stop the weather but keep the fire alerts", "end|weather"),
        ("cancel the morning one but keep the fire alerts", "end|weather"),
        ("stop the fire alerts, keep the daily weather", "end|fires"),
        ("dont text me unless a fire starts", "set|fires"),
        ("end my watch at mile 5", "end"),
        ("which alerts do I have?", "list"),
        ("don't text me about fires anymore", "end|fires"),
        ("no need to warn me anymore", "end"),
        ("stop sending me the forecast every morning", "end|weather"),
        ("dont send me the weather every morning any longer", "end|weather"),
        ("don't alert me about fires that far away", "list"),
        ("don't stop texting me the weather every morning", "set|weather|day"),
        ("dont text me the weather anymore. text me if a fire starts", "set|fires"),
    ],
)
def test_wishes(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "tell me if there are fires near me",
        "tell me about the new fire",
        "let me know if the Alder fire is close",
        "tell me when the rain starts",
        "is there a fire weather watch?",
        "any alerts?",
        "give me alerts for Stevens Pass?",
        "anything to watch out for ahead",
        "my watch says 47.428, -121.4135. fires?",
        "does the weather do this every day?",
        "we see smoke every morning, any fires",
        "daily forecast for this week?",
        "end of the trail?",
        "should i stop at the lake or push on",
        "is the weather clear",
        "clear weather?",
        "drop the fires from the map",
        "don't stop the alerts",
        "don't send me fire maps anymore",
        "don't text me about fires anymore unless they are close",
        "fires near Watch Lake",
    ],
)
def test_other_texts_are_no_wish(text):
    assert read(text) is None
