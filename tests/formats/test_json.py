import json

import pytest

from nfa_relu import InputError
from tests.formats.samples import PATTERN, SAMPLES, read, same

TUPLE = {"states": ["p0", "q"], "alphabet": ["a", "b"], "startState": "p0", "Accepting-States": "q"}


@pytest.mark.parametrize(
    "transitions",
    [
        [["p0", "a", "p0"], ["p0", "b", ["p0", "q"]]],
        [{"from": "p0", "input": ["a", "b"], "to": "p0"}, {"source": "p0", "symbol": "b", "next_state": "q"}],
        {"p0": {"a,b": "p0", "b": "q"}, "q": {"a": None}},
        [["p0", "p0", "a"], ["p0", "p0", "b"], ["p0", "q", "b"]],
        {"p0": {"a": "p0", "b": "{p0, q}"}, "q": {"a": "-"}},
        {"p0,a": "p0", "(p0, b)": "p0, q"},
        {"p0": [["a", "p0"], ["b", "q"]], "q": [["$", "p0"]]},
        {"p0": [{"on": "a", "to": "p0"}, {"on": "b", "to": "q"}], "q": [{"on": "λ", "to": "p0"}]},
    ],
)
def test_shapes_of_transitions(transitions):
    assert same(read(TUPLE | {"transitions": transitions}).nfa, PATTERN)
    assert same(read({"name": "wrapped", "machine": TUPLE | {"delta": transitions}}).nfa, PATTERN)


def test_numbers_as_names_and_epsilon_moves_apart():
    document = {
        "Q": [0, 1],
        "sigma": [0],
        "q0": 0,
        "F": [1],
        "delta": [[0, 0, 1]],
        "epsilon_transitions": {1: [0]},
    }
    assert same(read(document).nfa, "0+")


def test_states_as_records():
    states = [{"name": "p", "initial": True}, {"name": "q", "isFinal": True, "x": 1, "y": 2}]
    nfa, _ = read({"states": states, "transitions": [["p", "gum", "q"]]})
    assert nfa.accepts(["gum"]) and nfa.positions == {"q": (1, 2)}


@pytest.mark.parametrize(
    ("label", "pattern"), [("[8-b]x", "[89abx]"), ("a b", "a|b"), ("a,b", "a|b"), ("!", "!")]
)
def test_automatarium_labels(label, pattern):
    document = json.loads(SAMPLES["automatarium.ao"])
    assert same(read(document | {"transitions": [{"from": 4, "to": 2, "read": label}]}).nfa, pattern)


def test_drawings_keep_their_places():
    assert read(SAMPLES["automatarium.ao"]).nfa.positions["q2"] == (1, 2)
    assert read(SAMPLES["simulator.json"]).nfa.positions["s0"] == (8, 9)
    assert read(SAMPLES["designer.json"]).nfa.positions["q"] == (3, 4)


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (SAMPLES["automatarium.ao"].replace("FSA", "TM"), "Turing"),
        (SAMPLES["simulator.json"].replace("NFA", "PDA").replace("nfa", "pda"), "pushdown"),
        (TUPLE | {"stack_symbols": ["Z"], "transitions": {}}, "pushdown"),
        (TUPLE | {"transitions": [["p0", "c", "q"]]}, "'c', which is not in the alphabet"),
        (TUPLE | {"transitions": [["p0", "a", "r"]]}, "'r', which is not declared"),
        (TUPLE | {"transitions": [], "initial": "q"}, "Both 'startState' and 'initial'"),
        ({"start": "p", "transitions": []}, "accepting states are missing"),
        ('{"delta": {"p": {"a": "p", "a": "q"}}}', "'a' twice"),
    ],
)
def test_refusals(document, cause):
    with pytest.raises(InputError, match=cause):
        read(document)
