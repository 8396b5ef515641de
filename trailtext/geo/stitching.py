"""Joins the ways of a route, in any order and direction, into one line with miles.

No way is dropped, since a fire beside any of them matters. Gaps add no miles. Nor do side
branches, which keep the mile at which they leave the main line.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import compress, pairwise

import numpy as np

from layers_store.features import Floats
from trailtext.geo.calibration import Calibrated
from trailtext.geo.earth import to_space
from trailtext.geo.shapes import miles_along

BRANCH_STEP_MILES = 2e-6  # not zero, which would mean a gap
TOUCHING_MILES = 0.02

Node = tuple[float, float]
Graph = dict[Node, dict[int, Node]]  # the edges at each node, and where each leads


def stitch(ways: Sequence[Sequence[Node]], *, is_loop: bool = False) -> Calibrated:
    """Mile 0 is the southern end, or the western if the route runs more east than north."""
    edges = _edges(ways)
    edges, spurs = _ring_and_spurs(edges) if is_loop else (edges, [])
    if not edges:
        raise ValueError("the route has no ways")
    main, branches = _in_order(_strands(edges))
    branches += _strands(spurs)
    east, north = main[-1][-1] - main[0][0]
    if (north if abs(north) >= abs(east) * np.cos(np.radians(main[0][0, 1])) else east) < 0:
        main = [strand[::-1] for strand in reversed(main)]
    lonlat = np.concatenate(main)
    steps = np.concatenate([_steps(strand) for strand in main])
    space = to_space(lonlat)
    forks = [_fork(space, branch) for branch in branches]
    places, detours, detour_steps = [], [np.empty((0, 2))], [np.empty(0)]
    for fork, branch in zip(forks, branches, strict=True):
        places += [fork + 1] * (len(branch) + 1)
        detours.append(np.vstack([branch, lonlat[fork]]))
        detour_steps.append(np.array([0, *[BRANCH_STEP_MILES] * (len(branch) - 1), 0]))
    at = np.array(places, int)
    return Calibrated(
        np.insert(lonlat, at, np.concatenate(detours), 0),
        np.insert(steps, at, np.concatenate(detour_steps)).cumsum(),
    )


def _edges(ways: Sequence[Sequence[Node]]) -> list[Floats]:
    """Each way once, cut wherever another ends on it."""
    lines = {min(line, line[::-1]) for way in ways if len(line := _without_repeats(way)) > 1}
    ends = Counter(end for line in lines for end in (line[0], line[-1]))
    edges = []
    for line in sorted(lines):
        # Where it only touches its own end, and one other way goes on, there is no junction.
        own = {end for end in (line[0], line[-1]) if ends[end] == 2}
        cuts = {at for at, node in enumerate(line) if node in ends and node not in own}
        cuts |= {0, len(line) - 1}
        rings = [(start, end) for start, end in pairwise(sorted(cuts)) if line[start] == line[end]]
        cuts |= {start + 1 for start, _ in rings}  # an edge needs two different ends
        edges += [np.array(line[start : end + 1]) for start, end in pairwise(sorted(cuts))]
    return edges


def _ring_and_spurs(edges: list[Floats]) -> tuple[list[Floats], list[Floats]]:
    """Or a loop would start at the tip of a spur. One with a gap has no ring, and is left whole."""
    ring, spurs = edges, list[Floats]()
    while True:
        meeting = Counter(tuple(end) for edge in ring for end in edge[[0, -1]])
        is_spur = [1 in (meeting[tuple(edge[0])], meeting[tuple(edge[-1])]) for edge in ring]
        if not any(is_spur):
            return (ring, spurs) if _length(ring) > _length(spurs) else (edges, [])
        spurs += compress(ring, is_spur)
        ring = [edge for edge, drops in zip(ring, is_spur, strict=True) if not drops]


def _length(edges: list[Floats]) -> float:
    return sum(float(miles_along(edge)[-1]) for edge in edges)


def _without_repeats(way: Sequence[Node]) -> tuple[Node, ...]:
    return tuple(node for at, node in enumerate(way) if at == 0 or node != way[at - 1])


def _strands(edges: list[Floats]) -> list[Floats]:
    """Take the path between the two farthest nodes out of the network, until nothing is left."""
    lengths = [float(miles_along(edge)[-1]) for edge in edges]
    graph: Graph = defaultdict(dict)
    for index, edge in enumerate(edges):
        start, end = tuple(edge[0]), tuple(edge[-1])
        graph[start][index], graph[end][index] = end, start
    strands = []
    for seed in list(graph):
        while graph[seed]:
            start, _ = _farthest(graph, lengths, seed)
            node, came_by = _farthest(graph, lengths, start)
            parts = [np.array([node])]
            while node != start:
                index = came_by[node]
                parts.append(
                    edges[index][1:] if tuple(edges[index][0]) == node else edges[index][-2::-1]
                )
                node = graph[node].pop(index)
                del graph[node][index]
            strands.append(np.concatenate(parts))
    return strands


def _farthest(graph: Graph, lengths: list[float], start: Node) -> tuple[Node, dict[Node, int]]:
    """Dijkstra's search: the last node reached, and the edge by which each node was."""
    came_by: dict[Node, int] = {}
    queue, last = [(0.0, start, -1)], start
    while queue:
        miles, node, edge = heapq.heappop(queue)
        if node not in came_by:
            came_by[node], last = edge, node
            for index, neighbour in graph[node].items():
                heapq.heappush(queue, (miles + lengths[index], neighbour, index))
    return last, came_by


def _in_order(strands: list[Floats]) -> tuple[list[Floats], list[Floats]]:
    """Grow the longest strand at both ends. What lies beside it, not beyond it, is a branch."""
    left = sorted(strands, key=lambda strand: miles_along(strand)[-1], reverse=True)
    main, branches = [left.pop(0)], []
    body = to_space(main[0])
    tips = to_space(np.array([strand[[0, -1]] for strand in left]).reshape(-1, 2, 2))
    while left:
        ends = to_space([main[0][0], main[-1][-1]])
        apart = np.linalg.norm(tips[:, :, None] - ends, axis=-1)
        index, tip, end = (int(at) for at in np.unravel_index(apart.argmin(), apart.shape))
        strand = left.pop(index)
        beside = np.linalg.norm(body - tips[index, tip], axis=1).min()
        tips = np.delete(tips, index, 0)
        # A long strand is trail wherever it starts: the main line may have ended up a spur.
        gap = apart[index, tip, end]
        if gap > max(2 * beside + TOUCHING_MILES, miles_along(strand)[-1] / 10):
            branches.append(strand)
            continue
        main.insert(len(main) if end else 0, strand if tip != end else strand[::-1])
        body = np.vstack([body, to_space(strand)])
    return main, branches


def _steps(strand: Floats) -> Floats:
    return np.append(0, np.maximum(np.diff(miles_along(strand)), BRANCH_STEP_MILES))


def _fork(main_space: Floats, branch: Floats) -> int:
    apart = [np.linalg.norm(main_space - tip, axis=1) for tip in to_space(branch[[0, -1]])]
    return int(np.minimum(*apart).argmin())
