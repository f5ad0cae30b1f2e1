"""The exact network as an ONNX model that takes any number of words of any length. Needs no torch.

Input `words` is int64 (batch, length): each symbol's place in the alphabet, with -1 after a word's end.
Any other number is an unknown symbol, and rejects. The outputs are `accepted`, bool (batch), and
`activations`, float (batch, states), after the last symbol.
"""

import json
from typing import TYPE_CHECKING

import numpy as np

from nfa_relu.automata.nfa import NFA
from nfa_relu.errors import InputError
from nfa_relu.formats.files import FilePath, write_file
from nfa_relu.formats.native import to_document
from nfa_relu.formats.weights_file import exact_weights

if TYPE_CHECKING:
    from nfa_relu.network.relu import ReluNetwork

_MODEL = """
<ir_version: 8, opset_import: ["": 18, "nfa": 1]>
automaton (int64[batch, length] words) => (bool[batch] accepted, float[batch, states] activations) {
    zero = Constant<value_int = 0>()
    second = Constant<value_ints = [1]>()
    padding = Constant<value_int = -1>()
    one = Constant<value_float = 1.0>()
    always = Equal(zero, zero)
    batch_size = Shape<end = 1>(words)
    length_vector = Shape<start = 1>(words)
    word_length = Squeeze(length_vector)
    state_count = Shape(start)
    shape = Concat<axis = 0>(batch_size, state_count)
    starts = Expand(start, shape)
    s0 = nfa.Close(starts, epsilon_source, epsilon_target, epsilon_weight)
    activations = Loop(word_length, always, s0) <body = step (int64 t, bool going, float[?, ?] s)
            => (bool still_going, float[?, ?] s_next) {
        column = Gather<axis = 1>(words, t)
        x = Unsqueeze(column, second)
        reads = Equal(symbol, x)
        on = Cast<to = 1>(reads)
        w = Mul(on, weight)
        sums = nfa.Product(s, source, target, w)
        moved = nfa.Sat(sums)
        closed = nfa.Close(moved, epsilon_source, epsilon_target, epsilon_weight)
        ended = Equal(x, padding)
        s_next = Where(ended, s, closed)
        still_going = Identity(going)
    }>
    score = MatMul(activations, accept)
    accepted = GreaterOrEqual(score, one)
}

<domain: "nfa", opset_import: ["": 18]>
Sat (x) => (y) {
    one = Constant<value_float = 1.0>()
    shifted = Sub(x, one)
    above_zero = Relu(x)
    above_one = Relu(shifted)
    y = Sub(above_zero, above_one)
}

<domain: "nfa", opset_import: ["": 18]>
Product (s, source, target, w) => (sums) {
    leaving = Gather<axis = 1>(s, source)
    carried = Mul(leaving, w)
    shape = Shape(carried)
    places = Expand(target, shape)
    zeros = Sub(s, s)
    sums = ScatterElements<axis = 1, reduction = "add">(zeros, places, carried)
}

<domain: "nfa", opset_import: ["": 18, "nfa": 1]>
Close (s, source, target, w) => (closed) {
    most_rounds = Size(s)
    always = Equal(most_rounds, most_rounds)
    closed = Loop(most_rounds, always, s) <body = round (int64 number, bool going, float[?, ?] before)
            => (bool changed, float[?, ?] after) {
        arriving = nfa.Product(before, source, target, w)
        total = Add(before, arriving)
        after = nfa.Sat(total)
        gained = Sub(after, before)
        most_gained = ReduceMax<keepdims = 0>(gained)
        changed = Cast<to = 9>(most_gained)
    }>
}
"""


def to_onnx(network: "ReluNetwork | NFA") -> bytes:
    """Gives the verdicts of `network.accepts`. The automaton is in the model's metadata."""
    try:
        import onnx
        import onnx.inliner
    except ImportError:
        raise InputError('Exporting to ONNX needs the package "onnx": pip install onnx') from None
    nfa = network if isinstance(network, NFA) else network.to_nfa()
    _, weight, start, accept = exact_weights(nfa)
    source, symbol, target = (np.array(column, np.int64) for column in nfa.edges)
    is_epsilon = symbol == len(nfa.alphabet)
    arrays = {"start": start, "accept": accept, "symbol": np.pad(symbol[~is_epsilon], (0, 1))}
    for prefix, chosen in (("", ~is_epsilon), ("epsilon_", is_epsilon)):
        for name, values in (("source", source), ("target", target), ("weight", weight)):
            arrays[prefix + name] = np.pad(values[chosen], (0, 1))  # an edge of weight 0, so none is empty
    model = onnx.parser.parse_model(_MODEL)
    model.graph.initializer.extend(
        onnx.numpy_helper.from_array(values, name) for name, values in arrays.items()
    )
    model = onnx.inliner.inline_local_functions(model)
    model.producer_name, model.model_version = "nfa-relu", 1
    onnx.helper.set_model_props(model, {"automaton": json.dumps(to_document(nfa))})
    return bytes(model.SerializeToString())


def export_onnx(network: "ReluNetwork | NFA", path: FilePath) -> None:
    write_file(path, to_onnx(network))
