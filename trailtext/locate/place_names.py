"""Choosing the one place that a name means, or asking. A wrong pick is worse than a question."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from shapely.geometry.base import BaseGeometry

from trailtext.domain.extent import Point
from trailtext.domain.phrase import Phrase
from trailtext.domain.thresholds import REACH_MILES
from trailtext.errors import Ambiguous, NotFound
from trailtext.geo.lands import Land
from trailtext.geo.shapes import rough_miles, spot, widened
from trailtext.geo.states import STATE_NAMES
from trailtext.locate import abroad
from trailtext.locate.area import Area
from trailtext.locate.long_trails import ON_TRAIL_MILES, RESUPPLY_MILES, TRAILSIDE_MILES, LongTrails
from trailtext.locate.regions import state_shape
from trailtext.locate.whereabouts import CLEARLY_FARTHER, Whereabouts
from trailtext.sources import gnis
from trailtext.sources.gnis import NamedPlace
from trailtext.sources.served import RegionKey, served
from trailtext.sources.sources import Sources
from trailtext.sources.upstream import all_rows
from trailtext.text.names import fold
from trailtext.trails.catalogue import LongTrail
from trailtext.wording import notes

LONGEST_NAME = 60
SAME_PLACE_MILES = 3
SAME_TOWN_MILES = 15  # a city's limits and its downtown are listed apart
LOCAL_MILES = 25
IN_VIEW_MILES = 50  # a peak or pass this near may go by its short name
RANGE_RADIUS_MILES = 25
ON_THE_BORDER_MILES = 3  # a lake's one point may be this far over a state line
MAX_CHOICES = 8
MAX_QUESTION = 150

_SETTLED = ("town", "locality")
_MINOR = ("locality", "stream")
_NATURAL = re.compile(r"\b(pass|gap|summit|lakes?|mount|mountain|peak|falls)\b")
_SPRAWLING = re.compile(
    r"\b(basin|bay|canal|canyon|coulee|desert|flats|gorge|hills|islands?|mesa|peninsula|plains?"
    r"|plateau|prairie|ridge|rim|sound|strait|valley)$"
)
_LOOSE_FORMS = [
    (r"lake (.+)", [r"\1 lake"]),
    (r"(.+) lake", [r"lake \1", r"\1 lakes"]),
    (r"(.+) (lake|meadow|spring)s", [r"\1 \2"]),
    (r"(.+ (?:meadow|spring))", [r"\1s"]),
    (r"mount (.+)", [r"\1 mountain", r"\1 peak"]),
    (r"(.+) (?:mountain|peak|mt)", [r"mount \1", r"\1 mountain"]),
    (r"(?:the|city of|town of) (.+)", [r"\1"]),
]
# What "Adams" or "Stevens" may be short for.
_LONGER_FORMS = (
    "mount {}", "{} mountain", "{} peak", "{} butte", "{} pass", "{} gap",
    "{} lake", "lake {}", "{} meadows",
)  # fmt: skip
# Hikers mean these, whatever else has the name in other states.
_WELL_KNOWN = {
    "CA": "cajon pass, donner pass, forester pass, half dome, mount shasta, mount whitney, "
    "sonora pass, tuolumne meadows, walker pass",
    "CO": "longs peak, mount elbert, pikes peak",
    "OR": "crater lake, mckenzie pass, mount hood, santiam pass",
    "WA": "harts pass, mount adams, mount baker, mount rainier, mount saint helens, rainy pass, "
    "snoqualmie pass, stevens pass",
}
_STATE_OF = {name: state for state, names in _WELL_KNOWN.items() for name in names.split(", ")}


class Wanted(NamedTuple):
    name: str
    state: str | None = None
    by_trail: LongTrail | None = None
    near: BaseGeometry | None = None
    land: Land | None = None  # in place of a state
    regions: frozenset[RegionKey] = frozenset()  # to look in, in place of the US


@dataclass(frozen=True)
class PlaceNames:
    sources: Sources
    whereabouts: Whereabouts
    trails: LongTrails

    def find(self, wanted: Wanted) -> Area | None:
        """None if the gazetteer has no such place."""
        name = fold(wanted.name)
        known = _distinct(self._named(wanted), name)
        fitting = self._fitting(known, wanted)
        longer = [place for place in fitting if fold(place.name) in _longer_names(name)]
        fitting = [place for place in fitting if place not in longer]
        longer = self._meant_by_short_name(longer, fitting, wanted)
        if not fitting and not longer:
            return None
        likely, fitting = [*self._likely(fitting, name), *longer], [*fitting, *longer]
        rivals = self._rivals_abroad(wanted, likely)
        covered = [label for label, land in rivals.items() if served().region_of(land.country)]
        if covered and min(map(self._miles_to, likely)) > REACH_MILES:
            raise self._question(likely, known, name, covered)
        area = self._one_of(likely, fitting, known, wanted)
        if not rivals:
            return area
        other = notes.NOT_ABROAD(options=notes.either([*rivals]))
        return replace(area, guesses=(*area.guesses, other))

    def _one_of(
        self,
        likely: list[NamedPlace],
        fitting: list[NamedPlace],
        known: list[NamedPlace],
        wanted: Wanted,
    ) -> Area:
        name = fold(wanted.name)
        if len(likely) > 1 and (
            settled := self.whereabouts.settle([spot(place.point) for place in likely])
        ):
            place = likely[settled.choice]
            return _area(place).assuming(
                notes.ASSUMING_BECAUSE(place=_label(place), reason=settled.reason)
            )
        if len(likely) > 1:
            famous = [one for one in likely if _is_well_known(one) and fold(one.name) == name]
            if len(famous) != 1:
                raise self._question(likely, known, name)
            likely = famous
        trail = wanted.by_trail
        if trail and not self.trails.beside([likely[0].point], RESUPPLY_MILES, trail):
            return _area(likely[0]).assuming(
                notes.ASSUMING_OFF_TRAIL(place=_label(likely[0]), trail=trail.name)
            )
        is_bare = wanted == Wanted(wanted.name) and not _is_well_known(likely[0])
        if is_bare and self.whereabouts.is_far_from(spot(likely[0].point)):
            return _area(likely[0]).assuming(notes.FAR_GUESS(place=_label(likely[0])))
        is_as_named = fold(likely[0].name) in _same_names(name)
        is_elsewhere = wanted.regions or wanted.state not in (None, likely[0].state)
        guessed = len(fitting) > 1 or not is_as_named or is_elsewhere
        return _area(likely[0]).assuming(
            notes.ASSUMING(place=_label(likely[0])) if guessed else None
        )

    def at(self, name: str, point: Point, land: Land | None = None) -> Area | None:
        """The place of that name at that point, which is how a choice comes back."""
        for place in self._named(Wanted(name, land=land)):
            if rough_miles(spot(place.point), spot(point)) < 0.02:
                return _area(place)
        return None

    def _rivals_abroad(self, wanted: Wanted, likely: list[NamedPlace]) -> dict[str, Land]:
        """Well-known places abroad that the name may mean, if only US ones were found."""
        if wanted != Wanted(wanted.name) or any(
            one.state not in STATE_NAMES or self._miles_to(one) <= LOCAL_MILES for one in likely
        ):
            return {}
        return abroad.known_abroad(fold(wanted.name))

    def _miles_to(self, place: NamedPlace) -> float:
        return self.whereabouts.miles_from(spot(place.point))

    def _named(self, wanted: Wanted) -> list[NamedPlace]:
        name = fold(wanted.name)
        if len(name) > LONGEST_NAME or not re.search(r"[^\W\d]{2}", name):
            return []
        loose = [
            match.expand(form)
            for pattern, forms in _LOOSE_FORMS
            if (match := re.fullmatch(pattern, name))
            for form in forms
        ]
        names = list(dict.fromkeys([name, *loose, *_longer_names(name)]))
        asks = [
            partial(gnis.named, self.sources, names)
            if region == "us"
            else partial(abroad.named, self.sources, region, wanted.name, names, wanted.land)
            for region in sorted(self._regions(wanted))
        ]
        return asks[0]() if len(asks) == 1 else all_rows(asks)

    def _regions(self, wanted: Wanted) -> Collection[RegionKey]:
        """A gazetteer abroad is asked only if the words, the hiker or their trail are there."""
        if wanted.land:
            region = served().region_of(wanted.land.country)
            return [region] if region else []
        if wanted.regions or wanted.state:
            return wanted.regions or ["us"]
        clues = [wanted.near] if wanted.near else [one.shape for one in self.whereabouts.clues]
        if wanted.by_trail:
            clues.append(spot(wanted.by_trail.corridor.center))
        return {"us", *abroad.regions_of(clues)}

    def _fitting(self, places: list[NamedPlace], wanted: Wanted) -> list[NamedPlace]:
        places = _in_state(places, wanted.state) if wanted.state else places
        if wanted.near:
            apart = [rough_miles(wanted.near, spot(place.point)) for place in places]
            reach = min(LOCAL_MILES, CLEARLY_FARTHER * max(min(apart, default=0), 1))
            places = [place for place, miles in zip(places, apart, strict=True) if miles <= reach]
        if not wanted.by_trail or not places:
            return places
        beside = self.trails.beside([one.point for one in places], RESUPPLY_MILES, wanted.by_trail)
        for reach in (ON_TRAIL_MILES, TRAILSIDE_MILES, RESUPPLY_MILES):
            if close := [places[at] for at, one in beside.items() if one.off_trail_miles <= reach]:
                return close
        # The trail's feed may be down or partial, so none being beside it proves nothing.
        return places

    def _meant_by_short_name(
        self, longer: list[NamedPlace], others: list[NamedPlace], wanted: Wanted
    ) -> list[NamedPlace]:
        """ "Adams" may be Mount Adams. Beside the town, "Wenatchee" is not Lake Wenatchee."""
        major = [place for place in others if place.kind not in _MINOR]
        if major and (wanted.state or wanted.land):
            return []
        rival_miles = min(map(self._miles_to, major), default=math.inf)
        reach_miles = min(IN_VIEW_MILES, rival_miles / 2) if rival_miles > IN_VIEW_MILES else -1
        return [one for one in longer if _is_well_known(one) or self._miles_to(one) <= reach_miles]

    def _likely(self, places: list[NamedPlace], name: str) -> list[NamedPlace]:
        """A hamlet, a stream or a near spelling is no rival, unless it is where hikers are."""
        exact = [place for place in places if fold(place.name) in _same_names(name)]
        major = [place for place in exact if place.kind not in _MINOR]
        chief = major or exact or places
        if len(chief) == len(places) or (major and name in _STATE_OF):
            return chief
        beside = self.trails.beside([place.point for place in places], RESUPPLY_MILES)
        by_a_trail = [
            places[at]
            for at, one in beside.items()
            if one.off_trail_miles <= TRAILSIDE_MILES or places[at].kind == "locality"
        ]
        return [
            place
            for place in places
            if place in chief
            or (place in by_a_trail and place in exact)
            or self._miles_to(place) <= LOCAL_MILES
        ]

    def _question(
        self,
        places: list[NamedPlace],
        known: list[NamedPlace],
        name: str,
        rivals: Sequence[str] = (),
    ) -> Ambiguous:
        beside = self.trails.beside([place.point for place in places], RESUPPLY_MILES)
        per_state = Counter(place.state for place in known)

        def rank(at: int) -> tuple[float, float, float]:
            off_trail_miles = beside[at].off_trail_miles if at in beside else RESUPPLY_MILES
            point = places[at].point
            return self.whereabouts.miles_from(spot(point)), off_trail_miles, point.longitude

        is_mixed = any(fold(place.name) in _longer_names(name) for place in places)
        choices = [*rivals]  # first, so that a long question does not lose them
        options: list[str | Phrase] = [one.partition(", ")[2] for one in rivals]
        for at in sorted(range(len(places)), key=rank)[:MAX_CHOICES]:
            place = places[at]
            if per_state[place.state] == 1 and fold(place.name) == name:
                choices.append(_label(place))
                options.append(
                    _label(place).replace(",", "") if is_mixed else place.state.replace(",", "")
                )
                continue
            choices.append(f"{_label(place)} ({place.point})")
            if is_mixed and sum(_label(one) == _label(place) for one in places) == 1:
                options.append(_label(place).replace(",", ""))
            elif (by := beside.get(at)) and by.off_trail_miles <= TRAILSIDE_MILES:
                options.append(
                    notes.BY_MILE(state=place.state, trail=by.line.name, mile=round(by.mile))
                )
            else:
                lead = place.name if is_mixed else place.state
                options.append(f"{lead} ({place.point.latitude:.2f} {place.point.longitude:.2f})")
        title = next((one.name for one in places if fold(one.name) == name), None)
        title = title or (name.title() if is_mixed else places[0].name)
        return Ambiguous(_ask(title, options, len(places) + len(rivals)), choices)


def _ask(name: str, options: list[str | Phrase], count: int) -> Phrase:
    question = notes.WHICH(name=name, options=notes.either(options))
    if len(options) < count:
        more = notes.OTHERS(count=count - len(options))
        question = notes.WHICH_OF_MANY(name=name, options=notes.either([*options, more]))
    fits = len(str(question)) <= MAX_QUESTION or len(options) == 1
    return question if fits else _ask(name, options[:-1], count)


def _in_state(places: list[NamedPlace], state: str) -> list[NamedPlace]:
    """GNIS lists a pass, peak or lake on a border under only one of its states."""
    return [place for place in places if place.state == state] or [
        place
        for place in places
        if place.kind not in _SETTLED
        and rough_miles(state_shape(state), spot(place.point)) <= ON_THE_BORDER_MILES
    ]


def _is_well_known(place: NamedPlace) -> bool:
    return place.state == _STATE_OF.get(fold(place.name)) and place.kind not in _SETTLED


def _longer_names(name: str) -> list[str]:
    return [] if _NATURAL.search(name) else [form.format(name) for form in _LONGER_FORMS]


def _same_names(name: str) -> tuple[str, str]:
    return name, re.sub("^(the|city of|town of) ", "", name)


def _distinct(places: list[NamedPlace], name: str) -> list[NamedPlace]:
    """A pass, the village on it and its census place are one. The name says which leads."""
    natural = ["summit", "pass", "lake", "spring", "range", "other"]

    def rank(place: NamedPlace) -> tuple[bool, bool, int]:
        its_name = fold(place.name)
        kinds = [*natural, *_SETTLED] if _NATURAL.search(its_name) else [*_SETTLED, *natural]
        return its_name != name, not _is_well_known(place), [*kinds, "stream"].index(place.kind)

    kept: list[NamedPlace] = []
    for place in sorted(places, key=rank):
        if not any(_same_place(place, other) for other in kept):
            kept.append(place)
    return kept


def _same_place(one: NamedPlace, other: NamedPlace) -> bool:
    if abs(one.point.latitude - other.point.latitude) > 0.5:
        return False
    one_town = {one.kind, other.kind} == {"town", "locality"} and one.state == other.state
    apart_miles = rough_miles(spot(one.point), spot(other.point))
    return apart_miles <= (SAME_TOWN_MILES if one_town else SAME_PLACE_MILES)


def _label(place: NamedPlace) -> str:
    return f"{place.name}, {place.state}"


def _area(place: NamedPlace) -> Area:
    """GNIS has one point for any feature, however large."""
    name = fold(place.name)
    area = Area.at(_label(place), place.point)
    if place.kind == "range":
        note = notes.NO_OUTLINE(place=place.name, miles=RANGE_RADIUS_MILES)
        return Area.over(area.name, widened(area.shape, RANGE_RADIUS_MILES)).assuming(note)
    if place.kind not in ("stream", "other"):
        return area
    if name.endswith(" river"):
        raise NotFound(notes.TOO_LONG_FOR_A_SPOT(place=place.name))
    if place.kind == "stream" or name.endswith(" creek"):
        return area.assuming(notes.MOUTH(place=place.name))
    return area.assuming(notes.ONE_POINT(place=place.name) if _SPRAWLING.search(name) else None)
