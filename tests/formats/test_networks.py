import numpy as np
import onnx
import onnxruntime
import pytest
import safetensors
import safetensors.numpy
import torch
from hypothesis import given, settings

from nfa_relu import NFA, InputError, ReluNetwork, example, formats
from nfa_relu.network.onnx_export import to_onnx
from nfa_relu.network.weights import load_weights, save_weights, weights_from_bytes, weights_to_bytes
from tests.strategies import all_words, judge, nfas


def edited_network():
    network = ReluNetwork(example("ends-with-abb"), "cpu")
    with torch.no_grad():
        network.weight[:2] = torch.tensor([0, 0.25], device="cpu")
    return network


def test_edited_weights_come_back(tmp_path, stray_tensors_fail):
    network, path = edited_network(), tmp_path / "net.safetensors"
    save_weights(network, path)
    back = load_weights(path, "cpu")
    assert back.nfa == network.nfa and torch.equal(back.weight, network.weight)
    nfa, notes = formats.read(path.read_bytes(), path.name)
    assert nfa == network.to_nfa() and "neither 0 nor 1" in notes[0]


@pytest.mark.parametrize(
    ("tensors", "metadata", "cause"),
    [
        ({}, {"version": "2"}, "version '2'"),
        ({}, {"format": "pt"}, "not those of an automaton"),
        ({"weight": np.ones(2, np.float32)}, {}, "'weight' must hold"),
        ({"start": np.full(4, np.nan, np.float32)}, {}, "NaN"),
        ({"target": np.zeros(5, np.int64)}, {}, "does not match"),
    ],
)
def test_other_weights_are_refused(tmp_path, tensors, metadata, cause):
    path = tmp_path / "net.safetensors"
    save_weights(edited_network(), path)
    with safetensors.safe_open(path, "np") as file:
        data = safetensors.numpy.save(safetensors.numpy.load_file(path) | tensors, file.metadata() | metadata)
    with pytest.raises(InputError, match=cause):
        weights_from_bytes(data)


def test_truncated_weights_are_refused():
    with pytest.raises(InputError, match="damaged"):
        weights_from_bytes(weights_to_bytes(edited_network())[:-3])


def onnx_verdicts(model, nfa, words):
    longest = max(map(len, words))
    rows = [
        [nfa.symbol_index.get(s, len(nfa.alphabet)) for s in w] + [-1] * (longest - len(w)) for w in words
    ]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    return session.run(["accepted"], {"words": np.array(rows, np.int64)})[0].tolist()


@settings(max_examples=40)
@given(nfas())
def test_onnx_agrees_with_an_independent_judge(nfa):
    model = to_onnx(nfa)
    onnx.checker.check_model(model, full_check=True)
    for words in ([()], all_words([*nfa.alphabet, "?"], 3)):
        assert onnx_verdicts(model, nfa, words) == list(map(judge(nfa), words))


def test_onnx_on_long_words_and_edited_weights():
    nfa = NFA.from_regex("(a|aa)*b")
    assert onnx_verdicts(to_onnx(nfa), nfa, ["a" * 500 + "b", "a" * 500]) == [True, False]
    network, words = edited_network(), all_words("ab", 5)
    assert onnx_verdicts(to_onnx(network), network.nfa, words) == network.accepts(words).tolist()
