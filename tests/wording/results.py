"""Typed results to word, and the text that a hiker gets for their facts."""

from datetime import UTC, datetime, timedelta, timezone

from trailtext.domain.extent import Bounds, Point
from trailtext.domain.gaps import Gap
from trailtext.domain.hazards import Closure, Crossing, Fire, HotspotCluster
from trailtext.domain.place import Spot
from trailtext.tools.conditions import Alert, Period, Weather
from trailtext.tools.hazards import Hazards
from trailtext.tools.reply import Asked
from trailtext.wording.choosing import choose
from trailtext.wording.fitting import Texts, fit
from trailtext.wording.hazards import Search
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice

PACIFIC = timezone(timedelta(hours=-7))
NOW = datetime(2026, 8, 14, 22, tzinfo=UTC)  # a Friday, 3pm on the trail
VOICE = Voice(NOW)
POINT = Point(latitude=47.428, longitude=-121.4135)
BOUNDS = Bounds.of(POINT)


def hiker(mile=2396.0, direction=None, voice=VOICE):
    spot = Spot(name=str(POINT), bounds=BOUNDS, given_by="position", trail="PCT", mile=mile)
    return Viewpoint(spot, voice, timedelta(), direction)


def camp(mile):
    name = f"PCT mile {mile}"
    return Viewpoint(Spot(name=name, bounds=BOUNDS, given_by="mile", trail="PCT", mile=mile), VOICE)


def fire(name="Alder", miles=6.0, **facts):
    known = {"acres": 1200, "mapped_acres": 1200, "percent_contained": 10, "bearing": "NE"}
    return Fire(name=name, distance_miles=miles, as_of=NOW - timedelta(hours=9), **known | facts)


def crossing_fire(miles=6.0, **facts):
    return fire(miles=miles, crossings=[Crossing(from_mile=2408, to_mile=2411)], **facts)


def heat(miles):
    as_of = NOW - timedelta(hours=2)
    return HotspotCluster(distance_miles=miles, bearing="W", count=2, as_of=as_of)


def closure(miles=2, **facts):
    crossings = [Crossing(from_mile=2402, to_mile=2425)]
    return Closure(name="Order", distance_miles=miles, crossings=crossings, **facts)


def down(*kinds):
    return [Gap(provides=kind, state="unavailable") for kind in kinds]


def hazards(*fires, **rest):
    empty = {"hotspots": [], "closures": [], "trail": "PCT"}
    return Hazards(status="ok", place="", radius_miles=50, as_of=NOW, fires=fires, **empty | rest)


def red_flag(day=14, hour=20):
    ends_at = datetime(2026, 8, day, hour, tzinfo=PACIFIC)
    return Alert(event="Red Flag Warning", until=None, ends_at=ends_at)


def forecast(*alerts, wind_from="NE", **rest):
    names = ["Today", "Tonight", "Christmas Day", "Saturday Night", "Sunday"]
    periods = [
        Period(
            name=name,
            days_ahead=n // 2,
            day=NOW.date() + timedelta(n // 2),
            daytime=n % 2 == 0,
            temperature_f=30,
            summary="Snow",
            wind_from=wind_from,
            wind_mph=15,
            gust_mph=30,
        )
        for n, name in enumerate(names)
    ]
    return Weather(status="ok", place="", as_of=NOW, periods=periods, alerts=alerts, **rest)


def tells(facts):
    return [one for fact in facts for one in fact.tells]


def sent(facts, known=(), voice=VOICE, **room):
    return fit(choose(facts, [], known), voice, Texts(**room)).text


def told(found, view=None, asked=(Asked.FIRES,), **room):
    view = view or hiker()
    return sent(Search(found, view, asked).facts(), voice=view.voice, **room)
