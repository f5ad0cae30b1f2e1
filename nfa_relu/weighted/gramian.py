"""A bound for automata that nearly agree, where each one's own limits say little about their difference.

Under a prefix with the joint forward vector v, the squared differences of all words sum to ‖R·v‖², and
no single difference exceeds the root of that. R is built by QR, since squaring would halve the precision.
"""

import numpy as np
import torch
from torch import Tensor

from nfa_relu.weighted.readers import AutomatonReader

_MOST_WORK = 3e9
_NOISE = 1e-15


class Gramian:
    @staticmethod
    def is_affordable(first: AutomatonReader, second: AutomatonReader) -> bool:
        return (first.size + second.size) ** 3 * (first.symbols + 1) * (first.horizon + 1) < _MOST_WORK

    @np.errstate(over="ignore", invalid="ignore")
    def __init__(self, first: AutomatonReader, second: AutomatonReader) -> None:
        self._readers, size = (first, second), first.size + second.size
        moves = np.zeros((first.symbols, size, size))
        for reader, offset in ((first, 0), (second, first.size)):
            source, _, target, weight, *_ = reader.arrays
            moves[reader.symbol, target + offset, source + offset] = weight
        roots = [stop := np.append(first.arrays.stop, -second.arrays.stop)[None]]
        for _ in range(first.horizon):
            roots.append(np.linalg.qr(np.concatenate([stop, *(roots[-1] @ moves)]), "r"))
        self._roots = [torch.as_tensor(root.T, device=first.start.device) for root in roots]

    def bound(self, states: list[Tensor], depth: int, remaining: int | None) -> Tensor:
        """For the words within the horizon of each prefix."""
        first, second = self._readers
        root = self._roots[first.horizon if remaining is None else min(remaining, first.horizon)]
        live = np.append(first.layer(depth).live, first.size + second.layer(depth).live)
        root, joint = root[torch.as_tensor(live, device=root.device)], torch.cat(states, 1)
        scale = (joint.abs() @ root.abs().sum(1)).clamp(
            min=1e-300
        )  # squares of small weights would underflow
        bound: Tensor = scale * ((joint @ root / scale[:, None]).norm(dim=1) + _NOISE)
        return bound.nan_to_num(torch.inf, torch.inf)
