"""Seeded random automata and words."""

import random
import string
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from nfa_relu.automata.nfa import EPSILON, MAX_STATES, MAX_TRANSITIONS, NFA
from nfa_relu.errors import InputError, check_limit

_ATTEMPTS = 200


class Setting(NamedTuple):
    states: int
    alphabet: str
    longest_word: int


PAPER_SETTINGS = (Setting(6, "ab", 10), Setting(10, "abcd", 15))


def letters(count: int) -> str:
    return string.ascii_lowercase[:count]


def random_words(
    alphabet: Sequence[str], count: int, shortest: int, longest: int, rng: random.Random
) -> list[tuple[str, ...]]:
    """Words of uniform length, then uniform symbols."""
    if not alphabet:
        return [()] * count
    return [tuple(rng.choices(alphabet, k=rng.randint(shortest, longest))) for _ in range(count)]


def random_nfa(
    states: int = 6,
    alphabet: Iterable[str] = "ab",
    *,
    seed: int = 0,
    most_targets: int = 2,
    epsilon: float = 0.3,
    accepting: int = 1,
    epsilon_per_pair: bool = False,
    allow_trivial: bool = False,
) -> NFA:
    """An automaton in which each state has 1 to `most_targets` moves on each symbol.

    `epsilon` is the chance that a state has ε-moves or, with `epsilon_per_pair`, that a pair of states
    has one. Draws that accept nearly all words or nearly none are skipped, unless `allow_trivial`.
    """
    symbols = list(alphabet)
    if states < 1 or most_targets < 1:
        raise InputError("A random automaton needs at least one state, and one target for each move.")
    if not 0 <= accepting <= states:
        raise InputError(f"{accepting} of {states} states cannot be accepting.")
    if not 0 <= epsilon <= 1:
        raise InputError(f"The chance of an ε-move lies between 0 and 1, and {epsilon} does not.")
    check_limit(states, MAX_STATES, "states")
    most_targets = min(most_targets, states)
    most_moves = states * (len(symbols) * most_targets + (states if epsilon_per_pair else most_targets))
    check_limit(most_moves, MAX_TRANSITIONS, "possible transitions")
    rng = random.Random(seed)
    names = [f"q{number}" for number in range(states)]

    def targets(symbol: str) -> list[str]:
        if symbol == EPSILON and epsilon_per_pair:
            return [name for name in names if rng.random() < epsilon]
        if symbol == EPSILON and rng.random() >= epsilon:
            return []
        return rng.sample(names, rng.randint(1, most_targets))

    for _ in range(max(3, min(_ATTEMPTS, 100_000 // most_moves))):
        moves = [(p, a, q) for p in names for a in (*symbols, EPSILON) for q in targets(a) if a or p != q]
        nfa = NFA(names, symbols, moves, names[:1], rng.sample(names, accepting))
        if allow_trivial or _is_interesting(nfa, rng):
            return nfa
    raise InputError(
        "These settings gave only trivial languages (nearly all words, or nearly none). "
        "Change the number of states, targets or accepting states, or allow trivial languages."
    )


def _is_interesting(nfa: NFA, rng: random.Random) -> bool:
    """Both verdicts are common, also on long words, and the minimal DFA is not tiny."""
    size = len(nfa.states)
    longest = max(10, 3 * size.bit_length())
    words = random_words(nfa.alphabet, 100, longest // 2, longest, rng)
    if not 15 <= sum(map(nfa.accepts, words)) <= 85:
        return False
    # Prefixes that some suffix tells apart are distinct states of the minimal DFA.
    suffixes = [(), *random_words(nfa.alphabet, 9, 1, 3, rng)]
    prefixes = [(), *random_words(nfa.alphabet, 19, 1, longest, rng)]
    behaviours = {tuple(nfa.accepts(prefix + suffix) for suffix in suffixes) for prefix in prefixes}
    return len(behaviours) >= min(size, 4)
