"""Sets of active states, and the subset DFA, built only as far as it is asked for.

A subset is a frozenset rather than a bit mask: its cost follows the number of active states, so a
large DFA is as cheap to step as a small one.
"""

from collections.abc import Iterable, Iterator
from itertools import repeat

Subset = frozenset[int]

_NONE: Subset = frozenset()
_NO_TARGETS = repeat(())


class Moves:
    """How the active set changes. States and symbols are numbers; the symbol `symbols` is ε."""

    def __init__(
        self,
        edges: Iterable[tuple[int, int, int]],
        symbols: int,
        initial: Iterable[int],
        accepting: Iterable[int],
    ) -> None:
        self.targets: list[dict[int, list[int]]] = [{} for _ in range(symbols + 1)]
        for source, symbol, target in edges:
            self.targets[symbol].setdefault(source, []).append(target)
        self.epsilon = self.targets.pop()
        self._epsilon_sources = frozenset(self.epsilon)
        self.accepting = frozenset(accepting)
        self.start = self.close(frozenset(initial))

    def epsilon_rounds(self, active: Subset) -> Iterator[Subset]:
        """The states that one ε-move adds to `active`, then those that a second adds, and so on."""
        closed, frontier = set(active), active & self._epsilon_sources
        while frontier := _NONE.union(*map(self.epsilon.get, frontier, _NO_TARGETS)) - closed:
            closed |= frontier
            yield frontier

    def close(self, active: Subset) -> Subset:
        """`active` and every state that ε-moves reach from it."""
        return (
            active if self._epsilon_sources.isdisjoint(active) else active.union(*self.epsilon_rounds(active))
        )

    def move(self, active: Subset, symbol: int) -> Subset:
        """Where the symbol leads, before any ε-move."""
        return _NONE.union(*map(self.targets[symbol].get, active, _NO_TARGETS))

    def step(self, active: Subset, symbol: int) -> Subset:
        moved = self.move(active, symbol)
        return self.close(moved) if self.epsilon else moved

    def is_accepting(self, active: Subset) -> bool:
        return not self.accepting.isdisjoint(active)


def subset_rows(moves: Moves) -> Iterator[tuple[Subset, list[int]]]:
    """The subset DFA, breadth first: each subset, and the number of the subset that each symbol leads to."""
    found = [moves.start]
    number = {moves.start: 0}
    for subset in found:
        row = []
        for symbol in range(len(moves.targets)):
            following = moves.step(subset, symbol)
            if following not in number:
                number[following] = len(found)
                found.append(following)
            row.append(number[following])
        yield subset, row
