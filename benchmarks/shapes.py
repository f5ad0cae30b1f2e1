"""Automata and words of the shapes that are hard in different ways."""

import random

from nfa_relu import NFA, random_nfa


def alphabet(size: int) -> list[str]:
    return [chr(code) for code in [*range(97, 123), *range(0x100, 0x200)][:size]]


def dense(states: int, symbols: int, seed: int, epsilon: float = 0.3) -> NFA:
    """The paper's kind: more than half of the states are active."""
    return random_nfa(states, alphabet(symbols), seed=seed, epsilon=epsilon, allow_trivial=states > 1024)


def dfa(states: int, symbols: int, seed: int, missing: float = 0.0) -> NFA:
    """With moves missing, words die early."""
    rng, names, letters = random.Random(seed), [f"q{i}" for i in range(states)], alphabet(symbols)
    moves = [
        (p, a, rng.choice(names)) for p in names for a in letters if p == "q0" or rng.random() >= missing
    ]
    return NFA(names, letters, moves, ["q0"], rng.sample(names, states // 2))


def with_hub(nfa: NFA) -> NFA:
    """Every state also moves to the first, which also moves to every tenth."""
    hub, (a, b) = nfa.states[0], nfa.alphabet[:2]
    moves = [(state, a, hub) for state in nfa.states] + [(hub, b, state) for state in nfa.states[::10]]
    return nfa.replace(transitions=[*nfa.transitions, *moves])


def with_chains(nfa: NFA, length: int) -> NFA:
    """The first half of the states joined by ε-chains."""
    names = nfa.states[: len(nfa.states) // 2]
    moves = [(names[i - 1], "", names[i]) for i in range(len(names)) if i % length]
    return nfa.replace(transitions=[*nfa.transitions, *moves])


def words(nfa: NFA, count: int, shortest: int, longest: int, seed: int) -> list[str] | list[list[str]]:
    """Strings where the symbols are single characters, and lists of symbols otherwise."""
    rng = random.Random(seed)
    pool = rng.choices(nfa.alphabet, k=longest + 100_000)
    text = "".join(pool) if all(len(symbol) == 1 for symbol in nfa.alphabet) else pool
    return [text[(at := rng.randrange(100_000)) : at + rng.randint(shortest, longest)] for _ in range(count)]
