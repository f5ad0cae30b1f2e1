"""A bound for automata that nearly agree, where each one's own limits say little about their difference.

Under a prefix with the joint forward vector v, the squared differences of all words sum to ‖R·v‖², and
no single difference exceeds the root of that. R is built by QR, since squaring would halve the precision.
"""

import numpy as np
import torch
from torch import Tensor

from nfa_relu.weighted.readers import AutomatonReader, JointAutomaton

_MOST_WORK = 3e9
_REACH = 128
_NOISE = 1e-15


def affordable_reach(first: AutomatonReader, second: AutomatonReader, longest: int | None) -> int:
    """How long the words that R sums over should be; 0 where the machines are too large."""
    room = int(_MOST_WORK / (first.size + second.size) ** 3 / (first.symbols + 1))
    reach = min(room, _REACH if longest is None else min(longest, _REACH))
    return max(reach, first.horizon) if room >= first.horizon else 0


class Gramian:
    @np.errstate(over="ignore", invalid="ignore")
    def __init__(self, joint: JointAutomaton, reach: int) -> None:
        self._joint, device, beyond = joint, joint.device, []
        for reader in joint.readers:
            bound = reader.beyond
            for _ in range(reader.horizon, reach):
                bound = reader.lengthened(bound)
            beyond.append(bound if reader.is_bounded else np.full(reader.size, np.inf))
        roots = [stop := joint.stop[None]]
        for _ in range(reach):
            roots.append(np.asarray(np.linalg.qr(np.concatenate([stop, *(roots[-1] @ joint.moves)]), "r")))
        self._roots = [torch.as_tensor(root.T, device=device) for root in roots]
        self._beyond = torch.as_tensor(np.concatenate(beyond), device=device)

    def bound(self, states: list[Tensor], depth: int, remaining: int | None) -> Tensor:
        """On the difference under each prefix. Words past the reach are bounded by their own sizes."""
        joint, live = torch.cat(states, 1), self._joint.live(depth)
        last = -1 if remaining is None or remaining >= len(self._roots) else remaining
        root, sizes = self._roots[last][live], joint.abs()
        scale = (sizes @ root.abs().sum(1)).clamp(min=1e-300)  # squares of small weights would underflow
        bound: Tensor = scale * ((joint @ root / scale[:, None]).norm(dim=1) + _NOISE)
        if last < 0:
            bound = bound.maximum(sizes @ self._beyond[live])
        return bound.nan_to_num(torch.inf, torch.inf)
