import pytest
from hypothesis import given
from hypothesis import strategies as st

from nfa_relu.automata.text import read_label, read_list, read_word, write_label, write_list, write_word

NAMES = st.lists(st.text('ab ,"ε\t', min_size=1, max_size=4), min_size=1, max_size=4)


@given(NAMES)
def test_what_is_written_reads_back(names):
    assert read_list(write_list(names)) == names
    assert read_label(write_label([*names, ""])) == [*names, ""]
    assert read_word(write_word(names, names), names) == tuple(names)


@pytest.mark.parametrize(
    ("text", "alphabet", "word"),
    [
        (" a b ", "ab", ("a", "b")),
        ("ε", "ab", ()),
        ("a b", "a b", ("a", " ", "b")),
        ("5c, 10c gum", ["5c", "10c"], ("5c", "10c", "gum")),
        ("5c10c", ["5c", "10c"], ("5c", "10c")),
        ("aaa", ["a", "aa"], ("aaa",)),
    ],
)
def test_typed_words(text, alphabet, word):
    assert read_word(text, list(alphabet)) == word
