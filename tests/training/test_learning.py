import math
import random
import re

import pytest
from hypothesis import given

from benchmarks.samples import flare_languages, flare_sample, uniform_sample
from nfa_relu import NFA, InputError, compare, example, learn
from nfa_relu.automata.transform import remove_epsilon
from nfa_relu.training.evidence import Evidence, Sketch
from nfa_relu.training.learning import search
from nfa_relu.training.merging import merge_states
from nfa_relu.training.samples import with_wrong_labels
from nfa_relu.training.simplify import description_bits, simplify
from tests.strategies import all_words, judge, nfas


def same(first, second):
    return compare(first, second).verdict == "equal"


def sketch_of(nfa):
    nfa = remove_epsilon(nfa)
    initial, accepting = (frozenset(map(nfa.state_index.get, part)) for part in (nfa.initial, nfa.accepting))
    return Sketch(frozenset(zip(*nfa.edges, strict=True)), initial, accepting)


@given(nfas(alphabets=("a", "ab", "abc")))
def test_a_sketch_is_scored_as_an_independent_judge_would(nfa):
    rng, accepts, sketch = random.Random(0), judge(nfa), sketch_of(nfa)
    examples = [(word, rng.random() < 0.5) for word in all_words(nfa.alphabet, 3)]
    evidence, wrong = Evidence(examples, nfa.alphabet), [(w, y) for w, y in examples if accepts(w) != y]
    assert list(evidence.mistakes(sketch)) == wrong and evidence.errors(sketch) == len(wrong)
    assert same(sketch.to_nfa(nfa.alphabet), nfa)


@given(nfas(alphabets=("ab",)))
def test_merging_fits_the_words_that_it_is_given(nfa):
    evidence = Evidence(uniform_sample(nfa, 30, 0, 6), "ab")
    assert evidence.errors(merge_states(evidence, 1000, 1, math.inf)) == 0


def test_gradient_descent_alone_finds_an_nfa_smaller_than_any_dfa():
    pattern = re.compile("[ab]*a[ab]{3}")
    words = ["".join(word) for word in all_words("ab", 7)]
    result = learn([(word, bool(pattern.fullmatch(word))) for word in words], merging=False)
    assert same(result.nfa, NFA.from_regex("(a|b)*a(a|b)(a|b)(a|b)"))
    assert (len(result.nfa.states), result.method, result.ending) == (5, "gradient descent", "fit")
    assert (result.held_out_words, result.held_out_accuracy) == (51, 1)
    assert not re.search("exact|equal", " ".join(result.summary()))


@pytest.mark.parametrize("name", ["tomita2", "tomita3", "tomita5"])
def test_tomita_languages_from_200_words(name):
    assert same(learn(uniform_sample(example(name), 200, 0)).nfa, example(name))


def test_wrong_labels_are_named_rather_than_fitted():
    clean = uniform_sample(example("tomita4"), 200, 1, 10)
    noisy = with_wrong_labels(clean, 0.02, random.Random(1))
    result = learn(noisy)
    assert same(result.nfa, example("tomita4"))
    assert (result.ending, set(result.mistakes)) == ("noise", set(noisy) - set(clean))


def test_trusted_labels_are_all_fitted():
    noisy = with_wrong_labels(uniform_sample(example("tomita1"), 60, 1, 6), 0.02, random.Random(1))
    result = next(best for best in search(noisy, trust_labels=True) if best.words == 60 and best.fits)
    assert all(result.nfa.accepts(word) == label for word, label in noisy)


@pytest.mark.parametrize("name", ["dyck-2-3", "modular-arithmetic-simple"])
def test_a_thin_language_keeps_rules_that_few_rejected_words_test(name):
    target = flare_languages()[name]
    evidence = Evidence(flare_sample(target, 8000, 40, 0), target.alphabet)
    merged = merge_states(evidence, 25_000, 0.03, math.inf)
    simple = simplify(merged, lambda sketch: description_bits(sketch, evidence), evidence.symbols, math.inf)
    assert same(simple.to_nfa(target.alphabet), target)


def test_one_seed_gives_one_run():
    examples = uniform_sample(example("tomita7"), 60, 0, 6)
    first, second = ([(best.nfa, best.activity) for best in search(examples, 3)] for _ in range(2))
    assert first == second


def test_two_words_are_fitted_and_none_is_held_out(stray_tensors_fail):
    result = learn([(["10c", "gum"], True), ([], False)], device="cpu")
    assert result.nfa.accepts(["10c", "gum"]) and not result.nfa.accepts([])
    assert result.held_out_accuracy is None


def test_when_time_is_up_the_best_so_far_is_returned():
    rng = random.Random(0)
    examples = [(word, rng.random() < 0.5) for word in all_words("ab", 9)]
    result = learn(examples, seconds=0.2)
    assert result.ending == "time"
    assert result.errors == sum(result.nfa.accepts(word) != label for word, label in examples)


@pytest.mark.parametrize(
    ("examples", "message"),
    [
        ([("ab", True), ("b", False), (("a", "b"), False)], "'ab' is both accepted and rejected"),
        ([("a", True), ("b", True)], "add rejected words"),
        ([], "no labelled words"),
        ([("a", "yes")], "Example 1 must be a word and True or False"),
        (["ab"], "Example 1"),
        ([(5, True)], "A word is a string"),
        ([("a" * 10_001, True)], "symbols in a word"),
        ([(chr(300 + n), n % 2) for n in range(300)], "different symbols"),
    ],
)
def test_bad_examples_get_a_message(examples, message):
    with pytest.raises(InputError, match=message):
        learn(examples)
