"""The automaton itself: frozen, and checked once, when it is made."""

from __future__ import annotations

import math
import re
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from types import MappingProxyType
from typing import Any, NamedTuple, Self

from nfa_relu.automata.subsets import Moves, Subset, target_tables
from nfa_relu.errors import InputError, check_limit, quote

EPSILON = ""
MAX_STATES = 200_000
MAX_SYMBOLS = 10_000
MAX_TRANSITIONS = 2_000_000
MAX_NAME_LENGTH = 1_000
MAX_COORDINATE = 10_000_000

Word = str | Sequence[str]
Transition = tuple[str, str, str]
Point = tuple[float, float]

# XML cannot hold these, so a name with one could be neither saved nor drawn.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Edges(NamedTuple):
    """The transitions by number, as three columns. The symbol `len(alphabet)` is ε."""

    source: array[int]
    symbol: array[int]
    target: array[int]


@dataclass(frozen=True, init=False, eq=False)
class Draft:
    """An automaton that may still lack states or a start state, as while it is being drawn.

    Transitions are sorted by source, symbol and target, so their given order never matters.
    Positions are screen pixels (y grows downwards) and take no part in equality.
    """

    states: tuple[str, ...]
    alphabet: tuple[str, ...]
    transitions: tuple[Transition, ...]
    initial: tuple[str, ...]
    accepting: tuple[str, ...]
    positions: Mapping[str, Point] = field(repr=False)

    def __init__(
        self,
        states: Iterable[str],
        alphabet: Iterable[str],
        transitions: Iterable[Sequence[str]],
        initial: Iterable[str],
        accepting: Iterable[str],
        positions: Mapping[str, Sequence[float]] | None = None,
    ) -> None:
        self.state_index: dict[str, int]
        self.symbol_index: dict[str, int]
        self.edges: Edges
        index = _numbered([states] if isinstance(states, str) else states, "state", MAX_STATES)
        symbols = _numbered(alphabet, "symbol", MAX_SYMBOLS)
        edges = _number_edges(transitions, index, symbols)
        names, labels = tuple(index), (*symbols, EPSILON)
        vars(self).update(
            states=names,
            alphabet=tuple(symbols),
            transitions=tuple([(names[i], labels[a], names[j]) for i, a, j in zip(*edges, strict=True)]),
            initial=_chosen(initial, index, "start"),
            accepting=_chosen(accepting, index, "accepting"),
            positions=MappingProxyType(_points({} if positions is None else positions, index)),
            state_index=index,
            symbol_index=symbols,
            edges=edges,
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Draft) and self._identity == other._identity

    def __hash__(self) -> int:
        return self._hash

    @property
    def _identity(self) -> tuple[object, ...]:
        return self.states, self.alphabet, self.transitions, self.initial, self.accepting

    @cached_property
    def _hash(self) -> int:
        return hash(self._identity)

    def parts(self) -> dict[str, Any]:
        """The keyword arguments that make this automaton."""
        return {part.name: getattr(self, part.name) for part in fields(self)} | {
            "positions": dict(self.positions)
        }

    def replace(self, **changes: Any) -> Self:
        """A copy with some parts changed, checked again."""
        return type(self)(**self.parts() | changes)

    def finished(self) -> NFA:
        """This draft as an NFA. Raises `UnfinishedError` if it cannot run yet."""
        return self if isinstance(self, NFA) else NFA(**self.parts())

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        return type(self), tuple(self.parts().values())

    @property
    def has_epsilon(self) -> bool:
        return len(self.alphabet) in self.edges.symbol

    @property
    def is_deterministic(self) -> bool:
        """One start state, no ε-moves, and at most one move for each state and symbol."""
        choices = set(zip(self.edges.source, self.edges.symbol, strict=True))
        return len(self.initial) == 1 and not self.has_epsilon and len(choices) == len(self.transitions)

    def _repr_svg_(self) -> str | None:
        from nfa_relu.views.export import notebook_svg

        return notebook_svg(self)


class UnfinishedError(InputError):
    """The automaton is sound but cannot run yet. `draft` can be opened in the editor."""

    def __init__(self, message: str, draft: Draft | None = None) -> None:
        super().__init__(message)
        self.draft = draft


class NFA(Draft):
    """A nondeterministic finite automaton with ε-moves (the symbol `""`) and one or more start states."""

    def __init__(
        self,
        states: Iterable[str],
        alphabet: Iterable[str],
        transitions: Iterable[Sequence[str]],
        initial: Iterable[str],
        accepting: Iterable[str],
        positions: Mapping[str, Sequence[float]] | None = None,
    ) -> None:
        super().__init__(states, alphabet, transitions, initial, accepting, positions)
        if not self.initial:
            lacking = "start state" if self.states else "states"
            raise UnfinishedError(f"The automaton has no {lacking}.", Draft(**self.parts()))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("An NFA cannot be changed; nfa.replace(...) makes a changed copy.")

    @staticmethod
    def from_regex(pattern: str, alphabet: Iterable[str] = ()) -> NFA:
        """The automaton of a regular expression; `alphabet` adds symbols that it does not mention."""
        from nfa_relu.automata.regex import compile_regex

        return compile_regex(pattern, alphabet)

    @staticmethod
    def from_automata_lib(automaton: Any) -> NFA:
        """From an NFA or a DFA of automata-lib."""
        from nfa_relu.automata import interop

        return interop.from_automata_lib(automaton)

    @staticmethod
    def from_networkx(graph: Any) -> NFA:
        """From a graph with the attributes that `to_networkx` writes."""
        from nfa_relu.automata import interop

        return interop.from_networkx(graph)

    def to_automata_lib(self) -> Any:
        from nfa_relu.automata import interop

        return interop.to_automata_lib(self)

    def to_networkx(self) -> Any:
        from nfa_relu.automata import interop

        return interop.to_networkx(self)

    def to_regex(self) -> str:
        """A pattern that `from_regex` reads as the same language."""
        from nfa_relu.automata.to_regex import to_regex

        return to_regex(self)

    @cached_property
    def moves(self) -> Moves:
        """The set semantics, on state and symbol numbers."""
        return Moves(
            target_tables(*self.edges, len(self.alphabet) + 1),
            [self.state_index[state] for state in self.initial],
            [self.state_index[state] for state in self.accepting],
        )

    def run(self, word: Word) -> Iterator[Subset]:
        """The numbers of the active states before the first symbol, and after each."""
        step, active = self.moves.step, self.moves.start
        yield active
        for symbol in map(self.symbol_index.get, checked_word(word)):
            active = frozenset() if symbol is None else step(active, symbol)
            yield active

    def accepts(self, word: Word) -> bool:
        """The verdict by sets of states: the reference for everything else."""
        for active in self.run(word):
            if not active:
                return False
        return self.moves.is_accepting(active)

    def unknown_symbols(self, word: Word) -> list[str]:
        """The symbols of `word` that are outside the alphabet, each once."""
        return [symbol for symbol in dict.fromkeys(word) if symbol not in self.symbol_index]


def checked_word(word: Word) -> Word:
    if isinstance(word, str) or (isinstance(word, Sequence) and all(isinstance(s, str) for s in word)):
        return word
    raise InputError(f"A word is a string or a sequence of strings, not {quote(word)}.")


def _listed(values: Any, what: str) -> list[Any]:
    if not isinstance(values, Iterable):
        raise InputError(f"The {what} must be a list, not {quote(values)}.")
    # A set's order changes from run to run, and the order of states is the order of neurons.
    return sorted(values, key=str) if isinstance(values, set | frozenset) else list(values)


def _numbered(values: Iterable[str], what: str, limit: int) -> dict[str, int]:
    names = _listed(values, f"{what}s")
    check_limit(len(names), limit, f"{what}s")
    index: dict[str, int] = {}
    for name in names:
        if not isinstance(name, str):
            raise InputError(f"A {what} must be text, and {quote(name)} is not.")
        if not name:
            raise InputError(f"A {what} cannot be the empty string.")
        if name in index:
            raise InputError(f"The {what} {quote(name)} is listed twice.")
        if _UNPRINTABLE.search(name):
            raise InputError(f"The {what} {quote(name)} holds a character that cannot be printed.")
        check_limit(len(name), MAX_NAME_LENGTH, f"characters in a {what}")
        index[name] = len(index)
    return index


def _number_edges(transitions: Any, states: dict[str, int], alphabet: dict[str, int]) -> Edges:
    rows = _listed(transitions, "transitions")
    check_limit(len(rows), MAX_TRANSITIONS, "transitions")
    symbols = alphabet | {EPSILON: len(alphabet)}
    size, row_size = len(states), len(states) * len(symbols)
    codes = []
    for row in rows:
        try:
            source, symbol, target = row
            codes.append(states[source] * row_size + symbols[symbol] * size + states[target])
        except (KeyError, TypeError, ValueError):
            raise InputError(f"Transition {len(codes) + 1}, {quote(row)}, {_fault(row, states)}.") from None
    codes = list(dict.fromkeys(sorted(codes)))
    return Edges(
        array("q", [code // row_size for code in codes]),
        array("q", [code % row_size // size for code in codes]),
        array("q", [code % size for code in codes]),
    )


def _fault(row: Any, states: dict[str, int]) -> str:
    if not isinstance(row, Sequence) or len(row) != 3 or not all(isinstance(part, str) for part in row):
        return "must be three strings: source, symbol and target"
    for state in (row[0], row[2]):
        if state not in states:
            return f"names {quote(state)}, which is not a state"
    return f"reads {quote(row[1])}, which is not in the alphabet"


def _chosen(values: Iterable[str], index: dict[str, int], role: str) -> tuple[str, ...]:
    names = [values] if isinstance(values, str) else _listed(values, f"{role} states")
    for name in names:
        if not isinstance(name, str) or name not in index:
            raise InputError(f"The {role} state {quote(name)} is not one of the states.")
    return tuple(sorted(set(names), key=index.__getitem__))


def _points(positions: Any, index: dict[str, int]) -> dict[str, Point]:
    if not isinstance(positions, Mapping):
        raise InputError(f"Positions must map each state to [x, y], and {quote(positions)} does not.")
    points = {}
    for name, point in positions.items():
        if name not in index:
            raise InputError(f"There is a position for {quote(name)}, which is not a state.")
        try:
            x, y = map(float, point)
        except (TypeError, ValueError, OverflowError):
            x = y = math.nan
        if not (abs(x) <= MAX_COORDINATE and abs(y) <= MAX_COORDINATE):
            raise InputError(
                f"The position of {quote(name)} must be two numbers within ±{MAX_COORDINATE:,}, "
                f"not {quote(point)}."
            )
        points[name] = (x, y)
    return points
