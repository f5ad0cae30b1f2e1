import re

import networkx as nx
import pytest
from automata.fa.dfa import DFA
from hypothesis import given, settings

from nfa_relu import NFA, InputError, compare, example
from nfa_relu.automata.interop import from_automata_lib, from_networkx, to_automata_lib, to_networkx
from nfa_relu.automata.to_regex import to_regex
from nfa_relu.automata.transform import determinise
from tests.strategies import all_words, judge, nfas


@settings(max_examples=200)
@given(nfas(alphabets=("", "a", "ab", "abc", "*(|", " \\ε", "\n.∅")))
def test_a_regex_reads_back_as_the_same_language(nfa):
    assert compare(NFA.from_regex(to_regex(nfa)), nfa).verdict == "equal"


@given(nfas(4, alphabets=("ab",)))
def test_python_reads_the_regex_alike(nfa):
    pattern = re.compile(to_regex(nfa).replace("ε", "(?:)").replace("∅", "(?!)"))
    words = all_words("ab", 4)
    assert [bool(pattern.fullmatch("".join(word))) for word in words] == list(map(judge(nfa), words))


def test_regexes_are_tidy_and_bounded():
    assert to_regex(example("ends-with-abb")) == "(a|b)*abb"
    assert to_regex(NFA.from_regex("a{3000}")) == "a" * 3000
    with pytest.raises(InputError, match="longer than 100,000"):
        to_regex(determinise(NFA.from_regex("[ab]*a[ab]{7}")))
    with pytest.raises(InputError, match="'gum' is longer"):
        to_regex(NFA(["p"], ["gum"], [("p", "gum", "p")], ["p"], ["p"]))


@given(nfas())
def test_automata_lib_both_ways(nfa):
    theirs, words = to_automata_lib(nfa), all_words(nfa.alphabet, 3)
    assert list(map(theirs.accepts_input, words)) == list(map(nfa.accepts, words))
    for other in (theirs, DFA.from_nfa(theirs, retain_names=True)):
        assert compare(from_automata_lib(other), nfa).verdict == "equal"


@given(nfas())
def test_networkx_both_ways(nfa):
    nfa = nfa.replace(positions={"q0": (1, 2)})
    back = from_networkx(to_networkx(nfa))
    assert back == nfa and back.positions == nfa.positions


def test_a_graph_made_by_hand():
    graph = nx.DiGraph([(1, "1", {"label": 0})])
    graph.nodes[1]["initial"] = graph.nodes["1"]["accepting"] = True
    assert from_networkx(graph).transitions == (("1'", "0", "1"),)
    graph.add_edge(1, 1)
    with pytest.raises(InputError, match="needs a 'symbol'"):
        from_networkx(graph)
