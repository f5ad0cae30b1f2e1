"""Asking a network: always in batches, and with hidden states cached by prefix."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from nfa_relu.errors import InputError, quote
from nfa_relu.extraction.limits import CutShortError
from nfa_relu.extraction.recogniser import Acceptor
from nfa_relu.extraction.tables import Bools, Floats, Numbers, Words

CACHE_BYTES = 400_000_000
_BYTES_A_PREFIX = 150  # its entries in the tree, beside its state
_LARGEST = 1e15  # a ReLU state may overflow, and distances to infinity mean nothing


@torch.no_grad()
def check_acceptor(network: Any) -> None:
    """Try the interface once, so that a slip in a user's module is named before it can mislead."""
    if lacking := [name for name in ("alphabet", "start", "step", "accepting") if not hasattr(network, name)]:
        raise InputError(f"The network lacks {', '.join(lacking)}: see nfa_relu.extraction.Acceptor.")
    start = network.start()
    if not isinstance(start, Tensor) or start.ndim != 1:
        raise InputError(f"start() must give one flat tensor, not {_described(start)}.")
    states, symbols = start.repeat(3, 1), start.new_zeros(3, dtype=torch.long)
    following = network.step(states.clone(), symbols)
    if not isinstance(following, Tensor) or following.shape != states.shape:
        raise InputError(
            f"step() must give the shape it got, {tuple(states.shape)}, not {_described(following)}."
        )
    verdicts = network.accepting(following)
    if not isinstance(verdicts, Tensor) or verdicts.shape != (3,) or verdicts.dtype != torch.bool:
        raise InputError(f"accepting() must give one bool for each of 3 states, not {_described(verdicts)}.")


def _described(value: object) -> str:
    return f"{value.dtype} of shape {tuple(value.shape)}" if isinstance(value, Tensor) else quote(value)


@torch.no_grad()
def network_verdicts(network: Acceptor, words: Words) -> Bools:
    """The verdict on every prefix, (words, longest + 1), with no state kept."""
    start = network.start()
    order = np.argsort(-words.lengths, kind="stable")  # so that the words still going are the first rows
    symbols = torch.as_tensor(words.symbols[order].T.copy(), device=start.device)
    verdicts = start.new_zeros((len(symbols) + 1, len(order)), dtype=torch.bool)
    verdicts[0], states = network.accepting(start[None]), start.repeat(len(order), 1)
    for position in range(words.lengths.max(initial=0)):
        going = np.count_nonzero(words.lengths > position)
        states = network.step(states[:going], symbols[position, :going])
        verdicts[position + 1, :going] = network.accepting(states)
    return verdicts.cpu().numpy().T[np.argsort(order)]


class PrefixTree:
    """Every prefix that was asked about is a numbered node; 0 is the empty word. Each is stepped once."""

    @torch.no_grad()
    def __init__(self, network: Acceptor) -> None:
        self.network, self.symbols = network, len(network.alphabet)
        self._states = network.start()[None].clone()
        self.capacity = CACHE_BYTES // (self._states.nbytes + _BYTES_A_PREFIX)
        self.accepted: list[bool] = network.accepting(self._states).tolist()
        self.children: dict[int, int] = {}  # by parent · symbols + symbol

    def __len__(self) -> int:
        return len(self.accepted)

    def nodes(self, words: Iterable[Numbers]) -> list[int]:
        return self.follow((0, word) for word in words)

    def verdict(self, node: int) -> bool:
        return self.accepted[node]

    def accepts(self, words: Iterable[Numbers]) -> list[bool]:
        return list(map(self.verdict, self.nodes(words)))

    def successors(self, nodes: Iterable[int]) -> list[int]:
        """Each node followed by each symbol."""
        return self.follow((node, (symbol,)) for node in nodes for symbol in range(self.symbols))

    def follow(self, routes: Iterable[tuple[int, Numbers]]) -> list[int]:
        """Where each word leads from its node. New nodes are planned first, then stepped in a few waves."""
        children, symbols, known = self.children, self.symbols, len(self)
        keys: list[int] = []
        waves: list[int] = []
        ends = []
        for node, word in routes:
            for symbol in word:
                parent, key = node, node * symbols + symbol
                if (node := children.setdefault(key, known + len(keys))) == known + len(keys):
                    keys.append(key)
                    waves.append(0 if parent < known else waves[parent - known] + 1)
            ends.append(node)
            if known + len(keys) > self.capacity:
                for key in keys:
                    del children[key]
                raise CutShortError("memory")
        if keys:
            self._step(keys, waves)
        return ends

    @torch.no_grad()
    def _step(self, keys: list[int], waves: list[int]) -> None:
        known, size = len(self), len(self) + len(keys)
        if size > len(self._states):
            larger = self._states.new_empty(min(2 * size, self.capacity), self._states.shape[1])
            larger[:known] = self._states[:known]
            self._states = larger
        order, states = np.argsort(waves, kind="stable"), self._states
        plan = np.stack([order + known, *np.divmod(np.array(keys)[order], self.symbols)])
        for nodes, parents, symbols in torch.as_tensor(plan, device=states.device).split(
            np.bincount(waves).tolist(), 1
        ):
            states.index_copy_(0, nodes, self.network.step(states.index_select(0, parents), symbols))
        self.accepted += self.network.accepting(states[known:size]).tolist()

    def points(self, nodes: Sequence[int]) -> Floats:
        """The nodes' hidden states, on the host and finite."""
        chosen = self._states[torch.tensor(nodes, dtype=torch.long, device=self._states.device)]
        return chosen.cpu().double().nan_to_num().clamp(-_LARGEST, _LARGEST).numpy()
