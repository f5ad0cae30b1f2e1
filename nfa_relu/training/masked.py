"""Training the network of a known automaton, with or without a mask (Lemma 3 and Theorem 4).

Weights stay within [0, 1], and the positive ones are the automaton. Under the true mask they also stay
above a floor, so no edge can vanish and the language is kept whatever the labels say.
"""

import math
import random
import time
from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import eq
from statistics import fmean

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from nfa_relu.automata.comparison import DEFAULT_BUDGET, Comparison, compare
from nfa_relu.automata.nfa import NFA
from nfa_relu.errors import InputError
from nfa_relu.network.device import DeviceChoice, choose_device
from nfa_relu.network.relu import ReluNetwork
from nfa_relu.training.descent import Adam, descend
from nfa_relu.training.history import Epoch, edge_weights, read_off, true_edges
from nfa_relu.training.samples import (
    Labelled,
    Split,
    constant_accuracy,
    split,
    telling_words,
    with_wrong_labels,
)
from nfa_relu.training.settings import Settings, check_trainable
from nfa_relu.training.soft import Batch, memory_explained, pack, scores, soft_verdicts, word_losses

BATCH_SIZE = 128
FLOOR = 0.05
GAIN = 3.0  # the weight of an accepting state: one full path then means p = 0.95
PRUNE_BELOW = 0.3  # reached in the last epoch, rising from 0 halfway through
_RECENT_COUNTEREXAMPLES, _REPEATS = 64, 4
_MEASURED_AT_ONCE = 1_024  # words
_STUCK_EPOCHS = 3
_GLANCE = DEFAULT_BUDGET // 50  # the budget for verdicts before the last


class SoftNetwork(torch.nn.Module):
    """`weights` is (layers, to, from): a layer for each symbol, and a last one for ε if there are ε-moves."""

    def __init__(self, nfa: NFA, weights: NDArray[np.float32], device: torch.device) -> None:
        super().__init__()
        self.nfa, self.device = nfa, device
        self.weights = torch.nn.Parameter(torch.tensor(weights, device=device))
        self.start, self.final = (
            torch.tensor([[value * (state in chosen) for state in nfa.states]], device=device)
            for chosen, value in ((nfa.initial, 1.0), (nfa.accepting, GAIN))
        )

    def forward(self, batch: Batch) -> Tensor:
        """f·s_T for each word, with the ε-closure folded into the other weights."""
        moves: Tensor = self.weights
        start = self.start
        if self.nfa.has_epsilon:
            closure = _closure(moves[-1])
            moves, start = (closure @ moves[:-1]).clamp(max=1), (start @ closure.T).clamp(max=1)
        return scores(moves[None], start, self.final, batch)[0]

    def loss(self, batch: Batch) -> Tensor:
        return word_losses(self(batch), batch.labels).mean()

    def batches(self, examples: list[Labelled], most: int = BATCH_SIZE) -> list[Batch]:
        """In order, and of equal size as far as can be."""
        number, symbols = self.nfa.symbol_index, len(self.nfa.alphabet)
        size = math.ceil(len(examples) / math.ceil(len(examples) / most))
        return [
            pack([[number[a] for a in word] for word, _ in part], [y for _, y in part], symbols, self.device)
            for part in (examples[first : first + size] for first in range(0, len(examples), size))
        ]


def train(
    nfa: NFA, settings: Settings | None = None, device: DeviceChoice = None, data: Split | None = None
) -> Iterator[Epoch]:
    """Yield epoch 0, before any step, and then each epoch. `data` replaces the words that would be drawn."""
    settings = settings or Settings()
    check_trainable(nfa, settings)
    adam = Adam(settings.rate, (0.9, 0.99), clip_entries=0.1)
    with memory_explained("Train on fewer words"):
        run = _Run(nfa, settings, choose_device(device), data)
        yield run.record(0)
        epochs = (run.shuffled_batches() for _ in range(settings.epochs))
        for number, _ in enumerate(descend(run.network.parameters(), run.loss, epochs, adam, run.project), 1):
            run.prune(number / settings.epochs)
            epoch = run.record(number)
            if settings.prunes and number > settings.epochs / 3:
                run.add_counterexamples(epoch.comparison)
            if settings.prunes and number < 0.6 * settings.epochs and epoch.comparison.verdict != "equal":
                run.restart_if_stuck(epoch.loss)
            yield epoch


def side_by_side(nfa: NFA, runs: Sequence[Settings], pace: float = 0) -> Iterator[tuple[Epoch, ...]]:
    """Several runs in step, with at least `pace` seconds from one epoch to the next."""
    began = time.monotonic()
    for epochs in zip(*(train(nfa, settings) for settings in runs), strict=True):
        yield epochs
        time.sleep(max(0, began + pace - time.monotonic()))
        began = time.monotonic()


def weights_file(nfa: NFA, epoch: Epoch) -> bytes:
    """The epoch's positive weights as safetensors, which open again as a network or an automaton."""
    from nfa_relu.network.weights import weights_to_bytes

    network, values = ReluNetwork(read_off(nfa, epoch.weights), "cpu"), edge_weights(nfa, epoch.weights)
    with torch.no_grad():
        network.weight.copy_(network.weight.new_tensor([values[move] for move in network.nfa.transitions]))
    return weights_to_bytes(network)


class _Run:
    def __init__(self, nfa: NFA, settings: Settings, device: torch.device, data: Split | None) -> None:
        self.nfa, self.settings = nfa, settings
        self.rng = rng = random.Random(settings.seed)
        training, self.held_out = data or split(telling_words(nfa, settings.words, _longest(nfa), rng), rng)
        if not self.held_out:
            raise InputError("Too few different words were drawn to hold some out. Train on more words.")
        self.training = with_wrong_labels(training, settings.noise, rng)
        self.counterexamples: list[Labelled] = []
        self.truth = true_edges(nfa)
        self.draws = np.random.default_rng(settings.seed)
        allowed = self.allowed = _allowed(nfa, settings, self.draws)
        self.losses: list[float] = []  # since the last restart
        self.restarts = 0
        self.mask = self.truth if settings.mask == "none" else allowed
        self.network = SoftNetwork(nfa, self._first_weights(), device)
        self.ceiling = torch.tensor(allowed, dtype=torch.float32, device=device)
        self.floor = self.ceiling * (FLOOR if settings.mask == "exact" else 0)
        self.batches = self.network.batches(self.training)
        self.everything = self.network.batches(self.training + self.held_out, _MEASURED_AT_ONCE)
        self.constant_accuracy, self.training_accuracy = constant_accuracy(self.held_out), 0.0
        self.judge = lru_cache(maxsize=2)(self._judge)

    def loss(self, batch: Batch) -> Tensor:
        loss = self.network.loss(batch)
        return loss + self.settings.l1 * self.network.weights.sum() if self.settings.prunes else loss

    def project(self) -> None:
        self.network.weights.clamp_(self.floor, self.ceiling)

    def shuffled_batches(self) -> list[Batch]:
        if not self.counterexamples:
            return self.rng.sample(self.batches, len(self.batches))
        words = self.training + self.counterexamples[-_RECENT_COUNTEREXAMPLES:] * _REPEATS
        return self.network.batches(self.rng.sample(words, len(words)))

    @torch.no_grad()
    def prune(self, progress: float) -> None:
        if self.settings.prunes and progress > 0.5:
            self.network.weights.mul_(self.network.weights >= PRUNE_BELOW * (2 * progress - 1))

    @torch.no_grad()
    def restart_if_stuck(self, loss: float) -> None:
        """Draw new weights when the loss has settled on far more errors than wrong labels explain."""
        self.losses.append(loss)
        settled = len(self.losses) > _STUCK_EPOCHS and math.isclose(
            loss, self.losses[-1 - _STUCK_EPOCHS], rel_tol=0.03
        )
        if settled and self.training_accuracy < 0.97 - self.settings.noise:
            self.network.weights.copy_(self.ceiling.new_tensor(self._first_weights()))
            self.losses, self.restarts = [], self.restarts + 1

    def add_counterexamples(self, comparison: Comparison) -> None:
        """Random words seldom need every edge, and L1 would delete one that none needs."""
        for word, label in ((comparison.only_first, True), (comparison.only_second, False)):
            if word is not None and (word, label) not in self.held_out:
                self.counterexamples.append((word, label))

    @torch.no_grad()
    def record(self, number: int) -> Epoch:
        loss, self.training_accuracy, soft_accuracy = self._measure()
        weights = self.network.weights.numpy(force=True).copy()
        positive = weights > 0
        budget = DEFAULT_BUDGET if number == self.settings.epochs else _GLANCE
        accuracy, comparison = self.judge(positive.tobytes(), budget)
        return Epoch(
            epoch=number,
            loss=loss,
            soft_accuracy=soft_accuracy,
            automaton_accuracy=accuracy,
            constant_accuracy=self.constant_accuracy,
            sparsity=1 - float(positive.mean()),
            violations=int((positive & ~self.mask).sum()),
            stray_edges=int((positive & ~self.truth).sum()),
            lost_edges=int((self.truth & ~positive).sum()),
            restarts=self.restarts,
            comparison=comparison,
            weights=weights,
        )

    def _measure(self) -> list[float]:
        """The loss and accuracy on the training words, and the accuracy on the held-out ones."""
        score = torch.cat([self.network(batch) for batch in self.everything])
        labels, count = torch.cat([batch.labels for batch in self.everything]), len(self.training)
        right = (soft_verdicts(score) == labels).float()
        totals = word_losses(score[:count], labels[:count]).sum(), right[:count].sum(), right[count:].sum()
        sizes = count, count, len(self.held_out)
        return [total / size for total, size in zip(torch.stack(totals).tolist(), sizes, strict=True)]

    def _first_weights(self) -> NDArray[np.float32]:
        mask = self.settings.mask
        # Among many edges, large weights would start every word at p = 1, where there is no gradient.
        values = self.draws.uniform(*((0.3, 0.9) if mask == "exact" else (0.1, 0.3)), self.truth.shape)
        if mask == "none":
            values *= min(1, 4 / len(self.nfa.states))
        if self.settings.start == "exact":
            values = np.where(self.truth, 1, values * (mask == "decoys"))
        return (values * self.allowed).astype(np.float32)

    def _judge(self, positive: bytes, budget: int) -> tuple[float, Comparison]:
        candidate = read_off(
            self.nfa, np.frombuffer(positive, bool).reshape(self.truth.shape).astype(np.float32)
        )
        words, labels = zip(*self.held_out, strict=True)
        verdicts = ReluNetwork(candidate, self.network.device).accepts(words).tolist()
        return fmean(map(eq, verdicts, labels)), compare(self.nfa, candidate, budget)


def _longest(nfa: NFA) -> int:
    return max(12, min(len(nfa.states) + 5, 40))


def _allowed(nfa: NFA, settings: Settings, rng: np.random.Generator) -> NDArray[np.bool_]:
    """The weights that may be positive."""
    truth = true_edges(nfa)
    allowed = np.ones_like(truth)
    if nfa.has_epsilon:
        np.fill_diagonal(allowed[-1], False)  # an ε-loop does nothing
    if settings.mask != "none":
        spare = rng.permutation(np.flatnonzero(allowed & ~truth))
        count = round(settings.decoys * truth.sum()) if settings.mask == "decoys" else 0
        allowed.flat[spare[count:]] = False
    return allowed | truth


def _closure(epsilon: Tensor) -> Tensor:
    """I + E + E² + ..., by doubling, and saturated so that cycles stay finite."""
    size = len(epsilon)
    total, power = torch.eye(size, device=epsilon.device) + epsilon, epsilon
    for _ in range((size - 1).bit_length() - 1):
        power = (power @ power).clamp(max=1)
        total = total + power @ total
    return total.clamp(max=1)
