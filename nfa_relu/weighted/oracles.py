"""The five oracles through which a learner meets a network R and a reference language model P."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import betaincinv

from nfa_relu.automata.nfa import NFA, Word
from nfa_relu.automata.transform import minimise
from nfa_relu.errors import InputError, check_limit, quote
from nfa_relu.extraction.languages import Language
from nfa_relu.extraction.queries import PrefixTree, check_acceptor, network_verdicts
from nfa_relu.extraction.recogniser import Acceptor
from nfa_relu.extraction.tables import Bools, Ints, Table, Words
from nfa_relu.weighted.files import Model
from nfa_relu.weighted.language_model import LanguageModel
from nfa_relu.weighted.machine import DPFA, PFA, Spelt

TEST_WORDS = 20_000
CONFIDENCE = 0.95
MAX_MEAN_LENGTH = 200
_SYMBOLS_A_BATCH = 100_000


class Test(NamedTuple):
    """The share of fresh words from P on which a DFA and R differ, and an interval at `CONFIDENCE`."""

    verdict: Literal["within", "outside", "undecided"]
    error: float
    low: float
    high: float


class Oracles:
    """The test oracle has words of its own, which no other oracle gives away."""

    def __init__(self, network: Acceptor, reference: Model, seed: int = 0) -> None:
        check_acceptor(network)
        self.reference = checked_reference(reference, network.alphabet)
        self.network, self.alphabet = network, tuple(network.alphabet)
        self.index = {symbol: number for number, symbol in enumerate(self.alphabet)}
        self._tree, self._rng = PrefixTree(network), np.random.default_rng([seed, 3])
        self._test_seed = int(self._rng.integers(2**63))
        self._unseen: Iterator[tuple[Spelt, float]] = self.reference.most_probable()

    def membership(self, words: Sequence[Word]) -> list[bool]:
        """R's verdict on each word."""
        return self._tree.accepts(Words.spelt(words, self.index).listed())

    def sample(self, count: int) -> list[Spelt]:
        """New draws from P."""
        return self.reference.sample(count, int(self._rng.integers(2**63)))

    def sample_with_probability(self, count: int) -> list[tuple[Spelt, float]]:
        words = self.sample(count)
        return list(zip(words, self.reference.weights(words).tolist(), strict=True))

    def most_probable_unseen(self, count: int = 1) -> list[tuple[Spelt, float]]:
        """The most probable words that this oracle has not yet given; fewer when P has no more."""
        return list(islice(self._unseen, count))

    def test(self, dfa: NFA, tolerance: float) -> Test:
        """Is the chance under P that the DFA differs from R at most `tolerance`? Sampled, so not a proof."""
        table = Table.of(
            minimise(dfa.replace(alphabet=dict.fromkeys(dfa.alphabet + self.alphabet))), self.alphabet
        )
        wrong = sum(
            int(counts[words.whole(table.verdicts(words)) != verdicts].sum())
            for words, counts, verdicts in self._test_batches
        )
        tail = (1 - CONFIDENCE) / 2  # Clopper and Pearson's interval
        low = float(betaincinv(wrong, TEST_WORDS - wrong + 1, tail)) if wrong else 0.0
        high = float(betaincinv(wrong + 1, TEST_WORDS - wrong, 1 - tail)) if wrong < TEST_WORDS else 1.0
        if low <= tolerance < high:
            return Test("undecided", wrong / TEST_WORDS, low, high)
        return Test("within" if high <= tolerance else "outside", wrong / TEST_WORDS, low, high)

    @cached_property
    def _test_batches(self) -> list[tuple[Words, Ints, Bools]]:
        """Longest first and in batches, so that one long word does not pad all the others."""
        mean = math.ceil(np.mean([len(word) for word in self.reference.sample(200, self._test_seed)]))
        check_limit(mean, MAX_MEAN_LENGTH, "symbols in an average word of the reference model")
        counts = Counter(self.reference.sample(TEST_WORDS, self._test_seed))
        waiting, batches = sorted(counts, key=len, reverse=True), []
        while waiting:
            size = 1 + _SYMBOLS_A_BATCH // (1 + len(waiting[0]))
            spelt, waiting = waiting[:size], waiting[size:]
            words = Words.spelt(spelt, self.index)
            verdicts = words.whole(network_verdicts(self.network, words))
            batches.append((words, np.array([counts[word] for word in spelt]), verdicts))
        return batches


def checked_reference(reference: Model, alphabet: Sequence[str]) -> PFA | LanguageModel:
    if not isinstance(reference, PFA | LanguageModel):
        raise InputError(
            "A WFA's weights are not probabilities. The reference must be a PFA or a language model."
        )
    if unknown := [symbol for symbol in reference.alphabet if symbol not in alphabet]:
        raise InputError(
            f"The reference model has the symbol {quote(unknown[0])}, which the network does not read."
        )
    return reference


def built_in_reference(name: str, language: Language) -> DPFA:
    """One of `REFERENCES`. A model of accepted words alone would be useless: accepting all would do."""
    alphabet = language.alphabet
    if name == "uniform":
        loops = [("q", symbol, "q", Fraction(9, 10 * len(alphabet))) for symbol in alphabet]
        return DPFA(["q"], alphabet, loops, {"q": 1}, {"q": Fraction(1, 10)})
    # Typical words wander through the language's DFA, rarely into its dead state, and like to end accepted.
    moves, accepting = language.table(40)
    dead = ~accepting & (moves == np.arange(len(moves))[:, None]).all(1)
    transitions, final = [], {}
    for state, row in enumerate(moves.tolist()):
        final[f"q{state}"] = stop = Fraction(30 if dead[state] else 12 if accepting[state] else 4, 100)
        weights = [1 if dead[target] else 10 for target in row]
        transitions += [
            (f"q{state}", symbol, f"q{target}", (1 - stop) * weight / sum(weights))
            for symbol, target, weight in zip(alphabet, row, weights, strict=True)
        ]
    return DPFA(list(final), alphabet, transitions, {"q0": 1}, final)
