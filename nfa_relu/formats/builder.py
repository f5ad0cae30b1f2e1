"""What every reader fills in, and what readers and writers hand back."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from itertools import count, pairwise
from typing import Any, NamedTuple

from nfa_relu.automata.nfa import (
    EPSILON,
    MAX_COORDINATE,
    MAX_STATES,
    MAX_SYMBOLS,
    MAX_TRANSITIONS,
    NFA,
    Point,
    UnfinishedError,
)
from nfa_relu.errors import InputError, check_limit, quote

MAX_DEPTH = 100
_EXAMPLES_IN_A_NOTE = 6


class Loaded(NamedTuple):
    """An automaton, and a note for each choice that had to be made in reading it."""

    nfa: NFA
    notes: tuple[str, ...] = ()


class Written(NamedTuple):
    """A file, and a note for each thing that its format could not hold as it was."""

    data: bytes
    notes: tuple[str, ...] = ()


def some_of(values: Collection[str]) -> str:
    """The first few values, for a message."""
    shown = ", ".join(map(quote, list(values)[:_EXAMPLES_IN_A_NOTE]))
    hidden = len(values) - _EXAMPLES_IN_A_NOTE
    return f"{shown} and {hidden:,} more" if hidden > 0 else shown


def unused_name(name: str, taken: Collection[str]) -> str:
    return next(c for n in count(1) if (c := name if n == 1 else f"{name}_{n}") not in taken)


_MACHINES = {
    "a pushdown automaton": ("pda", "npda", "dpda", "pushdown"),
    "a Turing machine": ("turing", "turingbb", "tm", "dtm", "ntm"),
    "a Mealy machine": ("mealy",),
    "a Moore machine": ("moore",),
    "a grammar": ("grammar", "cfg"),
    "an L-system": ("lsystem",),
    "a pumping lemma exercise": ("regular pumping lemma", "context-free pumping lemma"),
}


def is_other_machine(kind: str) -> bool:
    return any(kind.lower() in kinds for kinds in _MACHINES.values())


def other_machine(kind: str, evidence: str = "") -> InputError:
    """The error for a sound file that holds something other than a finite automaton."""
    names = (name for name, kinds in _MACHINES.items() if kind.lower() in kinds)
    what = next(names, f"of the type {quote(kind)}")
    return InputError(f"This is {what}, not a finite automaton{f': {evidence}' if evidence else ''}.")


class _Added(NamedTuple):
    """The key of a state that the file does not have, inside a label of several symbols."""

    number: int


class Builder:
    """States are known by the file's own keys until `finish` gives each a distinct name."""

    def __init__(self) -> None:
        self.names: dict[Hashable, str] = {}
        self.alphabet: list[str] = []  # as the file declares it; symbols on moves are added at the end
        self.moves: list[tuple[Hashable, str, Hashable]] = []
        self.initial: list[Hashable] = []
        self.accepting: list[Hashable] = []
        self._positions: dict[Hashable, Point] = {}
        self._complements: list[tuple[Hashable, Collection[str], Hashable]] = []
        self._notes: dict[str, dict[str, None]] = {}

    def note(self, text: str, about: str | None = None) -> None:
        """Notes with the same text become one, which lists what they are about."""
        self._notes.setdefault(text, {}).update({} if about is None else {about: None})

    def add_state(self, key: Hashable, name: str, initial: bool = False, accepting: bool = False) -> None:
        if key in self.names:
            raise InputError(f"The state {quote(key)} is declared twice.")
        self.names[key] = name
        check_limit(len(self.names), MAX_STATES, "states")
        self.initial += [key] * initial
        self.accepting += [key] * accepting

    def add_states(self, names: Iterable[str]) -> None:
        """States that are known by their names, and may be mentioned more than once."""
        for name in dict.fromkeys(names):
            if name not in self.names:
                self.add_state(name, name)

    def place(self, key: Hashable, x: Any, y: Any) -> None:
        """A position is only a hint for drawing, so one that makes no sense is left out."""
        try:
            point = float(x), float(y)
        except (TypeError, ValueError, OverflowError):
            return
        if all(abs(value) <= MAX_COORDINATE for value in point):
            self._positions[key] = point

    def add_moves(self, source: Hashable, symbols: Iterable[str], target: Hashable) -> None:
        self.moves += [(source, symbol, target) for symbol in symbols]
        check_limit(len(self.moves), MAX_TRANSITIONS, "transitions")

    def add_complement(self, source: Hashable, excluded: Collection[str], target: Hashable) -> None:
        """A move on every symbol but `excluded`, once the alphabet is known."""
        self._complements.append((source, excluded, target))

    def add_path(self, source: Hashable, word: Sequence[str], target: Hashable) -> None:
        """The symbols of `word` one after another, through added states."""
        check_limit(len(self.names) + len(word) - 1, MAX_STATES, "states")
        added = [_Added(len(self.names) + step) for step in range(len(word) - 1)]
        start, end = self._positions.get(source), self._positions.get(target)
        for step, key in enumerate(added, 1):
            self.add_state(key, "")
            if start and end:
                self.place(key, *_on_arc(start, end, step, len(word)))
        for (before, after), symbol in zip(pairwise([source, *added, target]), word, strict=True):
            self.add_moves(before, [symbol], after)

    def finish(self) -> Loaded:
        """Raises `UnfinishedError`, with the notes as its `__notes__`, if only the start state is missing."""
        used = {symbol for _, symbol, _ in self.moves}.union(*(signs for _, signs, _ in self._complements))
        alphabet = [*dict.fromkeys(self.alphabet), *sorted(used.difference(self.alphabet, [EPSILON]))]
        check_limit(len(alphabet), MAX_SYMBOLS, "symbols")
        check_limit(len(alphabet) * len(self._complements), MAX_TRANSITIONS, "transitions")
        for source, excluded, target in self._complements:
            self.add_moves(source, set(alphabet).difference(excluded), target)
        names = self._distinct_names()
        try:
            moves = [(names[source], symbol, names[target]) for source, symbol, target in self.moves]
        except KeyError as error:
            raise InputError(
                f"A transition refers to the state {quote(error.args[0])}, which is not declared."
            ) from None
        initial, accepting = (
            [self._named(key, names, role) for key in keys]
            for keys, role in ((self.initial, "start"), (self.accepting, "accepting"))
        )
        positions = {names[key]: point for key, point in self._positions.items() if key in names}
        notes = tuple(
            f"{text}: {some_of(about)}." if about else f"{text}." for text, about in self._notes.items()
        )
        try:
            return Loaded(NFA(names.values(), alphabet, moves, initial, accepting, positions), notes)
        except UnfinishedError as error:
            error.__notes__ = list(notes)
            raise

    @staticmethod
    def _named(key: Hashable, names: dict[Hashable, str], role: str) -> str:
        if key not in names:
            raise InputError(f"The {role} state {quote(key)} is not declared.")
        return names[key]

    def _distinct_names(self) -> dict[Hashable, str]:
        taken, given = set(self.names.values()), {""}
        last_suffix: dict[str, int] = {}
        names = {}
        for key, name in self.names.items():
            if name in given:
                if name:
                    self.note("States that share a name were numbered to tell them apart", name)
                stem = f"{name}_" if name else "t"
                while name in taken:
                    last_suffix[stem] = last_suffix.get(stem, stem != "t") + 1
                    name = f"{stem}{last_suffix[stem]}"
                taken.add(name)
            given.add(name)
            names[key] = name
        return names


def _on_arc(start: Point, end: Point, step: int, steps: int) -> Point:
    """A place for an added state: beside the line between two states, or above a state that loops."""
    origin, way = complex(*start), complex(*end) - complex(*start)
    if way:
        point = origin + way * step / steps - 60j * way / abs(way)
    else:
        radius = 25 + 12 * steps
        point = origin - radius * 1j * (1 - 1j ** (4 * step / steps))
    return round(point.real, 1), round(point.imag, 1)
