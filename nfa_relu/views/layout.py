"""Where the states go: where they were drawn, or else where Graphviz puts them."""

import math
from functools import lru_cache
from itertools import combinations

import graphviz

from nfa_relu.automata.nfa import Draft, Point
from nfa_relu.views.graphviz_process import run_graphviz

MAX_DRAWN_STATES = 80
MAX_DRAWN_ARROWS = 320

_POINTS_PER_INCH = 72
_WIDEST_ROW = 1100  # pixels; a longer row of states would have to shrink until it cannot be read
_SPACING = 120
_FEW_ARROWS = 16


def state_pairs(draft: Draft) -> list[tuple[int, int]]:
    """The arrows: each pair of states with at least one move."""
    return list(dict.fromkeys(zip(draft.edges.source, draft.edges.target, strict=True)))


def is_drawable(draft: Draft) -> bool:
    return len(draft.states) <= MAX_DRAWN_STATES and len(state_pairs(draft)) <= MAX_DRAWN_ARROWS


def state_radius(name: str) -> float:
    return min(60, max(22, 4.2 * len(name) + 8))


def positions_of(draft: Draft) -> dict[str, Point]:
    """A position for every state. Those without one form a row below those that have one."""
    known = dict(draft.positions)
    if len(set(known.values())) < min(2, len(draft.states)):
        return tidy_positions(draft)
    left = min((x for x, _ in known.values()), default=0)
    below = max((y for _, y in known.values()), default=0) + _SPACING
    missing = [state for state in draft.states if state not in known]
    return known | {
        state: (left + i % 6 * _SPACING, below + i // 6 * _SPACING) for i, state in enumerate(missing)
    }


def ring_positions(draft: Draft) -> dict[str, Point]:
    """For when Graphviz fails."""
    turn = math.tau / max(1, len(draft.states))
    radius = _SPACING / turn + 40
    return {
        s: (-radius * math.cos(i * turn), -radius * math.sin(i * turn)) for i, s in enumerate(draft.states)
    }


def tidy_positions(draft: Draft) -> dict[str, Point]:
    radii = tuple(map(state_radius, draft.states))
    links = tuple((i, j) for i, j in state_pairs(draft) if i != j)
    starts = tuple(draft.state_index[state] for state in draft.initial)
    return dict(zip(draft.states, _lay_out(radii, links, starts), strict=True))


@lru_cache(maxsize=512)
def _lay_out(
    radii: tuple[float, ...], links: tuple[tuple[int, int], ...], starts: tuple[int, ...]
) -> list[Point]:
    """Ranks from left to right while they stay readable; springs for dense, long or ring-like graphs."""
    graph = graphviz.Digraph(
        graph_attr={
            "rankdir": "LR",
            "ranksep": "0.95",
            "nodesep": "0.9",
            "overlap": "scale",
            "sep": "+22",
            "mindist": "0.6",
        },
        node_attr={"shape": "circle", "label": "", "fixedsize": "true"},
        edge_attr={"len": f"{1.5 + len(links) / max(1, len(radii)) * 0.35:.2f}"},
    )
    # dot breaks cycles in the order of declaration, so the start states come first and end up leftmost.
    for state in dict.fromkeys([*starts, *range(len(radii))]):
        graph.node(str(state), width=str(2 * radii[state] / _POINTS_PER_INCH))
    graph.edges((str(i), str(j)) for i, j in links)
    pairs = {(min(link), max(link)) for link in links}
    if len(pairs) <= min(1.5 * len(radii), 100):
        points = _points(graph.source, "dot")
        runs_far_back = len(radii) <= 8 and any(points[i][0] - points[j][0] > 2 * _SPACING for i, j in links)
        if all(x <= _WIDEST_ROW for x, _ in points) and not runs_far_back:
            return points
    points = _points(graph.source, "neato")
    if len(pairs) <= _FEW_ARROWS and _crossings(points, pairs):  # springs can settle in a twist
        points = min(points, _points(graph.source, "circo"), key=lambda p: _crossings(p, pairs))
    return _turned_wide(points, starts[0] if starts else 0)


def _crossings(points: list[Point], pairs: set[tuple[int, int]]) -> int:
    places = [complex(*point) for point in points]

    def parts(line: tuple[int, int], ends: tuple[int, int]) -> bool:
        first, second = (
            (places[end] - places[line[0]]).conjugate() * (places[line[1]] - places[line[0]]) for end in ends
        )
        return first.imag * second.imag < 0

    return sum(parts(a, b) and parts(b, a) for a, b in combinations(pairs, 2))


def _points(dot: str, engine: str) -> list[Point]:
    lines = [line.split() for line in run_graphviz(dot, engine, "plain").decode().splitlines()]
    nodes = sorted((int(line[1]), float(line[2]), float(line[3])) for line in lines if line[0] == "node")
    top = max((y for _, _, y in nodes), default=0)
    return [(round(x * _POINTS_PER_INCH), round((top - y) * _POINTS_PER_INCH)) for _, x, y in nodes]


def _turned_wide(points: list[Point], start: int) -> list[Point]:
    """The same shape with its long axis level, as screens are, and the start on the left."""
    centre = sum(complex(*point) for point in points) / len(points)
    offsets = [complex(*point) - centre for point in points]
    axis = (sum(offset**2 for offset in offsets) or 1) ** 0.5
    turned = [offset * abs(axis) / axis for offset in offsets]
    stretch = -1.25 if turned[start].real > 0 else 1.25
    return [(round(stretch * point.real), round(point.imag)) for point in turned]
