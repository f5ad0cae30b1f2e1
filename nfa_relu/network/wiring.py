"""Which weights are positive: all that a verdict depends on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from nfa_relu.automata.subsets import Moves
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
        sources, targets = self.source[self.is_epsilon], self.target[self.is_epsilon]
        return closure_layers(zip(sources.tolist(), targets.tolist(), strict=True))

    @cached_property
    def moves(self) -> Moves:
        edges = zip(self.source.tolist(), self.symbol.tolist(), self.target.tolist(), strict=True)
        return Moves(edges, self.symbols, self.initial.tolist(), self.accepting.tolist())
