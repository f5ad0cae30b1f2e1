"""What automata and networks share when they weigh many words: doubles without a floor, and the loop."""

import math
from collections.abc import Callable, Iterable, Mapping
from decimal import Context, Decimal
from itertools import chain, repeat
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from nfa_relu.automata.nfa import Word, checked_word
from nfa_relu.errors import InputError
from nfa_relu.extraction.tables import Ints
from nfa_relu.network.device import DeviceChoice, choose_device

CELLS_A_BATCH = 2**19
_ZERO_EXPONENT = -1e15


def device_for_doubles(choice: DeviceChoice) -> torch.device:
    """The chosen device, except that Apple's MPS has no double precision."""
    device = choose_device(choice)
    return torch.device("cpu") if device.type == "mps" else device


class Wide(NamedTuple):
    """The numbers `mantissa · 2^exponent`: doubles that neither underflow nor overflow."""

    mantissa: Tensor
    exponent: Tensor

    @classmethod
    def of(cls, values: Tensor, exponent: Tensor | float = 0.0) -> Self:
        mantissa, own = torch.frexp(values)
        return cls(mantissa, (own.double() + exponent).masked_fill_(values == 0, _ZERO_EXPONENT))

    def plain(self) -> Tensor:
        return 2 * self.mantissa * (self.exponent - 1).exp2()

    def log(self) -> Tensor:
        return self.mantissa.abs().log() + self.exponent * math.log(2)

    def decimals(self) -> list[Decimal]:
        context = Context(Emin=-(10**9), Emax=10**9)
        return [
            context.multiply(Decimal(mantissa), context.power(2, int(exponent))) if mantissa else Decimal()
            for mantissa, exponent in zip(self.mantissa.tolist(), self.exponent.tolist(), strict=True)
        ]


class Spelling:
    """Words as one run of symbol numbers. A symbol outside the alphabet is `len(index)`."""

    def __init__(self, words: Iterable[Word], index: Mapping[str, int], device: torch.device) -> None:
        if isinstance(words, str):
            raise InputError("Give a list of words, not one string.")
        listed = [checked_word(word) for word in words]
        self.lengths = np.fromiter(map(len, listed), np.int64, len(listed))
        numbers = np.fromiter(map(index.get, chain.from_iterable(listed), repeat(len(index))), np.int64)
        self._symbols = torch.as_tensor(numbers, device=device)

    def read(
        self,
        start: Tensor,
        step: Callable[[Tensor, Tensor], Tensor],
        finish: Callable[[Tensor], Tensor],
        cost: int,
        rows: Ints | slice = slice(None),
    ) -> Tensor:
        """`finish` of the last state of each word in `rows`. A step takes `cost` cells a word.

        Longest words go first, so those still being read are always the first rows and nothing is padded.
        """
        device, order = self._symbols.device, np.argsort(-self.lengths[rows], kind="stable")
        firsts = torch.as_tensor((self.lengths.cumsum() - self.lengths)[rows][order], device=device)
        sorted_lengths = self.lengths[rows][order]
        size, results = max(1, CELLS_A_BATCH // cost), [finish(start[None])[:0]]
        for first in range(0, len(order), size):
            lengths = sorted_lengths[first : first + size]
            states, ended = start.expand(len(lengths), *start.shape), []
            for place, active in enumerate(np.searchsorted(-lengths, -np.arange(lengths[0])).tolist()):
                if active < len(states):
                    ended.append(finish(states[active:]))
                states = step(states[:active], self._symbols[place:][firsts[first : first + active]])
            results += [finish(states), *reversed(ended)]
        return torch.cat(results)[torch.as_tensor(np.argsort(order), device=device)]
