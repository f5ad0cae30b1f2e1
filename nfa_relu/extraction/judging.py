"""Two questions that are kept apart. Does a DFA agree with the network? Is it the target?

The first is only ever sampled. The second is decided exactly.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from nfa_relu.automata.comparison import Comparison
from nfa_relu.automata.text import show_word
from nfa_relu.errors import counted
from nfa_relu.extraction.extractors import Extraction
from nfa_relu.extraction.origin import Origin
from nfa_relu.extraction.queries import network_verdicts
from nfa_relu.extraction.recogniser import Recogniser
from nfa_relu.extraction.sampling import sample
from nfa_relu.extraction.settings import LIMITS, share
from nfa_relu.extraction.tables import Table, Words, spell

AGREEMENT_WORDS = 1_000
SEARCH_WORDS = 600
SEARCH_STRETCH = 4  # the network's own mistakes are sought on words this many times the training length
MISTAKES_SHOWN = 8


class Mistake(NamedTuple):
    """A word on which the network is wrong."""

    word: tuple[str, ...]
    network_accepts: bool


@dataclass(frozen=True)
class Assessment:
    extraction: Extraction
    agreement: float  # with the network, on sampled words of `lengths`
    constant: float  # what always giving the network's commoner verdict would score
    lengths: tuple[int, int]
    comparison: Comparison  # with the target; `only_first` is wrongly accepted
    inherited: bool | None  # whether the network is wrong on the counterexample too

    @property
    def exact(self) -> bool:
        return self.comparison.verdict == "equal"

    def about_run(self) -> str:
        found, states = self.extraction, len(self.extraction.dfa.states)
        before = f" ({found.raw_states:,} before minimising)" if found.raw_states > states else ""
        return f"{counted(states, 'state')}{before} in {found.seconds:.2f} s."

    def about_limit(self) -> str | None:
        limit = self.extraction.cut_short
        return limit and f"Cut short at {LIMITS[limit]}: this is the best so far."

    def about_network(self) -> str:
        return (
            f"{share(self.agreement)} of {AGREEMENT_WORDS:,} sampled words of {self.lengths[0]} to "
            f"{self.lengths[1]} symbols (a constant answer scores {share(self.constant)}). "
            "A sample is no proof."
        )

    def about_target(self) -> str:
        word = self.comparison.counterexample
        if word is None:
            return {
                "equal": "Yes, exactly.",
                "different": "No, but the search for a shortest counterexample ran out of its budget.",
                "undecided": "Undecided: the comparison ran out of its budget.",
            }[self.comparison.verdict]
        verb = "accepts" if word == self.comparison.only_first else "rejects"
        blame = "and so does the network" if self.inherited else "which the network gets right"
        return f"No. It wrongly {verb} {show_word(word, self.extraction.dfa.alphabet)}, {blame}."

    def to_json(self) -> dict[str, Any]:
        extraction = self.extraction
        return {
            "method": extraction.method,
            "states": len(extraction.dfa.states),
            "states_before_minimising": extraction.raw_states,
            "seconds": extraction.seconds,
            "cut_short": extraction.cut_short,
            "agreement": self.agreement,
            "constant_agreement": self.constant,
            "agreement_lengths": self.lengths,
            "verdict": self.comparison.verdict,
            "counterexample": self.comparison.counterexample,
        }


class Judge:
    """Its words are drawn apart from those of training and extraction, also under the same seed."""

    def __init__(self, network: Recogniser, seed: int = 0) -> None:
        self.network, self.origin, self._seed = network, Origin.of(network), seed
        self._words = self.origin.longer_words(AGREEMENT_WORDS, np.random.default_rng([seed, 1]))
        self._verdicts = self._words.whole(network_verdicts(network, self._words))

    def assess(self, extraction: Extraction) -> Assessment:
        verdicts = self._words.whole(Table.of(extraction.dfa, self.network.alphabet).verdicts(self._words))
        comparison, accepted = self.origin.language.compare(extraction.dfa), float(self._verdicts.mean())
        word = comparison.counterexample
        return Assessment(
            extraction,
            agreement=float((verdicts == self._verdicts).mean()),
            constant=max(accepted, 1 - accepted),
            lengths=(self.origin.longest + 1, 2 * self.origin.longest),
            comparison=comparison,
            inherited=None if word is None else bool(self._wrong_among([word])),
        )

    def network_mistakes(self, assessments: Iterable[Assessment] = ()) -> list[Mistake]:
        """The shortest found, by sampling and among the counterexamples that extraction met."""
        met = [
            word
            for each in assessments
            for word in (each.comparison.counterexample, *(r.counterexample for r in each.extraction.rounds))
            if word is not None
        ]
        found = {*self._sampled_mistakes, *self._wrong_among(met)}
        return sorted(found, key=lambda mistake: (len(mistake.word), mistake.word))[:MISTAKES_SHOWN]

    def searched(self) -> str:
        return (
            f"{SEARCH_WORDS} words of up to {SEARCH_STRETCH * self.origin.longest} symbols and their prefixes"
        )

    @cached_property
    def _sampled_mistakes(self) -> list[Mistake]:
        longest, rng = SEARCH_STRETCH * self.origin.longest, np.random.default_rng([self._seed, 2])
        table, alphabet = self.origin.language.table(longest), self.network.alphabet
        wrong = []
        for strategy in ("quota", "upsampled"):
            words = sample(table, strategy, SEARCH_WORDS // 2, 0, longest, rng)
            wrong += words.shortest(
                network_verdicts(self.network, words) != table.verdicts(words), MISTAKES_SHOWN
            )
        return self._wrong_among([spell(word, alphabet) for word in wrong])

    def _wrong_among(self, spelt: list[tuple[str, ...]]) -> list[Mistake]:
        words = Words.spelt(spelt, self.network.symbol_index)
        truth = words.whole(self.origin.language.table(words.symbols.shape[1]).verdicts(words))
        given = words.whole(network_verdicts(self.network, words))
        return [Mistake(spelt[row], bool(given[row])) for row in np.flatnonzero(given != truth)]
