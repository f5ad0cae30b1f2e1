import json

import numpy as np
import pytest
import safetensors.torch
import torch

from nfa_relu import InputError
from nfa_relu.extraction.recogniser import Recogniser
from nfa_relu.extraction.settings import CELLS

PHI = {"sigmoid": lambda x: 1 / (1 + np.exp(-x)), "tanh": np.tanh, "relu": lambda x: np.maximum(x, 0)}


@pytest.mark.parametrize("order", ["first", "second"])
@pytest.mark.parametrize("phi", PHI)
def test_simple_cells_follow_their_equations(order, phi):
    cell = Recogniser("abc", f"{order}-{phi}", 5, device="cpu").cell
    weight, bias, h = (part.detach().numpy() for part in (cell.weight, cell.bias, cell.start))
    for a in (word := [2, 0, 1, 1]):
        h = PHI[phi](weight @ h + bias[a] if order == "first" else weight[a] @ h + bias)
    assert cell(torch.tensor([word]))[0, -1].tolist() == pytest.approx(h, abs=1e-5)


@pytest.mark.parametrize("cell", CELLS)
def test_stepping_and_reading_whole_words_agree(cell, stray_tensors_fail):
    network = Recogniser("abc", cell, 6, device="cpu")
    words, lengths = network.encode(["abca", "cb", ""])
    assert lengths.tolist() == [4, 2, 0]
    logits, states = network(words), network.start().expand(3, -1)
    for position in range(4):
        states = network.step(states, words[:, position])
        assert torch.allclose(network.head(states), logits[:, position + 1], atol=1e-5)
    assert torch.allclose(network(network.encode([""])[0])[0], logits[2, :1], atol=1e-6)


@pytest.mark.parametrize("cell", CELLS)
def test_a_saved_network_gives_the_same_logits(cell, tmp_path):
    network = Recogniser(["10c", "5c"], cell, 7, seed=3)
    network.notes["longest"] = 9
    network.save(tmp_path / "net.safetensors")
    loaded = Recogniser.load(tmp_path / "net.safetensors")
    words, _ = network.encode([["5c", "10c", "5c"]])
    assert torch.equal(loaded(words), network(words))
    assert (loaded.alphabet, loaded.notes) == (("10c", "5c"), {"longest": 9})


def test_the_seed_alone_decides_the_weights():
    before = torch.get_rng_state()
    first, again, other = (Recogniser("ab", seed=seed).cell.recurrent_weights() for seed in (1, 1, 2))
    assert torch.equal(first, again)
    assert not torch.equal(first, other)
    assert torch.equal(torch.get_rng_state(), before)


def test_spectral_norm_is_the_largest_singular_value():
    cell = Recogniser("ab", "second-tanh", 4, device="cpu").cell
    assert cell.spectral_norm() == pytest.approx(max(np.linalg.norm(w, 2) for w in cell.weight.detach()))


def saved(weights=None, about=None, **metadata):
    about = {"alphabet": ["a"], "cell": "gru", "units": 2} | (about or {})
    return safetensors.torch.save(
        Recogniser("a", "gru", 2, device="cpu").state_dict() | (weights or {}),
        {"format": "nfa-relu-recogniser", "version": "1", "network": json.dumps(about)} | metadata,
    )


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not a safetensors file"),
        (saved()[:-3], "damaged"),
        (saved(format="pt"), "format of these weights is 'pt'"),
        (saved(version="2"), "version '2'"),
        (saved(network="[]"), "does not state"),
        (saved(about={"units": 3}), "do not fit"),
        (saved(about={"units": 10**9}), "number of units"),
        (saved(about={"cell": ["gru"]}), "no cell named"),
        (saved(weights={"head_bias": torch.tensor([torch.nan])}), "NaN"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused_by_cause(data, message):
    with pytest.raises(InputError, match=message):
        Recogniser.from_bytes(data)
