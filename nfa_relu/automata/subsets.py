"""Sets of active states, and the subset DFA, built only as far as it is asked for.

A subset is a frozenset rather than a bit mask: its cost follows the number of active states, so a
large DFA is as cheap to step as a small one.
"""

from collections.abc import Iterable, Iterator, Sequence

Subset = frozenset[int]

_NONE: Subset = frozenset()


class Targets(dict[int, tuple[int, ...]]):
    """One symbol's targets, by state."""

    def __missing__(self, state: int) -> tuple[int, ...]:
        return ()


def target_tables(
    sources: Iterable[int], symbols: Iterable[int], targets: Iterable[int], count: int
) -> list[Targets]:
    """From edges sorted by source and symbol. Tuples, since thousands of lists set off the collector."""
    tables, listed, start = [Targets() for _ in range(count)], tuple(targets), 0
    table, state, read = Targets(), -1, -1  # of the run of edges that begins at `start`
    for place, (source, symbol) in enumerate(zip(sources, symbols, strict=True)):
        if source != state or symbol != read:
            table[state] = listed[start:place]
            table, state, read, start = tables[symbol], source, symbol, place
    table[state] = listed[start:]
    return tables


class Moves:
    """How the active set changes. `tables[symbol][state]` holds the targets; the last table is for ε."""

    def __init__(self, tables: Sequence[Targets], initial: Iterable[int], accepting: Iterable[int]) -> None:
        *self.targets, self.epsilon = tables
        self._look_ups = [table.__getitem__ for table in self.targets]
        self._epsilon_sources = frozenset(self.epsilon)
        self.accepting = frozenset(accepting)
        self.start = self.close(frozenset(initial))

    def epsilon_rounds(self, active: Subset) -> Iterator[Subset]:
        """The states that one ε-move adds to `active`, then those that a second adds, and so on."""
        closed, frontier, look_up = set(active), active, self.epsilon.__getitem__
        while frontier := _NONE.union(*map(look_up, frontier & self._epsilon_sources)) - closed:
            closed |= frontier
            yield frontier

    def close(self, active: Subset) -> Subset:
        """`active` and every state that ε-moves reach from it."""
        return (
            active if self._epsilon_sources.isdisjoint(active) else active.union(*self.epsilon_rounds(active))
        )

    def move(self, active: Subset, symbol: int) -> Subset:
        """Where the symbol leads, before any ε-move."""
        return _NONE.union(*map(self._look_ups[symbol], active))

    def step(self, active: Subset, symbol: int) -> Subset:
        moved = _NONE.union(*map(self._look_ups[symbol], active))  # `move`, without the cost of a call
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
