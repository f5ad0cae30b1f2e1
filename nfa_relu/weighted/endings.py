"""The last few symbols of a search, all at once.

Negative weights make every bound loose, so a search would walk most of its last levels. But the word ps has
the weight forward(p)·backward(s): with a table of every short ending s, one product settles a prefix.
"""

from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from nfa_relu.weighted.readers import AutomatonReader, JointAutomaton

_MOST_ENDINGS = 2**12
_MOST_CELLS = 2**20
_ROWS_AT_ONCE = 64


class Ending(NamedTuple):
    row: int  # of the prefix
    symbols: list[int]
    weights: tuple[float, float]


def affordable_length(first: AutomatonReader, second: AutomatonReader, longest: int) -> int:
    """How long the endings in the table should be; 0 where the machines are too large."""
    size, symbols = first.size + second.size, first.symbols
    if symbols < 2 or size * size * symbols > _MOST_CELLS:
        return 0
    counts = list(accumulate(symbols**length for length in range(_MOST_ENDINGS.bit_length())))
    return min(longest, max(0, bisect_right(counts, min(_MOST_ENDINGS, _MOST_CELLS // size)) - 1))


class Endings:
    @np.errstate(over="ignore", invalid="ignore")
    def __init__(self, joint: JointAutomaton, length: int) -> None:
        self._joint, self.length = joint, length
        levels = [joint.stop[None]]
        for _ in range(length):
            levels.append((levels[-1] @ joint.moves).reshape(-1, len(joint.stop)))
        self._firsts = [0, *accumulate(map(len, levels))]
        table = torch.as_tensor(np.concatenate(levels), device=joint.device)
        self._norms, self._numbers = _norms(table).sort(descending=True, stable=True)
        self._table = table[self._numbers]

    def best(self, states: list[Tensor], depth: int, floor: float) -> Ending | None:
        """The word with the largest difference under these prefixes, unless none can be above `floor`."""
        forward, table = torch.cat(states, 1), self._table[:, self._joint.live(depth)]
        norms, order = _norms(forward).sort(descending=True, stable=True)
        found = None
        for first in range(0, len(order), _ROWS_AT_ONCE):
            # By Cauchy and Schwarz, no other ending can beat the floor after these prefixes or later ones.
            columns = len(table) - int((self._norms * norms[first] < floor).sum())
            if not columns:
                break
            rows = order[first : first + _ROWS_AT_ONCE]
            gaps = (forward[rows] @ table[:columns].T).abs_()
            row = gaps.amax(1).argmax()
            gap, column = gaps[row].max(0)
            if not gap <= floor:  # NaN too, which the search must hear of
                floor, found = float(gap), (int(rows[row]), int(column))
                if not gap.isfinite():
                    break
        if found is None:
            return None
        terms, split = forward[found[0]] * table[found[1]], states[0].shape[1]
        return Ending(
            found[0],
            self._spelt(int(self._numbers[found[1]])),
            (float(terms[:split].sum()), -float(terms[split:].sum())),
        )

    def _spelt(self, number: int) -> list[int]:
        length = bisect_right(self._firsts, number) - 1
        shape = (len(self._joint.moves),) * length
        return [int(symbol) for symbol in np.unravel_index(number - self._firsts[length], shape)]


def _norms(vectors: Tensor) -> Tensor:
    """Scaled first, since the squares of small weights would underflow."""
    scale = vectors.abs().sum(1).clamp(min=1e-300)
    norms: Tensor = scale * (vectors / scale[:, None]).norm(dim=1)
    return norms
