"""The forward algorithm, for many words at once.

Rescaling the whole vector at each step is not enough: one state's weight can vanish beside another's and
still be the only one that ends the word. So a word on which the entries drift that far apart is read
again, with an exponent for every entry.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import count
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
    safe_steps = int(_SAFE_BITS / 2 / max(1, bits_a_step)) - 2
    weights = torch.zeros((len(spelling.lengths), 2), dtype=torch.float64, device=device)
    doubtful = np.ones(len(weights), bool)
    if is_dense and safe_steps > 0:
        found, at_risk = _rescaled_weights(arrays, symbols, spelling, safe_steps, device)
        if isinstance(machine, PFA):  # what underflowed on the way cannot have grown again
            at_risk &= found.exponent < -_SAFE_BITS
        weights, doubtful = torch.stack(found, 1), at_risk.numpy(force=True)
    if len(rows := np.flatnonzero(doubtful)):
        wide = WideForward(machine, device)
        redone = spelling.read(wide.start, wide.step, wide.finish, wide.cost, rows)
        weights[torch.as_tensor(rows, device=device)] = redone
    return Wide(*weights.unbind(1))


def _rescaled_weights(
    arrays: Arrays, symbols: int, spelling: Spelling, interval: int, device: torch.device
) -> tuple[Wide, Tensor]:
    """The weights, and for which words an entry fell so far behind the others that it may have been lost.

    Two more columns ride along unchanged by the moves: the vector's exponent, and a count of such entries.
    """
    size, steps = len(arrays.start), count(1)
    table = np.zeros((size + 2, symbols, size + 2))
    table[arrays.source, arrays.symbol, arrays.target] = arrays.weight
    table[-1, :, -1] = table[-2, :, -2] = 1
    parts = table.reshape(size + 2, -1), np.pad(arrays.start, (0, 2)), arrays.stop
    matrix, start, stop = (torch.as_tensor(part, device=device) for part in parts)
    rows = symbols * torch.arange(len(spelling.lengths) + 1, device=device)

    def step(states: Tensor, read: Tensor) -> Tensor:
        states = (states @ matrix).view(-1, size + 2).index_select(0, rows[: len(read)] + read)
        if next(steps) % interval == 0:
            vectors = states[:, :size]
            shift = torch.frexp(vectors.abs().amax(1)).exponent.double().clamp(min=-1_000)
            vectors *= (-shift).exp2()[:, None]
            states[:, -2] += shift
            states[:, -1] += ((vectors != 0) & (vectors.abs() < 2.0 ** (-_SAFE_BITS / 2))).sum(1)
        return states

    def finish(states: Tensor) -> Tensor:
        return torch.cat([states[:, :size] @ stop[:, None], states[:, size:]], 1)

    values, exponents, stragglers = spelling.read(start, step, finish, (size + 2) * symbols).unbind(1)
    return Wide.of(values, exponents), stragglers > 0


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
