"""Training a language model on a PFA's samples, or on any words."""

import math
import time
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from nfa_relu.automata.nfa import Word, checked_word
from nfa_relu.errors import InputError, check_limit
from nfa_relu.extraction.tables import Words
from nfa_relu.network.device import DeviceChoice
from nfa_relu.training.descent import Adam, descend
from nfa_relu.weighted.language_model import LanguageModel
from nfa_relu.weighted.lesson import Epoch, Lesson
from nfa_relu.weighted.machine import PFA, WFA

MAX_TRAINING_SYMBOLS = 5_000_000
LONGEST = 500  # of a longer word only this much is learnt, and not that it ends there
BATCH = 128
BATCHES_AN_EPOCH = 8
FEWEST_TO_HOLD_OUT = 100
MOST_HELD_OUT = 2_000
# After this many epochs without gain, go back to the best weights at a lower rate; and end the third time.
PATIENCE = 6
RATES = (1, 0.3, 0.1)

_PADDING = -100


class _Batch(NamedTuple):
    symbols: Tensor  # (words, length)
    following: Tensor  # (words, length + 1): the next symbol, the end marker, or padding
    size: int


class Trainer:
    """Makes `network`. Iterating trains it, and leaves it at the weights that did best on held-out words."""

    def __init__(self, source: WFA | Sequence[Word], lesson: Lesson, device: DeviceChoice = None) -> None:
        self._lesson, self._rng = lesson, np.random.default_rng(lesson.seed)
        words, alphabet = _words_of(source, lesson)
        words = [words[place] for place in self._rng.permutation(len(words))]
        self.network = LanguageModel(alphabet, lesson.cell, lesson.units, seed=lesson.seed, device=device)
        kept = min(MOST_HELD_OUT, len(words) // 10) if len(words) >= FEWEST_TO_HOLD_OUT else 0
        taught, judged = words[kept:], words[:kept] or words
        self._holds_out = bool(kept)
        # Words are not grouped by length: a batch of only short words would teach the network to stop.
        self._taught = self._batches(taught)
        self._judged = self._batches(sorted(judged, key=len))
        self._symbols_a_batch, self._symbols_judged = _size(taught) / len(self._taught), _size(judged)
        self._floor = None
        if isinstance(source, PFA) and max(map(len, judged)) <= LONGEST:
            self._floor = -float(source.log_weights(judged, device).sum()) / self._symbols_judged

    def _batches(self, words: Sequence[Word]) -> list[_Batch]:
        batches, parts = [], math.ceil(len(words) / BATCH)
        for part in range(parts):
            chosen = words[part * len(words) // parts : (part + 1) * len(words) // parts]
            symbols, lengths = Words.spelt([w[: LONGEST + 1] for w in chosen], self.network.symbol_index)
            following, places = np.pad(symbols, ((0, 0), (0, 1))), np.arange(symbols.shape[1] + 1)
            following[places == lengths[:, None]] = len(self.network.alphabet)
            following[places > lengths[:, None]] = _PADDING
            arrays = symbols[:, :LONGEST], following[:, : LONGEST + 1]
            read, wanted = (torch.as_tensor(array, device=self.network.device) for array in arrays)
            batches.append(_Batch(read, wanted, _size(chosen)))
        return batches

    def _surprise(self, batch: _Batch) -> Tensor:
        logits = self.network(batch.symbols).flatten(0, 1)
        return torch.nn.functional.cross_entropy(
            logits, batch.following.flatten(), ignore_index=_PADDING, reduction="sum"
        )

    def _epochs(self) -> Iterator[list[_Batch]]:
        order: list[int] = []
        while True:
            while len(order) < BATCHES_AN_EPOCH:
                order += self._rng.permutation(len(self._taught)).tolist()
            self._latest = [self._taught[order.pop(0)] for _ in range(BATCHES_AN_EPOCH)]
            yield self._latest

    @torch.no_grad()
    def _judge(self) -> float:
        return float(sum(map(self._surprise, self._judged))) / self._symbols_judged

    def __iter__(self) -> Iterator[Epoch]:
        lesson, network, numbers = self._lesson, self.network, count(1)
        lowest, best, seconds, since = math.inf, network.state_dict(), 0.0, time.perf_counter()
        for share in RATES:
            waited, adam = 0, Adam(lesson.rate * share, betas=(0.9, 0.99), clip_norm=1.0)
            for loss in descend(
                network.parameters(),
                lambda b: self._surprise(b) / self._symbols_a_batch,
                self._epochs(),
                adam,
            ):
                loss *= self._symbols_a_batch * BATCHES_AN_EPOCH / sum(batch.size for batch in self._latest)
                judged, number = self._judge(), next(numbers)
                waited = 0 if judged < lowest - 1e-4 else waited + 1
                if improved := judged < lowest:
                    lowest, best = judged, {name: w.clone() for name, w in network.state_dict().items()}
                seconds += time.perf_counter() - since
                is_level = waited >= PATIENCE
                ended = "level" if is_level and share == RATES[-1] else None
                ended = ended or ("time" if seconds >= lesson.seconds else None)
                ended = ended or ("epochs" if number == lesson.epochs else None)
                if is_level or ended:
                    network.load_state_dict(best)
                yield Epoch(number, loss, judged if self._holds_out else None, self._floor, improved, ended)
                if ended:
                    return
                since = time.perf_counter()
                if is_level:
                    break


def _size(words: Sequence[Word]) -> int:
    """How many predictions the words ask for."""
    return sum(min(len(word), LONGEST) + 1 for word in words)


def _words_of(source: WFA | Sequence[Word], lesson: Lesson) -> tuple[list[Word], Sequence[str]]:
    words: list[Word]
    if isinstance(source, PFA):
        words, alphabet = list(source.sample(lesson.words, lesson.seed)), source.alphabet
    elif isinstance(source, WFA | str) or not isinstance(source, Sequence):
        raise InputError("A language model learns from a PFA's samples or from a list of words.")
    else:
        words = [checked_word(word) for word in source]
        alphabet = tuple(sorted({symbol for word in words for symbol in word}))
    if not alphabet:
        raise InputError("There is nothing to learn from: no word has a symbol.")
    check_limit(_size(words), MAX_TRAINING_SYMBOLS, "symbols to train on")
    return words, alphabet


def train_language_model(
    source: WFA | Sequence[Word], device: DeviceChoice = None, **settings: Any
) -> LanguageModel:
    """A network trained on a PFA's samples or on words. `settings` are the fields of `Lesson`."""
    trainer = Trainer(source, Lesson(**settings), device)
    for _ in trainer:
        pass
    return trainer.network
