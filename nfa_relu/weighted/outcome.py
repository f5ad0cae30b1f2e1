"""What a search for the distance knows so far, and how to say it. No torch here."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from nfa_relu.automata.text import show_word
from nfa_relu.weighted.machine import Spelt
from nfa_relu.weighted.numbers import show_number

DEFAULT_SECONDS = 30.0
MAX_LENGTH = 10_000

WHY_BOUNDS = (
    "Whether a ReLU language model equals a given weighted automaton is undecidable, so no algorithm can "
    "always find the distance between them. When both sum to 1 over all words, “is the distance above c?” is "
    "decidable but NP-hard, which is why the search has a budget and gives bounds when that runs out."
)
ENDINGS = {
    "time": "The time ran out.",
    "budget": "The budget of prefixes ran out.",
    "memory": "The memory for waiting prefixes ran out.",
    "threshold": "That answers the question, so the search stopped.",
    "unbounded": "The weights may grow without limit, so no upper bound is known. Give a longest word.",
    "overflow": "Some words were too long, or their weights too large or small, to follow.",
}


@dataclass(frozen=True)
class Distance:
    """`lower` ≤ max |first(w) − second(w)| ≤ `upper`, and `word` differs by `lower`."""

    lower: float
    upper: float
    word: Spelt | None
    weights: tuple[float, float] | None  # what the two models give `word`
    alphabet: tuple[str, ...]
    max_length: int | None
    prefixes: int
    seconds: float
    ended: str | None = None  # "settled" or one of `ENDINGS`; None while the search goes on
    fraction: Fraction | None = None  # `lower` exactly, between automata with simple weights

    @property
    def settled(self) -> bool:
        return self.ended == "settled"

    @property
    def verdict(self) -> Literal["equal", "different", "undecided"]:
        return "different" if self.word is not None else "equal" if self.settled else "undecided"

    def _fraction_text(self, most_bits: int) -> str | None:
        bits = sum(map(int.bit_length, self.fraction.as_integer_ratio())) if self.fraction else math.inf
        return str(self.fraction) if bits <= most_bits else None

    def headline(self) -> str:
        within = "" if self.max_length is None else f" on words of up to {self.max_length:,} symbols"
        if self.verdict == "equal":
            return f"Equal{within or ' on every word'}: the distance is 0."
        lower = show_number(self.fraction or self.lower)
        if self.settled:
            exact = self._fraction_text(100) or ""
            lower = f"{exact} = {lower}" if "/" in exact else exact or lower
            return f"The distance{within} is {lower}."
        if math.isinf(self.upper):
            return f"The distance{within} is at least {lower}."
        return f"The distance{within} is at least {lower} and at most {show_number(self.upper)}."

    def evidence(self) -> str:
        if self.word is None or self.weights is None:
            return ""
        first, second = map(show_number, self.weights)
        word = show_word(self.word, self.alphabet)
        return f"The word {word} gets {first} from the first and {second} from the second."

    def effort(self) -> str:
        work = f"{self.prefixes:,} prefix{'es' * (self.prefixes != 1)} in {self.seconds:.2f} s."
        return f"{work} {ENDINGS[self.ended]}" if self.ended in ENDINGS else work

    def answer(self, threshold: float) -> bool | None:
        """Whether the distance is above `threshold`; None if the bounds leave it open."""
        return True if self.lower > threshold else False if self.upper <= threshold else None

    def to_json(self) -> dict[str, Any]:
        """`distance` is null unless it is settled, and `upper` when no bound is known."""
        return {
            "distance": self.lower if self.settled else None,
            "word": self.word,
            "verdict": self.verdict,
            "lower": self.lower,
            "upper": self.upper if math.isfinite(self.upper) else None,
            "fraction": self._fraction_text(10_000),
            "weights": self.weights,
            "max_length": self.max_length,
            "ended": self.ended,
            "prefixes": self.prefixes,
            "seconds": round(self.seconds, 3),
        }
