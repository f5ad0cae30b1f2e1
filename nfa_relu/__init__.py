"""Finite automata as exact ReLU networks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from nfa_relu.automata.comparison import compare
from nfa_relu.automata.examples import example
from nfa_relu.automata.generator import random_nfa
from nfa_relu.automata.nfa import NFA
from nfa_relu.errors import InputError, InputWarning

if TYPE_CHECKING:
    from nfa_relu.formats import load, save
    from nfa_relu.network.relu import ReluNetwork
    from nfa_relu.training.learning import learn

__all__ = [
    "NFA",
    "InputError",
    "InputWarning",
    "ReluNetwork",
    "compare",
    "example",
    "learn",
    "load",
    "random_nfa",
    "save",
]

# Imported on first use, so that work on automata alone never waits for torch.
_LAZY = {
    "ReluNetwork": "nfa_relu.network.relu",
    "learn": "nfa_relu.training.learning",
    "load": "nfa_relu.formats",
    "save": "nfa_relu.formats",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)
