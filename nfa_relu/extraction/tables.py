"""Words and complete DFAs as arrays of numbers, so that thousands of words are labelled at once."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from nfa_relu.automata.nfa import NFA, Word, checked_word
from nfa_relu.automata.transform import minimise
from nfa_relu.errors import InputError, quote

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
Numbers = tuple[int, ...]  # a word, as places in the alphabet


def spell(word: Iterable[int], alphabet: Sequence[str]) -> tuple[str, ...]:
    return tuple(alphabet[number] for number in word)


class Words(NamedTuple):
    symbols: Ints  # (words, longest), padded with any symbol
    lengths: Ints

    @classmethod
    def of(cls, words: Sequence[Sequence[int]]) -> Self:
        lengths = np.array([len(word) for word in words], dtype=np.int64)
        symbols = np.zeros((len(words), lengths.max(initial=0)), dtype=np.int64)
        symbols[np.arange(symbols.shape[1]) < lengths[:, None]] = [a for word in words for a in word]
        return cls(symbols, lengths)

    @classmethod
    def spelt(cls, words: Iterable[Word], index: Mapping[str, int]) -> Self:
        try:
            return cls.of([[index[symbol] for symbol in checked_word(word)] for word in words])
        except KeyError as error:
            raise InputError(f"The symbol {quote(error.args[0])} is not in the network's alphabet.") from None

    def listed(self) -> list[Numbers]:
        rows = zip(self.symbols.tolist(), self.lengths.tolist(), strict=True)
        return [tuple(row[:length]) for row, length in rows]

    def take(self, rows: Ints | slice) -> "Words":
        lengths = self.lengths[rows]
        return Words(self.symbols[rows, : lengths.max(initial=0)], lengths)

    @property
    def prefixes(self) -> Bools:
        """Which entries of a (words, longest + 1) array stand for a prefix, and not for padding."""
        return np.arange(self.symbols.shape[1] + 1) <= self.lengths[:, None]

    def whole(self, by_prefix: Bools) -> Bools:
        """Each whole word's entry in a (words, longest + 1) array."""
        return by_prefix[np.arange(len(self.lengths)), self.lengths]

    def shortest(self, marked: Bools, count: int) -> list[Numbers]:
        """Each word's shortest marked prefix: up to `count` different ones, shortest first."""
        marked = marked & self.prefixes
        rows = np.flatnonzero(marked.any(1))
        found = Words(self.symbols[rows], marked[rows].argmax(1)).listed()
        return sorted(set(found), key=lambda word: (len(word), word))[:count]


class Table(NamedTuple):
    """A complete DFA that starts in state 0."""

    moves: Ints  # (states, symbols)
    accepting: Bools

    @classmethod
    def of(cls, dfa: NFA, alphabet: Sequence[str]) -> Self:
        """`dfa` must come from `minimise`. The columns follow `alphabet`."""
        moves = np.zeros((len(dfa.states), len(dfa.alphabet)), dtype=np.int64)
        moves[dfa.edges.source, dfa.edges.symbol] = dfa.edges.target
        return cls(moves[:, [dfa.symbol_index[a] for a in alphabet]], np.isin(dfa.states, dfa.accepting))

    @classmethod
    def constant(cls, symbols: int, verdict: bool) -> Self:
        return cls(np.zeros((1, symbols), dtype=np.int64), np.array([verdict]))

    def states(self, words: Words) -> Ints:
        """The state after every prefix: (words, longest + 1)."""
        states = np.zeros((words.symbols.shape[1] + 1, len(words.lengths)), dtype=np.int64)
        for position, symbols in enumerate(words.symbols.T):
            states[position + 1] = self.moves[states[position], symbols]
        return states.T

    def verdicts(self, words: Words) -> Bools:
        """The verdict on every prefix: (words, longest + 1)."""
        return self.accepting[self.states(words)]

    def verdicts_after(self, suffix: Numbers) -> Bools:
        """The verdict on one word, read from each state."""
        states = np.arange(len(self.moves))
        for symbol in suffix:
            states = self.moves[states, symbol]
        return self.accepting[states]

    def minimal(self, alphabet: Sequence[str]) -> NFA:
        names = [str(state) for state in range(len(self.moves))]
        transitions = [
            (name, symbol, names[target])
            for name, row in zip(names, self.moves.tolist(), strict=True)
            for symbol, target in zip(alphabet, row, strict=True)
        ]
        accepting = [names[state] for state in np.flatnonzero(self.accepting)]
        return minimise(NFA(names, alphabet, transitions, names[:1], accepting))
