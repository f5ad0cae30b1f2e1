"""Named weighted automata to start from."""

from typing import NamedTuple

from nfa_relu.automata.nfa import Point
from nfa_relu.weighted.machine import KINDS, WFA


class Example(NamedTuple):
    title: str
    word: str
    kind: str
    moves: str  # source, symbol, target and weight; the first state starts
    final: str
    positions: dict[str, Point] | None = None


DEFAULT_EXAMPLE = "weather"

EXAMPLES = {
    "weather": Example(
        "Weather, behind walks and cinema", "wwcc", "PFA",
        "sun w sun 0.5, sun c sun 0.1, sun w rain 0.2, rain c rain 0.5, rain w rain 0.1, rain c sun 0.3",
        "sun 0.2, rain 0.1",
    ),
    "fair-coin": Example("A fair coin", "0110", "DPFA", "q 0 q 0.45, q 1 q 0.45", "q 0.1"),
    "sticky-coin": Example(
        "A coin that repeats itself", "0011", "DPFA",
        "new 0 zero 0.45, new 1 one 0.45, zero 0 zero 0.7, zero 1 one 0.2, one 1 one 0.7, one 0 zero 0.2",
        "new 0.1, zero 0.1, one 0.1", {"new": (0, 60), "zero": (190, 0), "one": (380, 110)},
    ),
    "binary-value": Example(
        "The value of a binary number", "1101", "WFA", "p 0 p 1, p 1 p 1, p 1 q 1, q 0 q 2, q 1 q 2", "q 1"
    ),
    "a-minus-b": Example(
        "Count of a less count of b", "abbab", "WFA",
        "p a p 1, p b p 1, p a q 1, p b q -1, q a q 1, q b q 1", "q 1",
    ),
}  # fmt: skip


def weighted_example(name: str) -> WFA:
    entry = EXAMPLES[name]
    moves = [move.split() for move in entry.moves.split(",")]
    states, alphabet = (list(dict.fromkeys(move[part] for move in moves)) for part in (0, 1))
    final = dict(pair.split() for pair in entry.final.split(","))
    return KINDS[entry.kind](states, alphabet, moves, {states[0]: 1}, final, entry.positions)
