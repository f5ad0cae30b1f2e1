from hypothesis import given, settings

from nfa_relu import NFA, compare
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
    first, second = NFA.from_regex("[ab]*a[ab]{14}"), NFA.from_regex("(a*b*)*a[ab]{14}")
    assert compare(first, second, budget=1000).verdict == "undecided"
    assert compare(first, second).verdict == "equal"


def test_one_direction_found_before_the_budget_ends():
    result = compare(NFA.from_regex("b|[ab]*a[ab]{14}"), NFA.from_regex("[ab]*a[ab]{14}"), budget=1000)
    assert (result.verdict, result.only_first, result.complete) == ("different", ("b",), False)
