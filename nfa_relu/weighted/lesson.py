"""The choices and the progress of a language model's training. No torch here."""

from dataclasses import dataclass
from typing import NamedTuple

from nfa_relu.extraction.settings import CELLS, MAX_SECONDS, MAX_UNITS, MAX_WORDS, check_choice, check_range

ENDINGS = {"level": "the loss had levelled off", "time": "the time ran out", "epochs": "the epochs ran out"}


@dataclass(frozen=True)
class Lesson:
    """`words` is how many to draw from a PFA."""

    cell: str = "first-relu"
    units: int = 16
    words: int = 20_000
    rate: float = 0.01
    epochs: int = 300
    seconds: float = 30.0
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice(self.cell, CELLS, "cell")
        check_range(self.units, 1, MAX_UNITS, "number of units")
        check_range(self.words, 1, MAX_WORDS, "number of words to draw")
        check_range(self.rate, 1e-6, 10.0, "learning rate")
        check_range(self.epochs, 1, 1_000_000, "number of epochs")
        check_range(self.seconds, 0, MAX_SECONDS, "training time in seconds")
        check_range(self.seed, 0, 2**32 - 1, "seed")


class Epoch(NamedTuple):
    """Losses are nats a symbol, the end marker included."""

    number: int
    loss: float
    held_out: float | None  # None when there are too few words to spare any
    floor: float | None  # the loss of the PFA itself on the held-out words
    is_best: bool
    ended: str | None
