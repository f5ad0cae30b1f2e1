"""The network with real weights, for many restarts and many words at once.

    sₜ = ReLU(W[xₜ]·sₜ₋₁)        p(accept) = 1 − exp(−f·s_T)

Weights are never negative, so the ReLU only ever meets the cap that keeps long words from overflowing.
The tensors are so small that the number of operations sets the speed. Hence one tensor for all restarts,
two words to a column so that little is padding, and a backward pass that is written out.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from nfa_relu.errors import InputError

CAP = 1e4
_FLOOR = 1e-18  # below this lie denormal products, on which processors crawl
_DOUBT = 0.01  # bounds the loss of one word, so that a wrong label cannot dominate

Codes = Sequence[int]  # a word as symbol numbers


class Batch(NamedTuple):
    reads: Tensor  # (steps, symbols, 1, columns): 1 where the column reads that symbol
    begins: Tensor  # (steps + 1, 1, 1, columns): 1 where a word begins
    ends: Tensor  # (words,): where each word ends, as step * columns + column
    labels: Tensor  # (words,)


def pack(words: Sequence[Codes], labels: Sequence[bool], symbols: int, device: torch.device) -> Batch:
    """Lay words out in columns, the longest with the shortest, and so on inwards."""
    order = sorted(range(len(words)), key=lambda number: -len(words[number]))
    width = (len(words) + 1) // 2
    columns: list[list[int]] = [[] for _ in range(width)]
    ends = [0] * len(words)
    begin = symbols  # one number past the symbols, and padding is the one after
    for rank, number in enumerate(order):
        column = rank if rank < width else len(words) - 1 - rank
        columns[column] += (begin, *words[number])
        ends[number] = (len(columns[column]) - 1) * width + column
    height = max(map(len, columns))
    grid = np.array([column + [begin + 1] * (height - len(column)) for column in columns]).T
    marks = grid[:, None, None, :] == np.arange(begin + 1)[:, None, None]
    hot = torch.as_tensor(np.ascontiguousarray(marks, np.float32), device=device)
    return Batch(
        hot[1:, :begin],
        hot[:, begin:],
        torch.as_tensor(np.array(ends), device=device),
        torch.as_tensor(np.array(labels, np.float32), device=device),
    )


def scores(moves: Tensor, start: Tensor, final: Tensor, batch: Batch) -> Tensor:
    """f·s_T as (restarts, words), for `moves` (restarts, symbols, to, from) and two (restarts, states)."""
    result: Tensor = _Scores.apply(moves, start, final, batch)
    return result


def word_losses(score: Tensor, labels: Tensor) -> Tensor:
    """Cross-entropy, shaped like `score`."""
    return math.log1p(_DOUBT) - torch.log(labels + _DOUBT + (1 - 2 * labels) * torch.exp(-score))


def soft_verdicts(score: Tensor) -> Tensor:
    return score > math.log(2)


@contextmanager
def memory_explained(advice: str) -> Iterator[None]:
    try:
        yield
    except torch.OutOfMemoryError:
        raise InputError(f"The GPU ran out of memory. {advice}, or choose the device cpu.") from None


class _Scores(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, moves: Tensor, start: Tensor, final: Tensor, batch: Batch) -> Tensor:
        restarts, symbols, size, _ = moves.shape
        side_by_side = moves.transpose(1, 2).reshape(restarts, size, symbols * size)
        states = batch.begins * start[:, :, None]  # (steps + 1, restarts, size, columns)
        routed = states.new_empty(restarts, symbols, size, states.shape[-1])
        stacked = routed.flatten(1, 2)
        for read, before, after in zip(batch.reads, states[:-1, :, None], states[1:], strict=True):
            torch.mul(before, read, out=routed)
            after.baddbmm_(side_by_side, stacked).clamp_(_FLOOR, CAP)
        steps, columns = batch.ends // states.shape[-1], batch.ends % states.shape[-1]
        last = states[steps, :, :, columns]  # (words, restarts, size)
        context.save_for_backward(moves, final, states, last, steps, columns)
        context.batch = batch
        return (last * final).sum(2).T

    @staticmethod
    def backward(context: Any, slope: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        moves, final, states, last, steps, columns = context.saved_tensors
        restarts, symbols, size, _ = moves.shape
        backwards = moves.flatten(1, 2).transpose(1, 2).contiguous()
        slope = slope.T[:, :, None]
        blame = torch.zeros_like(states)
        blame[steps, :, :, columns] = slope * final
        uncapped = (CAP - states).sign_()
        to_moves = states.new_zeros(restarts, symbols * size, size)
        routed = states.new_empty(restarts, symbols, size, states.shape[-1])
        stacked = routed.flatten(1, 2)
        rows = (context.batch.reads, states[:-1].mT, blame[:-1], blame[1:, :, None], uncapped[1:, :, None])
        for read, before, earlier, later, free in reversed(list(zip(*rows, strict=True))):
            torch.mul(later.mul_(free), read, out=routed)
            to_moves.baddbmm_(stacked, before)
            earlier.baddbmm_(backwards, stacked)
        to_start = blame.mul_(context.batch.begins).sum(0).sum(2)
        return to_moves.view_as(moves), to_start, (slope * last).sum(0), None
