"""A user's labelled words: checked, numbered, and laid out so that a candidate is scored on all at once."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from nfa_relu.automata.nfa import NFA, Word, checked_word
from nfa_relu.automata.text import show_word
from nfa_relu.errors import InputError, check_limit, quote
from nfa_relu.training.samples import Labelled

MAX_WORDS = 200_000
MAX_SYMBOLS = 256
MAX_WORD_LENGTH = 10_000
MAX_TOTAL_LENGTH = 5_000_000
_MOST_NOISE = 0.12

Edge = tuple[int, int, int]  # source, symbol, target


class Sketch(NamedTuple):
    """An automaton on numbers, cheap enough to change thousands of times."""

    edges: frozenset[Edge]
    initial: frozenset[int]
    accepting: frozenset[int]

    def states(self) -> set[int]:
        return {*self.initial, *self.accepting, *(e[0] for e in self.edges), *(e[2] for e in self.edges)}

    def to_nfa(self, alphabet: Sequence[str]) -> NFA:
        """With states named breadth first from the start."""
        edges, order = sorted(self.edges), sorted(self.initial) or [-1]
        starts = len(order)
        for state in order:
            order += dict.fromkeys(j for i, _, j in edges if i == state and j not in order)
        name = {state: f"q{number}" for number, state in enumerate(order)}
        return NFA(
            states=name.values(),
            alphabet=alphabet,
            transitions=[(name[i], alphabet[a], name[j]) for i, a, j in edges if i in name],
            initial=[name[state] for state in order[:starts]],
            accepting=[name[state] for state in self.accepting if state in name],
        )


def checked_examples(examples: Iterable[tuple[Word, bool]]) -> list[Labelled]:
    if isinstance(examples, str) or not isinstance(examples, Iterable):
        raise InputError(f"The examples must be a list of (word, label) pairs, not {quote(examples)}.")
    checked: list[Labelled] = []
    labels: dict[tuple[str, ...], bool] = {}
    total = 0
    for number, pair in enumerate(examples.items() if isinstance(examples, dict) else examples, 1):
        if not isinstance(pair, tuple | list) or len(pair) != 2 or pair[1] not in (True, False):
            raise InputError(f"Example {number} must be a word and True or False, not {quote(pair)}.")
        word, label = tuple(checked_word(pair[0])), bool(pair[1])
        total += len(word)
        check_limit(number, MAX_WORDS, "labelled words")
        check_limit(len(word), MAX_WORD_LENGTH, "symbols in a word")
        check_limit(total, MAX_TOTAL_LENGTH, "symbols in all words together")
        if labels.setdefault(word, label) != label:
            raise InputError(
                f"The labels contradict each other: {quote(show_word(word, word))} is both accepted and "
                "rejected. Keep one label for each word."
            )
        checked.append((word, label))
    if not checked:
        raise InputError("There are no labelled words to learn from.")
    if len(classes := set(labels.values())) == 1:
        given, missing = ("accepted", "rejected") if True in classes else ("rejected", "accepted")
        raise InputError(f"Every word is labelled {given}. Learning needs both classes: add {missing} words.")
    return checked


def alphabet_of(examples: Iterable[Labelled]) -> list[str]:
    alphabet = sorted({symbol for word, _ in examples for symbol in word})
    check_limit(len(alphabet), MAX_SYMBOLS, "different symbols to learn from")
    return list(NFA(["q"], alphabet, [], ["q"], []).alphabet)  # refuses what no automaton could read


class Evidence:
    """The distinct words, shortest first. A set of words is an integer with one bit a word.

    The longest word has the lowest bit, so the integers shrink as words end.
    """

    def __init__(self, examples: Iterable[Labelled], alphabet: Sequence[str]) -> None:
        number = {symbol: code for code, symbol in enumerate(alphabet)}
        counted = sorted(Counter(examples).items(), key=lambda item: (len(item[0][0]), item[0]))
        self.symbols = len(alphabet)
        self.examples = [example for example, _ in counted]
        self.words = [tuple(map(number.__getitem__, word)) for (word, _), _ in counted]
        self.labels = [label for (_, label), _ in counted]
        self.repeats = [count for _, count in counted]
        self.accepted = _bits(self.labels[::-1])
        self.minority = min(sum(self.labels), len(self) - sum(self.labels))
        self.total_length = sum(map(len, self.words))

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def steps(self) -> list[tuple[int, list[int]]]:
        """For each position: the words that end there, and those that read each symbol there."""
        lengths = np.array([len(word) for word in reversed(self.words)])
        flat = np.array([code for word in reversed(self.words) for code in word])
        offsets, steps, going = np.cumsum(lengths) - lengths, [], len(self)
        for position in range(lengths[0] + 1):
            before, going = going, int((lengths[:going] > position).sum())
            column = flat[offsets[:going] + position]
            reads = [0] * self.symbols
            for code in np.unique(column).tolist():
                reads[code] = _bits(column == code)
            steps.append(((1 << before) - (1 << going), reads))
        return steps

    def verdicts(self, sketch: Sketch) -> int:
        """The words that the sketch accepts."""
        size = max(sketch.states(), default=-1) + 1
        active, accepted = [0] * size, 0
        for state in sketch.initial:
            active[state] = (1 << len(self)) - 1
        for ending, reads in self.steps:
            for state in sketch.accepting:
                accepted |= active[state] & ending
            following = [0] * size
            for source, symbol, target in sketch.edges:
                following[target] |= active[source] & reads[symbol]
            if not any(active := following):
                break
        return accepted

    def errors(self, sketch: Sketch) -> int:
        return (self.verdicts(sketch) ^ self.accepted).bit_count()

    def mistakes(self, sketch: Sketch) -> Iterator[Labelled]:
        """The examples that the sketch gets wrong, shortest first."""
        wrong = f"{self.verdicts(sketch) ^ self.accepted:0{len(self)}b}"
        return compress(self.examples, map(int, wrong))

    def looks_like_noise(self, sketch: Sketch) -> bool:
        """Are the errors few, and as common under either verdict? A missing rule errs on one side."""
        verdicts = self.verdicts(sketch)
        wrong = verdicts ^ self.accepted
        errors, share = wrong.bit_count(), verdicts.bit_count() / len(self)
        imbalance = abs((wrong & verdicts).bit_count() - errors * share)
        few = errors <= min(_MOST_NOISE * len(self), self.minority - 2)
        return few and imbalance <= 0.5 + 3 * math.sqrt(errors * share * (1 - share))


def _bits(flags: Sequence[bool] | np.ndarray) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
