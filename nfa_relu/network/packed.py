"""Batch acceptance with 64 words in each integer, on any device.

On 0/1 activations `sat(W·s)` is an OR over incoming edges, so one bitwise operation steps 64 words.
The cost follows the number of edges, however many neurons are on. Nothing is rounded, so every device
gives the same verdicts, and the step loop never waits for the device.
"""

import numpy as np
import torch
from torch import Tensor

from nfa_relu.network.tape import Tape
from nfa_relu.network.wiring import Ints, Wiring

_CPU_BLOCK = 2**16  # integers worked on at once: what a core's cache holds
_GPU_BLOCK = 2**25
# In-degrees are padded up to one of these, so that few shapes serve hubs and leaves alike.
_WIDTHS = np.unique([[2**power, 3 * 2**power] for power in range(24)])


def estimated_seconds(wiring: Wiring, lengths: Ints) -> float:
    """Roughly what `packed_accepts` takes on a CPU."""
    rows = len(wiring.source) + wiring.states + 4 * int(wiring.is_epsilon.sum())
    return float(lengths.max() * (60e-6 + rows * 10e-9) + lengths.sum() * (4e-9 + rows * 15e-12))


class _OrLayer:
    """For each target, the OR of its edges' source rows, each masked by the words that read its symbol."""

    def __init__(
        self, source: Ints, symbol: Ints | None, target: Ints, block_rows: int, device: torch.device
    ) -> None:
        by_target = np.argsort(target, kind="stable")
        targets, first, degree = np.unique(target[by_target], return_index=True, return_counts=True)
        widths = _WIDTHS[np.searchsorted(_WIDTHS, degree)]
        self.targets = torch.as_tensor(targets[np.argsort(widths, kind="stable")], device=device)
        self._blocks: list[tuple[int, Tensor, Tensor | None]] = []
        for width in np.unique(widths).tolist():
            alike = np.flatnonzero(widths == width)
            for group in np.array_split(alike, min(len(alike), 1 + len(alike) * width // block_rows)):
                # Shape (width, targets). Padding repeats a target's last edge, which OR does not mind.
                edges = by_target[first[group] + np.minimum(np.arange(width)[:, None], degree[group] - 1)]
                sources = torch.as_tensor(source[edges.ravel()], device=device)
                symbols = None if symbol is None else torch.as_tensor(symbol[edges.ravel()], device=device)
                self._blocks.append((width, sources, symbols))

    def __call__(self, state: Tensor, reading: Tensor) -> Tensor:
        """(neurons, lanes) and (symbols, lanes) → (len(self.targets), lanes)."""
        result = state.new_empty(len(self.targets), state.shape[1])
        done = 0
        for width, sources, symbols in self._blocks:
            rows = state.index_select(0, sources)
            if symbols is not None:
                rows &= reading.index_select(0, symbols)
            count = sources.shape[0] // width
            while width > 2:
                half = width // 2
                rows[: half * count].bitwise_or_(rows[(width - half) * count : width * count])
                width -= half
            last = rows[(width - 1) * count : width * count]
            torch.bitwise_or(rows[:count], last, out=result[done : done + count])
            done += count
        return result


def _layers(wiring: Wiring, block_rows: int, device: torch.device) -> tuple[_OrLayer, list[_OrLayer]]:
    """The symbol layer and the closure layers. An extra neuron comes on when an accepted word ends."""
    verdict, end, never = wiring.states, wiring.symbols + 1, wiring.symbols + 2
    moves = np.stack([wiring.source, wiring.symbol, wiring.target])[:, ~wiring.is_epsilon]
    endings = np.stack(np.broadcast_arrays(wiring.accepting, end, verdict))
    unreached = np.flatnonzero(np.bincount(np.append(moves[2], endings[2]), minlength=verdict + 1) == 0)
    idle = np.stack(np.broadcast_arrays(unreached, never, unreached))
    source, symbol, target = np.hstack([moves, endings, idle])
    closure = []
    for links in wiring.closure:
        sources, targets = np.array([link[:2] for link in links]).T
        kept = np.unique(targets)
        closure.append(_OrLayer(np.append(sources, kept), None, np.append(targets, kept), block_rows, device))
    return _OrLayer(source, symbol, target, block_rows, device), closure


def packed_accepts(wiring: Wiring, tape: Tape, device: torch.device) -> Tensor:
    order = np.argsort(-tape.lengths)  # longest first: the words still running are a prefix
    lengths, count = tape.lengths[order], len(order)
    running = np.searchsorted(-lengths, -np.arange(lengths[0] + 2), side="right").tolist()
    lanes = (count + 63) // 64
    block_rows = (_CPU_BLOCK if device.type == "cpu" else _GPU_BLOCK) // lanes + 1
    move, closure = _layers(wiring, block_rows, device)
    row_of_neuron = move.targets.argsort()

    symbols = torch.as_tensor(tape.symbols, device=device)
    starts = torch.as_tensor(tape.starts[order], device=device)
    word = torch.arange(count, dtype=torch.int32, device=device)
    # Bits are set in 32-bit halves, because not every device can add 64-bit integers at an index.
    half, bit = (word // 32).long(), torch.ones_like(word) << (word % 32)
    column = torch.empty_like(starts)
    verdicts = torch.zeros(lanes, dtype=torch.int64, device=device)
    state = torch.zeros(wiring.states + 1, lanes, dtype=torch.int64, device=device)
    state[torch.as_tensor(wiring.initial, device=device)] = -1

    for step in range(len(running) - 1):
        live, unfinished = running[step], running[step + 1]
        lanes = (live + 63) // 64
        state = state[:, :lanes].contiguous()
        column[:unfinished] = symbols[step:].index_select(0, starts[:unfinished])
        column[unfinished:live] = wiring.symbols + 1
        reading = bit.new_zeros((wiring.symbols + 3) * 2 * lanes)
        reading.scatter_add_(0, half[:live].add(column[:live], alpha=2 * lanes), bit[:live])
        reading = reading.view(torch.int64).view(-1, lanes)
        for layer in closure:
            state.index_copy_(0, layer.targets, layer(state, reading))
        state = move(state, reading).index_select(0, row_of_neuron)
        if unfinished < live:
            verdicts[:lanes].bitwise_or_(state[-1])

    accepted = torch.empty(count, dtype=torch.bool, device=device)
    accepted[torch.as_tensor(order, device=device)] = verdicts.view(torch.int32)[half] & bit != 0
    return accepted
