"""The forward algorithm, for many words at once.

Rescaling the whole vector at each step is not enough: one state's weight can vanish beside another's and
still be the only one that ends the word. So where plain doubles could run out, every entry carries its
own exponent.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from nfa_relu.automata.nfa import Word
from nfa_relu.extraction.tables import Floats, Ints
from nfa_relu.network.device import DeviceChoice
from nfa_relu.weighted.batches import Spelling, Wide, device_for_doubles
from nfa_relu.weighted.machine import PFA, WFA

_SAFE_BITS = 950
_MOST_DENSE = 2**20


class Arrays(NamedTuple):
    """A machine by number. The first four have one entry a move, the last two one a state."""

    source: Ints
    symbol: Ints
    target: Ints
    weight: Floats
    start: Floats
    stop: Floats


@lru_cache(maxsize=8)
def arrays_of(machine: WFA) -> Arrays:
    source, symbol, target = (np.array(column, np.int64) for column in machine.support.edges)
    start, stop = (
        np.array([part.get(state, 0) for state in machine.states], np.float64)
        for part in (machine.initial, machine.final)
    )
    return Arrays(source, symbol, target, np.array(list(machine.moves.values()), np.float64), start, stop)


def word_weights(machine: WFA, words: Iterable[Word], choice: DeviceChoice = None) -> Wide:
    device, arrays = device_for_doubles(choice), arrays_of(machine)
    spelling = Spelling(words, machine.support.symbol_index, device)
    size, symbols = len(machine.states), len(machine.alphabet) + 1
    sizes = np.abs(np.concatenate(arrays[3:]))
    bits_a_step = max(-np.log2(sizes[sizes > 0].min()), np.log2(size * sizes.max()))
    is_dense = size * size * symbols <= min(_MOST_DENSE, 200 * len(arrays.weight) // symbols + 1024)
    values = torch.zeros(len(spelling.lengths), dtype=torch.float64, device=device)
    doubtful = np.ones(len(values), bool)
    if is_dense:
        values = _plain_weights(arrays, symbols, spelling, device)
        doubtful = bits_a_step * (spelling.lengths + 2) > _SAFE_BITS
        if isinstance(machine, PFA):  # what underflowed on the way cannot have grown again
            doubtful &= (values < 2.0**-_SAFE_BITS).numpy(force=True)
    weights = torch.stack(Wide.of(values), 1)
    if len(rows := np.flatnonzero(doubtful)):
        wide = WideForward(machine, device)
        redone = spelling.read(wide.start, wide.step, wide.finish, wide.cost, rows)
        weights[torch.as_tensor(rows, device=device)] = redone
    return Wide(*weights.unbind(1))


def _plain_weights(arrays: Arrays, symbols: int, spelling: Spelling, device: torch.device) -> Tensor:
    size = len(arrays.start)
    table = np.zeros((size, symbols, size))
    table[arrays.source, arrays.symbol, arrays.target] = arrays.weight
    matrix, start, stop = (torch.as_tensor(a, device=device) for a in (table.reshape(size, -1), *arrays[4:]))
    rows = symbols * torch.arange(len(spelling.lengths) + 1, device=device)

    def step(states: Tensor, read: Tensor) -> Tensor:
        return (states @ matrix).view(-1, size).index_select(0, rows[: len(read)] + read)

    return spelling.read(start, step, lambda states: states @ stop, size * symbols)


class WideForward:
    """States are (words, 2, machine states): mantissas, then exponents."""

    def __init__(self, machine: WFA, device: torch.device) -> None:
        arrays = arrays_of(machine)
        # One row of moves for each symbol, padded with weight 0; the last row is for unknown symbols.
        order = np.argsort(arrays.symbol, kind="stable")
        counts = np.bincount(arrays.symbol, minlength=len(machine.alphabet) + 1)
        filled = np.arange(max(1, counts.max())) < counts[:, None]

        def padded(values: Ints | Floats) -> Tensor:
            table = np.zeros(filled.shape, values.dtype)
            table[filled] = values[order]
            return torch.as_tensor(table, device=device)

        self._source, self._target = padded(arrays.source), padded(arrays.target)
        self._weight = Wide.of(padded(arrays.weight))
        self._stop = Wide.of(torch.as_tensor(arrays.stop, device=device))
        self.start = torch.stack(Wide.of(torch.as_tensor(arrays.start, device=device)))
        self.cost = filled.shape[1] + len(machine.states)

    def step(self, states: Tensor, symbols: Tensor) -> Tensor:
        source, target = self._source[symbols], self._target[symbols]
        mantissas, exponents = states.unbind(1)
        terms = mantissas.gather(1, source) * self._weight.mantissa[symbols]
        scales = exponents.gather(1, source) + self._weight.exponent[symbols]
        top = torch.full_like(exponents, -torch.inf).scatter_reduce_(1, target, scales, "amax")
        terms *= (scales - top.gather(1, target)).exp2_()
        return torch.stack(Wide.of(torch.zeros_like(top).scatter_add_(1, target, terms), top), 1)

    def finish(self, states: Tensor) -> Tensor:
        """Each word's weight, as (words, 2)."""
        scales = states[:, 1] + self._stop.exponent
        top = scales.amax(1, keepdim=True)
        total = (states[:, 0] * self._stop.mantissa * (scales - top).exp2()).sum(1, keepdim=True)
        return torch.cat(Wide.of(total, top), 1)


def forward_weights(machine: WFA, word: Word, choice: DeviceChoice = None) -> tuple[Wide, Wide]:
    """αᵀ·A[x₁]···A[xₜ] for each t, as (length + 1, states), and the word's weight, as (1,)."""
    device, index = device_for_doubles(choice), machine.support.symbol_index
    forward = WideForward(machine, device)
    rows = [forward.start[None]]
    for symbol in torch.tensor([index.get(s, len(index)) for s in word], device=device).view(-1, 1):
        rows.append(forward.step(rows[-1], symbol))
    return Wide(*torch.cat(rows).unbind(1)), Wide(*forward.finish(rows[-1]).unbind(1))
