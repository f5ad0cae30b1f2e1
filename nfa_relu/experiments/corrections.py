"""The paper's formulas as printed, each run until it fails. No counterexample here is written by hand."""

import random
from collections.abc import Callable, Iterator
from itertools import count, product
from statistics import fmean, median
from typing import NamedTuple

import torch
from torch import Tensor

from nfa_relu.automata.comparison import compare
from nfa_relu.automata.examples import example
from nfa_relu.automata.generator import PAPER_SETTINGS, random_nfa, random_words
from nfa_relu.automata.nfa import EPSILON, NFA
from nfa_relu.automata.text import show_word
from nfa_relu.automata.transform import minimise, set_name
from nfa_relu.network.relu import ReluNetwork
from nfa_relu.training.descent import Adam, descend
from nfa_relu.training.samples import with_wrong_labels
from nfa_relu.training.soft import word_losses


class Failure(NamedTuple):
    """`word` goes wrong on `nfa` under the printed formula; `story` gives the numbers."""

    nfa: NFA
    word: str
    story: str


def _verdict(accepted: bool) -> str:
    return "accepted" if accepted else "rejected"


def _words(nfa: NFA) -> Iterator[str]:
    return ("".join(word) for length in count() for word in product(nfa.alphabet, repeat=length))


def _plain_relu(net: ReluNetwork, word: str, matrix: Callable[[str], Tensor]) -> Tensor:
    s = net.start
    for symbol in word:
        s = torch.relu(matrix(symbol) @ s)
    return s


@torch.no_grad()
def backwards_matrix() -> Failure:
    """T[i, j] = 1 for i → j, then T·s."""
    nfa = example("ends-with-abb")
    net = ReluNetwork(nfa)

    def score(word: str) -> float:
        return float(net.accept @ _plain_relu(net, word, lambda symbol: net.matrix(symbol).T))

    word = next(word for word in _words(nfa) if (score(word) >= 1) != nfa.accepts(word))
    return Failure(
        nfa, word, f"{word} is {_verdict(nfa.accepts(word))}, but as printed f·s = {score(word):g}."
    )


@torch.no_grad()
def overflowing_counts() -> Failure:
    """ReLU(T·s), said to stay binary."""
    nfa = random_nfa(10, seed=0, most_targets=10, epsilon=0, allow_trivial=True)
    net = ReluNetwork(nfa)
    words = ("ab" * length for length in count(1))
    scores = ((word, float(net.accept @ _plain_relu(net, word, net.matrix))) for word in words)
    word, score = next((word, score) for word, score in scores if (score >= 1) != nfa.accepts(word))
    early = float(_plain_relu(net, word[:4], net.matrix).max())
    return Failure(
        nfa,
        word,
        f"On a dense automaton of {len(nfa.states)} states a neuron reads {early:g} after four symbols. "
        f"After {len(word)}, float32 has overflowed and f·s = {score}, so an accepted word is rejected.",
    )


@torch.no_grad()
def forgetful_closure() -> Failure:
    """s ← ReLU(Tε·s)."""
    nfa = example("a-b-c")
    net = ReluNetwork(nfa)
    rounds = [net.start]
    while not torch.equal(following := torch.relu(net.matrix(EPSILON) @ rounds[-1]), rounds[-1]):
        rounds.append(following)
    sets = " → ".join(set_name(nfa, s.nonzero().flatten().tolist()) for s in rounds)
    closure = set_name(nfa, nfa.moves.start)
    return Failure(nfa, "", f"From the start state the printed rounds give {sets}. The closure is {closure}.")


@torch.no_grad()
def sigmoid_output() -> Failure:
    """sigmoid(f·s), read at 0.5."""
    nfa = example("ends-with-abb")
    net = ReluNetwork(nfa)
    outputs = ((word, float(net([word]).sigmoid())) for word in _words(nfa) if word)
    word, output = next((word, p) for word, p in outputs if (p >= 0.5) != nfa.accepts(word))
    return Failure(
        nfa, word, f"{word} is rejected, yet sigmoid(f·s) = {output:g}: the output is never below 0.5."
    )


def growing_depth() -> Failure:
    """Three layers, with no recurrence."""
    nfa, word = example("a-b-c"), "aabbcc"
    trace = ReluNetwork(nfa).trace(word)
    rounds = int(trace.closure_rounds.amax(1).sum())
    return Failure(
        nfa, word, f"{word} takes {len(word)} symbol layers and {rounds} closure rounds, not three layers."
    )


def trivial_languages(draws: int = 30) -> Failure:
    """ε-moves "with probability 0.3", for each pair of states."""
    states, alphabet, longest = PAPER_SETTINGS[0]
    words = random_words(alphabet, 100, 1, longest, random.Random(0))
    drawn, parts = [], []
    for reading, per_pair in (("state", False), ("pair of states", True)):
        drawn = [
            random_nfa(states, alphabet, seed=seed, epsilon_per_pair=per_pair, allow_trivial=True)
            for seed in range(draws)
        ]
        share = fmean(nfa.accepts(word) for nfa in drawn for word in words)
        size = median(len(minimise(nfa).states) for nfa in drawn)
        parts.append(f"for each {reading}, {share:.0%} of words are accepted (median minimal DFA: {size:g})")
    story = f"Over {draws} automata of {states} states, with the chance taken {'; '.join(parts)}."
    return Failure(drawn[0], "".join(words[0]), story)


def crossing_zero() -> Failure:
    """A mask alone, with no floor under the weights."""
    nfa = example("ends-with-abb")
    return next(filter(None, (_trained_past_zero(nfa, seed) for seed in count())))


def _trained_past_zero(nfa: NFA, seed: int, noise: float = 0.3) -> Failure | None:
    rng, net = random.Random(seed), ReluNetwork(nfa)
    drawn = random_words(nfa.alphabet, 30, 1, 6, rng)
    words, labels = zip(*with_wrong_labels([(w, nfa.accepts(w)) for w in drawn], noise, rng), strict=True)
    wanted = torch.tensor(labels, device=net.device)
    losses = descend(
        net.parameters(), lambda _: word_losses(net(words), wanted).mean(), [[0]] * 15, Adam(0.2)
    )
    for steps, _ in enumerate(losses, 1):
        if (word := compare(nfa, net.to_nfa()).counterexample) is not None:
            lowest, place = net.weight.detach().min(0)
            source, symbol, target = nfa.transitions[int(place)]
            story = (
                f"With {noise:.0%} wrong labels, {steps} masked steps take the weight of {source} –{symbol}→ "
                f"{target} to {float(lowest):.2f}. No mask is violated, yet {show_word(word, nfa.alphabet)} "
                "is now rejected."
            )
            return Failure(nfa, "".join(word), story)
    return None
