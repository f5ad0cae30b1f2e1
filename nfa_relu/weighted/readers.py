"""Models as a search reads them: a batch of prefixes of one length, and limits on the words below each."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor

from nfa_relu.errors import check_limit
from nfa_relu.extraction.tables import Floats, Ints
from nfa_relu.weighted.files import Model
from nfa_relu.weighted.forward import arrays_of
from nfa_relu.weighted.language_model import LanguageModel
from nfa_relu.weighted.machine import PFA, TOLERANCE, WFA, reachable

MAX_SIZE = 10_000_000

_SMALL = 48  # states; below this, following which are live costs more than it saves
_MOST_HORIZON = 256
_MOST_CELLS = 2**24


class Outlook(NamedTuple):
    """For each prefix p. Column ℓ of `low` and `high` encloses the weight of pw for every w of length ℓ,
    and the last column that for every longer w. A single column holds for all."""

    weight: Tensor
    low: Tensor
    high: Tensor


class Reader(Protocol):
    start: Tensor  # (1, width)

    def cost(self, depth: int) -> int:
        """The cells that one child of a prefix of this length takes."""

    def children(self, states: Tensor, depth: int) -> Tensor:
        """(prefixes, width) to (prefixes × symbols, the next depth's width)."""

    def outlook(self, states: Tensor, depth: int, remaining: int | None = None) -> Outlook: ...


def readers_of(
    models: Sequence[Model], alphabet: Sequence[str], device: torch.device, longest: int | None = None
) -> list[Reader]:
    """Readers with one horizon, which reaches a little past the deepest state of any automaton."""
    machines = [model for model in models if isinstance(model, WFA)]
    states = max((len(machine.states) for machine in machines), default=1)
    check_limit(states * len(alphabet), MAX_SIZE, "states times symbols to search")
    room = _MOST_CELLS // (states * max(2, len(alphabet)))
    horizon = min(_MOST_HORIZON, room, 20 + max(map(_depth, machines), default=0))
    if longest is not None:  # weights that can grow have no limit past the horizon
        can_grow = not all(isinstance(machine, PFA) for machine in machines)
        horizon = min(longest, min(_MOST_HORIZON, room) if can_grow else horizon)
    return [
        AutomatonReader(model, alphabet, device, horizon, looks_beyond=horizon != longest)
        if isinstance(model, WFA)
        else NetworkReader(model, alphabet, device)
        for model in models
    ]


def _depth(machine: WFA) -> int:
    arrays = arrays_of(machine)
    seen = arrays.start != 0
    for depth in range(_MOST_HORIZON):
        reached = arrays.target[seen[arrays.source]]
        if seen[reached].all():
            return depth
        seen[reached] = True
    return _MOST_HORIZON


class NetworkReader:
    """A state is the cell's, then the prefix's mass. No word under a prefix outweighs that mass."""

    def __init__(self, model: LanguageModel, alphabet: Sequence[str], device: torch.device) -> None:
        self._network = model.in_doubles(device)
        self._symbols = torch.tensor([model.symbol_index.get(a, 0) for a in alphabet], device=device)
        self._known = torch.tensor([a in model.symbol_index for a in alphabet], device=device)
        self.start = torch.nn.functional.pad(self._network.cell.start, (0, 1), value=1)[None]

    def cost(self, depth: int) -> int:
        is_second_order = self._network.cell_name.startswith("second")
        return self.start.shape[1] * (len(self._network.alphabet) if is_second_order else 1)

    def children(self, states: Tensor, depth: int) -> Tensor:
        masses = states[:, -1:] * self._network.head(states).softmax(1)[:, self._symbols] * self._known
        parents = states[:, :-1].repeat_interleave(len(self._symbols), 0)
        following = self._network.cell.step(parents, self._symbols.repeat(len(states)))
        return torch.cat([following, masses.reshape(-1, 1)], 1)

    def outlook(self, states: Tensor, depth: int, remaining: int | None = None) -> Outlook:
        masses = states[:, -1:] * self._network.head(states).softmax(1)
        high = masses.amax(1, keepdim=True)  # a word ends here, or lies under one child
        return Outlook(masses[:, -1], torch.zeros_like(high), high)


class _Layer(NamedTuple):
    live: Ints  # the states that a prefix of this length can be in
    limits: Tensor  # (live, 2, horizon + 2): low and high
    moves: Tensor  # (symbols × the next layer's live, live)
    following: Ints


class AutomatonReader:
    """A state is the forward vector, cut down to the states that are live at its depth."""

    def __init__(
        self, machine: WFA, alphabet: Sequence[str], device: torch.device, horizon: int, looks_beyond: bool
    ) -> None:
        self.arrays, self._device, self.symbols = arrays_of(machine), device, len(alphabet)
        place = {symbol: number for number, symbol in enumerate(alphabet)}
        self.symbol = np.array([place[a] for a in machine.alphabet], np.int64)[self.arrays.symbol]
        self.size, self.horizon = len(machine.states), horizon
        self.is_signed = min(part.min(initial=0) for part in self.arrays[3:]) < 0
        self._sizes = self._stacked(np.abs(self.arrays.weight))
        bound, self.is_bounded = self._bound_on_all(machine) if looks_beyond else (self.arrays.stop, False)
        self._limits = self._limits_by_length(bound)
        self.beyond = self._limits[
            :, 1, -1
        ]  # if bounded: from each state, no word past the horizon is larger
        live = np.flatnonzero((self.arrays.start != 0) | (self.size <= _SMALL))
        self._by_live: dict[bytes, _Layer] = {}
        self._room = _MOST_CELLS // 2
        self._layers = [self._layer_on(live)]
        self.start = torch.as_tensor(self.arrays.start[None, live], device=device)

    def _stacked(self, weight: Floats) -> Floats:
        """The matrices of all symbols, one above the other, with these weights on the moves."""
        rows, shape = (
            self.symbol * self.size + self.arrays.source,
            (max(1, self.symbols) * self.size, self.size),
        )
        if self.size > _SMALL:
            from scipy import sparse  # here, because it is slow to import

            return sparse.csr_array((weight, (rows, self.arrays.target)), shape)  # type: ignore[no-any-return]
        matrix = np.zeros(shape)
        matrix[rows, self.arrays.target] = weight
        return matrix

    def lengthened(self, bound: Floats) -> Floats:
        """From a bound on some words' sizes from each state, one on those words with a symbol in front."""
        return np.asarray((self._sizes @ bound).reshape(-1, self.size).max(0))

    def _bound_on_all(self, machine: WFA) -> tuple[Floats, bool]:
        """A bound on every word from each state, and whether it holds: a WFA's must come to rest."""
        if isinstance(machine, PFA):
            can_end = reachable(machine.support, backwards=True)
            return np.array([state in can_end for state in machine.states]) * (1 + 1e3 * TOLERANCE), True
        bound = np.abs(self.arrays.stop)
        for _ in range(min(5_000, 2**26 // (self._sizes.shape[0] + len(self.symbol)))):
            raised = np.maximum(bound, self.lengthened(bound))
            if (raised == bound).all() or raised.max() > 1e150:
                return bound, bool((raised == bound).all())
            bound = raised
        return bound, False

    @np.errstate(over="ignore", invalid="ignore")
    def _limits_by_length(self, longer: Floats) -> Floats:
        """From each state, the least and most that a word of each length can weigh."""
        stop, signed, sizes = self.arrays.stop, self._stacked(self.arrays.weight), self._sizes
        limits = np.zeros((self.horizon + 2, 2, self.size))
        limits[0] = stop
        for length in range(self.horizon):
            low, high = limits[length]
            if self.is_signed:
                middle, reach = signed @ (low + high) / 2, sizes @ (high - low) / 2
                low, high = middle - reach, middle + reach
            else:
                low, high = sizes @ low, sizes @ high
            limits[length + 1] = low.reshape(-1, self.size).min(0), high.reshape(-1, self.size).max(0)
        if self.is_bounded:
            for _ in range(self.horizon + 1):
                longer = self.lengthened(longer)
            limits[-1] = np.outer([-1 * self.is_signed, 1], longer)
        return limits.transpose(2, 1, 0)

    def _layer_on(self, live: Ints) -> _Layer:
        if (key := live.tobytes()) not in self._by_live:
            used = np.isin(self.arrays.source, live)
            self._room -= len(live) * (self.horizon + 2) + int(used.sum())
            keeps_all = self.size <= _SMALL or self._room < 0  # from then on, one layer serves every depth
            following = np.arange(self.size) if keeps_all else np.unique(self.arrays.target[used])
            rows = self.symbol[used] * len(following) + np.searchsorted(following, self.arrays.target[used])
            places = np.stack([rows, np.searchsorted(live, self.arrays.source[used])])
            shape = self.symbols * len(following), len(live)
            moves = torch.sparse_coo_tensor(
                torch.from_numpy(places),
                torch.from_numpy(self.arrays.weight[used]),
                shape,
                device=self._device,
                check_invariants=False,
            ).coalesce()
            is_dense = shape[0] * shape[1] <= 30 * len(rows) + 4096
            limits = torch.as_tensor(np.ascontiguousarray(self._limits[live]), device=self._device)
            self._by_live[key] = _Layer(live, limits, moves.to_dense() if is_dense else moves, following)
        return self._by_live[key]

    def layer(self, depth: int) -> _Layer:
        while len(self._layers) <= depth:
            self._layers.append(self._layer_on(self._layers[-1].following))
        return self._layers[depth]

    def cost(self, depth: int) -> int:
        return len(self.layer(depth).following) + self.horizon

    def children(self, states: Tensor, depth: int) -> Tensor:
        _, _, moves, following = self.layer(depth)
        products = (moves @ states.T.contiguous()).T if moves.is_sparse else states @ moves.T
        return products.reshape(len(states) * self.symbols, len(following))

    def outlook(self, states: Tensor, depth: int, remaining: int | None = None) -> Outlook:
        limits = self.layer(depth).limits
        if remaining is not None:
            limits = limits[..., : remaining + 1]
        columns = limits.shape[2]
        if self.is_signed:
            both = states.clamp(min=0) @ limits.flatten(1) + states.clamp(max=0) @ limits.flip(1).flatten(1)
        else:
            both = states @ limits.flatten(1)
        low, high = both[:, :columns], both[:, columns:]
        if not self.is_bounded and columns == self.horizon + 2:
            high[:, -1] = torch.where(states.any(1), torch.inf, 0)
            low[:, -1] = -high[:, -1]
        return Outlook(states @ limits[:, 0, 0], low, high)


class JointAutomaton:
    """The automaton of first − second, as dense matrices: `backward @ moves[a]` puts a in front of a word."""

    def __init__(self, first: AutomatonReader, second: AutomatonReader) -> None:
        self.readers, self.device, size = (first, second), first.start.device, first.size + second.size
        self.stop = np.append(first.arrays.stop, -second.arrays.stop)
        self.moves = np.zeros((first.symbols, size, size))
        for reader, offset in ((first, 0), (second, first.size)):
            source, _, target, weight, *_ = reader.arrays
            self.moves[reader.symbol, target + offset, source + offset] = weight

    def live(self, depth: int) -> Tensor | slice:
        """The states that the readers' vectors, side by side, stand for at this depth."""
        first, second = self.readers
        columns = np.append(first.layer(depth).live, first.size + second.layer(depth).live)
        return slice(None) if len(columns) == len(self.stop) else torch.as_tensor(columns, device=self.device)
