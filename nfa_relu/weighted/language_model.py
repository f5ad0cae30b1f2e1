"""An RNN language model: a word's probability is the product of each next symbol's, and then the end's."""

import copy
import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Self

import safetensors.torch
import torch
from torch import Tensor

from nfa_relu.automata.nfa import Word
from nfa_relu.errors import InputError
from nfa_relu.extraction.recurrent import RecurrentNetwork
from nfa_relu.extraction.tables import Floats, Ints
from nfa_relu.network.device import DeviceChoice
from nfa_relu.weighted.batches import Spelling, device_for_doubles
from nfa_relu.weighted.machine import DPFA, Spelt
from nfa_relu.weighted.sampling import draw, seeded

OVERFLOW = "The network's state overflowed on a long word. Train it for longer, or choose a bounded cell."


class LanguageModel(RecurrentNetwork):
    """The head has one logit for each symbol, and a last one for the end of the word."""

    FORMAT = "nfa-relu-language-model"

    def head_size(self) -> int:
        return len(self.alphabet) + 1

    @classmethod
    def from_bytes(cls, data: bytes, device: DeviceChoice = None) -> Self:
        """Weights saved in double precision, as the 3-SAT reduction's are, keep it."""
        network, weights = super().from_bytes(data, device), safetensors.torch.load(data)
        if weights["head_bias"].dtype == torch.float64:
            network.to(device_for_doubles(network.device)).double().load_state_dict(weights)
        return network

    def in_doubles(self, device: torch.device | None = None) -> "LanguageModel":
        """A frozen copy in double precision. Networks train in single precision and are measured in this."""
        place = device or device_for_doubles(self.device)
        return copy.deepcopy(self).to(place).double().requires_grad_(False)

    def log_weights(self, words: Iterable[Word]) -> Tensor:
        """ln of each word's probability; −inf for a word with a symbol outside the alphabet."""
        network, end = self.in_doubles(), len(self.alphabet)

        def step(states: Tensor, symbols: Tensor) -> Tensor:
            chances = network.head(states).log_softmax(1).gather(1, symbols[:, None])
            total = (states[:, -1:] + chances).masked_fill(symbols[:, None] == end, -math.inf)
            return torch.cat([network.cell.step(states[:, :-1], symbols.clamp(max=end - 1)), total], 1)

        def finish(states: Tensor) -> Tensor:
            return states[:, -1] + network.head(states).log_softmax(1)[:, -1]

        start = torch.nn.functional.pad(network.cell.start, (0, 1))  # the last entry is ln of the mass so far
        logs = Spelling(words, self.symbol_index, network.device).read(start, step, finish, len(start) * end)
        if logs.isnan().any():
            raise InputError(OVERFLOW)
        return logs

    def weights(self, words: Iterable[Word]) -> Tensor:
        """Each word's probability as a double. Below 1e-308, use `log_weights`."""
        return self.log_weights(words).exp()

    def sample(self, count: int, seed: int = 0) -> list[Spelt]:
        """`count` words, each drawn with its probability."""
        rng, network, words = seeded(count, seed), self.in_doubles(), []
        states = network.cell.start[None]

        def advance(uniform: Floats) -> Ints:
            nonlocal states
            running = network.head(states).softmax(1).cumsum(1)
            if running.isnan().any():
                raise InputError(OVERFLOW)
            chosen = (running[:, :-1] <= torch.as_tensor(uniform, device=network.device)[:, None]).sum(1)
            going = chosen < len(self.alphabet)
            states = network.cell.step(states[going], chosen[going])
            return chosen.numpy(force=True)

        size = max(1, 2**22 // (self.cell.units * len(self.alphabet)))
        for first in range(0, count, size):
            states = network.cell.start.expand(min(size, count - first), -1)
            words += draw(len(states), self.alphabet, rng, advance)
        return words

    def most_probable(self) -> Iterator[tuple[Spelt, float]]:
        """Each word with its probability, from the most probable down."""
        from nfa_relu.weighted.listing import most_probable

        return most_probable(self, self.device)

    def as_automaton(self) -> DPFA | None:
        """The one-state DPFA that this is, if its head ignores the neurons."""
        if self.head_weight.any():
            return None
        chances = self.head_bias.detach().cpu().double().softmax(0).tolist()
        if min(chances) < 1e-90:
            return None
        *moves, stop = map(_simple_fraction, chances)
        loops = [("h", symbol, "h", move) for symbol, move in zip(self.alphabet, moves, strict=True)]
        return DPFA(["h"], self.alphabet, loops, {"h": 1}, {"h": stop})


def _simple_fraction(chance: float) -> Fraction:
    """3/8 for the softmax of ln(3/8), which rounding leaves a last bit away."""
    simple = Fraction(chance).limit_denominator(10**5)
    return simple if math.isclose(simple, chance, rel_tol=1e-14) else Fraction(chance)
