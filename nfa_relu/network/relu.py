"""The exact network of an automaton: one neuron a state.

    sat(x)   = ReLU(x) − ReLU(x − 1)
    close(s) = repeat s ← sat(s + E·s) until fixed
    s₀       = close(start)
    sₜ       = close(sat(W[xₜ]·sₜ₋₁))
    accept   ⇔ f·s_T ≥ 1

`W[a][j, i]` is 1 when state i moves to j on a, and `E` is the same for ε-moves. Only the non-zero
entries are stored, so that automata of many thousand states fit.
"""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from nfa_relu.automata.nfa import EPSILON, NFA, Word, checked_word
from nfa_relu.errors import InputError, check_limit, quote
from nfa_relu.network.batch import batch_accepts
from nfa_relu.network.device import DeviceChoice, choose_device
from nfa_relu.network.layers import Sparse, sat
from nfa_relu.network.trace import Trace
from nfa_relu.network.wiring import Wiring

MAX_CELLS = 250_000_000  # in a trace or a dense matrix: a gigabyte


class ReluNetwork(nn.Module):
    """`weight[k]` belongs to `nfa.transitions[k]`; `start` and `accept` have one entry a state."""

    source: Tensor
    symbol: Tensor
    target: Tensor
    start: Tensor
    accept: Tensor

    def __init__(self, nfa: NFA, device: DeviceChoice = None) -> None:
        super().__init__()
        if not isinstance(nfa, NFA):
            raise InputError(f"A network is built from an NFA, not from {quote(nfa)}.")
        self.nfa = nfa
        chosen = choose_device(device)
        for name, column in nfa.edges._asdict().items():
            self.register_buffer(name, torch.as_tensor(np.array(column), device=chosen))
        for name, states in (("start", nfa.initial), ("accept", nfa.accepting)):
            vector = np.zeros(len(nfa.states), np.float32)
            vector[list(map(nfa.state_index.__getitem__, states))] = 1
            self.register_buffer(name, torch.as_tensor(vector, device=chosen))
        self.weight = nn.Parameter(torch.ones(len(nfa.transitions), dtype=torch.float32, device=chosen))

    @property
    def device(self) -> torch.device:
        return self.weight.device

    def forward(self, words: Sequence[Word]) -> Tensor:
        """f·s_T for each word, shape (words,), differentiable in the weights of symbols' moves."""
        numbers = [self._numbers(word) for word in words]
        longest, ended = max(map(len, numbers), default=0), -2
        rows = [word + [ended] * (longest - len(word)) for word in numbers]
        tape = torch.tensor(rows, dtype=torch.int64, device=self.device).view(len(rows), longest, 1)
        closure = self._closure()
        s = _close(self.start.expand(len(rows), -1), closure)
        for x in tape.unbind(1):
            w = Sparse(self.source, self.target, self.weight * (self.symbol == x))  # W[xₜ] of each word
            s = torch.where(x == ended, s, _close(sat(w @ s), closure))
        return (s * self.accept).sum(1)

    def accepts(self, words: Iterable[Word]) -> Tensor:
        """The exact verdicts of the positive weights, as bools of shape (words,)."""
        listed = words if isinstance(words, Sequence) else list(words)
        return batch_accepts(self._wiring(), listed, self.nfa.symbol_index, self.device)

    @torch.no_grad()
    def trace(self, word: Word) -> Trace:
        """Every layer's values on one word."""
        numbers = self._numbers(word)
        check_limit((len(numbers) + 1) * len(self.start), MAX_CELLS, "values in a trace (steps × states)")
        matrices = {number: self._matrix(number) for number in set(numbers)}
        layers, closure = [matrices[number] for number in numbers], self._closure()
        sums = self.start.repeat(len(layers) + 1, 1)
        activations = torch.empty_like(sums)
        activations[0] = s = _close(self.start, closure)
        for t, w in enumerate(layers, 1):
            sums[t] = arriving = w @ s
            activations[t] = s = _close(sat(arriving), closure)
        epsilon = self._matrix(len(self.nfa.alphabet))
        return Trace(tuple(word), sums, activations, self.accept, layers, epsilon, closure)

    def step(self, s: Tensor, symbols: Sequence[str]) -> list[Tensor]:
        """One layer: for each symbol, the activations that follow `s`, of shape (..., states)."""
        closure = self._closure()
        return [_close(sat(self._matrix(number) @ s), closure) for number in self._numbers(symbols)]

    def matrix(self, symbol: str) -> Tensor:
        """`W[symbol]`, or `E` for "", as a dense (states, states) tensor indexed [target, source]."""
        if symbol != EPSILON and symbol not in self.nfa.symbol_index:
            raise InputError(f"{quote(symbol)} is not in the alphabet.")
        size = len(self.start)
        check_limit(size * size, MAX_CELLS, "entries for a dense matrix")
        source, target, weight = self._matrix(self.nfa.symbol_index.get(symbol, len(self.nfa.alphabet)))
        return weight.new_zeros(size, size).index_put((target, source), weight)

    def to_nfa(self) -> NFA:
        """The automaton that the positive weights encode."""
        wiring, names, labels = self._wiring(), self.nfa.states, (*self.nfa.alphabet, EPSILON)
        edges = zip(wiring.source.tolist(), wiring.symbol.tolist(), wiring.target.tolist(), strict=True)
        return self.nfa.replace(
            transitions=[(names[i], labels[a], names[j]) for i, a, j in edges],
            initial=[names[i] for i in wiring.initial],
            accepting=[names[i] for i in wiring.accepting],
        )

    def _numbers(self, word: Word) -> list[int]:
        """A symbol outside the alphabet is -1, which no edge reads."""
        return [self.nfa.symbol_index.get(symbol, -1) for symbol in checked_word(word)]

    def _matrix(self, symbol: int) -> Sparse:
        edges = torch.nonzero(self.symbol == symbol).flatten()
        return Sparse(self.source[edges], self.target[edges], self.weight[edges])

    def _wiring(self) -> Wiring:
        positive, initial, accepting = (
            (values > 0).numpy(force=True) for values in (self.weight, self.start, self.accept)
        )
        edges = [column.numpy(force=True) for column in (self.source, self.symbol, self.target)]
        source, symbol, target = edges if positive.all() else [column[positive] for column in edges]
        sizes = len(initial), len(self.nfa.alphabet)
        return Wiring(*sizes, source, symbol, target, np.flatnonzero(initial), np.flatnonzero(accepting))

    def _closure(self) -> list[Sparse]:
        """The rounds of the closure, folded into a fixed list of layers that count ε-paths."""
        layers = []
        for links in self._wiring().closure:
            source, target, ways = zip(*links, strict=True)
            ends = torch.tensor([source, target], device=self.device)
            kind = torch.float32 if self.device.type == "mps" else torch.float64
            layers.append(Sparse(ends[0], ends[1], torch.tensor(ways, dtype=kind, device=self.device)))
        return layers


def _close(s: Tensor, closure: list[Sparse]) -> Tensor:
    for layer in closure:
        s = s.index_add(-1, layer.target, s.index_select(-1, layer.source))
    return s.clamp(max=1)  # `sat`, in the form that also holds for counts too large to subtract 1 from
