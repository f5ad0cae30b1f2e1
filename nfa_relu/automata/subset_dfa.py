"""An automaton determinised on demand, for searches that take many thousands of steps.

Subsets are in whichever form is quickest: numbers where the automaton is small, else sorted tuples.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import getitem, or_
from typing import Any, NamedTuple

from nfa_relu.automata.nfa import NFA
from nfa_relu.automata.subsets import Targets

_FEW_STATES = 4
_MOST_STATES_IN_A_MASK = 400
_MOST_BITS_IN_A_ROW = 8_192


class SubsetDfa(NamedTuple):
    start: Any
    row: Callable[[Any], Sequence[Any]]  # the subset that each symbol leads to
    rejects: Callable[[Any], bool]
    cost: int  # of one step on one symbol; 0 if it is the size of the subset


def fits_a_mask(nfa: NFA, alphabet: Sequence[str]) -> bool:
    size = len(nfa.states)
    return size <= _MOST_STATES_IN_A_MASK and size * len(alphabet) <= _MOST_BITS_IN_A_ROW


def subset_dfa(nfa: NFA, alphabet: Sequence[str]) -> SubsetDfa:
    return bit_masks(nfa, alphabet) if fits_a_mask(nfa, alphabet) else _tuples(nfa, alphabet)


def _tuples(nfa: NFA, alphabet: Sequence[str]) -> SubsetDfa:
    """They take a fraction of the memory of sets, and need no work for a single state."""
    moves = nfa.moves
    tables = [moves.targets[nfa.symbol_index[s]] if s in nfa.symbol_index else Targets() for s in alphabet]
    look_ups, nothing = [table.__getitem__ for table in tables], frozenset[int]()
    finders = [table.get for table in tables]

    def row(active: tuple[int, ...]) -> list[tuple[int, ...]]:
        if moves.epsilon or len(active) > _FEW_STATES:
            return [tuple(sorted(moves.close(nothing.union(*map(find, active))))) for find in look_ups]
        following = []
        for find in finders:
            moved: tuple[int, ...] = ()
            for state in active:
                if not (targets := find(state)):
                    continue
                # One state's targets are sorted already, as the edges are.
                if not moved or moved[-1] < targets[0]:
                    moved += targets
                elif targets[-1] < moved[0]:
                    moved = targets + moved
                else:
                    moved = tuple(sorted({*moved, *targets}))
            following.append(moved)
        return following

    return SubsetDfa(tuple(sorted(moves.start)), row, moves.accepting.isdisjoint, 0)


class _ByteTable(dict[int, int]):
    """For eight states: the union of their rows, for each byte that says which of them are active."""

    def __missing__(self, byte: int) -> int:
        self[byte] = union = self[byte & -byte] | self[byte & (byte - 1)]
        return union


def _closures(size: int, epsilon_moves: list[tuple[int, int]]) -> list[int]:
    """Warshall's algorithm, over just the states that have an ε-move."""
    closures = [1 << state for state in range(size)]
    for source, target in epsilon_moves:
        closures[source] |= 1 << target
    sources = {source for source, _ in epsilon_moves}
    for middle in sources.intersection(target for _, target in epsilon_moves):
        for source in sources:
            if closures[source] >> middle & 1:
                closures[source] |= closures[middle]
    return closures


def bit_masks(nfa: NFA, alphabet: Sequence[str], backwards: bool = False) -> SubsetDfa:
    """One look-up steps eight states on every symbol at once. `backwards` reverses the automaton."""
    size, (sources, symbols, targets) = len(nfa.states), nfa.edges
    initial, accepting = nfa.initial, nfa.accepting
    if backwards:
        sources, targets, initial, accepting = targets, sources, accepting, initial
    edges, epsilon = list(zip(sources, symbols, targets, strict=True)), len(nfa.alphabet)
    closures = _closures(size, [(i, j) for i, a, j in edges if a == epsilon] if nfa.has_epsilon else [])
    shifts = range(0, size * len(alphabet), size)
    shift_of = list(map(dict(zip(alphabet, shifts, strict=True)).__getitem__, nfa.alphabet))
    rows = [0] * size
    for source, symbol, target in edges:
        if symbol != epsilon:
            rows[source] |= closures[target] << shift_of[symbol]
    bytes_of_one_state = (0, 1, 2, 4, 8, 16, 32, 64, 128)
    tables = [
        _ByteTable(zip(bytes_of_one_state, (0, *rows[first : first + 8]), strict=False))
        for first in range(0, size, 8)
    ]
    full, width = (1 << size) - 1, len(tables)

    def row(active: int) -> list[int]:
        union = reduce(or_, map(getitem, tables, active.to_bytes(width, "little")))
        return [union >> shift & full for shift in shifts]

    start = reduce(or_, [closures[nfa.state_index[state]] for state in initial], 0)
    ends = mask(map(nfa.state_index.__getitem__, accepting))
    return SubsetDfa(start, row, lambda active: not active & ends, 1 + width // 4)


def mask(states: Iterable[int]) -> int:
    return sum([1 << state for state in states])
