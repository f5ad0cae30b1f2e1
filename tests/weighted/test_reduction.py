import json
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from nfa_relu import InputError
from nfa_relu.cli import build_app
from nfa_relu.weighted import LanguageModel, distance
from nfa_relu.weighted.cnf import read_formula
from nfa_relu.weighted.reduction import Reduction
from tests.weighted.models import all_words, formula, judge, random_formula

CLAUSES = ((1, -2, 3), (-1, 2))


def most_satisfied(cnf):
    bits = (np.arange(2 ** len(cnf.names))[:, None] >> np.arange(len(cnf.names))) % 2 == 1
    return max(
        sum(sum(bits[:, abs(v) - 1] == (v > 0) for v in c) + np.zeros(len(bits)) > 0 for c in cnf.clauses)
    )


@settings(max_examples=40)
@given(
    st.lists(st.lists(st.integers(-4, 4).filter(bool), max_size=4), min_size=1, max_size=9),
    st.sampled_from(["1/8", "0.01", "0.24"]),
)
def test_the_closed_form_holds(clauses, e):
    reduction, chance = Reduction(formula(4, clauses), e), Fraction(e)
    best, words = int(most_satisfied(reduction.formula)), all_words("01", 7)
    wanted = Fraction(best, len(clauses)) * (Fraction(1, 2) - chance) ** 4 * (1 - 4 * chance)
    brute = np.abs(judge(reduction.pfa, words) - judge(reduction.network(), words)).max()
    *_, found = reduction.search()
    assert brute == pytest.approx(wanted, abs=1e-15)
    assert found.settled and (found.fraction or 0) == wanted
    assert reduction.read_off(found)["satisfied"] == reduction.read_off(found)["satisfied_at_most"] == best


def test_a_larger_formula_is_solved_from_its_saved_network():
    reduction = Reduction(random_formula(16, 100, 0))
    found = distance(LanguageModel.from_bytes(reduction.network().to_bytes()), reduction.pfa)
    assert reduction.formula.satisfied(found.word) == most_satisfied(reduction.formula)
    assert found.settled and found.prefixes < 2**15
    assert reduction.read_off(found)["closed_form_agrees"]


def test_a_distance_far_below_rounding_is_not_lost():
    *_, found = Reduction(formula(80, [[80], [-1], [40, 41]])).search(budget=200_000)
    assert found.settled and found.fraction == Fraction(3, 8) ** 80 / 2


def test_a_budget_still_gives_an_assignment_and_true_bounds():
    reduction = Reduction(random_formula(16, 100, 0))
    *_, found = reduction.search(budget=100)
    facts = reduction.read_off(found)
    assert not found.settled and len(facts["assignment"]) == 16
    assert facts["satisfied"] <= most_satisfied(reduction.formula) <= facts["satisfied_at_most"]


def test_the_command_gives_the_published_figure(tmp_path):
    lines = [f"{a} {b} {c} 0" for a, b, c in product((1, -1), (2, -2), (3, -3))]
    (path := tmp_path / "all.cnf").write_text("\n".join(["p cnf 3 8", *lines]))
    found = json.loads(CliRunner().invoke(build_app(), ["distance", "--cnf", str(path), "--json"]).stdout)
    assert (found["distance"], found["fraction"], len(found["word"])) == (189 / 8192, "189/8192", 3)
    assert (found["satisfied"], found["satisfiable"]) == (7, False)


@pytest.mark.parametrize(
    "text",
    [
        "p cnf 3 2\n1 -2 3 0\n-1 2 0\n",
        "c made by hand\r\nP CNF 3  2 \r\n\r\n 1 -2\r\n3 0 -1 2 0\r\n%\r\n0\r\n",
        "Homework 4\np cnf 3 2\n1\t-2\t3\t0\nc 100% sure\n-1 2",
        "p cnf 3 2\n1,-2,3,0\n-1,2,0\n0",
        "1 -2 3\n-1 2",
        "(x1 | ~x2 | x3) & (~x1 | x2)",
        "(X1 OR NOT X2 or X3) AND\n(!X1 || X2)",
        "(x1 ∨ ¬x2 ∨ x3) ∧ (¬x1 v x2)",
        "x1 | -x2 | ~~x3\n\n~x1 | x2",
        "(a + !b + c)(!a + b)",
    ],
)
def test_formulas_are_read_as_people_write_them(text):
    assert read_formula(text).clauses == CLAUSES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no clauses"),
        ("p cnf 3 3\n1 2 0\n-1 0", "promises 3 clauses, and the file has 2"),
        ("p cnf 2 1\n1 5 0", "Clause 1 names variable 5"),
        ("c\np cnf 2 1\n\n1 x 0", "Line 4: 'x'"),
        ("p cnf two", "Line 1 must read"),
        ("p cnf 999999999 1\n1 0", "Too many variables"),
        ("a | b & c", "is not a clause"),
        ("(a & b) | c", "is not a clause"),
        ("~(a | b)", "is not a clause"),
    ],
)
def test_bad_formulas_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_formula(text)


@pytest.mark.parametrize("e", ["0", "1/4", "x"])
def test_e_must_lie_below_a_quarter(e):
    with pytest.raises(InputError):
        Reduction(formula(3, CLAUSES), e)
