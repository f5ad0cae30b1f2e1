"""What a search for an automaton reports. No torch, so records cross processes cheaply."""

from dataclasses import dataclass
from typing import Literal

from nfa_relu.automata.nfa import NFA
from nfa_relu.errors import counted
from nfa_relu.training.samples import Labelled

Method = Literal["gradient descent", "state merging", "a constant answer"]
Ending = Literal["fit", "noise", "time"]

MAX_SECONDS = 3_600


@dataclass(frozen=True)
class Learned:
    """The best automaton so far. It fits the words, or does not; nothing is known about other words.

    `held_out_accuracy` is None until those words are scored, and when there are too few to hold any out.
    The search goes on with them included, and `revised` says that this led to another language.
    """

    nfa: NFA
    method: Method
    words: int  # distinct words that have been in use
    errors: int  # how many of them the automaton gets wrong
    mistakes: tuple[Labelled, ...]  # the shortest of those, with their labels
    held_out_words: int
    held_out_accuracy: float | None
    constant_accuracy: float | None  # on the held-out words
    revised: bool
    seconds: float
    activity: str
    ending: Ending | None = None  # None while the search goes on

    @property
    def fits(self) -> bool:
        return self.errors == 0

    def summary(self) -> list[str]:
        """The result in sentences, which claim no more than the words can show."""
        states, moves = len(self.nfa.states), len(self.nfa.transitions)
        lines = [
            f"{counted(states, 'state')} and {counted(moves, 'transition')}, "
            f"found by {self.method} in {self.seconds:.1f} s.",
            f"It fits all {self.words:,} distinct words, which proves nothing about other words."
            if self.fits
            else f"It disagrees with {self.errors:,} of {self.words:,} distinct words.",
        ]
        if self.held_out_accuracy is not None:
            lines.append(
                f"Held-out accuracy: {self.held_out_accuracy:.2%} on {self.held_out_words:,} words "
                f"(a constant answer: {self.constant_accuracy:.2%})."
            )
        elif not self.held_out_words:
            lines.append("There are too few words to hold some out for a test.")
        if self.revised:
            lines.append(
                "That score is of an earlier automaton, which was revised once those words were added."
            )
        if self.ending == "time":
            lines.append("The time ran out, so this is the best so far.")
        if self.ending == "noise":
            lines.append("Those words may be mislabelled: nothing of a like size was found that fits them.")
        return lines
