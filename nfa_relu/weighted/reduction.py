"""3-SAT as a distance (Marzouk, 2020, Theorem 2.12).

The network gives every word 2e·(1/2 − e)^|w|. The PFA picks a clause and does the same, except that after
an assignment that satisfies the clause it stops with 1 − 2e. So with k clauses over n variables, of which
one assignment satisfies at most N, the distance is (N/k)·(1/2 − e)ⁿ·(1 − 4e).
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from nfa_relu.errors import InputError, quote
from nfa_relu.weighted.cnf import Formula
from nfa_relu.weighted.machine import PFA
from nfa_relu.weighted.numbers import read_weight
from nfa_relu.weighted.outcome import Distance

if TYPE_CHECKING:
    from nfa_relu.weighted.language_model import LanguageModel

BITS = ("0", "1")
DEFAULT_E = "1/8"


class Reduction:
    def __init__(self, formula: Formula, e: object = DEFAULT_E) -> None:
        self.formula, self.e = formula, read_weight(e)
        if not 0 < self.e < Fraction(1, 4) or self.e.denominator > 10_000:
            raise InputError(
                f"e must lie between 0 and 1/4, with at most four decimals; {quote(e)} does not."
            )
        self.emit = Fraction(1, 2) - self.e

    def closed_form(self, satisfied: int) -> Fraction:
        """The difference on an assignment that satisfies this many clauses."""
        share = Fraction(satisfied, len(self.formula.clauses))
        return share * self.emit ** len(self.formula.names) * (1 - 4 * self.e)

    @cached_property
    def pfa(self) -> PFA:
        """State `2:1` is clause 2 after one variable, and `2:1✓` the same once it is satisfied."""
        last, moves, positions, final = len(self.formula.names), [], {}, {}
        usual_stop, early_stop = 2 * self.e, 1 - 2 * self.e
        for number, clause in enumerate(self.formula.clauses, 1):
            literals, tracks = set(clause), {False}
            for depth in range(last + 1):
                following = set()
                for holds in sorted(tracks):
                    state = _name(number, depth, holds)
                    positions[state] = (190 * depth, 280 * number - 140 * holds)
                    is_won = holds and depth == last
                    final[state] = early_stop if is_won else usual_stop
                    for bit, literal in zip(BITS, (-depth - 1, depth + 1), strict=True):
                        following.add(then := holds or literal in literals)
                        target = _name(number, min(depth + 1, last), then)
                        moves.append((state, bit, target, self.e if is_won else self.emit))
                tracks = following
        count = len(self.formula.clauses)
        starts = {_name(number, 0, False): Fraction(1, count) for number in range(1, count + 1)}
        return PFA(positions, BITS, moves, starts, final, positions)

    def network(self) -> LanguageModel:
        """Two ReLU neurons that keep their state at 0, so that the output bias alone sets the chances."""
        import torch

        from nfa_relu.weighted.language_model import LanguageModel

        network = LanguageModel(BITS, "first-relu", 2, device="cpu").in_doubles()
        for weight in network.parameters():
            weight.zero_()
        network.cell.get_parameter("weight").copy_(torch.eye(2, device="cpu"))
        network.head_bias[:2] = math.log(self.emit / (2 * self.e))
        return network

    def search(self, **options: Any) -> Iterator[Distance]:
        """The search between the network and the PFA, which knows nothing of the formula."""
        from nfa_relu.weighted.search import search

        for record in search(self.network(), self.pfa, **options):
            if record.ended and record.word and not record.fraction:
                record = replace(record, fraction=self._difference(record))
            yield record

    def _difference(self, record: Distance) -> Fraction:
        word = record.word or ()
        return abs(self.pfa.weight(word) - 2 * self.e * self.emit ** len(word))

    def read_off(self, record: Distance) -> dict[str, Any]:
        """What the distance says of the formula. `satisfied` is counted on the clauses, as a check."""
        count, unit = len(self.formula.clauses), float(self.closed_form(1))
        word = record.word or BITS[:1] * len(self.formula.names)
        satisfied, most = self.formula.satisfied(word), math.floor(min(count, record.upper / unit + 1e-6))
        return {
            "assignment": {name: bit == "1" for name, bit in zip(self.formula.names, word, strict=False)},
            "clauses": count,
            "satisfied": satisfied,
            "satisfied_at_most": most,
            "satisfiable": True if satisfied == count else False if most < count else None,
            "closed_form": str(self.closed_form(satisfied)),
            "closed_form_agrees": math.isclose(self.closed_form(satisfied), record.lower, rel_tol=1e-9),
        }

    def conclusion(self, record: Distance) -> tuple[str, str, str]:
        """The verdict on the formula, the assignment, and the check of the closed form."""
        found = self.read_off(record)
        satisfied, count, most = found["satisfied"], found["clauses"], found["satisfied_at_most"]
        verdict = {True: "Satisfiable", False: "Not satisfiable", None: "Undecided"}[found["satisfiable"]]
        limit = f", and none satisfies more than {most}" if most < count else ""
        check = "agrees" if found["closed_form_agrees"] else "does not agree"
        formula = f"({satisfied}/{count})·({self.emit})^{len(self.formula.names)}·({1 - 4 * self.e})"
        return (
            f"{verdict}: this assignment satisfies {satisfied} of {count} clauses{limit}.",
            ", ".join(f"{name} = {int(value)}" for name, value in found["assignment"].items()),
            f"The closed form {check}: (N/k)·(1/2−e)ⁿ·(1−4e) = {formula}.",
        )


def _name(clause: int, depth: int, holds: bool) -> str:
    return f"{clause}:{depth}{'✓' * holds}"
