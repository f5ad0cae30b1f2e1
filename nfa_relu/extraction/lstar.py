"""Angluin's L*, on AALpy's observation table and counterexample search.

AALpy's own loop asks one word at a time and cannot be stopped. This one fills the table in batches,
and hands over each hypothesis as it is made.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from aalpy.learning_algs.deterministic.CounterExampleProcessing import rs_cex_processing
from aalpy.learning_algs.deterministic.ObservationTable import ObservationTable

from nfa_relu.extraction.limits import CutShortError
from nfa_relu.extraction.tables import Bools, Numbers, Table

_LARGEST_BATCH = 5_000  # words between two looks at the clock

Membership = Callable[[list[Numbers]], list[bool]]


class Hypothesis(NamedTuple):
    table: Table
    suffixes: list[Numbers]
    answers: Bools  # each state's verdict on each suffix; no two rows are alike


class LStar:
    """Iterating gives hypotheses, for as long as `refute` is called on each."""

    def __init__(self, symbols: int, membership: Membership, max_states: int) -> None:
        self._symbols, self._membership, self._max_states = range(symbols), membership, max_states
        self._table = ObservationTable(list(self._symbols), self, "dfa")
        self._counterexample: Numbers | None = None

    def query(self, word: Numbers) -> list[bool]:
        """How AALpy asks about one word."""
        return self._membership([word])

    def refute(self, counterexample: Numbers) -> None:
        self._counterexample = counterexample

    def __iter__(self) -> Iterator[Hypothesis]:
        table = self._table
        while True:
            self._close()
            dfa = table.gen_hypothesis()
            number = {state.prefix: place for place, state in enumerate(dfa.states)}
            moves = [[number[state.transitions[a].prefix] for a in self._symbols] for state in dfa.states]
            answers = np.array([table.T[row] for row in table.S])
            hypothesis = Hypothesis(Table(np.array(moves), answers[:, 0]), list(table.E), answers)
            if (word := self._known_mistake(hypothesis)) is None:
                self._counterexample = None
                yield hypothesis
                if (word := self._counterexample) is None:
                    return
            table.E += rs_cex_processing(self, word, dfa, suffix_closedness=False)

    def _known_mistake(self, hypothesis: Hypothesis) -> Numbers | None:
        """A hypothesis may still be wrong on the last counterexample, or on an entry of its own table."""
        dfa, word = hypothesis.table, self._counterexample
        if word is not None and [dfa.verdicts_after(word)[0]] != self.query(word):
            return word
        for suffix, column in zip(hypothesis.suffixes, hypothesis.answers.T, strict=True):
            for state in np.flatnonzero(dfa.verdicts_after(suffix) != column):
                return (*self._table.S[state], *suffix)
        return None

    def _close(self) -> None:
        table = self._table
        while True:
            rows = [*table.S, *table.s_dot_a()]
            holes = ((row, suffix) for row in rows for suffix in table.E[len(table.T[row]) :])
            while batch := list(islice(holes, _LARGEST_BATCH)):
                answers = self._membership([row + suffix for row, suffix in batch])
                for (row, _), answer in zip(batch, answers, strict=True):
                    table.T[row] += (answer,)
            if not (new := table.get_rows_to_close("shortest_first")):
                return
            table.S += new
            if len(table.S) > self._max_states:
                raise CutShortError("states")
