import copy
import random

import pytest
import torch

from nfa_relu import NFA, compare, example
from nfa_relu.automata.generator import random_words
from nfa_relu.automata.transform import minimise
from nfa_relu.extraction import extract, train_recogniser
from nfa_relu.extraction.extractors import Extraction
from nfa_relu.extraction.judging import Judge
from nfa_relu.extraction.languages import Language
from nfa_relu.extraction.projection import Probe
from nfa_relu.extraction.settings import CELLS, SAMPLINGS, Training, share
from nfa_relu.extraction.tables import spell
from nfa_relu.extraction.training import Trainer
from tests.extraction.networks import trained


def verdicts(network, words):
    symbols, lengths = network.encode(words)
    logits = network(symbols)[..., 0].tolist()
    return [row[length] > 0 for row, length in zip(logits, lengths.tolist(), strict=True)]


def trainer(name, **settings):
    return Trainer(
        Language.of(example(name)), Training(**{"units": 20, "words": 500, "longest": 10} | settings), "cpu"
    )


@pytest.mark.parametrize("cell", CELLS)
def test_every_cell_learns_tomita_4(cell, stray_tensors_fail):
    run = trainer("tomita4", cell=cell, words=2000, longest=20)
    assert any(epoch.counts and epoch.test_accuracy == 1 for epoch in run)
    words = random_words("01", 100, 0, 10, random.Random(0))
    assert verdicts(run.network, words) == ["000" not in "".join(word) for word in words]


@pytest.mark.parametrize("sampling", SAMPLINGS)
def test_whole_word_labels_suffice_for_an_easy_language(sampling):
    assert any(epoch.counts for epoch in trainer("tomita4", labels="words", sampling=sampling, epochs=60))


def test_a_gru_learns_a_long_cycle(stray_tensors_fail):
    nfa = NFA.from_regex("(aaaaaaaaaa)*")
    assert compare(extract(train_recogniser(nfa, "cpu", words=1000, epochs=20)).dfa, nfa).verdict == "equal"


def test_the_same_seed_gives_the_same_run():
    first, again, other = ([e.loss for e in trainer("tomita5", epochs=2, seed=seed)] for seed in (1, 1, 2))
    assert first == again != other


def test_training_says_why_it_ended_and_that_it_failed():
    *_, last = trainer("tomita5", epochs=1)
    assert (last.ended, last.counts) == ("epochs", False)
    assert "has not learnt" in last.summary()
    assert [epoch.ended for epoch in trainer("tomita5", seconds=0)] == ["time"]


def given_dfa(nfa):
    return Extraction("lstar", minimise(nfa), None, 0, 1)


def test_a_dfa_can_match_the_network_and_miss_the_target():
    network = copy.deepcopy(trained("tomita4"))
    with torch.no_grad():
        network.head_bias += 1000  # now it accepts everything
    judge = Judge(network)
    found = judge.assess(given_dfa(NFA.from_regex("(0|1)*")))
    assert (found.agreement, found.constant, found.lengths) == (1, 1, (21, 40))
    assert found.about_target() == "No. It wrongly accepts 000, and so does the network."
    assert judge.network_mistakes([found])[0] == (("0", "0", "0"), True)
    assert all("000" in "".join(word) for word, _ in judge.network_mistakes())

    found = judge.assess(given_dfa(example("tomita4")))
    assert (found.exact, found.agreement) == (True, 0.5)


def test_a_dfas_own_mistake_is_not_blamed_on_the_network():
    found = Judge(trained("tomita4")).assess(given_dfa(NFA.from_regex("(0|1)*")))
    assert found.about_target() == "No. It wrongly accepts 000, which the network gets right."


def test_only_all_is_shown_as_100_percent():
    assert [share(value) for value in (1, 0.9999, 0.5, 0.29)] == ["100%", "99.9%", "50.0%", "29.0%"]


def test_the_picture_shows_true_states_on_the_principal_plane():
    from sklearn.decomposition import PCA

    probe, dfa = Probe(trained("tomita4")), minimise(example("tomita4"))
    assert [{state} for state in probe.true_states] == [
        list(dfa.run(spell(p, "01")))[-1] for p in probe.prefixes
    ]
    plane, points = probe.look()
    judge = PCA(2, svd_solver="full").fit(probe.states())
    assert abs(points) == pytest.approx(abs(judge.transform(probe.states())), abs=1e-6)
    assert plane.variance == pytest.approx(judge.explained_variance_ratio_.sum())
    assert probe.look()[1] == pytest.approx(points)


@pytest.mark.gpu
@pytest.mark.parametrize("method", ["lstar", "kmeans", "quantize"])
def test_training_and_extraction_run_on_the_gpu(method):
    network = train_recogniser(example("tomita4"), "auto")
    assert network.device.type != "cpu"
    assert compare(extract(network, method=method).dfa, example("tomita4")).verdict == "equal"
