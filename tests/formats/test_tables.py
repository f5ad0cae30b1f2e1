import csv
import io

import pytest

from nfa_relu import InputError
from nfa_relu.automata.nfa import UnfinishedError
from nfa_relu.formats.words import read_labelled, read_words
from tests.formats.samples import PATTERN, SAMPLES, read, same


def resaved(text, separator=",", title=False, padded=False, quoting=csv.QUOTE_MINIMAL):
    rows = list(csv.reader(io.StringIO(text)))
    rows = [["Homework for week three"], []] * title + rows[:2] + [[]] * padded + rows[2:]
    output = io.StringIO()
    csv.writer(output, delimiter=separator, quoting=quoting).writerows(
        (row + [""] * 6)[:6] if padded else row for row in rows
    )
    return output.getvalue()


SPREADSHEETS = [
    {},
    {"separator": ";"},
    {"separator": "\t", "title": True},
    {"separator": ";", "title": True, "padded": True},
    {"quoting": csv.QUOTE_ALL},
]


@pytest.mark.parametrize("options", SPREADSHEETS)
@pytest.mark.parametrize("name", ["grid.csv", "moves.csv", "named.csv"])
def test_tables_as_spreadsheets_save_them(name, options):
    assert read(resaved(SAMPLES[name], **options), name) == read(SAMPLES[name], name)


@pytest.mark.parametrize(
    "text",
    [
        "state, a, b\n→ p, {p}, {p, q}\n@q, {}, {}",
        "δ,a,b,&\nq*,,,p\n->p,p,q,",
        ",,a,b\n→,p,p,p q\n*,q,,",
        ',a,b\n>{p},{p},"{p,q}"\n"*{p,q}",{p},"{p,q}"',
        ',"a,b",b\n>start,start,*final\n*final,,',
        "a,b\n>p,p,p q\n*q",
        "sep=;\n;a;b\n>0;0;0,1\n'@1;;",
    ],
)
def test_grids(text):
    assert same(read(text, "a.csv").nfa, PATTERN)


def test_a_blank_line_of_accepting_states_is_not_filled_by_a_move():
    nfa, _ = read("name\np,q\na\np\n\np,a,q\nq,a,q\n", "a.csv")
    assert (nfa.accepting, len(nfa.transitions)) == ((), 2)


def test_a_grid_without_a_start_mark_leaves_a_draft():
    with pytest.raises(UnfinishedError) as caught:
        read(",a,b\np,p,q\n*q,p,q\nr,r,r", "a.csv")
    assert caught.value.draft.states == ("p", "q", "r")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (",a\n>p,r", "Line 2 leads to 'r'"),
        (",a\n>p,p,p", "under no symbol"),
        (",a\n>p,p\n*p,p", "declared twice"),
        (SAMPLES["moves.csv"] + "p,a", "Line 9 must be"),
        (SAMPLES["moves.csv"].replace("a,b,", "A,B,"), "'a', which is not in the alphabet"),
        ("@NFA-bits\n%Initial q", "@NFA-bits"),
        ("@NFA-explicit\n%Initial q\nq a", "Line 3 must be"),
        ("@NFA-explicit\n%Initial p & q", "formula"),
        ("@NFA-explicit\n%Initial q\n@NFA-explicit", "second automaton"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text, "a.csv")


def test_mata_symbols_are_text_and_final_states_may_be_negated():
    nfa, _ = read('Title\n@NFA-explicit\n%Initial p | q\n%Final !p & !q\np 01 "r s"\nq 1 q', "a.mata")
    assert (nfa.alphabet, nfa.initial, nfa.accepting) == (("01", "1"), ("p", "q"), ("r s",))


@pytest.mark.parametrize("options", SPREADSHEETS)
@pytest.mark.parametrize(
    "text",
    ["01\nε\n1x\n", "word\n01\nε\n1x\n", "id,Word,label\n1,0 1,1\n2,,0\n3,1x,0\n", "01,1\n,0\n1x,no\n"],
)
def test_word_lists(text, options):
    data = resaved(text, **options).encode("utf-8-sig")
    assert read_words(data, "01") == [("0", "1"), (), ("1", "x")]


def test_words_of_long_symbols_and_of_separators():
    assert read_words(b"5c gum\n5c,10c\n", ["5c", "10c", "gum"]) == [("5c", "gum"), ("5c", "10c")]
    assert read_words(b"a,a\n a\n", "a, ") == [("a", ",", "a"), (" ", "a")]
    with pytest.raises(InputError, match="Line 1 has several cells"):
        read_words(b"ab,ba,aa", "ab")


def test_a_skipped_title_is_reported():
    notes = []
    assert read_words(b"My test words\nab", "ab", notes) == [("a", "b")] and "My test words" in notes[0]


@pytest.mark.parametrize("options", SPREADSHEETS)
@pytest.mark.parametrize(
    "text",
    ["word,label\n0 1,1\n,0\n1,0\n", "01,yes\nε,NO\n1,reject\n", "Label,n,String\n1,7,01\n0,8,\n0,9,1\n"],
)
def test_labelled_words(text, options):
    assert read_labelled(resaved(text, **options).encode()) == [
        (("0", "1"), True),
        ((), False),
        (("1",), False),
    ]


def test_labelled_words_without_a_separator_or_a_label():
    assert read_labelled(b"5c gum 1\n10c 0") == [(("5c", "gum"), True), (("10c",), False)]
    with pytest.raises(InputError, match="Line 2: 'maybe' is not a label"):
        read_labelled(b"ab,1\nba,maybe")
