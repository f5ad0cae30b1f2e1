"""Hidden states in two dimensions, for a fixed set of prefixes, steady from one epoch to the next."""

from typing import NamedTuple

import numpy as np

from nfa_relu.extraction.origin import Origin
from nfa_relu.extraction.queries import PrefixTree
from nfa_relu.extraction.recogniser import Recogniser
from nfa_relu.extraction.sampling import sample
from nfa_relu.extraction.tables import Floats, Ints, Numbers, Words

PREFIXES_SHOWN = 400


class Plane(NamedTuple):
    mean: Floats
    axes: Floats  # (state size, 2)
    variance: float  # the share of it that the plane shows

    def place(self, states: Floats) -> Floats:
        return (states - self.mean) @ self.axes


class Probe:
    """`prefixes` reach every state of the target, and `true_states` says which each one reaches."""

    def __init__(self, network: Recogniser) -> None:
        origin, self._network = Origin.of(network), network
        table = origin.language.table(2 * origin.longest)
        words = sample(table, "quota", PREFIXES_SHOWN, 0, origin.longest, np.random.default_rng(0))
        # Taking as many prefixes from each state keeps a dead state from filling the picture.
        by_state: dict[int, dict[Numbers, None]] = {0: {(): None}}
        for word, states in zip(words.listed(), table.states(words).tolist(), strict=True):
            for length in range(len(word) + 1):
                if len(members := by_state.setdefault(states[length], {})) < PREFIXES_SHOWN:
                    members[word[:length]] = None
        each = max(1, PREFIXES_SHOWN // len(by_state))
        self.prefixes = [prefix for members in by_state.values() for prefix in list(members)[:each]]
        chosen = Words.of(self.prefixes)
        self.true_states: Ints = table.states(chosen)[np.arange(len(self.prefixes)), chosen.lengths]
        self._before: Floats | None = None

    def states(self) -> Floats:
        return hidden_states(self._network, self.prefixes)

    def look(self) -> tuple[Plane, Floats]:
        """The two principal components now, turned within their plane to match the last look."""
        states = self.states()
        centred = states - states.mean(0)
        variances, directions = np.linalg.eigh(centred.T @ centred)
        axes = np.pad(directions[:, ::-1], ((0, 0), (0, 1)))[:, :2]  # one unit has no second direction
        if self._before is not None:
            left, _, right = np.linalg.svd((centred @ axes).T @ self._before)
            axes = axes @ left @ right
        self._before = centred @ axes
        shown = float(variances[-2:].sum() / variances.sum()) if variances.sum() > 0 else 1.0
        return Plane(states.mean(0), axes, shown), self._before


def hidden_states(network: Recogniser, words: list[Numbers]) -> Floats:
    tree = PrefixTree(network)
    return tree.points(tree.nodes(words))
