"""Training a recogniser on a language."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from nfa_relu.automata.nfa import NFA
from nfa_relu.errors import check_limit
from nfa_relu.extraction.cells import Gated
from nfa_relu.extraction.languages import Language
from nfa_relu.extraction.limits import Clock
from nfa_relu.extraction.origin import Origin
from nfa_relu.extraction.recogniser import Recogniser
from nfa_relu.extraction.sampling import lean
from nfa_relu.extraction.settings import ENDINGS, Training, share
from nfa_relu.extraction.tables import Table, Words
from nfa_relu.network.device import DeviceChoice
from nfa_relu.training.descent import Adam, descend

MAX_TRAINING_SYMBOLS = 5_000_000
BATCH = 64
BATCHES_AN_EPOCH = 16
TEST_WORDS = 512
# Every label must be met by this logit: a verdict barely right goes wrong on longer words.
MARGIN = 2.0
# Once the training words are fitted, the test words get this many more epochs to follow.
PATIENCE = 25
FITTED = 0.998
# Smaller targets are learnt as soon from plain weights and words, and their states clump more tightly.
LARGE_FROM_STATES = 6


class Epoch(NamedTuple):
    """Accuracies are on whole words. Test words are up to twice as long as any training word."""

    number: int
    loss: float
    train_accuracy: float
    test_accuracy: float
    seconds: float
    ended: str | None = None  # on the last epoch: one of `ENDINGS`

    @property
    def counts(self) -> bool:
        """Whether the network passes the thesis's bar."""
        return self.train_accuracy > 0.99 and self.test_accuracy > 0.85

    def summary(self) -> str:
        ending = f" Training ended because {ENDINGS[self.ended]}." if self.ended else ""
        warning = "" if self.counts or not self.ended else " The network has not learnt the language."
        return (
            f"Epoch {self.number}: {share(self.train_accuracy)} of training words right, "
            f"{share(self.test_accuracy)} of longer test words.{ending}{warning}"
        )


class _Batch(NamedTuple):
    symbols: Tensor  # (words, length)
    signs: Tensor  # (words, length + 1): 1 accepted, −1 rejected, 0 no label
    lengths: Tensor


class Trainer:
    """Makes `network`. Iterating trains it, one `Epoch` at a time."""

    def __init__(self, language: Language, settings: Training, device: DeviceChoice = None) -> None:
        self.settings, self._rng = settings, np.random.default_rng(settings.seed)
        origin = Origin(language, settings.sampling, settings.longest or language.usual_longest())
        check_limit(
            settings.words * origin.longest, MAX_TRAINING_SYMBOLS, "training words times their length"
        )
        self.network = Recogniser(
            language.alphabet, settings.cell, settings.units, seed=settings.seed, device=device
        )
        origin.note_in(self.network)
        cell, states = self.network.cell, len(language.dfa.states) if language.dfa else 0
        if isinstance(cell, Gated) and settings.cell == "gru" and states >= LARGE_FROM_STATES:
            cell.begin_as_rotations()
        table = language.table(2 * origin.longest)
        words, test = origin.words(settings.words, self._rng), origin.longer_words(TEST_WORDS, self._rng)
        if settings.sampling == "quota" and states >= LARGE_FROM_STATES:
            lean(words, len(language.alphabet), self._rng)
        self._share = 0.35  # of the words, shortest first, that training has reached
        self._train = self._batches(words, table, BATCH)
        self._all_train = self._batches(words, table, 512)
        self._some_train = self._batches(words.take(slice(256)), table, 128)
        self._test = self._batches(test, table, 256)

    def _batches(self, words: Words, table: Table, size: int) -> list[_Batch]:
        """Words of like length go together, so that little time is spent on padding."""
        order, batches = np.argsort(words.lengths, kind="stable"), []
        for first in range(0, len(order), size):
            part = words.take(order[first : first + size])
            labelled = part.prefixes
            if self.settings.labels == "words":
                labelled = np.arange(labelled.shape[1]) == part.lengths[:, None]
            signs = (np.where(table.verdicts(part), 1, -1) * labelled).astype(np.float32)
            arrays = (part.symbols, signs, part.lengths)
            batches.append(_Batch(*(torch.as_tensor(a, device=self.network.device) for a in arrays)))
        return batches

    def _margins(self, batch: _Batch) -> Tensor:
        margins: Tensor = self.network(batch.symbols)[..., 0] * batch.signs
        return margins

    def _loss(self, batch: _Batch) -> Tensor:
        labelled = batch.signs.abs()
        return (torch.nn.functional.softplus(-self._margins(batch)) * labelled).sum() / labelled.sum()

    @torch.no_grad()
    def _score(self, batches: list[_Batch]) -> tuple[float, bool]:
        """The share of whole words that are right, and whether every label is met by the margin."""
        right, unsure = [], []
        for batch in batches:
            margins = self._margins(batch)
            right.append(margins.gather(1, batch.lengths[:, None]) > 0)
            unsure.append((~(margins >= MARGIN) & (batch.signs != 0)).any())
        return int(torch.cat(right).sum()) / sum(map(len, right)), not torch.stack(unsure).any()

    def _epochs(self) -> Iterator[list[_Batch]]:
        """Short words first: a counter is learnt far sooner that way."""
        for _ in range(self.settings.epochs):
            allowed = math.ceil(min(self._share, 1) * len(self._train))
            yield [self._train[number] for number in self._rng.integers(allowed, size=BATCHES_AN_EPOCH)]

    def __iter__(self) -> Iterator[Epoch]:
        settings, clock, fitted = self.settings, Clock(self.settings.seconds), 0
        adam = Adam(settings.rate, betas=(0.9, 0.99), clip_norm=1.0)
        for number, loss in enumerate(
            descend(self.network.parameters(), self._loss, self._epochs(), adam), 1
        ):
            self._share += 0.2 if loss < 0.1 else 0.01
            (train, train_met), (test, test_met) = self._score(self._some_train), self._score(self._test)
            ended = "epochs" if number == settings.epochs else "time" if clock.expired else None
            fitted += train == 1
            if ended or (train_met and test_met) or fitted > PATIENCE:
                train, train_met = self._score(self._all_train)
                if train_met and test_met:
                    ended = "learnt"
                elif fitted > PATIENCE:
                    ended, fitted = "fitted" if train >= FITTED else ended, PATIENCE // 2
            epoch = Epoch(number, loss, train, test, clock.seconds, ended)
            with clock.paused():
                yield epoch
            if ended:
                return


def train_recogniser(nfa: NFA, device: DeviceChoice = None, **settings: Any) -> Recogniser:
    """A network trained on the automaton's language. `settings` are the fields of `Training`."""
    trainer = Trainer(Language.of(nfa), Training(**settings), device)
    for _ in trainer:
        pass
    return trainer.network
