"""Finite automata as exact ReLU networks."""

from typing import TYPE_CHECKING

from nfa_relu.automata.comparison import compare
from nfa_relu.automata.examples import example
from nfa_relu.automata.generator import random_nfa
from nfa_relu.automata.nfa import NFA
from nfa_relu.errors import InputError, InputWarning
from nfa_relu.lazy import lazy_names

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

__getattr__ = lazy_names(
    __name__, ReluNetwork="network.relu", learn="training.learning", load="formats", save="formats"
)
