"""Batch acceptance with 64 words in each integer, on any device.

On 0/1 activations `sat(W·s)` is an OR over incoming edges, so one bitwise operation steps 64 words.
The cost follows the number of edges, however many neurons are on. Nothing is rounded, so every device
gives the same verdicts, and the step loop never waits for the device.
"""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from nfa_relu.network.tape import Tape
from nfa_relu.network.wiring import Ints, Wiring

_Operation = Callable[[], object]

_CPU_BLOCK = 2**17  # integers worked on at once: what a core's cache holds
_GPU_BLOCK = 2**25
# In-degrees are padded up to one of these, so that few shapes serve hubs and leaves alike.
_WIDTHS = np.unique([[2**power, 3 * 2**power] for power in range(24)])


def estimated_seconds(wiring: Wiring, lengths: Ints) -> float:
    """Roughly what `packed_accepts` takes on a CPU."""
    epsilon_moves = int(wiring.is_epsilon.sum())
    rows = len(wiring.source) + wiring.states + 4 * epsilon_moves
    each_step = (120e-6 if epsilon_moves else 60e-6) + rows * 10e-9
    return float(2e-3 + lengths.max() * each_step + lengths.sum() * (6e-9 + rows * 25e-12))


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

    def operations(self, state: Tensor, reading: Tensor) -> tuple[list[_Operation], Tensor]:
        """What to run, and where the result (len(self.targets), lanes) then lies.

        Buffers and views are made here, once: on small automata that costs more than the arithmetic.
        """
        result = state.new_empty(len(self.targets), state.shape[1])
        scratch = state.new_empty(2, max(len(sources) for _, sources, _ in self._blocks), state.shape[1])
        operations: list[_Operation] = []
        done = 0
        for width, sources, symbols in self._blocks:
            rows, masks = scratch[:, : len(sources)]
            operations.append(partial(torch.index_select, state, 0, sources, out=rows))
            if symbols is not None:
                operations.append(partial(torch.index_select, reading, 0, symbols, out=masks))
                operations.append(partial(rows.bitwise_and_, masks))
            count = len(sources) // width
            while width > 2:
                half = width // 2
                operations.append(
                    partial(rows[: half * count].bitwise_or_, rows[(width - half) * count : width * count])
                )
                width -= half
            last = rows[(width - 1) * count : width * count]
            operations.append(partial(torch.bitwise_or, rows[:count], last, out=result[done : done + count]))
            done += count
        return operations, result


def _one_step(move: _OrLayer, closure: list[_OrLayer], state: Tensor, reading: Tensor) -> list[_Operation]:
    """Close `state` (neurons, lanes), then move it by `reading` (symbols, lanes), in place."""
    step: list[_Operation] = []
    for layer in closure:
        operations, result = layer.operations(state, reading)
        step += [*operations, partial(state.index_copy_, 0, layer.targets, result)]
    operations, result = move.operations(state, reading)
    return [*step, *operations, partial(torch.index_select, result, 0, move.targets.argsort(), out=state)]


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

    symbols = torch.as_tensor(tape.symbols, device=device)
    starts = torch.as_tensor(tape.starts[order], device=device)
    word = torch.arange(count, dtype=torch.int32, device=device)
    # Bits are set in 32-bit halves, because not every device can add 64-bit integers at an index.
    half, bit = (word // 32).long(), torch.ones_like(word) << (word % 32)
    column = torch.empty_like(starts)
    verdicts = torch.zeros(lanes, dtype=torch.int64, device=device)
    state = torch.zeros(wiring.states + 1, lanes, dtype=torch.int64, device=device)
    state[torch.as_tensor(wiring.initial, device=device)] = -1

    operations: list[_Operation] = []
    for step, (live, unfinished) in enumerate(pairwise(running)):
        if not operations or 2 * (live + 63) < 64 * lanes:  # narrower lanes, once half the words have ended
            lanes = (live + 63) // 64
            state = state[:, :lanes].contiguous()
            halves = bit.new_empty((wiring.symbols + 3) * 2 * lanes)
            operations = _one_step(move, closure, state, halves.view(torch.int64).view(-1, lanes))
        column[:unfinished] = symbols[step:].index_select(0, starts[:unfinished])
        if unfinished < live:
            column[unfinished:live] = wiring.symbols + 1
        halves.zero_().scatter_add_(0, half[:live].add(column[:live], alpha=2 * lanes), bit[:live])
        for operation in operations:
            operation()
        if unfinished < live:
            verdicts[:lanes].bitwise_or_(state[-1])

    accepted = torch.empty(count, dtype=torch.bool, device=device)
    accepted[torch.as_tensor(order, device=device)] = verdicts.view(torch.int32)[half] & bit != 0
    return accepted
