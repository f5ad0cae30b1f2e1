"""Examples and the generator."""

import re

import pytest

from nfa_relu import InputError, example, random_nfa
from nfa_relu.automata.examples import EXAMPLES
from nfa_relu.automata.generator import PAPER_SETTINGS
from nfa_relu.automata.transform import minimise
from tests.strategies import all_words


def tomita3(word):
    odd_runs = "".join(run[0] for run in re.findall("0+|1+", word) if len(run) % 2)
    return "10" not in odd_runs


MEANINGS = {
    "ends-with-abb": lambda w: w.endswith("abb"),
    "third-from-end": lambda w: w[-3:-2] == "a",
    "a-b-c": lambda w: list(w) == sorted(w),
    "many-paths": bool,
    "contains-aba": lambda w: "aba" in w,
    "two-or-three": lambda w: len(w) % 2 == 0 or len(w) % 3 == 0,
    "epsilon-cycle": lambda w: w.endswith("c"),
    "multiples-of-three": lambda w: int("0" + w, 2) % 3 == 0,
    "two-zeros-one-one": lambda w: w.count("0") >= 2 and w.count("1") <= 1,
    "tomita1": lambda w: "0" not in w,
    "tomita2": lambda w: w == "10" * (len(w) // 2),
    "tomita3": tomita3,
    "tomita4": lambda w: "000" not in w,
    "tomita5": lambda w: w.count("0") % 2 == w.count("1") % 2 == 0,
    "tomita6": lambda w: (w.count("0") - w.count("1")) % 3 == 0,
    "tomita7": lambda w: bool(re.fullmatch("0*1*0*1*", w)),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_examples_mean_what_they_say(name):
    nfa = example(name)
    for word in map("".join, all_words(nfa.alphabet, 8)):
        assert nfa.accepts(word) == MEANINGS[name](word), word


def test_tomita_sizes():
    assert [len(minimise(example(f"tomita{n}")).states) for n in range(1, 8)] == [2, 3, 5, 4, 4, 3, 5]


@pytest.mark.parametrize("setting", PAPER_SETTINGS)
def test_generator_is_seeded_and_not_trivial(setting):
    drawn = [random_nfa(setting.states, setting.alphabet, seed=seed) for seed in range(10)]
    assert drawn[3] == random_nfa(setting.states, setting.alphabet, seed=3)
    assert len(set(drawn)) == 10
    assert all(len(minimise(nfa).states) >= 4 for nfa in drawn)


def test_generator_says_when_only_trivial_languages_come_out():
    with pytest.raises(InputError, match="only trivial"):
        random_nfa(1)
    assert random_nfa(1, allow_trivial=True).accepts("ab")
