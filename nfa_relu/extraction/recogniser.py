"""A recurrent network that says yes or no, and the interface through which any such network is read."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from torch import Tensor

from nfa_relu.extraction.recurrent import RecurrentNetwork


@runtime_checkable
class Acceptor(Protocol):
    """All that extraction asks of a network. A state is a flat vector, a symbol a place in `alphabet`."""

    @property
    def alphabet(self) -> Sequence[str]: ...

    def start(self) -> Tensor:
        """The state before any symbol: (size,). Its device is where extraction runs."""

    def step(self, states: Tensor, symbols: Tensor) -> Tensor:
        """(words, size) and (words,) to the next (words, size)."""

    def accepting(self, states: Tensor) -> Tensor:
        """(words, size) to a bool for each."""


class Recogniser(RecurrentNetwork):
    """Accepts a word when its one logit is positive."""

    FORMAT = "nfa-relu-recogniser"

    def head_size(self) -> int:
        return 1

    def start(self) -> Tensor:
        return self.cell.start

    def step(self, states: Tensor, symbols: Tensor) -> Tensor:
        return self.cell.step(states, symbols)

    def accepting(self, states: Tensor) -> Tensor:
        return self.head(states)[..., 0] > 0
