import math
from collections import Counter

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from nfa_relu import NFA, InputError, ReluNetwork, example, random_nfa
from nfa_relu.network.closure import closure_layers
from nfa_relu.network.device import choose_device
from tests.strategies import all_words, judge, nfas


@given(nfas(8))
def test_every_way_of_asking_agrees_with_pyformlang(nfa):
    net, words = ReluNetwork(nfa), all_words([*nfa.alphabet, "?"], 3)
    expected = list(map(judge(nfa), words))
    assert net.accepts(words).tolist() == expected
    assert (net(words) >= 1).tolist() == expected
    assert [net.trace(word).accepted for word in words[-9:]] == expected[-9:]
    assert net.to_nfa() == nfa


@given(nfas(8, alphabets=["ab"]), st.text("ab", max_size=8))
def test_the_trace_is_the_dense_equations(nfa, word):
    net = ReluNetwork(nfa, "cpu")
    trace, s = net.trace(word), None
    for t, active in enumerate(nfa.run(word)):
        sums = net.matrix(word[t - 1]) @ s if t else net.start
        assert torch.equal(trace.pre_activations[t], sums)
        s = sums.clamp(max=1)
        for number in range(len(nfa.states)):
            assert torch.equal((trace.closure_rounds[t] >= 0) & (trace.closure_rounds[t] <= number), s > 0)
            s = (s + net.matrix("") @ s).clamp(max=1)
        assert torch.equal(trace.activations[t], s)
        assert set(s.nonzero().flatten().tolist()) == active


def count_paths(nfa, word, most_epsilon_moves):
    def moved(ends, symbol):
        return sum((Counter({q: ends[p]}) for p, a, q in nfa.transitions if a == symbol), Counter())

    ends = Counter(nfa.initial)
    for symbol in (None, *word):
        ends = wave = moved(ends, symbol) if symbol else ends
        for _ in range(most_epsilon_moves):
            wave = moved(wave, "")
            ends = ends + wave
    return [ends[state] for state in nfa.states]


@given(nfas(7, alphabets=["a"]), st.text("a", max_size=3))
def test_path_counts_match_enumeration(nfa, word):
    few, more = count_paths(nfa, word, 7), count_paths(nfa, word, 21)
    expected = [a if a == b else math.inf for a, b in zip(few, more, strict=True)]
    assert ReluNetwork(nfa).trace(word).path_counts[-1].tolist() == expected


def test_long_words_on_dense_automata_stay_exact():
    nfa = random_nfa(12, most_targets=6, allow_trivial=True)
    trace = ReluNetwork(nfa).trace("ab" * 600)
    assert trace.activations.unique().tolist() == [0, 1]
    assert trace.accepted == nfa.accepts("ab" * 600)
    assert not trace.path_counts.isnan().any()


def test_a_long_chain_closes_in_few_layers():
    layers = closure_layers((i, i + 1) for i in range(4000))
    assert len(layers) <= 26
    assert sum(map(len, layers)) <= 8000


def test_it_is_a_module_whose_weights_matter():
    net = ReluNetwork(example("ends-with-abb"))
    with torch.no_grad():
        net.weight *= 0.9
    net(["abb"]).sum().backward()
    assert net.weight.grad.count_nonzero() == 3
    with torch.no_grad():
        net.weight[-1] = 0
    copy = ReluNetwork(net.nfa)
    copy.load_state_dict(net.state_dict())
    assert not copy.accepts(["abb"]).item()
    assert copy.to_nfa().transitions == net.nfa.transitions[:-1]


@pytest.mark.parametrize("words", ["ab", [3], [[0, 1]], [["a", ["b"]]]])
def test_what_is_not_a_list_of_words_is_refused(words):
    with pytest.raises(InputError):
        ReluNetwork(NFA.from_regex("ab")).accepts(words)


def test_no_tensor_is_made_off_the_device(stray_tensors_fail):
    net = ReluNetwork(example("epsilon-cycle"), device="cpu")
    trace = net.trace("ac")
    results = [net(["ac"]), net.accepts(["ac"]), net.matrix("a"), trace.closure_rounds, trace.path_counts]
    assert {result.device.type for result in results} == {"cpu"}
    assert trace.accepted


def test_device_order_and_override(monkeypatch):
    monkeypatch.delenv("NFA_RELU_DEVICE", raising=False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    assert choose_device().type == "mps"
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    assert choose_device().type == "cuda"
    monkeypatch.setenv("NFA_RELU_DEVICE", "cpu")
    assert choose_device().type == "cpu"
    for name, cause in (("cuda:1", "not available"), ("tpu", "not a device")):
        with pytest.raises(InputError, match=cause):
            choose_device(name)
