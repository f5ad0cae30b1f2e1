import json

import pytest
from hypothesis import given

from nfa_relu import InputError, example
from nfa_relu.views.editing import TableRow, from_canvas, from_table, to_canvas, to_table, with_alphabet
from tests.strategies import nfas

ABB = example("ends-with-abb").replace(positions={"q0": (0, 0), "q1": (9, 9)})


@given(nfas(alphabets=["ba", (",", "ε", " ", '"', "eps")]))
def test_canvas_and_table_show_the_same_automaton(nfa):
    nfa = nfa.replace(positions={state: (i, 0) for i, state in enumerate(nfa.states)})
    for copy in (from_canvas(json.loads(json.dumps(to_canvas(nfa)))), from_table(to_table(nfa), nfa)):
        assert (copy, copy.positions) == (nfa, nfa.positions)


def test_a_renamed_state_keeps_its_moves_and_place():
    rows = to_table(ABB)
    rows[1] = rows[1]._replace(name="seen a")
    draft = from_table(rows, ABB)
    assert {("q0", "a", "seen a"), ("seen a", "b", "q2")} <= set(draft.transitions)
    assert draft.positions["seen a"] == (9, 9)


def test_deleted_rows_lose_their_moves_and_new_targets_become_states():
    rows = [*to_table(ABB)[:3], TableRow(None, "x", False, True, ["{q0, y}", "∅", ""])]
    draft = from_table(rows, ABB)
    assert draft.states == ("q0", "q1", "q2", "x", "y")
    assert draft.transitions[-3:] == (("q1", "b", "q2"), ("x", "a", "q0"), ("x", "a", "y"))


def test_a_symbol_in_use_cannot_be_dropped():
    assert with_alphabet(ABB, "a, b, 10c").alphabet == ("a", "b", "10c")
    with pytest.raises(InputError, match="still read b"):
        with_alphabet(ABB, "a")
