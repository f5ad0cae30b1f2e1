"""Named automata to start from."""

from typing import NamedTuple

from nfa_relu.automata.nfa import EPSILON, NFA
from nfa_relu.errors import InputError, quote


class Example(NamedTuple):
    title: str
    description: str
    word: str
    moves: str  # "0ab1" is q0 → q1 on a and on b
    accepting: str
    initial: str = "0"
    unused_symbols: str = ""


DEFAULT_EXAMPLE = "ends-with-abb"

EXAMPLES = {
    "ends-with-abb": Example(
        "Ends with abb", "Waits in q0, and guesses at each a that the ending has begun.",
        "ababb", "0ab0 0a1 1b2 2b3", "3",
    ),
    "third-from-end": Example(
        "Third from the end is a", "Four neurons do what takes a DFA eight states.",
        "aab", "0ab0 0a1 1ab2 2ab3", "3",
    ),
    "a-b-c": Example(
        "a*b*c* with ε-moves", "A chain of ε-moves, so the closure takes two rounds.",
        "aabc", "0a0 0ε1 1b1 1ε2 2c2", "2",
    ),
    "many-paths": Example(
        "a*aa*, many paths", "Any a can be the one that crosses over, so n letters have n accepting paths.",
        "aaa", "0a0 0a1 1a1", "1",
    ),
    "contains-aba": Example(
        "Contains aba", "Guesses where the pattern starts, then stays accepting.",
        "bababb", "0ab0 0a1 1b2 2a3 3ab3", "3",
    ),
    "two-or-three": Example(
        "Length divisible by 2 or 3", "Two start states run two counters side by side.",
        "aaaaaaaaa", "0a1 1a0 2a3 3a4 4a2", "02", initial="02",
    ),
    "epsilon-cycle": Example(
        "A cycle of ε-moves", "Words that end with c. The closure goes round a cycle and still stops.",
        "abc", "0ε1 1ε2 2ε0 0a0 1b1 2c3 3ε0", "3",
    ),
    "multiples-of-three": Example(
        "Binary multiples of 3", "A DFA whose state is the remainder: exactly one neuron is on.",
        "10010", "000 011 102 110 201 212", "0",
    ),
    "two-zeros-one-one": Example(
        "At least two 0s, at most one 1", "Two counters in one DFA, a common homework exercise.",
        "0100", "001 102 202 304 405 505 013 114 215", "25",
    ),
    "tomita1": Example("Tomita 1", "Only 1s.", "1111", "010", "0", unused_symbols="0"),
    "tomita2": Example("Tomita 2", "10 repeated.", "101010", "011 100", "0"),
    "tomita3": Example(
        "Tomita 3", "No odd run of 0s comes anywhere after an odd run of 1s.",
        "0100110", "000 011 110 102 203 302 313", "013",
    ),
    "tomita4": Example("Tomita 4", "Never three 0s in a row.", "100100", "001 102 010 110 210", "012"),
    "tomita5": Example(
        "Tomita 5", "An even number of 0s and an even number of 1s.",
        "011011", "001 100 203 302 012 210 113 311", "0",
    ),
    "tomita6": Example(
        "Tomita 6", "The counts of 0s and 1s differ by a multiple of 3.",
        "01000", "001 102 200 012 211 110", "0",
    ),
    "tomita7": Example(
        "Tomita 7", "At most four blocks: 0*1*0*1*.", "001101", "000 011 111 102 202 213 313", "0123"
    ),
}  # fmt: skip


def example(name: str) -> NFA:
    """One of `EXAMPLES`, by name."""
    entry = EXAMPLES.get(str(name).lower())
    if entry is None:
        raise InputError(f"There is no example named {quote(name)}. Choose from {', '.join(EXAMPLES)}.")
    moves = [
        (f"q{move[0]}", symbol.replace("ε", EPSILON), f"q{move[-1]}")
        for move in entry.moves.split()
        for symbol in move[1:-1]
    ]
    return NFA(
        states=sorted({state for source, _, target in moves for state in (source, target)}),
        alphabet=sorted({symbol for _, symbol, _ in moves}.union(entry.unused_symbols) - {EPSILON}),
        transitions=moves,
        initial=[f"q{digit}" for digit in entry.initial],
        accepting=[f"q{digit}" for digit in entry.accepting],
    )
