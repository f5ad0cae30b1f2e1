"""Recurrent cells, without any head. Symbols are numbers.

    first order    h' = φ(W·h + b[a])
    second order   h' = φ(W[a]·h + b)

with φ a sigmoid, tanh or ReLU, and torch's GRU and LSTM on one-hot symbols. A state is one flat
vector whose first `units` entries are h; an LSTM's memory follows them. The start state is learnt.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from nfa_relu.errors import check_limit
from nfa_relu.extraction.settings import CELLS, MAX_SYMBOLS, MAX_UNITS, MAX_WEIGHTS, check_choice, check_range

# Each φ with the size of first weights at which a state neither fades nor explodes along a word.
_ACTIVATIONS: dict[str, tuple[Callable[[Tensor], Tensor], float]] = {
    "sigmoid": (torch.sigmoid, 4.0),
    "tanh": (torch.tanh, 1.0),
    "relu": (torch.relu, 1.0),
}


def random_weights(shape: tuple[int, ...], spread: float, generator: torch.Generator) -> nn.Parameter:
    """Normal weights, drawn on the CPU so that a seed means the same on every device."""
    return nn.Parameter(spread * torch.randn(shape, generator=generator, device="cpu"))


class Cell(nn.Module):
    """`start` is (state size,). `step` reads one symbol a word; calling the cell reads whole words."""

    def __init__(self, symbols: int, units: int, state_size: int, generator: torch.Generator) -> None:
        super().__init__()
        self.symbols, self.units = symbols, units
        self.start = random_weights((state_size,), 0.1, generator)

    def step(self, states: Tensor, symbols: Tensor) -> Tensor:
        """(words, state size) and (words,) to the next (words, state size)."""
        raise NotImplementedError

    def recurrent_weights(self) -> Tensor:
        """The matrices that multiply h, as (matrices, units, units): one a symbol, or one a gate."""
        raise NotImplementedError

    def forward(self, words: Tensor) -> Tensor:
        """(words, length) to h before the first symbol and after each: (words, length + 1, units)."""
        states = [self.start.expand(len(words), -1)]
        for symbols in words.unbind(1):
            states.append(self.step(states[-1], symbols))
        return torch.stack(states, 1)[..., : self.units]

    def spectral_norm(self) -> float:
        """The largest singular value of any recurrent matrix."""
        return float(torch.linalg.matrix_norm(self.recurrent_weights().detach().cpu(), 2).max())


class FirstOrder(Cell):
    def __init__(self, symbols: int, units: int, activation: str, generator: torch.Generator) -> None:
        super().__init__(symbols, units, units, generator)
        self.activation, gain = _ACTIVATIONS[activation]
        self.weight = random_weights((units, units), gain / units**0.5, generator)
        self.bias = random_weights((symbols, units), gain / 2, generator)

    def step(self, states: Tensor, symbols: Tensor) -> Tensor:
        return self.activation(torch.addmm(self.bias.index_select(0, symbols), states, self.weight.T))

    def recurrent_weights(self) -> Tensor:
        return self.weight[None]


class SecondOrder(Cell):
    def __init__(self, symbols: int, units: int, activation: str, generator: torch.Generator) -> None:
        super().__init__(symbols, units, units, generator)
        check_limit(symbols * units**2, MAX_WEIGHTS, "weights (symbols × units²) in a second-order cell")
        self.activation, gain = _ACTIVATIONS[activation]
        self.weight = random_weights((symbols, units, units), gain / units**0.5, generator)
        self.bias = random_weights((units,), 0.1, generator)

    def step(self, states: Tensor, symbols: Tensor) -> Tensor:
        # Every symbol's product and then a choice: cheaper than a copy of W[a] for each word.
        products = (states @ self.weight.flatten(0, 1).T).view(len(states), self.symbols, self.units)
        chosen = products.gather(1, symbols.view(-1, 1, 1).expand(-1, 1, self.units))
        return self.activation(chosen.squeeze(1) + self.bias)

    def recurrent_weights(self) -> Tensor:
        return self.weight


class Gated(Cell):
    """torch's GRU or LSTM, which read whole words in one call."""

    def __init__(self, symbols: int, units: int, memory: bool, generator: torch.Generator) -> None:
        super().__init__(symbols, units, units * (1 + memory), generator)
        # Made on no device and then given weights, because torch would draw them from its global generator.
        self.layer = (nn.LSTM if memory else nn.GRU)(symbols, units, batch_first=True, device="meta")
        for name, empty in list(self.layer.named_parameters()):
            spread = 1.0 if name.startswith("weight_ih") else units**-0.5
            setattr(self.layer, name, random_weights(tuple(empty.shape), spread, generator))
        self.one_hot: Tensor
        self.register_buffer("one_hot", torch.eye(symbols, device="cpu"), persistent=False)

    @torch.no_grad()
    def begin_as_rotations(self) -> None:
        """For a GRU: each symbol rotates some units and holds the rest, which makes long cycles easy."""
        weights = {name.removesuffix("_l0"): w.chunk(3) for name, w in self.layer.named_parameters()}
        reset, update, candidate = range(3)
        recurrent = weights["weight_hh"][candidate]
        recurrent.copy_(1.1 * torch.linalg.qr(recurrent.cpu()).Q)
        weights["bias_hh"][reset].add_(3)
        weights["weight_ih"][update].mul_(4)
        weights["weight_ih"][candidate].mul_(0.1)

    def _read(self, states: Tensor, words: Tensor) -> tuple[Tensor, Tensor]:
        """h after each symbol, and the last state."""
        parts = [part.contiguous() for part in states[None].split(self.units, -1)]
        outputs, last = self.layer(self.one_hot[words], tuple(parts) if len(parts) > 1 else parts[0])
        return outputs, (torch.cat(last, -1) if len(parts) > 1 else last)[0]

    def step(self, states: Tensor, symbols: Tensor) -> Tensor:
        return self._read(states, symbols[:, None])[1]

    def forward(self, words: Tensor) -> Tensor:
        start = self.start.expand(len(words), -1)
        first = start[:, None, : self.units]
        return torch.cat([first, self._read(start, words)[0]], 1) if words.shape[1] else first

    def recurrent_weights(self) -> Tensor:
        return self.layer.get_parameter("weight_hh_l0").view(-1, self.units, self.units)


def make_cell(name: str, symbols: int, units: int, generator: torch.Generator) -> Cell:
    """One of `CELLS`, on the CPU."""
    check_choice(name, CELLS, "cell")
    check_range(units, 1, MAX_UNITS, "number of units")
    check_range(symbols, 1, MAX_SYMBOLS, "number of symbols that a recurrent network reads")
    order, _, activation = name.partition("-")
    if not activation:
        return Gated(symbols, units, name == "lstm", generator)
    return (FirstOrder if order == "first" else SecondOrder)(symbols, units, activation, generator)
