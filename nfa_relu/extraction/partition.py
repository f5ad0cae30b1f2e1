"""The equivalence check of Weiss, Goldberg and Yahav (2018).

The hypothesis is walked beside a partition of the hidden space, breadth first, one visit to each cell.
If two words share a cell but not a state of the hypothesis, the network is asked about a suffix that
tells those states apart. Either it contradicts the hypothesis, which is a counterexample, or it bears
it out, and the cell is split. Finding nothing is no proof: the partition may be too coarse.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nfa_relu.extraction.limits import Clock
from nfa_relu.extraction.lstar import Hypothesis
from nfa_relu.extraction.queries import PrefixTree
from nfa_relu.extraction.tables import Floats, Ints, Numbers, Table

# The first split cuts this many coordinates at once, so that the walk does not end after a few cells.
FIRST_SPLIT_COORDINATES = 10

Split = Callable[[Floats], Ints]


class Visit(NamedTuple):
    word: Numbers
    node: int
    state: int


class PartitionCheck:
    """The partition starts as one cell, and is kept from one hypothesis to the next."""

    def __init__(self, tree: PrefixTree, clock: Clock) -> None:
        self.tree, self.clock = tree, clock
        self.splits: dict[Numbers, Split] = {}  # a cell is the path of parts that leads to it
        self._cell: dict[int, Numbers] = defaultdict(tuple)

    def counterexample(self, hypothesis: Hypothesis) -> Numbers | None:
        table, suffixes, answers = hypothesis
        while True:
            wrong, clashes = self._walk(table)
            if wrong is not None or not clashes:
                return wrong
            trials = []
            for newcomer, others in clashes.values():
                telling = np.flatnonzero(answers[newcomer.state] != answers[others[0].state])
                column = min(telling, key=lambda column: len(suffixes[column]))
                trials += [(visit, column) for visit in (newcomer, *others)]
            ends = self.tree.follow((visit.node, suffixes[column]) for visit, column in trials)
            contradicted = [
                visit.word + suffixes[column]
                for (visit, column), end in zip(trials, ends, strict=True)
                if self.tree.verdict(end) != answers[visit.state, column]
            ]
            if contradicted:
                return min(contradicted, key=len)
            for cell, (newcomer, others) in clashes.items():
                self.clock.check()
                points = self.tree.points([visit.node for visit in (newcomer, *others)])
                self.splits[cell] = (
                    _widest_split(points, self.clock) if self.splits else _coordinate_split(points)
                )

    def _walk(self, hypothesis: Table) -> tuple[Numbers | None, dict[Numbers, tuple[Visit, list[Visit]]]]:
        """A word with the wrong verdict, or else the cells where two states of the hypothesis met."""
        moves, accepting = hypothesis.moves.tolist(), hypothesis.accepting.tolist()
        visitors: dict[Numbers, list[Visit]] = {}
        clashes: dict[Numbers, tuple[Visit, list[Visit]]] = {}
        level = [Visit((), 0, 0)]
        while level:
            self.clock.check()
            firsts = []
            for visit, cell in zip(level, self._cells([visit.node for visit in level]), strict=True):
                if self.tree.verdict(visit.node) != accepting[visit.state]:
                    return visit.word, {}
                earlier = visitors.setdefault(cell, [])
                if not earlier:
                    firsts.append(visit)
                if earlier and earlier[0].state != visit.state:
                    clashes.setdefault(cell, (visit, earlier))
                else:
                    earlier.append(visit)
            nodes = iter(self.tree.successors(visit.node for visit in firsts))
            level = [
                Visit((*visit.word, symbol), next(nodes), state)
                for visit in firsts
                for symbol, state in enumerate(moves[visit.state])
            ]
        return None, clashes

    def _cells(self, nodes: list[int]) -> list[Numbers]:
        """Each node remembers its cell, and only goes through the splits made since."""
        cell_of, stale = self._cell, nodes
        while stale := [node for node in stale if cell_of[node] in self.splits]:
            groups = defaultdict(list)
            for row, node in enumerate(stale):
                groups[cell_of[node]].append(row)
            points = self.tree.points(stale)
            for cell, rows in groups.items():
                for row, part in zip(rows, self.splits[cell](points[rows]).tolist(), strict=True):
                    cell_of[stale[row]] = (*cell, part)
        return [cell_of[node] for node in nodes]


def _coordinate_split(points: Floats) -> Split:
    """Cut halfway along the coordinates in which the first point is farthest from the mean of the rest."""
    point, mean = points[0], points[1:].mean(0)
    chosen = np.argsort(-abs(point - mean))[:FIRST_SPLIT_COORDINATES]
    middles, bits = (point + mean)[chosen] / 2, 1 << np.arange(len(chosen))
    return lambda states: (states[:, chosen] > middles) @ bits


def _widest_split(points: Floats, clock: Clock) -> Split:
    """Part the first point from the rest by the widest margin."""
    point, distances = points[0], ((points - points[0]) ** 2).sum(1)
    closest = points[1 + distances[1:].argmin()]

    def halfway(states: Floats) -> Ints:
        return np.where((states - (point + closest) / 2) @ (point - closest) > 0, 1, 0)

    # No margin is wider than the gap to the closest point, so where this plane will do it is an SVM's answer.
    if not halfway(points[1:]).any():
        return halfway
    with clock.paused():
        from sklearn.svm import SVC

    gamma = 1 / distances.max()
    svm = SVC(C=1e4, gamma=gamma, random_state=0).fit(points, np.arange(len(points)) == 0)
    vectors, weights, bias = svm.support_vectors_, svm.dual_coef_[0], svm.intercept_[0]

    def curved(states: Floats) -> Ints:
        # What svm.predict computes, without the checks that take ten times as long.
        kernel = np.exp(-gamma * ((states[:, None] - vectors) ** 2).sum(2))
        parts: Ints = (kernel @ weights + bias > 0).astype(np.int64)
        return parts

    # A point that is hemmed in defeats the SVM. The plane still parts it from one other, which is progress.
    return curved if np.ptp(curved(points)) else halfway
