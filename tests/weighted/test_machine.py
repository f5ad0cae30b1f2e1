import json
import math
import pickle
from collections import Counter
from fractions import Fraction
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings

from nfa_relu import NFA, InputError, InputWarning, compare, example, load, save
from nfa_relu.weighted import DPFA, PFA, WFA, load_model, save_model
from nfa_relu.weighted.examples import EXAMPLES, weighted_example
from nfa_relu.weighted.files import read_model, to_json
from nfa_relu.weighted.forward import forward_weights
from nfa_relu.weighted.numbers import read_weight, write_weight
from nfa_relu.weighted.table import Tables
from tests.strategies import nfas
from tests.weighted.models import all_words, judge, random_pfa, random_wfa

WEATHER = weighted_example("weather")


@pytest.mark.parametrize(
    ("kind", "moves", "initial", "final", "message"),
    [
        (PFA, ["p a q 0.5", "q a q 0.5"], {"p": 1}, {"p": 0.5, "q": 0.4}, "state 'q' sum to 0.9, not 1"),
        (PFA, ["p a q 1"], {"p": 0.5}, {"q": 1}, "start weights sum to 0.5"),
        (PFA, ["p a q 0.333", "p a p 0.333"], {"p": 1}, {"p": 0.333, "q": 1}, "1/3 are exact"),
        (PFA, ["p a q 2"], {"p": 1}, {"p": -1, "q": 1}, "'p' has the weight -1"),
        (DPFA, ["p a q 0.5", "p a p 0.5"], {"p": 1}, {"q": 1}, "'p' has 2 moves on 'a'"),
        (DPFA, [], {"p": 0.5, "q": 0.5}, {"p": 1, "q": 1}, "one start state"),
        (WFA, ["p a q 1", "p a q 2"], {"p": 1}, {}, "listed twice"),
        (WFA, ["p a r 1"], {"p": 1}, {}, "'r', which is not a state"),
        (WFA, ["p a q nan"], {"p": 1}, {}, "'nan' is not a weight"),
        (WFA, ["p a q"], {"p": 1}, {}, "source, symbol, target and weight"),
        (WFA, [], {"p": 0}, {}, "No state has a start weight"),
        (WFA, [], ["p"], {}, "must map states"),
    ],
)
def test_faults_are_named(kind, moves, initial, final, message):
    with pytest.raises(InputError, match=message):
        kind(["p", "q"], "a", [move.split() for move in moves], initial, final)


@pytest.mark.parametrize("text", [0.25, "1/4", " 1 / 4 ", "0,25", ".25", "25 %", "2.5E-1", np.float32(0.25)])
def test_a_weight_has_many_spellings(text):
    assert read_weight(text) == Fraction(1, 4)


@pytest.mark.parametrize(
    "text", ["1,000", "1/0", "1e999999999", "1e-400", math.inf, True, None, "", 10**200], ids=type
)
def test_what_is_no_weight_is_refused(text):
    with pytest.raises(InputError, match="not a weight"):
        read_weight(text)


@pytest.mark.parametrize("weight", [Fraction(1, 3), Fraction(0.1), Fraction(1, 2**300), Fraction(10**99 + 1)])
def test_weights_are_written_exactly(weight):
    assert read_weight(json.loads(json.dumps(write_weight(weight)))) == weight


@pytest.mark.parametrize("longest", [5, 1_000], ids=["plain doubles", "wide doubles"])
@pytest.mark.parametrize("make", [random_pfa, random_wfa])
def test_batched_weights_are_the_matrix_product(make, longest, stray_tensors_fail):
    for seed in range(3):
        machine, words = make(2 + seed, seed), [*all_words("ab", 5), "axb", ""]
        found = machine.weights([*words, "x" * longest], "cpu")[:-1].numpy()
        np.testing.assert_allclose(found, judge(machine, words), rtol=1e-12, atol=1e-13)
        np.testing.assert_allclose(found, [float(machine.weight(w)) for w in words], rtol=1e-12, atol=1e-13)
    assert len(machine.weights([], "cpu")) == 0


def test_a_faint_state_survives_ten_thousand_symbols():
    moves = [("loud", "a", "loud", 0.9), ("faint", "a", "faint", 0.01), ("faint", "b", "end", 0.99)]
    pfa = PFA(["loud", "faint", "end"], "ab", moves, {"loud": 0.5, "faint": 0.5}, {"loud": 0.1, "end": 1})
    logs = pfa.log_weights(["a" * 10_000 + "b", "a" * 10_000, "ba"]).tolist()
    wanted = [math.log(0.495) + 10_000 * math.log(0.01), math.log(0.05) + 10_000 * math.log(0.9), -math.inf]
    assert logs == pytest.approx(wanted, rel=1e-12)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("make", [random_pfa, random_wfa])
def test_long_words_of_mixed_lengths_weigh_what_fractions_say(make, seed):
    machine, rng = make(3, seed), np.random.default_rng(seed)
    words = ["".join(rng.choice(["a", "b"], length)) for length in (700, 0, 333, 1, 90)]
    exact = [abs(machine.weight(word)) for word in words]
    wanted = [math.log(w.numerator) - math.log(w.denominator) if w else -math.inf for w in exact]
    assert machine.log_weights(words).tolist() == pytest.approx(wanted, abs=1e-6)


def test_large_and_cancelling_weights_are_right():
    assert weighted_example("binary-value").log_weights(["1" + "0" * 3_000]).item() == pytest.approx(
        3_000 * math.log(2)
    )
    assert weighted_example("a-minus-b").weights(["ab" * 1_000, "b" * 2_000]).tolist() == [0, -2_000]


def test_forward_weights_are_given_step_by_step():
    steps, total = forward_weights(WEATHER, "wc")
    np.testing.assert_allclose(steps.plain().cpu(), [[1, 0], [0.5, 0.2], [0.11, 0.1]])
    assert total.plain().item() == pytest.approx(0.032)


def test_samples_follow_the_probabilities():
    pfa = random_pfa(4, 1)
    sample, words = pfa.sample(40_000, seed=3), all_words("ab", 3)
    counts, wanted = Counter(sample), 40_000 * judge(pfa, words)
    assert all(
        abs(counts[word] - mean) < 4.5 * mean**0.5 + 1 for word, mean in zip(words, wanted, strict=True)
    )
    assert pfa.sample(50, seed=3) == pfa.sample(50, seed=3) != pfa.sample(50, seed=4)
    assert pfa.sample(0) == []


def test_a_pfa_that_never_ends_is_not_sampled():
    pfa = PFA(["p", "trap"], "a", [("p", "a", "trap", 0.5), ("trap", "a", "trap", 1)], {"p": 1}, {"p": 0.5})
    with pytest.raises(InputError, match="'trap' never ends"):
        pfa.sample(1)
    assert list(pfa.most_probable()) == [((), 0.5)]


@pytest.mark.parametrize("states", [3, 60])
def test_words_are_listed_from_the_most_probable_down(states, stray_tensors_fail):
    pfa = random_pfa(states, 2, stop=0.5, density=3 / states)
    words, chances = zip(*islice(pfa.most_probable("cpu"), 30), strict=True)
    assert len(set(words)) == 30
    np.testing.assert_allclose(chances, judge(pfa, words))
    np.testing.assert_allclose(chances, np.sort(judge(pfa, all_words("ab", 9)))[::-1][:30])


def test_equally_probable_long_words_are_listed_without_a_full_search():
    word, chance = next(PFA.from_nfa(NFA.from_regex("(a|b)" * 60)).most_probable())
    assert (len(word), chance) == (60, pytest.approx(2**-60))


@settings(max_examples=60)
@given(nfas())
def test_any_nfa_becomes_a_pfa_on_its_language(nfa):
    pfa = PFA.from_nfa(nfa)
    assert compare(pfa.support, nfa).verdict == "equal"
    assert isinstance(pfa, DPFA) == pfa.support.is_deterministic
    if pfa.final:
        assert all(map(nfa.accepts, pfa.sample(10)))
    else:
        assert not list(pfa.most_probable())


def test_the_chance_of_stopping_can_be_chosen():
    assert PFA.from_nfa(example("tomita1"), stop=0.1).weight("11") == Fraction(81, 1000)


@pytest.mark.parametrize(
    "machine", [*map(weighted_example, EXAMPLES), PFA.from_nfa(example("tomita1")), random_pfa(3, 0)]
)
def test_files_tables_and_pickles_keep_a_machine(machine, tmp_path):
    save_model(machine, tmp_path / "m.json")
    assert load_model(tmp_path / "m.json") == Tables.of(machine).machine() == machine
    assert pickle.loads(pickle.dumps(machine)) == machine


def test_the_file_format_stays_as_published():
    text = """{"format": "nfa-relu", "version": 2, "kind": "DPFA", "states": ["p"], "alphabet": ["a"],
        "transitions": [["p", "a", "p", "1/3"]], "initial": {"p": 1}, "final": {"p": "2/3"}}"""
    machine, notes = read_model(text.encode("utf-16"))
    assert (machine.weight("a"), notes) == (Fraction(2, 9), ())
    assert json.loads(to_json(machine)) == json.loads(text)
    with pytest.raises(InputError, match="version 3"):
        read_model(text.replace('"version": 2', '"version": 3').encode())


def test_weights_are_never_dropped_or_invented_in_silence(tmp_path):
    save_model(WEATHER, tmp_path / "weighted.json")
    with pytest.raises(InputError, match="weighted automaton"):
        load(tmp_path / "weighted.json")
    save(example("tomita4"), tmp_path / "plain.json")
    with pytest.warns(InputWarning, match="no weights"):
        assert load_model(tmp_path / "plain.json") == PFA.from_nfa(example("tomita4"))


def test_tables_skip_empty_rows_and_name_unfinished_ones():
    tables = Tables.of(WEATHER)
    assert tables._replace(moves=[[" ", "", "", ""], *tables.moves]).machine() == WEATHER
    with pytest.raises(InputError, match="Row 7 of the moves has no “To”"):
        tables._replace(moves=[*tables.moves, ["sun", "w", "", ""]]).machine()
    with pytest.raises(InputError, match="no ε-moves"):
        tables._replace(moves=[["sun", "ε", "rain", "1"]]).machine()
    grown = tables._replace(kind="WFA", moves=[*tables.moves, ["sun", "s", "snow", "2"]]).machine()
    assert (grown.states, grown.alphabet) == (("sun", "rain", "snow"), ("w", "c", "s"))
