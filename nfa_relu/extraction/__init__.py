"""Recurrent networks, and ways to get an automaton back out of one."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nfa_relu.extraction.extractors import extract
    from nfa_relu.extraction.recogniser import Acceptor, Recogniser
    from nfa_relu.extraction.training import train_recogniser

__all__ = ["Acceptor", "Recogniser", "extract", "train_recogniser"]

# Imported on first use, so that `settings` can be read without waiting for torch.
_HOMES = {
    "Acceptor": "recogniser",
    "Recogniser": "recogniser",
    "extract": "extractors",
    "train_recogniser": "training",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
