import math
from collections import Counter
from itertools import islice

import numpy as np
import pytest

from nfa_relu import InputError
from nfa_relu.extraction.settings import CELLS
from nfa_relu.weighted import LanguageModel, distance, load_model, save_model, train_language_model
from nfa_relu.weighted.corpus import read_corpus
from nfa_relu.weighted.examples import weighted_example
from nfa_relu.weighted.lesson import Lesson
from nfa_relu.weighted.training import Trainer
from tests.weighted.models import all_words, judge


@pytest.mark.parametrize("cell", CELLS)
def test_every_cell_weighs_lists_trains_and_is_saved(cell, tmp_path, stray_tensors_fail):
    network = train_language_model(["ab", "", "abb"] * 5, "cpu", cell=cell, units=4, epochs=1)
    words = [*all_words("ab", 4), "axb"]
    np.testing.assert_allclose(network.weights(words), judge(network, words))
    listed, chances = zip(*islice(network.most_probable(), 10), strict=True)
    np.testing.assert_allclose(chances, judge(network, listed))
    assert list(chances) == sorted(chances, reverse=True)
    assert all(
        word in listed
        for word, p in zip(words, judge(network, words), strict=True)
        if p > chances[-1] * 1.001
    )
    save_model(network, tmp_path / "n.safetensors")
    assert distance(load_model(tmp_path / "n.safetensors", "cpu"), network, device="cpu").verdict == "equal"


def test_samples_follow_the_probabilities():
    network, words = LanguageModel("ab", "first-tanh", 6), all_words("ab", 3)
    counts, wanted = Counter(network.sample(20_000, seed=1)), 20_000 * judge(network, words)
    assert all(
        abs(counts[word] - mean) < 4.5 * mean**0.5 + 1 for word, mean in zip(words, wanted, strict=True)
    )


def test_a_long_word_has_a_finite_logarithm():
    assert -math.inf < LanguageModel("ab", "first-tanh", 4).log_weights(["ab" * 1_000]).item() < -1_000


def test_an_exploding_state_is_named():
    network = LanguageModel("ab", "first-relu", 4).requires_grad_(False)
    network.cell.weight.fill_(1e6)
    with pytest.raises(InputError, match="overflowed"):
        network.log_weights(["ab" * 100])


def test_a_relu_network_comes_close_to_the_pfa_it_learns_from():
    pfa = weighted_example("weather")
    trainer = Trainer(pfa, Lesson(words=4_000, epochs=10))
    before = distance(trainer.network, pfa).lower
    epochs = list(trainer)
    assert epochs[-1].ended == "epochs"
    assert min(epoch.held_out for epoch in epochs) == pytest.approx(epochs[-1].floor, abs=0.02)
    assert distance(trainer.network, pfa).upper < 0.025 < before / 3


def test_a_few_words_are_learnt_with_their_shares():
    network = train_language_model([["go", "on"]] * 3 + [["stop"]], epochs=12)
    assert network.weights([["go", "on"], ["stop"]]).tolist() == pytest.approx([0.75, 0.25], abs=0.03)


@pytest.mark.parametrize(
    ("source", "message"),
    [([], "nothing to learn"), ("ab", "list of words"), (weighted_example("a-minus-b"), "PFA")],
)
def test_what_cannot_be_learnt_is_refused(source, message):
    with pytest.raises(InputError, match=message):
        train_language_model(source)


@pytest.mark.parametrize(
    "text",
    [
        "ab\nε\nb\n",
        "\ufeffab\r\n\r\nε\r\nb",
        "My own words\nab\nε\nb",
        "My words\n\nWord\nab\nε\nb",
        "id;WORD\n11;ab\n12;\n13;b",
        "word,label\nab,1\n,1\nba,0\nb,1",
    ],
)
def test_files_of_words_are_read_as_people_save_them(text):
    assert read_corpus(text.encode(), []) == [("a", "b"), (), ("b",)]


def test_spaces_part_symbols_and_unheaded_columns_are_refused():
    assert read_corpus(b"go on\nstop\ngo go", []) == [("go", "on"), ("stop",), ("go", "go")]
    with pytest.raises(InputError, match="Line 1 has several cells"):
        read_corpus(b"ab,ba,bb\n", [])
