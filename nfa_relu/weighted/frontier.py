"""The prefixes that a best-first search has yet to extend, in batches of one length."""

import heapq
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from nfa_relu.extraction.tables import Floats, Ints
from nfa_relu.weighted.batches import CELLS_A_BATCH
from nfa_relu.weighted.readers import Reader

# Weights that agree to this share of their size are the same but for rounding.
ROUNDING = 1e-12

_CROWDED_BYTES = 2**28
_FULL_BYTES = 2**29


class Prefixes(NamedTuple):
    words: NDArray[np.int16]  # (prefixes, depth)
    states: list[Tensor]  # one (prefixes, width) for each reader

    @property
    def depth(self) -> int:
        return int(self.words.shape[1])

    @property
    def nbytes(self) -> int:
        return self.words.nbytes + sum(part.nbytes for part in self.states) + 8 * len(self.words) + 1_000

    def take(self, rows: Ints) -> "Prefixes":
        chosen = torch.as_tensor(rows, device=self.states[0].device)
        return Prefixes(self.words[rows], [part.index_select(0, chosen) for part in self.states])


class Frontier:
    """Bounds stay on the host and states on the device, so a round waits for the device once."""

    def __init__(self, readers: Sequence[Reader], symbols: int) -> None:
        self._readers, self._symbols = readers, np.arange(symbols, dtype=np.int16)
        self._levels: dict[int, list[tuple[float, int, Floats, Prefixes]]] = {}
        self._serial, self._bytes, self._rounds = count(), 0, 0
        self.root = Prefixes(np.zeros((1, 0), np.int16), [reader.start for reader in readers])
        self.visited = 1

    @property
    def top(self) -> float:
        """The largest bound of any waiting prefix."""
        return max((-level[0][0] for level in self._levels.values()), default=0.0)

    @property
    def is_full(self) -> bool:
        return self._bytes > _FULL_BYTES

    def _batch_size(self, prefixes: Prefixes) -> int:
        """Small at first, so that an easy search wastes little, and growing with the work done."""
        cells = max(1, len(self._symbols)) * sum(reader.cost(prefixes.depth) for reader in self._readers)
        return max(
            1,
            min(
                max(32, CELLS_A_BATCH // 16 // (cells + 1)) + self.visited // 128,
                2 * CELLS_A_BATCH // (cells + prefixes.depth + 1),
            ),
        )

    def add(self, prefixes: Prefixes, bounds: Floats, floor: float) -> None:
        """Keep those whose bound is above `floor`."""
        rows = np.flatnonzero(bounds > floor)
        if not len(rows):
            return
        rows, size = rows[np.argsort(-bounds[rows], kind="stable")], self._batch_size(prefixes)
        for first in range(0, len(rows), size):
            part = rows[first : first + size]
            block = -float(bounds[part[0]]), next(self._serial), bounds[part], prefixes.take(part)
            heapq.heappush(self._levels.setdefault(prefixes.depth, []), block)
            self._bytes += block[3].nbytes

    def extend(self, floor: float, dive: bool = False) -> Prefixes | None:
        """The children of the most promising batch above `floor`, or None when no prefix is left.

        Among equal bounds the deepest go first. With `dive`, so they do every few rounds, and whenever
        memory is short: that reaches long words early, and empties the frontier from its far end.
        """
        for depth in [depth for depth, level in self._levels.items() if -level[0][0] <= floor]:
            self._bytes -= sum(block[3].nbytes for block in self._levels.pop(depth))
        if not self._levels:
            return None
        self._rounds += 1
        dive = dive and (self._rounds % 4 == 0 or self._bytes > _CROWDED_BYTES)
        enough = 0 if dive else self.top * (1 - ROUNDING)
        depth = max(depth for depth, level in self._levels.items() if -level[0][0] >= enough)
        level, parts = self._levels[depth], []
        room = self._batch_size(level[0][3])
        while level and room > 0 and -level[0][0] > floor:
            _, _, bounds, prefixes = heapq.heappop(level)
            self._bytes -= prefixes.nbytes
            kept = int((bounds > floor).sum())
            parts.append(Prefixes(prefixes.words[:kept], [part[:kept] for part in prefixes.states]))
            room -= 2 * kept
        if not level:
            del self._levels[depth]
        states = [torch.cat([part.states[side] for part in parts]) for side in range(len(self._readers))]
        return self.children(Prefixes(np.concatenate([part.words for part in parts]), states))

    def children(self, parents: Prefixes) -> Prefixes:
        depth = parents.depth
        words = np.empty((len(parents.words), len(self._symbols), depth + 1), np.int16)
        words[..., :-1], words[..., -1] = parents.words[:, None], self._symbols
        self.visited += len(words) * len(self._symbols)
        states = zip(self._readers, parents.states, strict=True)
        return Prefixes(
            words.reshape(-1, depth + 1), [reader.children(part, depth) for reader, part in states]
        )
