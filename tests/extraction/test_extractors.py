from itertools import pairwise

import numpy as np
import pytest
import torch
from hypothesis import given, settings

from nfa_relu import NFA, InputError, compare, example
from nfa_relu.automata.transform import minimise
from nfa_relu.extraction import extract, queries
from nfa_relu.extraction.limits import Clock
from nfa_relu.extraction.partition import _widest_split
from nfa_relu.extraction.queries import PrefixTree
from tests.extraction.networks import Counter, OneHot, dfas, trained

WAYS = [
    {"method": "lstar"},
    {"method": "quantize"},
    {"method": "kmeans", "transitions": "majority"},
    {"method": "kmeans", "transitions": "breadth-first"},
]


@pytest.mark.parametrize("way", WAYS, ids=lambda way: " ".join(way.values()))
@settings(max_examples=20)
@given(dfas())
def test_a_users_module_gives_back_its_own_automaton(way, dfa):
    network = OneHot(dfa)
    found = extract(network, **way)
    assert (found.dfa, found.cut_short) == (minimise(dfa), None)
    assert network.dropout.training  # switched off for extraction only


@pytest.mark.parametrize("way", WAYS, ids=lambda way: " ".join(way.values()))
def test_every_method_reads_a_trained_gru(way, stray_tensors_fail):
    found = extract(trained("tomita4"), **way)
    assert compare(found.dfa, example("tomita4")).verdict == "equal"
    assert extract(trained("tomita4"), **way).raw_states == found.raw_states


def test_the_partition_finds_counterexamples_given_one_rejected_word():
    dfa = minimise(example("tomita3"))
    found = extract(OneHot(dfa), ["10"])
    first, *refuted, last = found.rounds
    assert found.dfa == dfa
    assert (first.found_by, last.counterexample) == ("sample", None)
    assert {each.found_by for each in refuted} == {"partition"}
    for each, following in pairwise(found.rounds):
        word = each.counterexample
        assert each.network_accepts == dfa.accepts(word) != each.table.minimal("01").accepts(word)
        assert len(following.table.moves) > len(each.table.moves)


def test_given_words_reveal_a_language_too_sparse_to_stumble_on():
    word = "abbabaabbbaababbab"
    dfa = minimise(NFA.from_regex(word))
    assert extract(OneHot(dfa), [word]).dfa == dfa


def test_a_point_that_is_hemmed_in_is_still_split_off():
    points = np.array([[0.0], [1e-7], [-1e-7], [50.0]])
    parts = _widest_split(points, Clock(1))(points)
    assert (parts[1:] != parts[0]).any()


@pytest.mark.parametrize(
    "others", [[[2, 0], [3, 1]], [[1, 0], [-1, 0.1], [0, 1], [0, -1]]], ids=["beside", "around"]
)
def test_a_split_parts_the_point_from_all_the_others(others):
    points = np.array([[0.0, 0.0], *others])
    assert _widest_split(points, Clock(1))(points).tolist() == [1] + [0] * len(others)


def test_each_prefix_is_stepped_once_and_in_batches():
    network = OneHot(minimise(example("tomita5"))).eval()
    tree = PrefixTree(network)
    assert tree.accepts([(0, 0, 1), (0, 0), (1, 1), (0, 0, 0, 0), ()]) == [False, True, True, True, True]
    assert network.steps == [2, 2, 2, 1]
    assert tree.accepts([(0, 0, 1, 1), (1, 1, 0), (0,)]) == [True, False, False]
    assert network.steps[4:] == [2]


def test_lstar_stops_at_the_limit_on_states_with_its_best_hypothesis():
    found = extract(Counter(), max_states=12)
    assert found.cut_short == "states"
    assert 3 <= len(found.dfa.states) <= 12
    assert [found.dfa.accepts(word) for word in ("", "ab", "ba", "aab")] == [True, True, True, False]


@pytest.mark.parametrize("way", [{"method": "quantize", "bins": 30}, {"method": "kmeans", "clusters": 9}])
def test_the_other_methods_stop_at_the_limit_on_states(way):
    found = extract(Counter(), max_states=4, **way)
    assert (found.cut_short, found.raw_states) == ("states", 4)


@pytest.mark.parametrize("method", ["lstar", "kmeans", "quantize"])
def test_with_no_time_each_method_still_returns_an_automaton(method):
    found = extract(Counter(), method=method, seconds=0, bins=30)
    assert found.cut_short == "time"
    assert found.dfa.is_deterministic


def test_the_cache_is_bounded(monkeypatch):
    monkeypatch.setattr(queries, "CACHE_BYTES", 100_000)
    assert extract(Counter()).cut_short == "memory"


@pytest.mark.parametrize("method", ["lstar", "kmeans", "quantize"])
def test_states_that_overflow_do_not_break_extraction(method):
    network = Counter()
    network.step = lambda states, symbols: (states + 1) * 1e30
    assert (
        compare(extract(network, method=method, max_states=5).dfa, NFA("p", "ab", [], "p", "p")).only_second
        is None
    )


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        ({"start": lambda: torch.zeros(1, 1)}, "one flat tensor"),
        ({"step": lambda states, symbols: states + symbols}, r"step\(\) must give the shape"),
        ({"accepting": lambda states: states[:, 0]}, "one bool for each"),
        ({"alphabet": "aa"}, "listed twice"),
    ],
)
def test_a_slip_in_the_interface_is_named(slip, message):
    network = Counter()
    vars(network).update(slip)
    with pytest.raises(InputError, match=message):
        extract(network)


def test_bad_arguments_are_named():
    with pytest.raises(InputError, match="lacks alphabet, start"):
        extract(torch.nn.GRU(2, 2))
    with pytest.raises(InputError, match="'c' is not in the network's alphabet"):
        extract(Counter(), ["abc"])
    with pytest.raises(InputError, match="no method named 'svm'"):
        extract(Counter(), method="svm")
