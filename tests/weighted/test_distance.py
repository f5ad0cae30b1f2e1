import json
import math
from fractions import Fraction
from itertools import pairwise
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from nfa_relu import NFA, InputError, example
from nfa_relu.cli import build_app
from nfa_relu.weighted import PFA, WFA, LanguageModel, distance, readers, save_model
from nfa_relu.weighted.examples import weighted_example
from nfa_relu.weighted.search import search
from tests.weighted.models import all_words, judge, random_pfa, random_wfa, split_states

seeds, alphabets = st.integers(0, 10_000), st.sampled_from(["ab", "ab", "ba", "a", "bc"])
models = st.one_of(
    st.builds(random_pfa, st.integers(1, 5), seeds, alphabets, st.sampled_from([0.02, 0.3])),
    st.builds(random_pfa, st.just(55), seeds, alphabets, density=st.just(0.02)),
    st.builds(random_wfa, st.integers(1, 4), seeds, alphabets),
    st.builds(
        LanguageModel,
        alphabets,
        st.sampled_from(["first-relu", "second-tanh", "lstm"]),
        st.just(4),
        seed=seeds,
    ),
)


def differences(first, second, words):
    return np.abs(judge(first, words) - judge(second, words))


def brute_force(first, second, longest):
    return differences(first, second, all_words(sorted({*first.alphabet, *second.alphabet}), longest)).max()


@settings(max_examples=120)
@given(models, models, st.integers(0, 5), st.sampled_from([1, 8, 4096]))
def test_the_distance_is_that_of_brute_force(first, second, longest, endings):
    with (
        patch("nfa_relu.weighted.search._GRAMIAN_AFTER", 3),
        patch("nfa_relu.weighted.endings._MOST_ENDINGS", endings),
    ):
        *_, found = records = list(search(first, second, max_length=longest))
    wanted = brute_force(first, second, longest)
    assert found.settled and found.lower == found.upper == pytest.approx(wanted, rel=1e-9, abs=1e-14)
    assert all(r.lower * (1 - 1e-9) <= wanted <= r.upper * (1 + 1e-9) + 1e-14 for r in records)
    if found.word is not None:
        assert len(found.word) <= longest
        assert differences(first, second, [found.word])[0] == pytest.approx(wanted, rel=1e-9)


@pytest.mark.parametrize("endings", [32, 256])
@pytest.mark.parametrize("seed", range(6))
def test_a_table_of_endings_misses_no_word(seed, endings, monkeypatch, stray_tensors_fail):
    monkeypatch.setattr("nfa_relu.weighted.endings._MOST_ENDINGS", endings)
    first = random_wfa(5, seed)
    second = random_wfa(3, seed + 10) if seed % 2 else random_pfa(55, seed, density=0.02)
    found = distance(first, second, max_length=11, device="cpu")
    assert found.settled and found.lower == pytest.approx(brute_force(first, second, 11))
    assert found.lower == pytest.approx(differences(first, second, [found.word])[0])


@settings(max_examples=40)
@given(models, models)
def test_with_no_longest_word_the_bounds_hold(first, second):
    found = distance(first, second, budget=2_000)
    assert found.upper * (1 + 1e-9) + 1e-14 >= brute_force(first, second, 5)
    if found.word is not None:
        assert differences(first, second, [found.word])[0] == pytest.approx(found.lower, rel=1e-6)


@pytest.mark.parametrize("states", [4, 60])
@pytest.mark.parametrize("seed", range(3))
def test_close_neighbours_are_told_apart_early(states, seed, stray_tensors_fail):
    first, second = (random_pfa(states, seed, stop=0.1, density=4 / states, nudge=n) for n in (0, 1e-7))
    found = distance(first, second, budget=20_000, device="cpu")
    assert found.settled
    assert found.lower == pytest.approx(brute_force(first, second, max(8, len(found.word))), rel=1e-5)


def test_a_late_difference_is_found_and_bounded_by_length():
    first, second = (PFA.from_nfa(NFA.from_regex("(a|b)" * 40 + ending)) for ending in ("a", "b"))
    found = distance(first, second)
    assert (found.settled, len(found.word), found.fraction) == (True, 41, Fraction(1, 2**40))
    assert distance(first, second, max_length=40).verdict == "equal"


def test_the_largest_difference_may_lie_far_past_the_first():
    """n·0.99ⁿ peaks at n = 99 and 100."""
    moves = [("p", "a", "p", 0.99), ("p", "a", "q", 0.99), ("q", "a", "q", 0.99)]
    found = distance(WFA(["p", "q"], "a", moves, {"p": 1}, {"q": 1}), WFA(["z"], "a", [], {"z": 1}, {}))
    assert found.settled and found.lower == pytest.approx(100 * 0.99**100)


def test_large_machines_need_only_so_many_layers(monkeypatch):
    first, second = (random_pfa(60, seed, stop=0.02, density=0.01) for seed in (1, 2))
    wanted = distance(first, second)
    monkeypatch.setattr(readers, "_MOST_CELLS", 500)
    assert distance(first, second).lower == pytest.approx(wanted.lower)


@pytest.mark.parametrize("machine", [random_pfa(5, 0), random_wfa(4, 1), weighted_example("binary-value")])
def test_other_machines_for_the_same_weights_are_equal(machine):
    found = distance(machine, split_states(machine))
    assert (found.verdict, found.upper, found.word) == ("equal", 0, None)


def test_a_difference_too_small_for_doubles_is_still_one():
    names = [f"q{number}" for number in range(12)]
    moves = [(source, "a", target, 1e-90) for source, target in pairwise(names)]
    found = distance(*(WFA(names, "a", moves, {"q0": 1}, {"q11": stop}) for stop in (1, 2)))
    assert (found.verdict, found.fraction) == ("different", Fraction(1, 10**990))
    assert "at least 1e-990" in found.headline()


def test_weights_that_grow_have_no_upper_bound():
    pair = weighted_example("binary-value"), weighted_example("fair-coin")
    found = distance(*pair)
    assert (found.ended, found.upper, found.to_json()["upper"]) == ("unbounded", math.inf, None)
    assert distance(*pair, max_length=30).word == ("1",) * 30
    assert not distance(*pair, max_length=3_000, budget=5_000).settled
    huge = WFA("q", "01", [("q", "0", "q", -1e90), ("q", "1", "q", 1)], {"q": 1}, {"q": 1})
    assert distance(huge, pair[1], max_length=15).ended == "overflow"


def test_a_budget_gives_bounds_and_a_threshold_an_answer(stray_tensors_fail):
    first, second = (LanguageModel("ab", "gru", 4, device="cpu").requires_grad_(False) for _ in range(2))
    second.head_bias[0] += 1e-3
    exact, early = distance(first, second, device="cpu"), distance(first, second, budget=20, device="cpu")
    assert (early.ended, early.to_json()["distance"]) == ("budget", None)
    assert early.lower <= exact.lower < early.upper
    assert distance(first, second, seconds=0, device="cpu").ended == "time"
    for threshold, answer in ((exact.lower / 2, True), (0.01, False)):
        found = distance(first, second, above=threshold, device="cpu")
        assert (found.answer(threshold), found.ended) == (answer, "threshold")


@pytest.mark.parametrize(
    "options", [{"max_length": -1}, {"seconds": math.nan}, {"above": -1}, {"budget": 1.5}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match="must be"):
        distance(random_pfa(2, 0), random_pfa(2, 1), **options)


def test_an_nfa_is_refused_by_name():
    with pytest.raises(InputError, match=r"PFA\.from_nfa"):
        distance(example("tomita1"), random_pfa(2, 1))


@pytest.mark.gpu
def test_a_gpu_agrees_with_the_cpu():
    pair, words = (random_pfa(60, 0, density=0.03), LanguageModel("ab", "gru", 8)), ["ab" * 5_000, "", "b"]
    assert distance(*pair).lower == pytest.approx(distance(*pair, device="cpu").lower)
    np.testing.assert_allclose(pair[0].log_weights(words).cpu(), pair[0].log_weights(words, "cpu"))


def run(*arguments):
    return CliRunner().invoke(build_app(), ["distance", *map(str, arguments)], catch_exceptions=False)


def test_the_command_reads_files_and_examples(tmp_path):
    pfa, network = random_pfa(3, 0), LanguageModel("ab", "first-relu", 4)
    save_model(pfa, tmp_path / "a.json")
    save_model(network, tmp_path / "b.safetensors")
    found = json.loads(
        run(tmp_path / "a.json", tmp_path / "b.safetensors", "--max-length", 5, "--json").stdout
    )
    assert found["distance"] == pytest.approx(brute_force(pfa, network, 5))
    assert "207/16000" in run("fair-coin", "sticky-coin").stdout
    assert "Above 0.1: no." in run("fair-coin", "sticky-coin", "--above", 0.1).stdout
    result = run("regex:a*", "regex:a*", "--max-length", 9)
    assert "Equal on words of up to 9" in result.stdout and "no weights" in result.stderr


@pytest.mark.parametrize(
    "arguments", [[], ["weather"], ["weather", "weather", "--cnf", "f"], ["weather", "none.json"]]
)
def test_the_command_refuses_what_it_cannot_do(arguments):
    with pytest.raises(InputError, match=r"Give two models|Cannot read"):
        run(*arguments)
