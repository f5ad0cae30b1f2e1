"""Whether two weighted automata give every word the same weight, without any rounding.

Machines of n states in all that differ do so on a word shorter than n. Reading a random mixture of all
symbols at each step, modulo a prime, weighs all words of one length at once (Kiefer and others, 2011).
A difference found is certain; one is missed with a chance of about (n / 2³¹)³.
"""

import time
from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np

from nfa_relu.extraction.tables import Ints, spell
from nfa_relu.weighted.forward import arrays_of
from nfa_relu.weighted.machine import WFA, Spelt

_PRIMES = (2_147_483_629, 2_147_483_587, 2_147_483_579)
_MOST_CELLS = 50_000_000


class UndecidedError(Exception):
    """The time or the memory ran out."""


def first_difference(
    first: WFA, second: WFA, alphabet: Sequence[str], longest: int | None, deadline: float
) -> Spelt | None:
    """A shortest word on which the two differ, or None if none of at most `longest` symbols does."""
    if first == second:
        return None
    for prime in _PRIMES:
        word = _Difference(first, second, alphabet, prime).witness(longest, deadline)
        if word is not None:
            return spell(word, alphabet)
    return None


class _Difference:
    """The automaton of first − second, modulo a prime."""

    def __init__(self, first: WFA, second: WFA, alphabet: Sequence[str], prime: int) -> None:
        self._prime, self._symbols = prime, len(alphabet)
        place, columns = {symbol: number for number, symbol in enumerate(alphabet)}, []
        for machine, offset, sign in ((first, 0, 1), (second, len(first.states), -1)):
            source, symbol, target, *_ = arrays_of(machine)
            columns.append(
                (
                    source + offset,
                    np.array([place[a] for a in machine.alphabet], np.int64)[symbol],
                    target + offset,
                    self._residues(machine.moves.values()),
                    self._residues(machine.initial.get(state, 0) for state in machine.states) * sign % prime,
                    self._residues(machine.final.get(state, 0) for state in machine.states),
                )
            )
        self._source, self._symbol, self._target, self._weight, self._start, self._stop = map(
            np.concatenate, zip(*columns, strict=True)
        )

    def _residues(self, weights: Iterable[Fraction | int]) -> Ints:
        prime, ratios = self._prime, [weight.as_integer_ratio() for weight in weights]
        try:
            inverses = {below: pow(below, -1, prime) for below in {below for _, below in ratios}}
            return np.array([above * inverses[below] % prime for above, below in ratios], np.int64)
        except ValueError:  # the prime divides a denominator
            raise UndecidedError from None

    def _times(self, left: Ints, right: Ints) -> Ints:
        return left * right % self._prime

    def _summed(self, places: Ints, terms: Ints, size: int) -> Ints:
        return (
            np.bincount(places, terms, size).astype(np.int64) % self._prime
        )  # exact: the sums are below 2⁵³

    def witness(self, longest: int | None, deadline: float) -> list[int] | None:
        rng, size = np.random.default_rng(self._prime), len(self._stop)
        mixtures = [self._stop]  # entry ℓ: from each state, a random mixture of all words of length ℓ
        for length in range(size if longest is None else min(size, longest + 1)):
            if length:
                if time.perf_counter() > deadline or length * size > _MOST_CELLS:
                    raise UndecidedError
                mixed = self._times(self._weight, rng.integers(self._prime, size=self._symbols)[self._symbol])
                terms = self._times(mixed, mixtures[-1][self._target])
                mixtures.append(self._summed(self._source, terms, size).astype(np.int32))
            if self._times(self._start, mixtures[-1]).sum() % self._prime:
                return self._word_within(mixtures[:-1])
            if not mixtures[-1].any():
                break
        return None

    def _word_within(self, mixtures: list[Ints]) -> list[int]:
        """A mixture that is not zero has a first symbol after which the rest is not zero either."""
        word, forward = [], self._start
        for rest in reversed(mixtures):
            terms = self._times(forward[self._source], self._weight)
            totals = self._summed(self._symbol, self._times(terms, rest[self._target]), self._symbols)
            word.append(int(np.flatnonzero(totals)[0]))
            forward = self._summed(self._target, terms * (self._symbol == word[-1]), len(forward))
        return word
