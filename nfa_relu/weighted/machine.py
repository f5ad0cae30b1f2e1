"""Weighted automata: frozen, and checked once, when they are made."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from nfa_relu.automata.nfa import EPSILON, MAX_TRANSITIONS, NFA, Draft, Transition, Word, checked_word
from nfa_relu.automata.transform import remove_epsilon
from nfa_relu.errors import InputError, check_limit, quote
from nfa_relu.weighted.numbers import read_weight, show_number

if TYPE_CHECKING:
    from torch import Tensor

    from nfa_relu.network.device import DeviceChoice

# Sums may miss 1 by this much, which lets through weights that were normalised in single precision.
TOLERANCE = 1e-6

Spelt = tuple[str, ...]


class WFA:
    """Gives the word x₁…x_T the weight αᵀ·A[x₁]···A[x_T]·β.

    `transitions` holds (source, symbol, target, weight); `initial` is α and `final` is β, by state.
    `support` is the NFA of the weights that are not zero.
    """

    support: NFA
    moves: Mapping[Transition, Fraction]  # in the order of `support.transitions`
    initial: Mapping[str, Fraction]
    final: Mapping[str, Fraction]

    def __init__(
        self,
        states: Iterable[str],
        alphabet: Iterable[str],
        transitions: Iterable[Sequence[Any]],
        initial: Mapping[str, Any],
        final: Mapping[str, Any],
        positions: Mapping[str, Sequence[float]] | None = None,
    ) -> None:
        moves, start, stop = _moves(transitions), _by_state(initial, "start"), _by_state(final, "stop")
        named = Draft(states, alphabet, moves, start, stop, positions)
        if not any(start.values()):
            raise InputError("No state has a start weight.")
        support = NFA(
            named.states,
            named.alphabet,
            [move for move, weight in moves.items() if weight],
            filter(start.get, start),
            filter(stop.get, stop),
            named.positions,
        )
        vars(self).update(
            support=support,
            moves=MappingProxyType({move: moves[move] for move in support.transitions}),
            initial=MappingProxyType({state: start[state] for state in support.initial}),
            final=MappingProxyType({state: stop[state] for state in support.accepting}),
        )
        self._check()

    def _check(self) -> None:
        """What this kind of machine promises beyond a WFA."""

    @property
    def kind(self) -> str:
        return type(self).__name__

    @property
    def states(self) -> tuple[str, ...]:
        return self.support.states

    @property
    def alphabet(self) -> tuple[str, ...]:
        return self.support.alphabet

    def parts(self) -> dict[str, Any]:
        """The keyword arguments that make this machine."""
        return {
            "states": self.states,
            "alphabet": self.alphabet,
            "transitions": [(*move, weight) for move, weight in self.moves.items()],
            "initial": dict(self.initial),
            "final": dict(self.final),
            "positions": dict(self.support.positions),
        }

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"A {self.kind} cannot be changed; make another from its parts().")

    def __reduce__(self) -> tuple[type[WFA], tuple[Any, ...]]:
        return type(self), tuple(self.parts().values())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, WFA) and all(
            getattr(self, part) == getattr(other, part)
            for part in ("kind", "support", "moves", "initial", "final")
        )

    def __hash__(self) -> int:
        return hash(self.support)

    def __repr__(self) -> str:
        return f"<{self.kind}: {len(self.states):,} states, {len(self.moves):,} moves>"

    @cached_property
    def _outgoing(self) -> tuple[int, dict[tuple[str, str], list[tuple[str, Fraction | int]]]]:
        """A scale, and the moves times it. Whole numbers add far faster than fractions do."""
        denominators = {weight.denominator for weight in self.moves.values()}
        scale = math.lcm(*denominators) if len(denominators) <= 100 else 1
        outgoing: dict[tuple[str, str], list[tuple[str, Fraction | int]]] = {}
        for (source, symbol, target), weight in self.moves.items():
            scaled = weight if scale == 1 else weight.numerator * (scale // weight.denominator)
            outgoing.setdefault((source, symbol), []).append((target, scaled))
        return scale, outgoing

    def weight(self, word: Word) -> Fraction:
        """One word's weight, exactly: the reference for everything else."""
        (scale, outgoing), first = self._outgoing, math.lcm(*(w.denominator for w in self.initial.values()))
        forward: dict[str, Fraction | int] = {state: int(w * first) for state, w in self.initial.items()}
        for symbol in checked_word(word):
            following: dict[str, Fraction | int] = defaultdict(int)
            for state, reached in forward.items():
                for target, weight in outgoing.get((state, symbol), ()):
                    following[target] += reached * weight
            forward = following
        total = sum(reached * self.final.get(state, 0) for state, reached in forward.items())
        return Fraction(total, first * scale ** len(word))

    def weights(self, words: Iterable[Word], device: DeviceChoice = None) -> Tensor:
        """Each word's weight as a double, in one batch. Below 1e-308, use `log_weights`."""
        from nfa_relu.weighted.forward import word_weights

        return word_weights(self, words, device).plain()

    def log_weights(self, words: Iterable[Word], device: DeviceChoice = None) -> Tensor:
        """ln |weight| of each word, however long; −inf where the weight is 0."""
        from nfa_relu.weighted.forward import word_weights

        return word_weights(self, words, device).log()


class PFA(WFA):
    """The start weights sum to 1, and so do each state's moves and stopping weight."""

    def _check(self) -> None:
        weights = [*self.initial.items(), *self.final.items(), *((m[0], w) for m, w in self.moves.items())]
        totals = dict.fromkeys(self.states, 0.0)
        for number, (state, weight) in enumerate(weights):
            if weight.numerator < 0:
                raise InputError(
                    f"State {quote(state)} has the weight {show_number(weight)}, and only a WFA may have "
                    "negative ones."
                )
            totals[state] += float(weight) * (number >= len(self.initial))
        if abs((total := float(sum(self.initial.values()))) - 1) > TOLERANCE:
            raise InputError(f"The start weights sum to {total:.9g}, not 1.{_rounding_hint(total)}")
        if wrong := [state for state, total in totals.items() if abs(total - 1) > TOLERANCE]:
            total = totals[wrong[0]]
            others = f" Nor do those of {', '.join(map(quote, wrong[1:6]))}." if wrong[1:] else ""
            raise InputError(
                f"The moves and stopping weight of state {quote(wrong[0])} sum to {total:.9g}, not 1."
                f"{others}{_rounding_hint(total)}"
            )

    @staticmethod
    def from_nfa(nfa: NFA, stop: object = None) -> PFA:
        """A PFA that gives a probability to the automaton's words and to no other; a DPFA where it can be.

        Each state picks evenly among its moves and, if it accepts, stopping. `stop` fixes that last
        chance instead. States that no accepted word passes are dropped.
        """
        chance = None if stop is None else read_weight(stop)
        if chance is not None and not 0 < chance < 1:
            raise InputError(f"The chance of stopping must lie between 0 and 1, and {quote(stop)} does not.")
        nfa = remove_epsilon(nfa) if nfa.has_epsilon else nfa
        useful = reachable(nfa) & reachable(nfa, backwards=True)
        if not useful:  # no word may end, so the machine goes on for ever
            state, symbols = nfa.initial[0], nfa.alphabet or ("a",)
            loops = [(state, symbol, state, Fraction(1, len(symbols))) for symbol in symbols]
            return DPFA([state], symbols, loops, {state: 1}, {})
        moves = [move for move in nfa.transitions if move[0] in useful and move[2] in useful]
        degree, starts = Counter(move[0] for move in moves), useful.intersection(nfa.initial)
        final = {
            state: chance if chance and degree[state] else Fraction(1, degree[state] + 1)
            for state in useful.intersection(nfa.accepting)
        }
        share = {state: (1 - final.get(state, Fraction())) / count for state, count in degree.items()}
        is_deterministic = len(starts) == 1 and len({move[:2] for move in moves}) == len(moves)
        return (DPFA if is_deterministic else PFA)(
            [state for state in nfa.states if state in useful],
            nfa.alphabet,
            [(*move, share[move[0]]) for move in moves],
            dict.fromkeys(starts, Fraction(1, len(starts))),
            final,
            {state: point for state, point in nfa.positions.items() if state in useful},
        )

    def sample(self, count: int, seed: int = 0) -> list[Spelt]:
        """`count` words, each drawn with its probability."""
        from nfa_relu.weighted.sampling import sample_paths

        return sample_paths(self, count, seed)

    def most_probable(self, device: DeviceChoice = None) -> Iterator[tuple[Spelt, float]]:
        """Each word with its probability, from the most probable down."""
        from nfa_relu.weighted.listing import most_probable

        return most_probable(self, device)


class DPFA(PFA):
    """A PFA with one start state, and at most one move for each state and symbol."""

    def _check(self) -> None:
        super()._check()
        if len(self.initial) > 1:
            raise InputError(f"A DPFA has one start state, and this has {quote(list(self.initial))}.")
        for (state, symbol), targets in self._outgoing[1].items():
            if len(targets) > 1:
                raise InputError(
                    f"State {quote(state)} has {len(targets)} moves on {quote(symbol)}, but a DPFA has one."
                )


KINDS: dict[str, type[WFA]] = {"PFA": PFA, "DPFA": DPFA, "WFA": WFA}


def reachable(nfa: NFA, backwards: bool = False) -> set[str]:
    """The states that a start state leads to, or backwards those that lead to an accepting one."""
    following = defaultdict(list)
    for source, _, target in nfa.transitions:
        following[target if backwards else source].append(source if backwards else target)
    found = set(waiting := list(nfa.accepting if backwards else nfa.initial))
    while waiting:
        waiting += (new := set(following[waiting.pop()]) - found)
        found |= new
    return found


def _rounding_hint(total: float) -> str:
    return " Fractions such as 1/3 are exact." if abs(total - 1) < 0.011 else ""


def _moves(transitions: Any) -> dict[Transition, Fraction]:
    if not isinstance(transitions, Iterable):
        raise InputError(f"The transitions must be a list, not {quote(transitions)}.")
    rows = list(transitions)
    check_limit(len(rows), MAX_TRANSITIONS, "weighted moves")
    moves: dict[Transition, Fraction] = {}
    for number, row in enumerate(rows, 1):
        if not isinstance(row, list | tuple) or len(row) != 4 or not all(isinstance(p, str) for p in row[:3]):
            raise InputError(f"Transition {number}, {quote(row)}, must be source, symbol, target and weight.")
        move = row[0], row[1], row[2]
        if move[1] == EPSILON:
            raise InputError(f"Transition {number}, {quote(row)}, is an ε-move, which cannot carry a weight.")
        if move in moves:
            raise InputError(f"The move {quote(move)} is listed twice.")
        moves[move] = _weight_of(row[3], "The move", move)
    return moves


def _by_state(weights: Any, role: str) -> dict[str, Fraction]:
    if not isinstance(weights, Mapping):
        raise InputError(f"The {role} weights must map states to numbers, and {quote(weights)} does not.")
    return {state: _weight_of(weight, f"The {role} weight of", state) for state, weight in weights.items()}


def _weight_of(value: object, what: str, which: object) -> Fraction:
    try:
        return read_weight(value)
    except InputError as error:
        raise InputError(f"{what} {quote(which)}: {error}") from None
