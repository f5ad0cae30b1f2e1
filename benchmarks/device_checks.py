"""What must hold on every device, as plain asserts: a GPU host may lack pytest, which runs them too."""

import math

import torch

from benchmarks import shapes
from benchmarks.samples import uniform_sample
from nfa_relu import NFA, ReluNetwork, compare, example, learn
from nfa_relu.network.packed import packed_accepts
from nfa_relu.network.tape import encode, word_lengths
from nfa_relu.training.masked import train
from nfa_relu.training.settings import Settings


def verdicts_and_traces_match_the_sets(device: torch.device) -> None:
    for nfa in (
        shapes.dense(70, 3, seed=1),
        shapes.dense(8, 100, seed=1),
        shapes.with_hub(shapes.dfa(700, 2, seed=1)),
        shapes.with_chains(shapes.dfa(300, 2, seed=1), 50),
        NFA.from_regex("[ab]*a[ab]{18}"),
    ):
        net, words = ReluNetwork(nfa, device), shapes.words(nfa, 150, 0, 30, seed=1)
        expected = list(map(nfa.accepts, words))
        tape = encode(words, word_lengths(words), nfa.symbol_index)
        assert packed_accepts(net._wiring(), tape, device).tolist() == expected
        assert net.accepts(words).tolist() == (net(words) >= 1).tolist() == expected
        trace = net.trace(max(words, key=len))
        sets = list(nfa.run(trace.word))
        for values in (trace.activations, trace.path_counts, trace.closure_rounds + 1):
            assert values.device.type == device.type
            assert [set(row.nonzero().flatten().tolist()) for row in values] == sets


def masked_training_matches_the_cpu(device: torch.device) -> None:
    on_cpu, here = (list(train(example("ends-with-abb"), Settings("decoys"), d)) for d in ("cpu", device))
    assert math.isclose(here[1].loss, on_cpu[1].loss, rel_tol=0.02)
    assert here[-1].comparison.verdict == "equal"


def gradient_descent_learns(device: torch.device) -> None:
    target = example("third-from-end")
    assert (
        compare(learn(uniform_sample(target, 300, 0), device=device, merging=False).nfa, target).verdict
        == "equal"
    )


CHECKS = [verdicts_and_traces_match_the_sets, masked_training_matches_the_cpu, gradient_descent_learns]
