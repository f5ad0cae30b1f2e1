"""Weighted automata, RNN language models, and the distance between any two of them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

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

# Imported on first use, so that editing and saving a machine never wait for torch.
_HOMES = {"LanguageModel": "language_model", "distance": "search", "train_language_model": "training"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
