"""What a recogniser is trained on: an automaton's language, or balanced brackets, which is not regular."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from nfa_relu.automata.comparison import Comparison, Words, compare
from nfa_relu.automata.nfa import NFA
from nfa_relu.automata.transform import minimise
from nfa_relu.errors import InputError, check_limit
from nfa_relu.extraction.settings import MAX_LENGTH, MAX_SYMBOLS, MAX_TARGET_STATES
from nfa_relu.extraction.tables import Table
from nfa_relu.formats.native import from_document, to_document

BRACKETS = "brackets"


@dataclass(frozen=True, eq=False)
class Language:
    """`dfa` is the complete minimal DFA, or None for balanced brackets."""

    alphabet: tuple[str, ...]
    dfa: NFA | None

    @staticmethod
    def of(nfa: NFA) -> "Language":
        if not nfa.alphabet:
            raise InputError("The automaton has no symbols, so there are no words to train on.")
        check_limit(len(nfa.alphabet), MAX_SYMBOLS, "symbols for a recurrent network")
        dfa = minimise(nfa)
        check_limit(len(dfa.states), MAX_TARGET_STATES, "states in the minimal DFA to train a network on")
        return Language(dfa.alphabet, dfa)

    @staticmethod
    def brackets() -> "Language":
        return Language(("(", ")"), None)

    def table(self, longest: int) -> Table:
        """A DFA that is right on every word of up to `longest` symbols."""
        if self.dfa is not None:
            return Table.of(self.dfa, self.alphabet)
        # State d has d brackets open. The last state is dead, and takes words too deep to close in time.
        dead = longest // 2 + 1
        moves = [[depth + 1, depth - 1 if depth else dead] for depth in range(dead)] + [[dead, dead]]
        return Table(np.array(moves), np.arange(dead + 1) == 0)

    def usual_longest(self) -> int:
        """A length at which words can reach any state, and go round the longest cycle a few times."""
        if self.dfa is None:
            return 12
        moves, reached, depth = self.table(0).moves, np.array([0]), 0
        while len(reached) < len(moves):
            reached, depth = np.union1d(reached, moves[reached]), depth + 1
        return min(max(20, 4 * depth, 3 * min(len(moves), 12)), MAX_LENGTH)

    def compare(self, dfa: NFA) -> Comparison:
        """Exactly; `only_first` is a word that the DFA accepts wrongly."""
        if self.dfa is not None:
            return compare(dfa, self.dfa)
        # A DFA of n states confuses two of the depths 0 to n, so it errs on a word of at most 2n symbols.
        # Only such a word is sure to be labelled truly by the table.
        longest = 2 * len(dfa.states)
        found = compare(dfa, self.table(longest).minimal(self.alphabet))
        words = [
            w if w is not None and len(w) <= longest else None for w in (found.only_first, found.only_second)
        ]
        return Comparison("different", Words(words[0], words[1], complete=False))

    def to_note(self) -> Any:
        return BRACKETS if self.dfa is None else to_document(self.dfa)

    @staticmethod
    def from_note(note: Any) -> "Language":
        return Language.brackets() if note == BRACKETS else Language.of(from_document(note).finished())
