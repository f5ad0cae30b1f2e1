"""The distance max |first(w) − second(w)|, by best-first search over prefixes.

Each model limits the weights of the words under a prefix, and so their difference. A prefix whose limit
is no more than the largest difference seen is dropped; the largest limit still waiting is the upper bound.
"""

import math
import time
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor

from nfa_relu.errors import InputError, quote
from nfa_relu.extraction.settings import MAX_SECONDS, check_range
from nfa_relu.extraction.tables import spell
from nfa_relu.network.device import DeviceChoice
from nfa_relu.weighted.batches import device_for_doubles
from nfa_relu.weighted.endings import Endings, affordable_length
from nfa_relu.weighted.equality import UndecidedError, first_difference
from nfa_relu.weighted.files import Model
from nfa_relu.weighted.frontier import ROUNDING, Frontier, Prefixes
from nfa_relu.weighted.gramian import Gramian, affordable_reach
from nfa_relu.weighted.language_model import LanguageModel
from nfa_relu.weighted.machine import WFA, Spelt
from nfa_relu.weighted.outcome import DEFAULT_SECONDS, MAX_LENGTH, Distance
from nfa_relu.weighted.readers import AutomatonReader, JointAutomaton, readers_of

_REPORT_SECONDS = 0.1
_GRAMIAN_AFTER = 100  # prefixes; most searches end sooner than it would pay
_MOST_EXACT_STEPS = 200_000
_LARGEST = Fraction(10**308)
_SMALLEST = 1e-300  # doubles cannot tell which of the differences below this is largest


def distance(first: Model, second: Model, **options: Any) -> Distance:
    """The last record of `search`."""
    *_, last = search(first, second, **options)
    return last


def search(
    first: Model,
    second: Model,
    *,
    max_length: int | None = None,
    above: float | None = None,
    seconds: float = DEFAULT_SECONDS,
    budget: int | None = None,
    device: DeviceChoice = None,
) -> Iterator[Distance]:
    """Bounds that close in, over all words or those up to `max_length`.

    It ends when they meet, when they show whether the distance is `above` a number, after `seconds`, or
    after about `budget` prefixes. A symbol that only one model knows has weight 0 in the other.
    """
    check_range(seconds, 0, MAX_SECONDS, "search time in seconds")
    for value, most, what in (
        (max_length, MAX_LENGTH, "length of the longest word"),
        (above, 1e300, "threshold"),
        (budget, 10**12, "budget of prefixes"),
    ):
        if value is not None:
            check_range(value, 0, most, what)
    for model in (first, second):
        if not isinstance(model, WFA | LanguageModel):
            raise InputError(f"{quote(model)} has no weights. PFA.from_nfa gives an NFA some.")
    state = _Search(first, second, max_length, device_for_doubles(device))
    return state.run(seconds, math.inf if budget is None else budget, above)


def _gap(high: Tensor, low: Tensor) -> Tensor:
    """high − low, or 0 where that is negative or only rounding."""
    gap = high - low
    return gap.masked_fill_(gap < ROUNDING * high.abs(), 0)


class _Search:
    def __init__(self, first: Model, second: Model, max_length: int | None, device: torch.device) -> None:
        self._since, self._device = time.perf_counter(), device
        self._models = [m if isinstance(m, WFA) else m.as_automaton() or m for m in (first, second)]
        self._machines = [model for model in self._models if isinstance(model, WFA)]
        alphabet = tuple(dict.fromkeys(first.alphabet + second.alphabet))
        self._best = Distance(0.0, math.inf, None, None, alphabet, max_length, 0, 0.0)
        self._given_up = 0.0  # the largest bound of any prefix that could not be followed

    def run(self, seconds: float, budget: float, above: float | None) -> Iterator[Distance]:
        if self._are_equal(seconds):
            yield self._record(0.0, 0, "settled")
            return
        best = self._best
        self._readers = readers_of(self._models, best.alphabet, self._device, best.max_length)
        self._automata = [reader for reader in self._readers if isinstance(reader, AutomatonReader)]
        self._is_signed = any(reader.is_signed for reader in self._automata)
        self._longest, frontier = best.max_length, Frontier(self._readers, len(best.alphabet))
        is_unbounded = self._longest is None and not all(reader.is_bounded for reader in self._automata)
        if is_unbounded:
            self._longest, self._given_up = self._automata[0].horizon, math.inf
        batch: Prefixes | None = self._first_batch(frontier)
        report_at, report_prefixes = 0.0, 0
        while batch is not None:
            self._visit(batch, frontier)
            record = self._record(frontier.top, frontier.visited)
            if record.upper <= self._floor:
                break
            reasons = {
                "threshold": above is not None and record.answer(above) is not None,
                "budget": record.prefixes >= budget,
                "time": record.seconds >= seconds,
                "memory": frontier.is_full,
            }
            if ended := next((reason for reason, holds in reasons.items() if holds), None):
                yield self._with_fraction(replace(record, ended=ended))
                return
            if record.seconds >= report_at or record.prefixes >= report_prefixes:
                yield record
                report_prefixes = 2 * record.prefixes
                self._since = time.perf_counter() - record.seconds  # the clock stops while the caller waits
                report_at = record.seconds + max(_REPORT_SECONDS, record.seconds / 100)
            batch = frontier.extend(self._floor, dive=True)
        ended = "settled" if self._given_up <= self._floor else "unbounded" if is_unbounded else "overflow"
        yield self._with_fraction(self._record(0.0, frontier.visited, ended))

    @property
    def _floor(self) -> float:
        return self._best.lower * (1 + ROUNDING)

    def _record(self, waiting: float, prefixes: int, ended: str | None = None) -> Distance:
        upper = self._best.lower if ended == "settled" else max(self._best.lower, waiting, self._given_up)
        seconds = time.perf_counter() - self._since
        return replace(self._best, upper=upper, prefixes=prefixes, seconds=seconds, ended=ended)

    def _are_equal(self, seconds: float) -> bool:
        """True only if that is sure. Between automata, a word on which they differ starts the search off."""
        first, second = self._models
        if isinstance(first, LanguageModel) and isinstance(second, LanguageModel):
            shapes = [(model.alphabet, model.cell_name) for model in (first, second)]
            pairs = zip(first.parameters(), second.parameters(), strict=True)
            return shapes[0] == shapes[1] and all(torch.equal(a.cpu(), b.cpu()) for a, b in pairs)
        if not (isinstance(first, WFA) and isinstance(second, WFA)):
            return False
        self._given_up = _SMALLEST
        try:
            deadline = self._since + max(1.0, seconds / 2)
            word = first_difference(first, second, self._best.alphabet, self._best.max_length, deadline)
        except UndecidedError:
            return False
        if word is not None:
            self._best = self._exactly(self._best, word)
        return word is None

    def _exactly(self, record: Distance, word: Spelt) -> Distance:
        first, second = (machine.weight(word) for machine in self._machines)
        gap = abs(first - second)
        lower, *weights = (float(max(-_LARGEST, min(value, _LARGEST))) for value in (gap, first, second))
        upper = lower if record.settled else max(lower, record.upper)
        pair = weights[0], weights[1]
        return replace(record, lower=lower, upper=upper, word=word, weights=pair, fraction=gap)

    def _with_fraction(self, record: Distance) -> Distance:
        if len(self._machines) < 2 or record.word is None or record.fraction:
            return record
        moves = [weight for machine in self._machines for weight in machine.moves.values()]
        if len(moves) * len(record.word) > _MOST_EXACT_STEPS or any(w.denominator > 10**6 for w in moves):
            return record
        return self._exactly(record, record.word)

    @cached_property
    def _joint(self) -> JointAutomaton:
        return JointAutomaton(*self._automata)

    @cached_property
    def _gramian(self) -> Gramian | None:
        if len(self._automata) < 2:
            return None
        first, second = self._automata
        reach = affordable_reach(first, second, self._longest)
        return Gramian(self._joint, reach) if reach else None

    @cached_property
    def _endings(self) -> Endings | None:
        if len(self._automata) < 2 or self._longest is None or not self._is_signed:
            return None
        first, second = self._automata
        length = affordable_length(first, second, self._longest)
        return Endings(self._joint, length) if length else None

    def _first_batch(self, frontier: Frontier) -> Prefixes:
        """The root, or where the table of endings settles all short words, the prefixes just past those."""
        batch = frontier.root
        if self._endings and self._longest:
            self._finish(batch, self._endings)
            for _ in range(min(self._longest - self._endings.length, self._endings.length - 2)):
                batch = frontier.children(batch)
        return batch

    def _finish(self, batch: Prefixes, endings: Endings) -> None:
        if (ending := endings.best(batch.states, batch.depth, self._floor)) is None:
            return
        first, second = ending.weights
        if not math.isfinite(gap := abs(first - second)):
            self._given_up = math.inf
        elif gap >= ROUNDING * abs(max(first, second)):
            self._offer(gap, batch.words[ending.row].tolist() + ending.symbols, ending.weights)

    def _offer(self, gap: float, symbols: list[int], weights: tuple[float, float]) -> None:
        if gap > self._floor:
            word = spell(symbols, self._best.alphabet)
            self._best = replace(self._best, lower=gap, word=word, weights=weights, fraction=None)

    def _visit(self, batch: Prefixes, frontier: Frontier) -> None:
        """Weigh each prefix as a word, and queue those under which a larger difference could lie."""
        remaining = None if self._longest is None else self._longest - batch.depth
        first, second = (
            reader.outlook(states, batch.depth, remaining)
            for reader, states in zip(self._readers, batch.states, strict=True)
        )
        limits = torch.maximum(_gap(first.high, second.low), _gap(second.high, first.low)).amax(1)
        # With signs, each machine's own limits are too wide to be of much use.
        endings = self._endings if self._endings and remaining == self._endings.length else None
        if (frontier.visited > _GRAMIAN_AFTER or self._is_signed) and not endings and self._gramian:
            limits = limits.fmin(self._gramian.bound(batch.states, batch.depth, remaining))
        gaps = _gap(torch.maximum(first.weight, second.weight), torch.minimum(first.weight, second.weight))
        gaps, bounds, *weights = torch.stack([gaps, limits, first.weight, second.weight]).numpy(force=True)
        bounds[np.isnan(bounds)] = math.inf
        if (lost := ~np.isfinite(gaps)).any():
            self._given_up, gaps[lost], bounds[lost] = math.inf, 0, 0
        if len(gaps):
            row = gaps.argmax()
            pair = float(weights[0][row]), float(weights[1][row])
            self._offer(float(gaps[row]), batch.words[row].tolist(), pair)
        if remaining is None and batch.depth >= MAX_LENGTH:
            self._given_up = max(self._given_up, float(bounds.max(initial=0)))
        elif endings:
            self._finish(batch.take(np.flatnonzero(bounds > self._floor)), endings)
        elif remaining != 0:
            frontier.add(batch, bounds, self._floor)
