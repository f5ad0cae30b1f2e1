"""What a training run on a known automaton can be asked to do. No torch, so a page loads at once."""

from dataclasses import dataclass
from typing import Literal, get_args

from nfa_relu.automata.nfa import NFA
from nfa_relu.errors import InputError, check_limit, quote

Mask = Literal["exact", "decoys", "none"]
Start = Literal["exact", "random"]

MAX_STATES = 128
MAX_WEIGHTS = 70_000
MAX_EPOCHS = 1_000
MAX_WORDS = 20_000
MAX_WORDS_TIMES_SYMBOLS = 1_000_000  # words are held one-hot
MAX_HISTORY = 5_000_000  # weights times epochs, since every epoch can be looked at again


@dataclass(frozen=True)
class Settings:
    """`mask` says which weights may be positive: the true edges, those and some decoys, or all."""

    mask: Mask = "exact"
    start: Start = "random"
    epochs: int = 60
    words: int = 1000
    rate: float = 0.03
    noise: float = 0.0  # the share of training labels that are flipped
    decoys: float = 1.0  # for each true edge
    l1: float = 0.0003
    seed: int = 0

    def __post_init__(self) -> None:
        for name, choices in (("mask", get_args(Mask)), ("start", get_args(Start))):
            if getattr(self, name) not in choices:
                raise InputError(
                    f"The {name} is one of {', '.join(choices)}, not {quote(getattr(self, name))}."
                )
        ranges = {
            "epochs": (1, MAX_EPOCHS),
            "words": (10, MAX_WORDS),
            "noise": (0, 0.5),
            "decoys": (0, 10),
            "l1": (0, 1),
        }
        for name, (low, high) in ranges.items():
            if not low <= getattr(self, name) <= high:
                raise InputError(f"Choose {name} between {low} and {high:,}, not {getattr(self, name)}.")

    @property
    def prunes(self) -> bool:
        """L1 and pruning apply where the run begins with edges that are not true."""
        return self.mask == "decoys" or (self.mask, self.start) == ("none", "random")


def check_trainable(nfa: NFA, settings: Settings) -> None:
    if not nfa.alphabet:
        raise InputError("This automaton has no symbols, so there are no words to train on.")
    weights = (len(nfa.alphabet) + nfa.has_epsilon) * len(nfa.states) ** 2
    check_limit(len(nfa.states), MAX_STATES, "states to train")
    check_limit(weights, MAX_WEIGHTS, "weights to train (symbols × states × states)")
    check_limit(settings.words, MAX_WORDS_TIMES_SYMBOLS // len(nfa.alphabet), "words for this many symbols")
    check_limit(settings.epochs, MAX_HISTORY // weights, "epochs for an automaton of this size")
