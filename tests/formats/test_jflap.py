import pytest

from nfa_relu import InputError
from nfa_relu.automata.nfa import UnfinishedError
from tests.formats.samples import SAMPLES, jff, read, same


@pytest.mark.parametrize(
    ("label", "pattern", "note"),
    [
        ("", "ε", None),
        ("aba", "aba", None),
        (",", ",", None),
        ("[0-9]", "[0-9]", None),
        ("\n\t\ta\n\t", "a", None),
        ("0,1", "0|1", "choice"),
        ("{a, bb, λ}", "a|bb|ε", "choice"),
        ("[0-2], [a-b]", "[012ab]", "choice"),
        ("λ", "ε", "ε-move"),
        ("[0-2][a-b]", "[012ab]", "whole class"),
        ("[a-bA-B_]", "[abAB_]", "whole class"),
        ("[a, b]", "a|b", "whole class"),
        (" ", "[ ]", "not as an ε-move"),
        ("other", "other", "character by character"),
        ("a + b*", r"a[ ]\+[ ]b\*", "character by character"),
    ],
)
def test_labels(label, pattern, note):
    nfa, notes = read(jff(label))
    assert same(nfa, pattern)
    assert note in notes[0] if note else not notes


def test_a_negated_class_is_the_other_symbols():
    assert same(read(jff("[^a]", "bc")).nfa, "b|c|bc")


def test_states_are_known_by_id_and_keep_their_places():
    nfa, notes = read(jff("ab").replace('name="q"', 'name="p"'))
    assert nfa.states == ("p", "p_2", "t1") and "share a name" in notes[0]
    assert (nfa.positions["p"], nfa.positions["p_2"]) == ((10, 20), (110, 20)) and "t1" in nfa.positions
    assert read(SAMPLES["eight.jflap"]).nfa.positions == {"s1": (5, 6)}


def test_without_a_start_state_there_is_still_a_draft():
    with pytest.raises(UnfinishedError, match="no start state") as caught:
        read(jff("a,b").replace("<initial/>", ""))
    assert caught.value.draft.alphabet == ("a", "b") and "'a,b'" in caught.value.__notes__[0]


@pytest.mark.parametrize(
    ("expression", "pattern", "noted"),
    [("a+b*!", "a|b*", False), ("(a+λ)**b", "a*b", False), ("a|b", r"a\|b", True), ("a + b", "a|b", True)],
)
def test_regular_expressions(expression, pattern, noted):
    nfa, notes = read(f"<structure><type>re</type><expression>{expression}</expression></structure>")
    assert same(nfa, pattern) and bool(notes) == noted


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (jff("a", kind="pda"), "a pushdown automaton"),
        (jff("a", kind="turing"), "a Turing machine"),
        (jff("a", kind="moore"), "a Moore machine"),
        (SAMPLES["eight.jflap"].replace('"fsa"', '"pda"'), "a pushdown automaton"),
        (jff("a").replace("<to>1", "<to>9"), "'9', which is not declared"),
        (jff("a").replace('id="1"', 'id="0"'), "declared twice"),
        (jff("[9-0]"), "not a rising range"),
        (SAMPLES["regex.jff"].replace("*b", "+"), "'\\+' means 'or'"),
        ("<?xml version='1.0'?><svg/>", "not from JFLAP"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
