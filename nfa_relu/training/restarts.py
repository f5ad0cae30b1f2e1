"""Gradient descent from many random starts at once, and the automata read off the weights."""

import math
import random
import time
from bisect import bisect
from collections.abc import Iterator
from functools import partial
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from nfa_relu.training.descent import Adam, descend
from nfa_relu.training.evidence import Evidence, Sketch
from nfa_relu.training.soft import Batch, pack, scores, word_losses

_STEPS_PER_REPORT = 25
_THRESHOLDS = (0.5, 0.3, 0.7, 0.15, 0.05)
_LOGIT_LIMIT = 12.0
_MOST_EDGES = 1_500  # a denser read-off has learned nothing, and is slow to score
_ADAM = Adam(0.4, (0.9, 0.9), clip_entries=0.1)
_L1 = 1e-4
_SPREAD = 3  # of the first logits: a few strong edges break the symmetry
_BATCH_SIZE = 64
_WARM_UP = 0.3  # the share of the steps after which the longest words are in use
_SHORT, _LONGEST, _ENOUGH = 20, 200, 200  # words past _SHORT are used only to make up _ENOUGH


class Plan(NamedTuple):
    states: int
    restarts: int
    steps: int


class Restarts:
    """Every weight is sigmoid(θ). A row of `theta` holds one restart: moves, start and accepting weights."""

    def __init__(self, evidence: Evidence, plan: Plan, seed: int, device: torch.device) -> None:
        self.evidence, self.plan, self.device = evidence, plan, device
        self._rng = random.Random(seed)
        short, bearable = (bisect(evidence.words, limit, key=len) for limit in (_SHORT, _LONGEST))
        self._usable = max(short, min(bearable, _ENOUGH))
        self._sizes = [evidence.symbols * plan.states**2, plan.states, plan.states]
        shape = (plan.restarts, sum(self._sizes))
        first = np.random.default_rng(seed).normal(-math.log(plan.states), _SPREAD, shape).astype(np.float32)
        self.theta = torch.tensor(first, device=device, requires_grad=True)

    def train(self, deadline: float = math.inf) -> Iterator[float]:
        """Yield the share of the steps taken so far."""
        reports = -(-self.plan.steps // _STEPS_PER_REPORT) if self._usable else 0
        in_time = partial(takewhile, lambda _: time.monotonic() < deadline)
        # Each list reaches the device before its first step, so that no step waits for the host.
        epochs = in_time(in_time(list(self._batches(number / reports))) for number in range(reports))
        bound = partial(self.theta.clamp_, -_LOGIT_LIMIT, _LOGIT_LIMIT)
        for number, _ in enumerate(descend([self.theta], self._loss, epochs, _ADAM, bound), 1):
            yield number / reports

    def read_off(self) -> Iterator[list[Sketch]]:
        """For each restart, its automaton at each of several thresholds."""
        parts = (part.numpy() for part in self._parts(self.theta.detach().sigmoid().cpu()))
        for moves, start, final in zip(*parts, strict=True):
            yield [
                Sketch(
                    frozenset((i, a, j) for a, j, i in np.argwhere(moves > threshold).tolist()),
                    frozenset(np.flatnonzero(start > threshold).tolist()),
                    frozenset(np.flatnonzero(final > threshold).tolist()),
                )
                for threshold in _THRESHOLDS
                if (moves > threshold).sum() <= _MOST_EDGES
            ]

    def _parts(self, weights: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        moves, start, final = weights.split(self._sizes, dim=1)
        return moves.unflatten(1, (-1, self.plan.states, self.plan.states)), start, final

    def _loss(self, batch: Batch) -> Tensor:
        weights = self.theta.sigmoid()
        misfit = word_losses(scores(*self._parts(weights), batch), batch.labels)
        return misfit.mean(1).sum() + _L1 * weights.sum()

    def _batches(self, progress: float) -> Iterator[Batch]:
        """Short words first: their gradients have not yet vanished or exploded."""
        words, labels = self.evidence.words, self.evidence.labels
        reach = math.ceil(self._usable * min(1, 0.1 + 0.9 * progress / _WARM_UP))
        pool = range(max(reach, min(self._usable, 20)))
        for _ in range(_STEPS_PER_REPORT):
            pick = self._rng.sample(pool, min(_BATCH_SIZE, len(pool)))
            yield pack(
                [words[i] for i in pick], [labels[i] for i in pick], self.evidence.symbols, self.device
            )
