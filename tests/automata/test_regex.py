import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nfa_relu import NFA, InputError, example
from tests.strategies import all_words

REPEATS = st.sampled_from(["*", "+", "?", "{0}", "{2}", "{2,}", "{,2}", "{1,3}"])
PATTERNS = st.recursive(
    st.sampled_from(["a", "b", "c", "", ".", "[a-b]", "[^a]"]),
    lambda inner: st.one_of(
        st.builds("{}{}".format, inner, inner),
        st.builds("({}|{})".format, inner, inner),
        st.builds("({}){}".format, inner, REPEATS),
    ),
    max_leaves=8,
)


@settings(max_examples=400)
@given(PATTERNS)
def test_matches_what_re_matches(pattern):
    nfa = NFA.from_regex(pattern, alphabet="abc")
    for word in map("".join, all_words("abc", 4)):
        assert nfa.accepts(word) == bool(re.fullmatch(pattern, word)), word


@given(st.text("ab()[]{}|*+?\\.^$-,0123ε∅ ", max_size=12))
def test_any_text_is_an_automaton_or_an_input_error(pattern):
    try:
        assert NFA.from_regex(pattern).states
    except InputError as error:
        assert "\n" not in str(error)


def test_textbook_patterns_give_textbook_automata():
    assert NFA.from_regex("(a|b)* abb") == example("ends-with-abb")
    assert NFA.from_regex("a*b*c*") == example("a-b-c")
    assert NFA.from_regex("ε").accepts("")
    assert not NFA.from_regex("∅").accepts("")


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("a(b", r"character 2: '\(' is never closed"),
        ("ab)", "character 3"),
        ("*a", "nothing to repeat"),
        ("a{3,2}", "backwards"),
        ("[z-a]", "rising range"),
        (".*", "none is left"),
        ("((a{999}){999}){999}", "Too many moves"),
        ("((){999999}){999999}", "Too many moves"),
        ("(" * 5000, "levels of brackets"),
        ("[\u0100-\U000fffff]", "symbols in a range"),
    ],
)
def test_bad_patterns_are_named(pattern, cause):
    with pytest.raises(InputError, match=cause):
        NFA.from_regex(pattern)
