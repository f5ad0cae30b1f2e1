"""Mistakes that other automata tools have shipped. Those of the pages and of training are tested there."""

from nfa_relu import NFA, ReluNetwork, compare, load, save
from nfa_relu.automata.transform import determinise
from nfa_relu.network.subset_dfa import pattern_dfa


def machine(moves, accepting):
    rows = [(move[0], move[1:-1], move[-1]) for move in moves.split()]
    return NFA(
        sorted({*accepting, *(s for p, _, q in rows for s in (p, q))}), "a", rows, "0", list(accepting)
    )


def verdicts(nfa, word):
    net = ReluNetwork(nfa)
    return {nfa.accepts(word), net.accepts([word]).item(), net.trace(word).accepted}


def test_acceptance_through_a_last_epsilon_move():
    assert verdicts(machine("0a1 12", "2"), "a") == {True}


def test_the_subset_construction_starts_from_the_closure():
    nfa = machine("01 1a2", "2")
    assert determinise(nfa).initial == ("{0, 1}",)
    assert pattern_dfa(ReluNetwork(nfa), 10).patterns == [(0, 1), (2,), ()]


def test_a_chain_of_epsilon_moves_is_followed_to_its_end():
    assert verdicts(machine("01 12 23 34", "4"), "") == {True}


def test_a_loop_and_a_branch_on_one_symbol():
    assert verdicts(machine("0a0 0a1 1a0 1a1", "1"), "a" * 500) == {True}


def test_a_difference_on_the_empty_word_alone():
    result = compare(NFA.from_regex("a*"), NFA.from_regex("a+"))
    assert (result.verdict, result.only_first, result.only_second) == ("different", (), None)


def test_a_one_state_file_loads(tmp_path):
    nfa = NFA(["q0"], [], [], ["q0"], ["q0"])
    for name in ("one.jff", "one.json"):
        save(nfa, tmp_path / name)
        assert load(tmp_path / name) == nfa
