from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nfa_relu import NFA, InputError, ReluNetwork, example
from nfa_relu.automata.runs import accepting_path, closure_rounds, rejection
from nfa_relu.automata.subsets import subset_rows
from nfa_relu.automata.witnesses import suggested_words
from nfa_relu.network.subset_dfa import pattern_dfa
from nfa_relu.views.offline import run_as_html
from nfa_relu.views.run import Run
from tests.strategies import all_words, judge, nfas


@given(nfas(alphabets=["ab"]), st.text("ab", max_size=5))
def test_a_path_is_given_exactly_for_accepted_words_and_spells_them(nfa, word):
    path = accepting_path(nfa, word, closure_rounds(nfa, word))
    assert bool(path) == judge(nfa)(word)
    if path:
        assert nfa.states[path[0].state] in nfa.initial
        assert nfa.states[path[-1].state] in nfa.accepting
        moves = [
            (nfa.states[a.state], "" if b.round else word[a.step], nfa.states[b.state])
            for a, b in pairwise(path)
        ]
        assert set(moves) <= set(nfa.transitions)
        assert "".join(symbol for _, symbol, _ in moves) == word


@pytest.mark.parametrize(
    ("word", "step", "reason"),
    [("abab", 3, "no move on 'a' leaves {q1, q2}"), ("az", 2, "'z' is not in the alphabet")],
)
def test_where_the_last_path_was_lost(word, step, reason):
    nfa = example("a-b-c")
    found = rejection(nfa, word, closure_rounds(nfa, word))
    assert found[0] == step
    assert reason in found[1]


@given(nfas())
def test_activation_patterns_are_the_subset_dfa(nfa):
    dfa = pattern_dfa(ReluNetwork(nfa), 64)
    assert list(zip(map(frozenset, dfa.patterns), dfa.rows, strict=True)) == list(subset_rows(nfa.moves))


@given(nfas())
def test_suggestions_are_labelled_rightly(nfa):
    accepted, rejected = suggested_words(nfa)
    assert all(map(judge(nfa), accepted))
    assert not any(map(judge(nfa), rejected))
    assert accepted or not any(map(nfa.accepts, all_words(nfa.alphabet, 4)))


def test_a_large_subset_dfa_is_cut_short():
    subsets = Run(NFA.from_regex("[ab]*a[ab]{9}"), "a" * 10).subsets()
    assert (subsets["complete"], len(subsets["names"]), subsets["current"][-1]) == (False, 64, None)


def test_too_long_a_word_is_refused():
    with pytest.raises(InputError, match="symbols to step through"):
        Run(example("tomita1"), "1" * 10_001)


def test_a_name_cannot_close_the_exported_script():
    name = "</script><script>alert(1)"
    assert run_as_html(NFA([name], [], [], [name], []), "", name).count("</script>") == 1
