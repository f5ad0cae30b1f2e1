"""An NFA from labelled words alone.

Each round trains a batch of restarts by gradient descent and also merges states. Every candidate is
simplified, and the shortest description of automaton and mistakes wins. Rounds grow until something
fits, and end when a few in a row bring nothing better. Only the deadline depends on the clock, so a
run that ends before it is the same run for the same seed.
"""

import random
import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import islice, takewhile
from typing import TypeVar

import torch

from nfa_relu.automata.comparison import compare
from nfa_relu.automata.nfa import Word
from nfa_relu.errors import InputError, quote
from nfa_relu.network.device import DeviceChoice, choose_device
from nfa_relu.training.evidence import Evidence, Sketch, alphabet_of, checked_examples
from nfa_relu.training.learned import MAX_SECONDS, Ending, Learned, Method
from nfa_relu.training.merging import merge_states
from nfa_relu.training.restarts import Plan, Restarts
from nfa_relu.training.samples import Split, constant_accuracy, split
from nfa_relu.training.simplify import description_bits, determinism_bonus, model_bits, simplify, trimmed
from nfa_relu.training.soft import memory_explained

_FEWEST_TO_HOLD_OUT = 20
_FEWEST_TO_DOUBT = 50  # among fewer words, a wrong label cannot be told from a rule
_LISTED_MISTAKES = 100
_SIZES = (8, 16, 16, 24, 32, 48, 64)
_KEEP_SHARES = (1, 0.05, 0.03, 0.02, 0.015)
_FIRST_MERGED, _MOST_MERGED = 25_000, 400_000  # symbols
_WEIGHTS_PER_ROUND = 12_288
_SMALL = 12  # states; past this a fit may only be the words learned by heart
_SIMPLIFIED = 6  # restarts in each round
_CONSENSUS = 10
# A larger automaton has more near rivals, and is given more rounds to be beaten in.
_SIMPLE_BITS, _BITS_PER_ROUND, _MOST_PATIENCE = 40, 6, 12
_AMPLE = 1_000  # held-out words, all right, after which one idle round is enough

Item = TypeVar("Item")


def learn(
    examples: Iterable[tuple[Word, bool]],
    seed: int = 0,
    seconds: float = 60,
    *,
    device: DeviceChoice = None,
    trust_labels: bool = False,
    merging: bool = True,
) -> Learned:
    """The simplest automaton found for (word, accepted) pairs, within `seconds`.

    A few words are taken for mislabelled where that makes the automaton far smaller, unless `trust_labels`.
    Without `merging`, gradient descent works alone.
    """
    return deque(search(examples, seed, seconds, device, trust_labels, merging), maxlen=1)[0]


def search(
    examples: Iterable[tuple[Word, bool]],
    seed: int = 0,
    seconds: float = 60,
    device: DeviceChoice = None,
    trust_labels: bool = False,
    merging: bool = True,
) -> Iterator[Learned]:
    """As `learn`, yielding the best so far. The last record has an `ending`."""
    began = time.monotonic()
    if not isinstance(seconds, int | float) or not 0 < seconds <= MAX_SECONDS:
        raise InputError(
            f"The time must lie above 0 and within {MAX_SECONDS:,} seconds, not {quote(seconds)}."
        )
    checked, rng = checked_examples(examples), random.Random(seed)
    alphabet, distinct = alphabet_of(checked), len(set(checked))
    training, held_out = split(checked, rng) if distinct >= _FEWEST_TO_HOLD_OUT else Split(checked, [])
    rounds = _Rounds(
        alphabet, rng, choose_device(device), trust_labels or distinct < _FEWEST_TO_DOUBT, merging
    )
    accuracy = constant = tested = None

    def report(activity: str) -> Learned:
        nfa, evidence = rounds.best.to_nfa(alphabet), rounds.evidence
        return Learned(
            nfa=nfa,
            method=rounds.found[rounds.best],
            words=len(evidence),
            errors=evidence.errors(rounds.best),
            mistakes=tuple(islice(evidence.mistakes(rounds.best), _LISTED_MISTAKES)),
            held_out_words=len(held_out),
            held_out_accuracy=accuracy,
            constant_accuracy=constant,
            revised=tested is not None and compare(tested, nfa).verdict != "equal",
            seconds=time.monotonic() - began,
            activity=activity,
        )

    def follow(activities: Iterator[str]) -> Iterator[Learned]:
        shown = None
        for activity in activities:
            if rounds.best is not shown:
                shown, record = rounds.best, report(activity)
            yield replace(record, activity=activity, seconds=time.monotonic() - began)

    if held_out:
        yield from follow(rounds.run(Evidence(training, alphabet), began + seconds / 2, most_patience=1))
        accuracy = 1 - Evidence(held_out, alphabet).errors(rounds.best) / len(held_out)
        constant, tested = constant_accuracy(held_out), rounds.best.to_nfa(alphabet)
    patience = 1 if accuracy == 1 and len(held_out) >= _AMPLE else _MOST_PATIENCE
    yield from follow(rounds.run(Evidence(checked, alphabet), began + seconds, patience))
    yield replace(report("Finished"), ending=rounds.ending(patience) or "time")


class _Rounds:
    """The candidates found so far, each with the method that found it."""

    evidence: Evidence
    deadline: float

    def __init__(
        self, alphabet: list[str], rng: random.Random, device: torch.device, trust_labels: bool, merging: bool
    ) -> None:
        self.alphabet, self.rng, self.device = alphabet, rng, device
        self.trust_labels, self.merging = trust_labels, merging
        nowhere, one = frozenset[int](), frozenset([0])
        self.best = Sketch(frozenset(), nowhere, nowhere)
        everything = Sketch(frozenset((0, a, 0) for a in range(len(alphabet))), one, one)
        self.found: dict[Sketch, Method] = dict.fromkeys([self.best, everything], "a constant answer")
        self.count = 0  # whole rounds
        self.growth = 0  # which of _SIZES is next
        self.idle = 0  # whole rounds since the best language changed
        self.votes = 0  # restarts that have arrived at the best language
        self.merged = 0  # symbols of the evidence that merging has seen

    def run(self, evidence: Evidence, deadline: float, most_patience: int) -> Iterator[str]:
        """Go on with this evidence until there is an `ending`, yielding what is being done."""
        self.evidence, self.deadline, self.merged = evidence, deadline, 0
        yield "Reading the words"
        for sketch in sorted(self._in_time(reversed(self.found)), key=self._cost)[:_SIMPLIFIED]:
            self._offer(sketch, self.found[sketch])
        while not self.ending(most_patience) and time.monotonic() < deadline:
            before = self.best
            yield from self._merge()  # first, because it is the quicker to give something when time is short
            yield from self._descend()
            if time.monotonic() < deadline:
                self.count += 1
                self.idle += self._same_language(before, self.best)
                unexplained = evidence.errors(self.best) or len(self.best.states()) > _SMALL
                # Once something small fits, many middling restarts find more rivals than a few large ones.
                self.growth = self.growth + 1 if unexplained else 1 + self.count % 3

    def ending(self, most_patience: int) -> Ending | None:
        """Why the search can stop, if it can."""
        if not self.count:
            return None
        bits = model_bits(self.best, len(self.alphabet))
        patience = min(max(0, int((bits - _SIMPLE_BITS) // _BITS_PER_ROUND) + 1), most_patience)
        if not self.evidence.errors(self.best):
            return "fit" if self.idle >= patience or self.votes >= _CONSENSUS else None
        doubted = not self.trust_labels and self.evidence.looks_like_noise(self.best)
        return "noise" if doubted and self.idle >= min(2 * patience + 2, most_patience) else None

    def _in_time(self, items: Iterable[Item]) -> Iterator[Item]:
        return takewhile(lambda _: time.monotonic() < self.deadline, items)

    def _cost(self, sketch: Sketch) -> float:
        return description_bits(sketch, self.evidence, self.trust_labels)

    def _same_language(self, first: Sketch, second: Sketch) -> bool:
        return compare(first.to_nfa(self.alphabet), second.to_nfa(self.alphabet), 10**6).verdict == "equal"

    def _offer(self, sketch: Sketch, method: Method) -> bool:
        """Simplify a candidate and keep it. Does it now have the best language?"""
        sketch = simplify(sketch, self._cost, len(self.alphabet), self.deadline)
        self.found.setdefault(sketch, method)
        agrees = self._same_language(sketch, self.best)
        # The bonus belongs to a language, so it plays no part between two automata for the same one.
        cost, lowest = (
            self._cost(rival) - (0 if agrees else determinism_bonus(rival, len(self.alphabet)))
            for rival in (sketch, self.best)
        )
        if cost > lowest or (cost == lowest and not (agrees and method == "gradient descent")):
            return agrees
        if not agrees:
            self.idle = self.votes = 0
        self.best, self.found[sketch] = sketch, method
        return True

    def _merge(self) -> Iterator[str]:
        """On the shortest words, and on four times as many each round while nothing fits."""
        symbols = min(4 * self.merged or _FIRST_MERGED, self.evidence.total_length, _MOST_MERGED)
        if (
            not self.merging
            or symbols == self.merged
            or (self.merged and not self.evidence.errors(self.best))
        ):
            return
        self.merged, merged = symbols, []
        for share in self._in_time(_KEEP_SHARES):
            yield "Merging states"
            merged.append(merge_states(self.evidence, symbols, share, self.deadline))
        if sketch := min(filter(None, merged), key=self._cost, default=None):
            self._offer(sketch, "state merging")

    def _descend(self) -> Iterator[str]:
        plan, errors = self._plan(), cache(self.evidence.errors)
        activity = f"Round {self.count + 1}: {plan.restarts} restarts of {plan.states} states"
        now = time.monotonic()
        with memory_explained("Close other programs that use it"):
            restarts = Restarts(self.evidence, plan, self.rng.getrandbits(32), self.device)
            # The last of the time is kept for reading the weights off.
            for share in restarts.train(now + 0.85 * (self.deadline - now)):
                yield f"{activity}, {share:.0%}"
        read = [
            min(self._in_time(map(trimmed, sketches)), key=errors, default=None)
            for sketches in self._in_time(restarts.read_off())
        ]
        for sketch in self._in_time(sorted(filter(None, read), key=errors)[:_SIMPLIFIED]):
            yield f"{activity}, simplifying"
            agrees = self._offer(sketch, "gradient descent")
            self.votes += agrees

    def _plan(self) -> Plan:
        """Past the largest size, the sizes come round again with new seeds."""
        size = _SIZES[self.growth and 1 + (self.growth - 1) % (len(_SIZES) - 1)]
        restarts = max(2, min(16, _WEIGHTS_PER_ROUND // (size * size * len(self.alphabet))))
        return Plan(size, restarts * (8 if self.device.type == "cuda" else 1), 600 if self.growth else 300)
