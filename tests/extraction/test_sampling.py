from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nfa_relu import NFA, InputError, example
from nfa_relu.extraction.languages import Language
from nfa_relu.extraction.sampling import lean, sample
from nfa_relu.extraction.settings import SAMPLINGS
from nfa_relu.extraction.tables import Words, spell
from tests.extraction.networks import dfas


def drawn(nfa, strategy, count, shortest, longest, seed=0):
    language = Language.of(nfa)
    words = sample(language.table(longest), strategy, count, shortest, longest, np.random.default_rng(seed))
    return language, words, [spell(word, language.alphabet) for word in words.listed()]


@given(dfas(), st.sampled_from(list(SAMPLINGS)), st.integers(0, 4), st.integers(0, 5))
def test_words_keep_to_their_lengths_and_get_the_automatons_labels(dfa, strategy, shortest, more):
    language, words, spelt = drawn(dfa, strategy, 20, shortest, shortest + more)
    assert len(spelt) == 20
    assert all(shortest <= len(word) <= shortest + more for word in spelt)
    assert words.whole(language.table(0).verdicts(words)).tolist() == [dfa.accepts(word) for word in spelt]


def test_upsampling_balances_a_language_that_uniform_words_miss():
    nfa = example("tomita2")
    shares = [
        np.mean([nfa.accepts(w) for w in drawn(nfa, s, 400, 20, 40)[2]]) for s in ("uniform", "upsampled")
    ]
    assert shares == [0, 0.5]


def test_upsampled_words_are_uniform_within_their_class():
    nfa = example("tomita4")
    counts = Counter(word for word in drawn(nfa, "upsampled", 26_000, 4, 4)[2] if nfa.accepts(word))
    assert set(counts) == {word for word in product("01", repeat=4) if nfa.accepts(word)}
    assert 880 < min(counts.values()) <= max(counts.values()) < 1120


def test_the_quota_reaches_every_state_of_a_combination_lock():
    language, words, _ = drawn(NFA.from_regex("abbabaabbbaabab"), "quota", 340, 0, 30)
    states = np.where(words.prefixes, language.table(0).states(words), -1)
    assert min((states == state).any(1).sum() for state in range(17)) >= 20


def test_leaning_words_take_a_counter_round_either_way():
    _, words, _ = drawn(example("tomita1"), "uniform", 1_000, 12, 12)

    def rounds():
        drift = (2 * words.symbols - 1).sum(1)
        return (drift >= 10).sum(), (drift <= -10).sum()

    assert max(rounds()) < 10
    lean(words, 2, np.random.default_rng(0))
    assert min(rounds()) > 30


def balanced(word):
    while "()" in word:
        word = word.replace("()", "")
    return not word


def test_brackets_are_labelled_truly_up_to_the_stated_length():
    words = [word for length in range(10) for word in product((0, 1), repeat=length)]
    listed = Words.of(words)
    labels = listed.whole(Language.brackets().table(9).verdicts(listed))
    assert labels.tolist() == [balanced("".join(spell(word, "()"))) for word in words]


@pytest.mark.parametrize("depth", [0, 1, 4])
def test_no_dfa_is_taken_for_brackets(depth):
    language = Language.brackets()
    result = language.compare(language.table(2 * depth).minimal("()"))
    assert result.verdict == "different"
    assert "".join(result.counterexample) == "(" * (depth + 1) + ")" * (depth + 1)


@pytest.mark.parametrize(
    ("nfa", "message"),
    [
        (NFA("p", [], [], "p", "p"), "no symbols"),
        (NFA.from_regex("(a|b)*a" + "(a|b)" * 8), "Too many states"),
    ],
)
def test_unsuitable_targets_are_named(nfa, message):
    with pytest.raises(InputError, match=message):
        Language.of(nfa)
