"""A network's weights as safetensors, with its automaton in the metadata. Needs no torch.

`weight[k]` belongs to the edge `source[k]` → `target[k]` on `symbol[k]`, which is transition k of the
automaton; the symbol `len(alphabet)` is ε. `start` and `accept` have one entry a state.
"""

import json
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from nfa_relu.automata.nfa import NFA
from nfa_relu.errors import InputError, quote
from nfa_relu.formats import json_files, native
from nfa_relu.formats.builder import Loaded
from nfa_relu.formats.files import check_size

FORMAT = "nfa-relu-weights"
VERSION = 1
MAX_BYTES = 256 * 2**20


class Weights(NamedTuple):
    nfa: NFA
    weight: NDArray[np.float32]
    start: NDArray[np.float32]
    accept: NDArray[np.float32]


def exact_weights(nfa: NFA) -> Weights:
    start, accept = (
        np.isin(nfa.states, chosen).astype(np.float32) for chosen in (nfa.initial, nfa.accepting)
    )
    return Weights(nfa, np.ones(len(nfa.transitions), np.float32), start, accept)


def pack(weights: Weights) -> bytes:
    nfa, weight, start, accept = weights
    edges = {name: np.array(column, np.int64) for name, column in nfa.edges._asdict().items()}
    metadata = {"format": FORMAT, "version": str(VERSION), "automaton": json.dumps(native.to_document(nfa))}
    _check_values(weights)
    return save(edges | {"weight": weight, "start": start, "accept": accept}, metadata)


def unpack(data: bytes) -> Weights:
    check_size(len(data), MAX_BYTES)
    try:
        tensors = load(data)
    except (SafetensorError, KeyError, ValueError) as error:
        raise InputError(
            f"This is not a safetensors file of ours, or it is damaged: {quote(str(error))}."
        ) from None
    # safetensors gives the metadata only of a file on disk; `load` has just checked this header.
    metadata = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")]).get("__metadata__") or {}
    if metadata.get("format") != FORMAT or "automaton" not in metadata:
        raise InputError("These weights are not those of an automaton's ReLU network.")
    if metadata.get("version") != str(VERSION):
        raise InputError(
            f"These weights have format version {quote(metadata.get('version'))}, and this release reads "
            f"version {VERSION}. Update nfa-relu to open them."
        )
    nfa = native.from_document(json_files.parse(metadata["automaton"])).finished()
    for name, size in (
        ("weight", len(nfa.transitions)),
        ("start", len(nfa.states)),
        ("accept", len(nfa.states)),
    ):
        if name not in tensors or tensors[name].shape != (size,) or tensors[name].dtype.kind != "f":
            raise InputError(f"The tensor {quote(name)} must hold {size:,} floating-point numbers.")
    for name, column in nfa.edges._asdict().items():
        if not np.array_equal(tensors.get(name, [-1]), column):
            raise InputError(f"The tensor {quote(name)} does not match the automaton in the metadata.")
    weights = Weights(nfa, *(tensors[name].astype(np.float32) for name in Weights._fields[1:]))
    _check_values(weights)
    return weights


def _check_values(weights: Weights) -> None:
    if not all(np.isfinite(values).all() for values in weights[1:]):
        raise InputError("Some weights are NaN or infinite.")


def read(data: bytes) -> Loaded:
    """The automaton that the positive weights encode."""
    nfa, weight, start, accept = unpack(data)
    encoded = nfa.replace(
        transitions=compress(nfa.transitions, weight > 0),
        initial=compress(nfa.states, start > 0),
        accepting=compress(nfa.states, accept > 0),
    )
    exact = all(np.isin(values, (0, 1)).all() for values in (weight, start, accept))
    return Loaded(
        encoded, () if exact else ("Some weights are neither 0 nor 1; each positive one was read as 1.",)
    )
