"""What each layer of the network computed on one word."""

from dataclasses import dataclass, field
from functools import cached_property

import torch
from torch import Tensor

from nfa_relu.network.layers import Sparse, sat


@dataclass(frozen=True, eq=False)
class Trace:
    """Each tensor has shape (len(word) + 1, states): row t is after t symbols, columns are `nfa.states`."""

    word: tuple[str, ...]
    pre_activations: Tensor  # W[xₜ]·sₜ₋₁ before `sat`; row 0 is the start vector
    activations: Tensor  # after `sat` and the ε-closure
    _accept: Tensor = field(repr=False)
    _layers: list[Sparse] = field(repr=False)
    _epsilon: Sparse = field(repr=False)
    _closure: list[Sparse] = field(repr=False)

    @property
    def score(self) -> float:
        """f·s_T: how many accepting neurons are on at the end."""
        return float((self._accept * self.activations[-1]).sum())

    @property
    def accepted(self) -> bool:
        return self.score >= 1

    @cached_property
    def closure_rounds(self) -> Tensor:
        """The round of `s ← sat(s + E·s)` in which a neuron came on: 0 if the symbol did it, -1 if off."""
        s = sat(self.pre_activations)
        rounds = (s > 0).int() - 1
        for number in range(1, s.shape[1]):
            unsettled = ((rounds < 0) & (self.activations > 0)).any(1).nonzero().flatten()
            if not len(unsettled):
                break
            before = s[unsettled]
            s[unsettled] = after = sat(before + self._epsilon @ before)
            rounds[unsettled] = rounds[unsettled].masked_fill((after > 0) & (before <= 0), number)
        return rounds

    @cached_property
    def path_counts(self) -> Tensor:
        """How many paths end in each state: the network without `sat`. Never used for the verdict.

        Infinite after an ε-cycle, and past the range of a float64 (a float32 on MPS, which has no other).
        """
        kind = torch.float32 if self.activations.device.type == "mps" else torch.float64
        counts = self.pre_activations.to(kind, copy=True)
        for t in range(len(counts)):
            paths = self._layers[t - 1].extend(counts[t - 1]) if t else counts[0]
            for layer in self._closure:
                paths = paths + layer.extend(paths)
            counts[t] = paths
        return counts
