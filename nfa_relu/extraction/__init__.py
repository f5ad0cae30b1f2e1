"""Recurrent networks, and ways to get an automaton back out of one."""

from typing import TYPE_CHECKING

from nfa_relu.lazy import lazy_names

if TYPE_CHECKING:
    from nfa_relu.extraction.extractors import extract
    from nfa_relu.extraction.recogniser import Acceptor, Recogniser
    from nfa_relu.extraction.training import train_recogniser

__all__ = ["Acceptor", "Recogniser", "extract", "train_recogniser"]

__getattr__ = lazy_names(
    __name__,
    Acceptor="recogniser",
    Recogniser="recogniser",
    extract="extractors",
    train_recogniser="training",
)
