import pickle
import random

import pytest
from automata.fa.dfa import DFA
from hypothesis import given, settings

from nfa_relu import NFA, compare
from nfa_relu.automata import comparison, inclusion, subset_dfa
from nfa_relu.automata.interop import to_automata_lib
from nfa_relu.automata.transform import determinise, minimise, remove_epsilon
from tests.strategies import all_words, judge, nfas

SMALL = nfas(4, alphabets=("a", "ab", "b"))


@settings(max_examples=200)
@given(SMALL, SMALL)
def test_counterexamples_are_right_and_shortest(first, second):
    result = compare(first, second)
    for word, inside, outside in (
        (result.only_first, judge(first), judge(second)),
        (result.only_second, judge(second), judge(first)),
    ):
        shorter = all_words("ab", 5 if word is None else len(word) - 1)
        assert not any(inside(w) and not outside(w) for w in shorter)
        assert word is None or (inside(word) and not outside(word))
    assert result.verdict == ("equal" if result.counterexample is None else "different")


@given(nfas())
def test_transformations_keep_the_language(nfa):
    words = all_words(nfa.alphabet, 3)
    for other in (remove_epsilon(nfa), determinise(nfa), minimise(nfa)):
        assert compare(nfa, other).verdict == "equal"
        assert list(map(other.accepts, words)) == list(map(judge(nfa), words))
        assert not other.has_epsilon
    assert determinise(nfa).is_deterministic
    assert minimise(nfa) == minimise(remove_epsilon(nfa))


def test_a_spent_budget_is_undecided():
    nfa = NFA.from_regex("[ab]*a[ab]{10}")
    assert compare(nfa, determinise(nfa), budget=10_000).verdict == "undecided"
    assert compare(nfa, determinise(nfa)).verdict == "equal"


def test_one_direction_found_before_the_budget_ends():
    first, second = NFA.from_regex("b|[ab]*a[ab]{10}"), determinise(NFA.from_regex("[ab]*a[ab]{10}"))
    result = compare(first, second, budget=1000)
    assert (result.verdict, result.only_first, result.complete) == ("different", ("b",), False)


def test_a_near_copy_is_settled_without_its_subsets():
    rng, states = random.Random(0), [f"q{i}" for i in range(200)]
    moves = [(rng.choice(states), symbol, rng.choice(states)) for symbol in "ab" * 250]
    first = NFA(states, "ab", moves, states[:3], states[::3])
    assert (
        compare(first, first.replace(states=[*states, "x"], accepting=["x", *states[::3]]), 10**5).verdict
        == "equal"
    )
    result = compare(first, first.replace(accepting=states[3::3]), 10**5)
    assert (result.only_first, result.only_second, result.complete) == ((), None, True)


@settings(max_examples=200)
@given(SMALL, SMALL)
def test_a_state_that_simulates_another_accepts_its_words(inside, outside):
    search = comparison._Search(inclusion.simulation(inside, outside))
    search.run(float("inf"))
    for state, simulators in zip(inside.states, search.result, strict=True):
        words = list(filter(judge(inside.replace(initial=state)), all_words("ab", 4)))
        for number, other in enumerate(outside.states):
            if simulators >> number & 1:
                assert all(map(judge(outside.replace(initial=other)), words))


def test_the_verdict_does_not_wait_for_the_words():
    first, second = (determinise(NFA.from_regex(f"[ab]*a[ab]{{{n}}}")) for n in (10, 11))
    result = compare(first, second, budget=2_000)
    assert (result.verdict, result.counterexample, result.complete) == ("different", None, False)
    result = pickle.loads(pickle.dumps(compare(first, second)))
    assert (len(result.only_first), len(result.only_second), result.complete) == (11, 12, True)


def test_the_cost_of_a_long_word_is_linear():
    result = compare(NFA.from_regex("a{20000}"), NFA.from_regex("b"))
    assert (result.only_first, result.complete) == (("a",) * 20_000, True)


def test_a_dfa_of_a_billion_states_need_not_be_built():
    first = NFA.from_regex("[ab]*a[ab]{29}")
    assert compare(first, NFA.from_regex("(a*b*)*a[ab]{29}")).verdict == "equal"
    result = compare(first, NFA.from_regex("[ab]*a[ab]{29}|b{40}"))
    assert (result.only_first, result.only_second, result.complete) == (None, ("b",) * 40, True)


@pytest.mark.parametrize("states_in_a_mask", [0, 400])
def test_each_search_agrees_with_automata_lib(monkeypatch, states_in_a_mask):
    monkeypatch.setattr(subset_dfa, "_MOST_STATES_IN_A_MASK", states_in_a_mask)
    monkeypatch.setattr(inclusion, "_SIMULATION_AFTER", 0)
    rng, verdicts = random.Random(0), set()
    for _ in range(150):
        states = [f"q{i}" for i in range(rng.randint(2, 20))]
        moves = [(rng.choice(states), symbol, rng.choice(states)) for symbol in "aabb" * len(states)]
        moves += [(rng.choice(states), "", rng.choice(states)) for _ in range(rng.randint(0, 2))]
        first = NFA(states, "ab", moves, states[:1], rng.sample(states, 2))
        second = rng.choice([determinise, remove_epsilon])(first.replace(transitions=moves[1:]))
        ours, theirs = (DFA.from_nfa(to_automata_lib(nfa)) for nfa in (first, second))
        result = compare(first, second)
        for word, difference in ((result.only_first, ours - theirs), (result.only_second, theirs - ours)):
            assert (word is None) == difference.isempty()
            assert word is None or (
                "".join(word) in difference and len(word) == difference.minimum_word_length()
            )
        equality = comparison._Search(comparison._same_language(first, second))
        equality.run(float("inf"))
        assert equality.result == (ours == theirs) == (result.verdict == "equal")
        verdicts.add(result.verdict)
    assert verdicts == {"equal", "different"}
