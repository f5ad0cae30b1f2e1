"""Weighted automata, RNN language models, and the distance between any two of them."""

from typing import TYPE_CHECKING

from nfa_relu.lazy import lazy_names
from nfa_relu.weighted.files import load_model, save_model
from nfa_relu.weighted.machine import DPFA, PFA, WFA

if TYPE_CHECKING:
    from nfa_relu.weighted.language_model import LanguageModel
    from nfa_relu.weighted.search import distance
    from nfa_relu.weighted.training import train_language_model

__all__ = [
    "DPFA",
    "PFA",
    "WFA",
    "LanguageModel",
    "distance",
    "load_model",
    "save_model",
    "train_language_model",
]

__getattr__ = lazy_names(
    __name__, LanguageModel="language_model", distance="search", train_language_model="training"
)
