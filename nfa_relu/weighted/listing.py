"""A model's words from the most probable down."""

import heapq
import math
from collections.abc import Iterator

import numpy as np
import torch

from nfa_relu.errors import InputError
from nfa_relu.extraction.tables import spell
from nfa_relu.network.device import DeviceChoice
from nfa_relu.weighted.batches import device_for_doubles
from nfa_relu.weighted.files import Model
from nfa_relu.weighted.frontier import ROUNDING, Frontier, Prefixes
from nfa_relu.weighted.language_model import OVERFLOW
from nfa_relu.weighted.machine import Spelt
from nfa_relu.weighted.outcome import MAX_LENGTH
from nfa_relu.weighted.readers import readers_of

MAX_WAITING = 2_000_000


def most_probable(
    model: Model, device: DeviceChoice = None, budget: float = math.inf
) -> Iterator[tuple[Spelt, float]]:
    """A word is given out once no waiting prefix could lead to a more probable one."""
    [reader] = readers = readers_of([model], model.alphabet, device_for_doubles(device))
    frontier = Frontier(readers, len(model.alphabet))
    found: list[tuple[float, int, list[int], float]] = []
    batch: Prefixes | None = frontier.root
    while batch is not None:
        is_full = frontier.is_full or batch.depth > MAX_LENGTH or len(found) > MAX_WAITING
        if is_full or frontier.visited > budget:
            raise InputError(
                f"The next most probable word was still unsettled after {frontier.visited:,} prefixes."
            )
        weight, _, high = reader.outlook(batch.states[0], batch.depth)
        weights, bounds = torch.stack([weight, high.amax(1)]).numpy(force=True)
        if np.isnan(bounds).any():
            raise InputError(OVERFLOW)
        frontier.add(batch, bounds, 0)
        rows = np.flatnonzero(weights > 0)
        for chance, word in zip(weights[rows].tolist(), batch.words[rows].tolist(), strict=True):
            # Rounded, so that equally probable words come shortest first.
            heapq.heappush(found, (-float(f"{chance:.13e}"), len(word), word, chance))
        settled = frontier.top * (1 - ROUNDING)
        while found and found[0][3] >= settled:
            *_, word, chance = heapq.heappop(found)
            yield spell(word, model.alphabet), chance
        batch = frontier.extend(0)
