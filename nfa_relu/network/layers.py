"""The two operations that the whole network is made of."""

from typing import NamedTuple

import torch
from torch import Tensor


def sat(x: Tensor) -> Tensor:
    """ReLU(x) − ReLU(x − 1): 0 stays 0, and any count from 1 up becomes 1."""
    return torch.relu(x) - torch.relu(x - 1)


class Sparse(NamedTuple):
    """A matrix as its non-zero entries, `M[target, source] = weight`; each field has shape (entries,)."""

    source: Tensor
    target: Tensor
    weight: Tensor

    def __matmul__(self, s: Tensor) -> Tensor:
        """M·s for s of shape (..., neurons)."""
        return torch.zeros_like(s).index_add_(-1, self.target, s.index_select(-1, self.source) * self.weight)

    def extend(self, paths: Tensor) -> Tensor:
        """M·paths where either may be infinite. No path times infinitely many is no path, not NaN."""
        arriving = (paths[self.source] * self.weight).nan_to_num(nan=0, posinf=torch.inf)
        return torch.zeros_like(paths).index_add_(0, self.target, arriving)
