"""Which weights are positive: all that a verdict depends on."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from nfa_relu.automata.subsets import Moves, Targets, target_tables
from nfa_relu.network.closure import Link, closure_layers

Ints = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Wiring:
    """Edges as three columns on the host. The symbol `symbols` is ε."""

    states: int
    symbols: int
    source: Ints
    symbol: Ints
    target: Ints
    initial: Ints
    accepting: Ints

    @cached_property
    def is_epsilon(self) -> NDArray[np.bool_]:
        return np.equal(self.symbol, self.symbols)

    @cached_property
    def closure(self) -> list[list[Link]]:
        return closure_layers(zip(*self._epsilon_moves, strict=True))

    @cached_property
    def moves(self) -> Moves:
        tables = [_LazyTargets(self, symbol) for symbol in range(self.symbols)]
        sources, targets = self._epsilon_moves
        epsilon = target_tables(sources, [0] * len(sources), targets, 1)
        return Moves([*tables, *epsilon], self.initial.tolist(), self.accepting.tolist())

    @cached_property
    def _epsilon_moves(self) -> tuple[list[int], list[int]]:
        return self.source[self.is_epsilon].tolist(), self.target[self.is_epsilon].tolist()

    @cached_property
    def cells(self) -> Ints:
        """Each edge's place in a table of states by symbols. The edges come sorted by it."""
        return self.source * (self.symbols + 1) + self.symbol


class _LazyTargets(Targets):
    """Looked up when first needed, because words may reach few of many states."""

    def __init__(self, wiring: Wiring, symbol: int) -> None:
        self._cells, self._targets = wiring.cells.data, wiring.target.data
        self._width, self._symbol = wiring.symbols + 1, symbol

    def __missing__(self, state: int) -> tuple[int, ...]:
        cell = state * self._width + self._symbol
        first, end = bisect_left(self._cells, cell), bisect_right(self._cells, cell)
        found = self[state] = tuple(self._targets[first:end].tolist())
        return found
