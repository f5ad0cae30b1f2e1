"""Do two automata accept the same words? Decided exactly, or not at all.

Two exact searches take turns, since each is quick where the other is slow. Hopcroft and Karp's test is
linear in the size of the subset DFAs. The antichain search of De Wulf, Doyen, Henzinger and Raskin often
avoids building those DFAs at all, and is the one that finds the shortest words.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import getitem, or_
from typing import Any, Literal, NamedTuple

from nfa_relu.automata.nfa import NFA
from nfa_relu.automata.subsets import Subset, Targets
from nfa_relu.errors import InputError, quote

DEFAULT_BUDGET = 10_000_000
_STEP_COST = 10  # a step on two small subsets takes about as long as ten active states do
_HEAD_START = 3_000  # of the antichain search, which is all that most pairs need
_TURN = 2_000
_ANTICHAIN_SHARE = 0.05
_ANTICHAIN_LENGTH = 16  # forgetting older subsets only prunes less, and keeps each step's cost bounded
_FEW_STATES = 4
_MOST_STATES_IN_A_MASK = 400
_MOST_BITS_IN_A_ROW = 8_192

Verdict = Literal["equal", "different", "undecided"]
_Word = tuple[str, ...]
_Trail = tuple["_Trail", str] | None  # a word, last symbol first, sharing its prefix with others


@dataclass(frozen=True)
class Comparison:
    """`only_first` is a shortest word that only the first automaton accepts, and the other way round.

    With `complete` false the budget ran out, so None means "not found" rather than "there is none".
    """

    verdict: Verdict
    only_first: tuple[str, ...] | None = None
    only_second: tuple[str, ...] | None = None
    complete: bool = True

    @property
    def counterexample(self) -> tuple[str, ...] | None:
        """A shortest word on which the two differ."""
        words = [word for word in (self.only_first, self.only_second) if word is not None]
        return min(words, key=len, default=None)


class _Search:
    """A generator that yields the cost of each step, run for so much at a time."""

    def __init__(self, steps: Generator[int, None, Any]) -> None:
        self._steps = steps
        self.done = False
        self.result: Any = None

    def run(self, allowance: float) -> int:
        spent = 0
        try:
            while spent < allowance and not self.done:
                spent += next(self._steps)
        except StopIteration as end:
            self.done, self.result = True, end.value
        return spent


def compare(first: NFA, second: NFA, budget: int = DEFAULT_BUDGET) -> Comparison:
    """Compare two languages. `budget` bounds the states visited, and with them time and memory."""
    for automaton in (first, second):
        if not isinstance(automaton, NFA):
            raise InputError(f"compare takes two NFAs, not {quote(automaton)}.")
    if _same_diagram(first, second):
        return Comparison("equal")
    equality = _Search(_same_language(first, second))
    ways = _Search(_word_only_in(first, second)), _Search(_word_only_in(second, first))
    left = budget - sum(way.run(min(_HEAD_START, budget / 2)) for way in ways)
    while left > 0 and not (equality.done or all(way.done for way in ways) or _any_found(ways)):
        left -= equality.run(min(_TURN, left)) + sum(way.run(_TURN * _ANTICHAIN_SHARE / 2) for way in ways)
    if equality.result:
        return Comparison("equal")
    if equality.done:
        left = budget  # they differ, so the words are worth a budget of their own
    while left > 0 and not all(way.done for way in ways):
        left -= sum(way.run(min(_TURN, left)) for way in ways)
    complete = all(way.done for way in ways)
    verdict: Verdict = "different" if _any_found(ways) else "equal" if complete else "undecided"
    return Comparison(verdict, ways[0].result, ways[1].result, complete)


def _same_diagram(first: NFA, second: NFA) -> bool:
    """Alike but for the order of states and symbols, as after a round trip through another format."""
    parts = (
        (getattr(first, part), getattr(second, part)) for part in ("initial", "accepting", "transitions")
    )
    return all(len(ours) == len(theirs) and set(ours) == set(theirs) for ours, theirs in parts)


def _any_found(ways: Sequence[_Search]) -> bool:
    return any(way.result is not None for way in ways)


def _word_only_in(inside: NFA, outside: NFA) -> Generator[int, None, _Word | None]:
    """Breadth first over pairs of subsets, for a shortest word that only `inside` accepts.

    A state of `inside` is dropped if it was met before beside a subset of the present set of `outside`:
    whatever that smaller set rejects from here on was in reach already, by a word no longer than this.
    """
    ours, theirs = inside.moves, outside.moves
    symbols = [(symbol, a, outside.symbol_index.get(symbol)) for a, symbol in enumerate(inside.alphabet)]
    met_beside: dict[Subset, set[int]] = {}
    antichains: dict[int, deque[Subset]] = defaultdict(lambda: deque(maxlen=_ANTICHAIN_LENGTH))
    nothing: Subset = frozenset()
    level: list[tuple[Subset, Subset, _Trail]] = [(ours.start, theirs.start, None)]
    while level:
        for left, right, trail in level:
            if ours.is_accepting(left) and not theirs.is_accepting(right):
                return tuple(_symbols_of(trail))[::-1]
        following: list[tuple[Subset, Subset, _Trail]] = []
        for left, right, trail in sorted(level, key=lambda pair: len(pair[1])):
            met = met_beside.get(right, nothing)
            fresh = frozenset([q for q in left - met if not any(map(right.issuperset, antichains[q]))])
            if not fresh:
                continue
            met_beside.setdefault(right, set()).update(fresh)
            for state in fresh:
                antichains[state].appendleft(right)
            cost = 0
            for symbol, a, b in symbols:
                if moved := ours.step(fresh, a):
                    beside = nothing if b is None else theirs.step(right, b)
                    following.append((moved, beside, (trail, symbol)))
                    cost += _STEP_COST + 3 * len(moved) + len(beside)
            yield cost + _STEP_COST + len(symbols) * (1 + len(fresh) // 4)
        level = following
    return None


def _symbols_of(trail: _Trail) -> Iterator[str]:
    while trail is not None:
        trail, symbol = trail
        yield symbol


def _same_language(first: NFA, second: NFA) -> Generator[int, None, bool]:
    """Hopcroft and Karp's test: merge the subsets that must agree, so that few pairs are visited."""
    alphabet = tuple(dict.fromkeys(first.alphabet + second.alphabet))
    left_start, left_row, left_rejects, left_cost = _subset_dfa(first, alphabet)
    right_start, right_row, right_rejects, right_cost = _subset_dfa(second, alphabet)
    left_class: dict[Any, int] = {}
    right_class: dict[Any, int] = {}
    parent: list[int] = []

    def root(node: int) -> int:
        while parent[node] != node:
            parent[node] = node = parent[parent[node]]
        return node

    lefts, rights = [left_start], [right_start]  # a queue of pairs, which grows as it is read
    for left, right in zip(lefts, rights, strict=True):
        new = len(parent)
        i, j = left_class.setdefault(left, new), right_class.setdefault(right, new)
        if new in (i, j):  # a subset not met before joins the class of the other
            parent.append(j if i == new else i)
        elif i == j or (i := root(i)) == (j := root(j)):
            continue
        else:
            parent[j] = i
        if left_rejects(left) != right_rejects(right):
            return False
        lefts += left_row(left)
        rights += right_row(right)
        yield _STEP_COST + len(alphabet) * ((left_cost or len(left)) + (right_cost or len(right)) + 2)
    return True


class _SubsetDfa(NamedTuple):
    """An automaton determinised on demand, with subsets in whichever form is quickest for it."""

    start: Any
    row: Callable[[Any], Sequence[Any]]  # the subset that each symbol leads to
    rejects: Callable[[Any], bool]
    cost: int  # of one step on one symbol; 0 if it is the size of the subset


def _subset_dfa(nfa: NFA, alphabet: Sequence[str]) -> _SubsetDfa:
    size = len(nfa.states)
    if size <= _MOST_STATES_IN_A_MASK and size * len(alphabet) <= _MOST_BITS_IN_A_ROW:
        return _bit_masks(nfa, alphabet)
    return _sets(nfa, alphabet)


def _sets(nfa: NFA, alphabet: Sequence[str]) -> _SubsetDfa:
    """Sorted tuples, which take a fraction of the memory of sets and need no work for a single state."""
    moves = nfa.moves
    tables = [moves.targets[nfa.symbol_index[s]] if s in nfa.symbol_index else Targets() for s in alphabet]
    look_ups, nothing = [table.__getitem__ for table in tables], frozenset[int]()

    def row(active: tuple[int, ...]) -> list[Sequence[int]]:
        if moves.epsilon or len(active) > _FEW_STATES:
            return [tuple(sorted(moves.close(nothing.union(*map(find, active))))) for find in look_ups]
        following = []
        for table in tables:
            moved: Sequence[int] = ()
            for state in active:
                if state in table:  # one state's targets are sorted already, as the edges are
                    moved = tuple(sorted({*moved, *table[state]})) if moved else table[state]
            following.append(moved)
        return following

    return _SubsetDfa(tuple(sorted(moves.start)), row, moves.accepting.isdisjoint, 0)


class _ByteTable(dict[int, int]):
    """For eight states: the union of their rows, for each byte that says which of them are active."""

    def __init__(self, rows: list[int]) -> None:
        super().__init__({0: 0} | {1 << bit: row for bit, row in enumerate(rows)})

    def __missing__(self, byte: int) -> int:
        self[byte] = union = self[byte & -byte] | self[byte & (byte - 1)]
        return union


def _bit_masks(nfa: NFA, alphabet: Sequence[str]) -> _SubsetDfa:
    """A subset is a number, and one look-up steps eight states on every symbol at once."""
    moves, size = nfa.moves, len(nfa.states)

    def mask(states: Subset) -> int:
        return sum(1 << state for state in states)

    closures = [mask(moves.close(frozenset([state]))) for state in range(size)]
    shift_of = {symbol: size * place for place, symbol in enumerate(alphabet)}
    rows = [0] * size
    for symbol, table in zip(nfa.alphabet, moves.targets, strict=True):
        for source, targets in table.items():
            rows[source] |= reduce(or_, map(closures.__getitem__, targets)) << shift_of[symbol]
    tables = [_ByteTable(rows[start : start + 8]) for start in range(0, size, 8)]
    shifts, full, width = list(shift_of.values()), (1 << size) - 1, len(tables)

    def row(active: int) -> list[int]:
        union = reduce(or_, map(getitem, tables, active.to_bytes(width, "little")))
        return [union >> shift & full for shift in shifts]

    accepting = mask(moves.accepting)
    return _SubsetDfa(mask(moves.start), row, lambda active: not active & accepting, 1 + width // 4)
