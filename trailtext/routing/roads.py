"""Where a road leads: away, only past the fire, or somewhere that the map does not show."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum, auto

from trailtext.domain.extent import Bounds
from trailtext.routing.ground import Ground
from trailtext.routing.network import EdgeTag, NodeTag

_ROAD, _MAIN, _BACK, _NOT_WALKED = (
    tag.value for tag in (EdgeTag.ROAD, EdgeTag.MAIN_ROAD, EdgeTag.BACK_ROAD, EdgeTag.NOT_WALKED)
)
_GATE = NodeTag.GATE.value  # plain numbers, since an operation on a flag takes a microsecond
DRIVEWAY_MILES = 5  # the farthest from a public road that a trailhead is taken to be driven to


class Leads(IntEnum):
    """From worst to best."""

    ONLY_PAST_THE_FIRE = auto()  # or through a closure
    MAYBE_PAST_THE_FIRE = auto()  # one way it does, and the map does not show where else
    NOWHERE_MAPPED = auto()  # a scrap
    BEHIND_A_GATE = auto()
    OFF_THE_MAP = auto()
    AWAY = auto()


@dataclass
class _Drive:
    """What can be driven to from one node."""

    nodes: set[int]
    is_barred: bool = False  # somewhere
    is_gated: bool = False  # likewise
    has_main_road: bool = False
    leaves_the_map: bool = False
    is_away: bool = False  # a main road goes on beyond all that was loaded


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
            if graph.tags[step >> 1] & (_ROAD | _NOT_WALKED) == _ROAD
        ]
        if not steps:
            return None
        if not (clear := [step for step in steps if step not in exposure]):
            return self._leads(node) if self._is_clear(node) else None
        if graph.node_tags[node] & _GATE:  # a car can come to it from its better side
            return max(self._leads(graph.arrives[step]) for step in clear)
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
            if leads is Leads.NOWHERE_MAPPED and drive.is_gated:
                beyond = self._verdict(node, self._drive(node, heeding=True))
                leads = min(beyond, Leads.BEHIND_A_GATE)
            self._known |= dict.fromkeys(drive.nodes, leads)
        return self._known[node]

    def _verdict(self, node: int, drive: _Drive) -> Leads:
        if drive.is_away or (drive.has_main_road and not drive.is_barred):
            return Leads.AWAY
        if not drive.is_barred:
            return Leads.OFF_THE_MAP if drive.leaves_the_map else Leads.NOWHERE_MAPPED
        if drive.leaves_the_map:
            return Leads.MAYBE_PAST_THE_FIRE
        return self._past_the_fire(node)

    def _past_the_fire(self, node: int) -> Leads:
        """If the road beyond the fire is only a scrap, the way out may not be mapped."""
        past = self._drive(node, heeding=False)
        is_a_way_on = past.has_main_road or past.leaves_the_map
        return Leads.ONLY_PAST_THE_FIRE if is_a_way_on else Leads.MAYBE_PAST_THE_FIRE

    def _drive(self, first: int, *, heeding: bool, stops_at_gates: bool = False) -> _Drive:
        """Main roads are followed first, so that on most networks this soon ends."""
        graph, exposure = self.ground.graph, self.ground.exposure
        drive, waiting = _Drive({first}), deque([first])
        while waiting and not drive.is_away:
            for step in graph.steps_from(waiting.pop()):
                tags, node = graph.tags[step >> 1], graph.arrives[step]
                if not tags & _ROAD or node in drive.nodes:
                    continue
                if heeding and step in exposure:
                    drive.is_barred = True
                    continue
                is_main, is_beyond = bool(tags & _MAIN), self._is_beyond(node)
                drive.has_main_road |= is_main
                drive.leaves_the_map |= is_beyond or graph.is_cut_short(node)
                drive.is_away |= (is_main and is_beyond) or (
                    heeding and self._known.get(node) is Leads.AWAY
                )
                if stops_at_gates and graph.node_tags[node] & _GATE:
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

    def _is_clear(self, node: int) -> bool:
        return self.ground.is_clear(self.ground.graph.network.node_lonlat[node])

    def _is_beyond(self, node: int) -> bool:
        box = self.loaded
        longitude, latitude = self.ground.graph.network.node_lonlat[node].tolist()
        return not (box.west < longitude < box.east and box.south < latitude < box.north)
