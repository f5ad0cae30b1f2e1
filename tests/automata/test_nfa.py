import pickle

import pytest
from hypothesis import given

from nfa_relu import NFA, InputError
from nfa_relu.automata.nfa import MAX_STATES, UnfinishedError
from tests.strategies import all_words, judge, nfas

PARTS = {
    "states": ["p", "q"],
    "alphabet": ["a"],
    "transitions": [("p", "a", "q")],
    "initial": ["p"],
    "accepting": ["q"],
}


@given(nfas())
def test_verdicts_match_pyformlang(nfa):
    words = all_words(nfa.alphabet, 3)
    assert list(map(nfa.accepts, words)) == list(map(judge(nfa), words))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"states": ["p", "q", "p"]}, "'p' is listed twice"),
        ({"states": ["p", "q", 3]}, "must be text"),
        ({"states": ["p", "q", "\0"]}, "cannot be printed"),
        ({"states": None}, "must be a list"),
        ({"states": map(str, range(MAX_STATES + 1))}, "Too many states"),
        ({"alphabet": ["a", ""]}, "empty string"),
        ({"transitions": [("p", "b", "q")]}, "Transition 1.*'b', which is not in the alphabet"),
        ({"transitions": [("p", "a", "r")]}, "'r', which is not a state"),
        ({"transitions": [("p", "a")]}, "three strings"),
        ({"initial": []}, "no start state"),
        ({"accepting": ["z"]}, "accepting state 'z'"),
        ({"positions": {"p": [0, float("nan")]}}, "position of 'p'"),
    ],
)
def test_bad_parts_are_named(change, cause):
    with pytest.raises(InputError, match=cause):
        NFA(**PARTS | change)


def test_a_missing_start_leaves_a_draft_to_finish():
    with pytest.raises(UnfinishedError) as caught:
        NFA(**PARTS | {"initial": []})
    assert caught.value.draft.replace(initial=["p"]).finished() == NFA(**PARTS)


def test_frozen_hashable_and_picklable():
    nfa = NFA(**PARTS, positions={"p": (1, 2)})
    with pytest.raises(AttributeError):
        nfa.states = ()
    with pytest.raises(TypeError):
        nfa.positions["p"] = (0, 0)
    copy = pickle.loads(pickle.dumps(nfa))
    assert len({copy, nfa}) == 1
    assert copy.positions == {"p": (1, 2)}


def test_a_symbol_outside_the_alphabet_rejects():
    nfa = NFA(**PARTS)
    assert not nfa.accepts("az")
    assert not nfa.accepts(["a", ""])
    assert nfa.unknown_symbols("azaz") == ["z"]
