"""Where a road leads: away, only past the fire, or somewhere that the map does not show."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum, auto
from math import isclose

from trailtext.domain.extent import Bounds
from trailtext.routing.ground import Ground
from trailtext.routing.network import EdgeTag, NodeTag

_ROAD, _MAIN, _BACK, _NOT_WALKED = (
    tag.value for tag in (EdgeTag.ROAD, EdgeTag.MAIN_ROAD, EdgeTag.BACK_ROAD, EdgeTag.NOT_WALKED)
)
_ROADSIDE = EdgeTag.ROADSIDE.value
_GATE = NodeTag.GATE.value  # plain numbers, since an operation on a flag takes a microsecond
DRIVEWAY_MILES = 5  # the farthest from a public road that a trailhead is taken to be driven to
SIDE_VALLEY_MILES = 25  # of main road: more than this seldom has only one way in


class Leads(IntEnum):
    """From worst to best."""

    ONLY_PAST_THE_FIRE = auto()  # or through a closure
    MAYBE_PAST_THE_FIRE = auto()  # one way it does, and the map does not show where else
    NOWHERE_MAPPED = auto()  # a scrap
    BEHIND_A_GATE = auto()
    PAST_THE_FIRE_OR_ON = auto()  # as with maybe, but its other way is a highway
    OFF_THE_MAP = auto()
    AWAY = auto()


@dataclass
class _Drive:
    """What can be driven to from one node."""

    nodes: set[int]
    is_barred: bool = False  # somewhere
    is_gated: bool = False  # likewise
    main_miles: float = 0
    leaves_the_map: bool = False
    main_leaves_the_map: bool = False
    is_away: bool = False  # a main road goes on beyond all that was loaded

    @property
    def goes_on(self) -> bool:
        return bool(self.main_miles) or self.leaves_the_map or self.is_away


@dataclass(eq=False)
class Roads:
    ground: Ground
    loaded: Bounds  # every edge in this is in the graph
    _known: dict[int, Leads] = field(default_factory=dict)

    def from_road(self, node: int) -> Leads | None:
        """None unless a public road that one could wait beside meets the node."""
        graph, exposure = self.ground.graph, self.ground.exposure
        steps = [
            step
            for step in graph.steps_from(node)
            if (tags := graph.tags[step >> 1]) & (_ROAD | _NOT_WALKED) == _ROAD or tags & _ROADSIDE
        ]
        if not steps:
            return None
        if not (clear := [step for step in steps if step not in exposure]):
            return self._leads(node) if self._is_clear(node) else None
        if self._is_gate(node):  # a car can come to it from its better side
            return max(self._from_gate(graph.arrives[step]) for step in clear)
        return self._leads(node)

    def from_trailhead(self, node: int) -> Leads | None:
        """It may be up a track or a service road. None if it is closed, or near the fire."""
        if not self._is_clear(node):
            return None
        if (leads := self.from_road(node)) is not None:
            return leads
        reached = [self.from_road(one) for one in self._by_back_roads(node, heeding=True)]
        if any(reached):
            return max(filter(None, reached))
        beyond = [one for one in self._by_back_roads(node, heeding=False) if self._meets_road(one)]
        return min(map(self._past_the_fire, beyond), default=Leads.NOWHERE_MAPPED)

    def _leads(self, node: int) -> Leads:
        if node not in self._known:
            drive = self._drive(node, heeding=True, stops_at_gates=True)
            leads = self._verdict(node, drive)
            if leads < Leads.BEHIND_A_GATE and drive.is_gated:
                beyond = self._verdict(node, self._drive(node, heeding=True))
                leads = min(beyond, Leads.BEHIND_A_GATE)
            self._known |= dict.fromkeys(drive.nodes, leads)
        return self._known[node]

    def _from_gate(self, node: int) -> Leads:
        """Of the node next to a gate, which may be another."""
        leads = self._leads(node)
        return min(leads, Leads.BEHIND_A_GATE) if self._is_gate(node) else leads

    def _verdict(self, node: int, drive: _Drive) -> Leads:
        if drive.is_away or (drive.main_miles and not drive.is_barred):
            return Leads.AWAY
        if not drive.is_barred and drive.leaves_the_map:
            return Leads.OFF_THE_MAP
        past = self._drive(node, heeding=False) if drive.is_barred else drive
        if past.goes_on:
            return _when_cut(drive, past)
        if self._is_cut_off_by_tracks(node):
            return Leads.ONLY_PAST_THE_FIRE
        return Leads.MAYBE_PAST_THE_FIRE if drive.is_barred else Leads.NOWHERE_MAPPED

    def _is_cut_off_by_tracks(self, node: int) -> bool:
        """Whether a scrap is joined to other roads by back roads, but only past the fire."""
        clear = self._drive(node, heeding=True, on=_ROAD | _BACK)
        is_stuck = clear.is_barred and not clear.goes_on
        return is_stuck and self._drive(node, heeding=False, on=_ROAD | _BACK).goes_on

    def _past_the_fire(self, node: int) -> Leads:
        """If the road beyond the fire is only a scrap, the way out may not be mapped."""
        goes_on = self._drive(node, heeding=False).goes_on
        return Leads.ONLY_PAST_THE_FIRE if goes_on else Leads.MAYBE_PAST_THE_FIRE

    def _drive(
        self, first: int, *, heeding: bool, stops_at_gates: bool = False, on: int = _ROAD
    ) -> _Drive:
        """Main roads are followed first, so that on most networks this soon ends."""
        graph, exposure = self.ground.graph, self.ground.exposure
        drive, waiting = _Drive({first}), deque([first])
        while waiting and not drive.is_away:
            for step in graph.steps_from(waiting.pop()):
                tags, node = graph.tags[step >> 1], graph.arrives[step]
                if not tags & on:
                    continue
                if heeding and step in exposure:
                    drive.is_barred |= node not in drive.nodes
                    continue
                if is_main := bool(tags & _MAIN):
                    drive.main_miles += graph.miles[step >> 1] / 2  # it is met from both ends
                if node in drive.nodes:
                    continue
                is_beyond = self._is_beyond(node)
                if tags & _ROAD and (is_beyond or graph.is_cut_short(node)):
                    drive.leaves_the_map = True
                    drive.main_leaves_the_map |= is_main
                drive.is_away |= (is_main and is_beyond) or (
                    heeding and self._known.get(node) is Leads.AWAY
                )
                if stops_at_gates and self._is_gate(node):
                    drive.is_gated = True
                elif not is_beyond:
                    drive.nodes.add(node)
                    (waiting.append if is_main else waiting.appendleft)(node)
        return drive

    def _by_back_roads(self, first: int, *, heeding: bool) -> Iterable[int]:
        graph, exposure = self.ground.graph, self.ground.exposure
        miles, waiting = {first: 0.0}, deque([first])
        while waiting:
            here = waiting.popleft()
            for step in graph.steps_from(here) if miles[here] < DRIVEWAY_MILES else ():
                is_open = graph.tags[step >> 1] & _BACK and not (heeding and step in exposure)
                if is_open and (node := graph.arrives[step]) not in miles:
                    miles[node] = miles[here] + graph.miles[step >> 1]
                    if not self._meets_road(node):
                        waiting.append(node)
        return miles

    def _meets_road(self, node: int) -> bool:
        graph = self.ground.graph
        return any(graph.tags[step >> 1] & _ROAD for step in graph.steps_from(node))

    def _is_gate(self, node: int) -> bool:
        """One across a highway is for closing it in winter."""
        graph = self.ground.graph
        if not graph.node_tags[node] & _GATE:
            return False
        return sum(bool(graph.tags[step >> 1] & _MAIN) for step in graph.steps_from(node)) < 2

    def _is_clear(self, node: int) -> bool:
        return self.ground.is_clear(self.ground.graph.network.node_lonlat[node])

    def _is_beyond(self, node: int) -> bool:
        box = self.loaded
        longitude, latitude = self.ground.graph.network.node_lonlat[node].tolist()
        return not (box.west < longitude < box.east and box.south < latitude < box.north)


def _when_cut(clear: _Drive, past: _Drive) -> Leads:
    """`past` is all that could be driven to with no fire.

    On an island or a small map no main road goes on beyond what was loaded. The side of the fire
    that has most of the main roads is then taken for the outside.
    """
    kept_miles = 0 if past.is_away else clear.main_miles
    if kept_miles > past.main_miles / 2 and clear.leaves_the_map >= past.leaves_the_map:
        return Leads.AWAY if isclose(kept_miles, past.main_miles) else Leads.OFF_THE_MAP
    if kept_miles > SIDE_VALLEY_MILES or clear.main_leaves_the_map:
        return Leads.PAST_THE_FIRE_OR_ON
    return Leads.MAYBE_PAST_THE_FIRE if clear.leaves_the_map else Leads.ONLY_PAST_THE_FIRE
