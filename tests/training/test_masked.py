import csv
import random
import subprocess
import sys

import pytest
import torch
from hypothesis import given, settings

from nfa_relu import NFA, InputError, example, random_nfa
from nfa_relu.network.weights import weights_from_bytes
from nfa_relu.training.history import edge_weights, history_csv, read_off
from nfa_relu.training.masked import side_by_side, train, weights_file
from nfa_relu.training.samples import split, telling_words
from nfa_relu.training.settings import Settings
from tests.strategies import all_words, judge, nfas

ABB = example("ends-with-abb")


@settings(max_examples=25)
@given(nfas(alphabets=("a", "ab", ("5c", "10c", "gum"))))
def test_the_true_mask_keeps_every_edge_whatever_the_labels(nfa):
    for epoch in train(nfa, Settings(epochs=3, words=100, noise=0.4, rate=1)):
        assert read_off(nfa, epoch.weights) == nfa
        assert (epoch.violations, epoch.automaton_accuracy, epoch.comparison.verdict) == (0, 1, "equal")


@pytest.mark.parametrize("noise", [0, 0.05])
@pytest.mark.parametrize("name", ["ends-with-abb", "a-b-c", "tomita4"])
def test_decoys_are_told_from_true_edges(name, noise):
    nfa = example(name)
    first, *_, last = train(nfa, Settings("decoys", noise=noise))
    assert (first.comparison.verdict, last.comparison.verdict) == ("different", "equal")
    assert last.loss < first.loss and last.sparsity > first.sparsity and last.violations == 0
    target, found = judge(nfa), judge(read_off(nfa, last.weights))
    assert all(target(word) == found(word) for word in all_words(nfa.alphabet, 5))


def test_with_no_mask_the_language_breaks_though_the_soft_network_looks_right():
    first, *_, last = train(ABB, Settings("none", "exact", epochs=5, noise=0.05))
    assert (first.violations, first.comparison.verdict) == (0, "equal")
    assert last.violations > 0 and last.soft_accuracy > 0.95
    word = last.comparison.counterexample
    assert judge(ABB)(word) != judge(read_off(ABB, last.weights))(word)


def test_with_no_mask_an_automaton_is_recovered_from_random_weights():
    *_, last = train(example("tomita4"), Settings("none"))
    assert last.comparison.verdict == "equal"


def test_a_reset_draws_the_same_weights_from_the_same_seed():
    def run(seed):
        torch.rand(1), random.random()  # global generators play no part
        return [epoch.weights.tolist() for epoch in train(ABB, Settings("decoys", epochs=4, seed=seed))]

    assert run(1) == run(1) != run(2)


def test_runs_side_by_side_are_the_runs_alone():
    runs = [Settings("decoys", epochs=2), Settings("none", epochs=2)]
    assert list(side_by_side(ABB, runs)) == list(zip(*(train(ABB, run) for run in runs), strict=True))


def test_an_absurd_rate_leaves_the_weights_finite():
    *_, last = train(random_nfa(seed=1), Settings("none", epochs=3, rate=1e20))
    assert last.weights.min() >= 0 and last.weights.max() <= 1


def test_held_out_words_are_never_trained_on_and_rare_verdicts_occur():
    rng = random.Random(0)
    training, held_out = split(telling_words(NFA.from_regex("(abcd)*"), 600, 12, rng), rng)
    assert not set(training) & set(held_out)
    assert 0.2 < sum(label for _, label in training) / len(training) < 0.8


def test_weights_and_history_open_again():
    run = list(train(ABB, Settings("decoys", epochs=2)))
    network = weights_from_bytes(weights_file(ABB, run[-1]), "cpu")
    saved = dict(zip(network.nfa.transitions, network.weight.tolist(), strict=True))
    assert saved == edge_weights(ABB, run[-1].weights)
    rows = list(csv.DictReader(history_csv(run).splitlines()))
    assert [float(row["loss"]) for row in rows] == [epoch.loss for epoch in run]


@pytest.mark.parametrize(
    ("nfa", "changes", "message"),
    [
        (NFA(["p"], [], [], ["p"], []), {}, "no symbols"),
        (NFA(map(str, range(129)), "a", [], ["0"], []), {}, "129, and the limit is 128"),
        (NFA(map(str, range(100)), "abcdefgh", [], ["0"], []), {}, "weights to train"),
        (NFA(map(str, range(100)), "ab", [], ["0"], []), {"epochs": 999}, "epochs"),
        (NFA("p", map(str, range(2000)), [], "p", []), {}, "words for this many symbols"),
        (ABB, {"noise": 5}, "noise between 0 and 0.5"),
        (ABB, {"mask": "some"}, "exact, decoys, none"),
    ],
)
def test_refusals_name_the_cause(nfa, changes, message):
    with pytest.raises(InputError, match=message):
        next(train(nfa, Settings(**changes)))


def test_no_tensor_is_made_off_the_device(stray_tensors_fail):
    assert len(list(train(example("a-b-c"), Settings("decoys", epochs=3), "cpu"))) == 4


def test_training_needs_no_web_or_drawing_package_and_no_compiler():
    unwanted = {"streamlit", "plotly", "graphviz", "pygraphviz", "pandas", "torch._dynamo"}
    script = (
        "import sys, nfa_relu; from nfa_relu.training import learning, masked;"
        f"list(masked.train(nfa_relu.example('tomita1'))); print({unwanted} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
