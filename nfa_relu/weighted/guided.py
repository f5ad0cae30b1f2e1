"""Extraction under a reference language model: each learner's error against the queries that it spent."""

from collections.abc import Iterator
from typing import NamedTuple

from nfa_relu.automata.nfa import NFA
from nfa_relu.automata.text import show_word
from nfa_relu.extraction.extractors import Extraction
from nfa_relu.extraction.judging import Judge
from nfa_relu.extraction.limits import Clock, CutShortError
from nfa_relu.extraction.origin import Origin
from nfa_relu.extraction.recogniser import Acceptor, Recogniser
from nfa_relu.extraction.settings import Guiding
from nfa_relu.extraction.study import Mistakes
from nfa_relu.extraction.tables import Table
from nfa_relu.weighted.files import Model, read_model
from nfa_relu.weighted.guided_learners import by_most_probable, by_plain_lstar, by_sampling
from nfa_relu.weighted.machine import Spelt
from nfa_relu.weighted.oracles import CONFIDENCE, TEST_WORDS, Oracles, Test, built_in_reference

_LEARNERS = {"sampling": by_sampling, "probable": by_most_probable, "lstar": by_plain_lstar}
_ANSWERS_SHOWN = 4

NOTES = {
    "sampling": "Labels drawn words, and picks the DFA of least sample error plus a penalty for size. "
    "The true minimum is NP-hard to find, so it picks among candidates of several sizes.",
    "probable": "Labels the most probable words and fits them all, so its error is at most the unseen mass.",
    "lstar": "Knows nothing of the model. Each word that it looks at counts, also in its equivalence checks.",
}


class Point(NamedTuple):
    learner: str
    queries: int
    dfa: NFA
    test: Test
    unseen_mass: float | None

    @property
    def note(self) -> str:
        return NOTES[self.learner]

    def about_test(self, tolerance: float) -> str:
        verdict = {"within": "Yes", "outside": "No", "undecided": "Undecided"}[self.test.verdict]
        return (
            f"{verdict}: {self.test.error:.2%} of {TEST_WORDS:,} fresh words ({self.test.low:.2%} to "
            f"{self.test.high:.2%} at {CONFIDENCE:.0%} confidence), against {100 * tolerance:g}%."
        )


class OracleAnswer(NamedTuple):
    oracle: str
    answer: str


def budgets_up_to(most: int) -> list[int]:
    steps = [factor * 10**power for power in range(1, 6) for factor in (1, 2, 5)]
    return [*(budget for budget in steps if budget < most), most]


def guided(network: Acceptor, reference: Model, settings: Guiding) -> Iterator[Point | Extraction]:
    """For each learner, a tested DFA at each budget, and then its last DFA as an `Extraction`."""
    oracles = Oracles(network, reference, settings.seed)
    nothing = Table.constant(len(oracles.alphabet), False).minimal(oracles.alphabet)
    oracles.test(nothing, settings.tolerance)  # draws the test words, so that an unusable model fails first
    for name, learner in _LEARNERS.items():
        clock, dfa, cut_short = Clock(settings.seconds), nothing, None
        try:
            for queries, dfa, unseen_mass in learner(
                oracles, budgets_up_to(settings.queries), settings, clock
            ):
                with clock.paused():
                    yield Point(name, queries, dfa, oracles.test(dfa, settings.tolerance), unseen_mass)
        except CutShortError as limit:
            cut_short = str(limit)
        yield Extraction(name, dfa, cut_short, clock.seconds, len(dfa.states))


def guided_study(network: Recogniser, reference: Model, settings: Guiding) -> Iterator[object]:
    """As `guided`, with each result judged, then the network's own mistakes and some oracle answers."""
    judge, assessments = Judge(network, settings.seed), []
    first = None
    for record in guided(network, reference, settings):
        if isinstance(record, Point):
            first = first or record
            yield record
        else:
            assessments.append(judge.assess(record))
            yield assessments[-1]
    yield Mistakes(judge.network_mistakes(assessments), judge.searched())
    yield from _tour(Oracles(network, reference, settings.seed), first, settings.tolerance)


def guided_job(network: bytes, reference: str | tuple[bytes, str], settings: Guiding) -> Iterator[object]:
    """For another process: `reference` is a built-in model's name, or a file's content and name."""
    recogniser = Recogniser.from_bytes(network)
    if isinstance(reference, str):
        return guided_study(
            recogniser, built_in_reference(reference, Origin.of(recogniser).language), settings
        )
    return guided_study(recogniser, read_model(*reference)[0], settings)


def _tour(oracles: Oracles, point: Point | None, tolerance: float) -> Iterator[OracleAnswer]:
    def shown(word: Spelt) -> str:
        return show_word(word[:20], oracles.alphabet) + "…" * (len(word) > 20)

    def with_chances(pairs: list[tuple[Spelt, float]]) -> str:
        return ";  ".join(f"{shown(word)} ({chance:.2g})" for word, chance in pairs)

    drawn = oracles.sample(_ANSWERS_SHOWN)
    verdicts = zip(drawn, oracles.membership(drawn), strict=True)
    yield OracleAnswer("Sample", ";  ".join(map(shown, drawn)))
    yield OracleAnswer(
        "Membership", ";  ".join(f"{shown(word)} {'yes' if yes else 'no'}" for word, yes in verdicts)
    )
    yield OracleAnswer(
        "Sample with probability", with_chances(oracles.sample_with_probability(_ANSWERS_SHOWN))
    )
    yield OracleAnswer("Most probable unseen", with_chances(oracles.most_probable_unseen(_ANSWERS_SHOWN)))
    if point:
        yield OracleAnswer(
            "Test", f"Is the DFA from {point.queries} draws close enough? {point.about_test(tolerance)}"
        )
