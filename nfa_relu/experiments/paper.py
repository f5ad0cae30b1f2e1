"""The six experiments of "Neural Networks as Universal Finite-State Machines" (arXiv 2505.24110).

Each draws a fresh automaton and fresh words for each of five seeds, in both of the paper's settings. The
set semantics is the judge. ε-moves are drawn for each state, and trivial languages are skipped, since a
constant answer would otherwise score nearly as well as the network.
"""

import random
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from statistics import fmean, stdev
from typing import NamedTuple

from scipy.special import stdtrit
from torch import Tensor

from nfa_relu.automata.comparison import compare
from nfa_relu.automata.generator import PAPER_SETTINGS, Setting, random_nfa, random_words
from nfa_relu.automata.nfa import NFA
from nfa_relu.experiments.paper_table import SECTIONS, SEEDS, Estimate, Row
from nfa_relu.network.device import DeviceChoice
from nfa_relu.network.relu import ReluNetwork
from nfa_relu.training.history import true_edges
from nfa_relu.training.masked import train
from nfa_relu.training.samples import Split, labelled
from nfa_relu.training.settings import Mask, Settings

TRAINING_WORDS, TEST_WORDS, EPOCHS = 200, 100, 5


class _Trial(NamedTuple):
    nfa: NFA
    setting: Setting
    rng: random.Random
    device: DeviceChoice

    def words(self, count: int = TEST_WORDS) -> list[tuple[str, ...]]:
        return random_words(self.nfa.alphabet, count, 1, self.setting.longest_word, self.rng)


class _Outcome(NamedTuple):
    score: float
    constant: float | None = None
    equal: bool | None = None
    control: "_Outcome | None" = None


def reproduce(seed: int = 0, device: DeviceChoice = None) -> Iterator[Row]:
    """One row for each experiment and setting."""
    for section, experiment in _EXPERIMENTS.items():
        for setting in PAPER_SETTINGS:
            rng = random.Random(f"{seed} {section} {setting.states}")
            epsilon = 0 if section in ("5.2", "5.3") else 0.3
            automata = [
                random_nfa(setting.states, setting.alphabet, seed=rng.getrandbits(32), epsilon=epsilon)
                for _ in range(SEEDS)
            ]
            outcomes = [experiment(_Trial(nfa, setting, rng, device)) for nfa in automata]
            constants = [outcome.constant for outcome in outcomes if outcome.constant is not None]
            controls = [outcome.control for outcome in outcomes if outcome.control]
            yield Row(
                section=section,
                states=setting.states,
                ours=estimate([outcome.score for outcome in outcomes]),
                paper=SECTIONS[section].reported[setting.states],
                constant=fmean(constants) if constants else None,
                equal=_count_equal(outcomes),
                unmasked=estimate([control.score for control in controls]) if controls else None,
                unmasked_equal=_count_equal(controls),
            )


def estimate(scores: Sequence[float]) -> Estimate:
    """Mean, sample deviation and the 95% Student interval."""
    mean, deviation = fmean(scores), stdev(scores)
    margin = float(stdtrit(len(scores) - 1, 0.975)) * deviation / len(scores) ** 0.5
    return Estimate(mean, deviation, mean - margin, mean + margin)


def _count_equal(outcomes: list[_Outcome]) -> int | None:
    verdicts = [outcome.equal for outcome in outcomes if outcome.equal is not None]
    return sum(verdicts) if verdicts else None


def _agreement(answers: Sequence[Hashable], truths: Sequence[Hashable]) -> _Outcome:
    right = sum(answer == truth for answer, truth in zip(answers, truths, strict=True))
    return _Outcome(right / len(truths), max(Counter(truths).values()) / len(truths))


def _active_sets(activations: Tensor) -> tuple[frozenset[int], ...]:
    return tuple(frozenset(i for i, value in enumerate(row) if value > 0) for row in activations.tolist())


def _traces(trial: _Trial, steps: slice) -> _Outcome:
    network, words = ReluNetwork(trial.nfa, trial.device), trial.words()
    return _agreement(
        [_active_sets(network.trace(word).activations)[steps] for word in words],
        [tuple(trial.nfa.run(word))[steps] for word in words],
    )


def _closures(trial: _Trial) -> _Outcome:
    started = [trial.nfa.replace(initial=[state]) for state in trial.nfa.states]
    closed = {nfa: _active_sets(ReluNetwork(nfa, trial.device).trace("").activations)[0] for nfa in started}
    picks = trial.rng.choices(started, k=TEST_WORDS)
    return _agreement([closed[nfa] for nfa in picks], [nfa.moves.start for nfa in picks])


def _acceptance(trial: _Trial) -> _Outcome:
    network, words = ReluNetwork(trial.nfa, trial.device), trial.words()
    outcome = _agreement(network.accepts(words).tolist(), [trial.nfa.accepts(word) for word in words])
    return outcome._replace(equal=compare(trial.nfa, network.to_nfa()).verdict == "equal")


def _structure(trial: _Trial) -> _Outcome:
    data = Split(labelled(trial.nfa, trial.words(TRAINING_WORDS)), labelled(trial.nfa, trial.words()))
    seed, zeros = trial.rng.getrandbits(32), int((~true_edges(trial.nfa)).sum())

    def run(mask: Mask) -> _Outcome:
        settings = Settings(mask, "exact", EPOCHS, seed=seed)
        [last] = deque(train(trial.nfa, settings, trial.device, data), maxlen=1)
        return _Outcome(1 - last.violations / zeros, equal=last.comparison.verdict == "equal")

    return run("exact")._replace(control=run("none"))


# The paper's 5.5 and 5.7 are one procedure on two draws.
_EXPERIMENTS: dict[str, Callable[[_Trial], _Outcome]] = {
    "5.2": lambda trial: _traces(trial, slice(-1, None)),
    "5.3": lambda trial: _traces(trial, slice(None)),
    "5.4": _closures,
    "5.5": _acceptance,
    "5.6": _structure,
    "5.7": _acceptance,
}
