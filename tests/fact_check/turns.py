"""Invented tool results, and a way to check a draft against them."""

from datetime import UTC, datetime, timedelta

from trailtext.brains.fact_check.check import check_draft
from trailtext.brains.fact_check.evidence import gather_evidence
from trailtext.domain.extent import Bounds
from trailtext.state.conversations import Conversation
from trailtext.tools.call import Hiker, Outcome, Step

NOW = datetime(2026, 8, 14, 22, tzinfo=UTC)
STATE = Bounds(west=-124, south=42, east=-117, north=46)


def ago(hours):
    return f"{NOW - timedelta(hours=hours):%Y-%m-%dT%H:%MZ}"


def step(tool, result, arguments=None, **outcome):
    arguments = arguments or {"location": "me"}
    return Step(name=tool, arguments=arguments, outcome=Outcome(result=result, **outcome))


def fire(name, miles, acres=None, contained=None, **more):
    sizes = {"acres": acres, "percentContained": contained}
    return {"name": name, "distanceMiles": miles, "asOf": ago(9), **sizes, **more}


def crossing(start, end):
    return {"crossings": [{"fromMile": start, "toMile": end}], "nearestMile": start}


def search(*fires, area=None, **more):
    result = {
        "status": "ok" if fires else "empty",
        "place": "47.4280, -121.4135",
        "radiusMiles": 50,
        "asOf": ago(0.1),
        "fires": list(fires),
        "hotspots": [],
        "closures": [],
        **more,
    }
    return step("hazards_near", result, {"location": result["place"]}, area=area)


def failed(status, message="Try again later."):
    return step("hazards_near", {"status": status, "message": message})


def ran(code, value, *inner):
    result = {"status": "ok", "value": value, "output": ""}
    return step("run_code", result, {"code": code}, inner_steps=list(inner))


def faults(draft, *steps, asked="any fires?", history=(), direction=None, label="", unseen=()):
    conversation = Conversation(hiker=Hiker(direction=direction))
    for question, answer in history:
        conversation = conversation.after(question, answer, NOW - timedelta(hours=1))
    return check_draft(draft, gather_evidence(steps, conversation, asked, NOW, unseen), label)


ALDER = fire("Alder", 6.2, 1200, 10, bearing="NE", **crossing(2408.2, 2410.9))
BIRCH = fire("Birch", 14.1, bearing="SW", asOf=ago(1))
BOLT = fire("Bolt Creek", 7.6, 14766, 43, bearing="W")
CLOSURE = {"name": "Alder Fire Closure", "distanceMiles": 3.4, **crossing(2402, 2425)}
HOTSPOTS = {"distanceMiles": 1.3, "count": 12, "asOf": ago(5), "nearestMile": 2455.2}
AT_2396 = search(ALDER, BIRCH, closures=[CLOSURE], trail="PCT", mile=2396.0)
TWO_FAR = search(BOLT, fire("Suiattle River", 21.3, 2320, 0, bearing="N"), trail="PCT")
WEATHER = step(
    "get_weather",
    {
        "status": "ok",
        "place": "PCT mi 2396",
        "asOf": ago(2),
        "periods": [{"name": "Tonight", "temperatureF": 44, "windMph": 15, "gustMph": 30}],
        "alerts": [{"event": "Red Flag Warning", "until": "Fri 8pm"}],
    },
)
