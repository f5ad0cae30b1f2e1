"""The ε-closure as a short, fixed list of sparse layers, so that no step has to ask "has it settled?".

Repeating `s + E·s` takes as many rounds as the longest ε-chain, and one folded matrix has the square
of a chain's length in weights. Eliminating states as in Gaussian elimination avoids both: a chain of
n states becomes about 2·log n layers, with about 2n weights in all.
"""

import math
from collections import defaultdict
from collections.abc import Iterable

# Source, target, and how many ε-paths the link stands for: infinitely many through a cycle.
Link = tuple[int, int, float]


def closure_layers(moves: Iterable[tuple[int, int]]) -> list[list[Link]]:
    """Layers such that applying `s ← s + L·s` for each in turn closes `s`, counting each path once."""
    moves = list(moves)
    leader = _cycle_leaders(moves)
    forward: dict[int, dict[int, float]] = defaultdict(dict)
    backward: dict[int, set[int]] = defaultdict(set)

    def join(source: int, target: int, ways: float) -> None:
        forward[source][target] = forward[source].get(target, 0) + ways
        backward[target].add(source)

    for source, target in moves:
        if (i := leader.get(source, source)) != (j := leader.get(target, target)):
            join(i, j, math.inf if j in leader else 1)
    pushes: list[list[Link]] = [[(state, first, math.inf) for state, first in leader.items()]]
    pulls: list[list[Link]] = [[(first, state, 1) for state, first in leader.items() if state != first]]
    remaining = sorted(forward.keys() | backward.keys())
    while remaining:
        push: list[Link] = []
        pull: list[Link] = []
        neighbours: set[int] = set()
        for state in remaining:
            before, after = backward[state], forward[state]
            if state in neighbours or len(before) * len(after) > len(before) + len(after):
                continue
            neighbours.update(before, after)
            for target, ways in after.items():
                push.append((state, target, ways))
                backward[target].remove(state)
            for source in before:
                ways_in = forward[source].pop(state)
                pull.append((source, state, ways_in))
                for target, ways in after.items():
                    join(source, target, ways_in * ways)
            del backward[state], forward[state]
        pushes.append(push)
        pulls.append(pull)
        remaining = [state for state in remaining if forward.get(state) or backward.get(state)]
    return [layer for layer in pushes + pulls[::-1] if layer]


def _cycle_leaders(moves: list[tuple[int, int]]) -> dict[int, int]:
    """For each state on an ε-cycle, the state that stands for its whole component."""
    if not moves:
        return {}
    import networkx as nx  # slow to import, and only ε-moves need it

    graph = nx.DiGraph(moves)
    leader: dict[int, int] = {}
    for component in nx.strongly_connected_components(graph):
        first = min(component)
        if len(component) > 1 or graph.has_edge(first, first):
            leader |= dict.fromkeys(component, first)
    return leader
