"""Labelled samples to learn from, and some of FLaRe's regular languages rebuilt from their definitions."""

import random
from itertools import product

from nfa_relu import NFA
from nfa_relu.automata.generator import random_words
from nfa_relu.training.samples import Labelled, edited, labelled


def uniform_sample(nfa: NFA, count: int, seed: int, longest: int = 15) -> list[Labelled]:
    """`count` distinct words of uniform length."""
    rng = random.Random(seed)
    words: dict[tuple[str, ...], None] = {}
    while len(words) < count:
        words.update(dict.fromkeys(random_words(nfa.alphabet, count - len(words), 0, longest, rng)))
    return labelled(nfa, list(words))


def flare_sample(dfa: NFA, count: int, longest: int, seed: int) -> list[Labelled]:
    """Half accepted words of uniform length; the others are uniform words and edited accepted ones."""
    rng = random.Random(seed)
    leaving = {state: [(a, q) for p, a, q in dfa.transitions if p == state] for state in dfa.states}
    # mass[n][p]: the chance that a walk from p, choosing evenly among moves and stopping, takes n steps
    choices = {state: max(1, len(leaving[state]) + (state in dfa.accepting)) for state in dfa.states}
    mass = [{state: (state in dfa.accepting) / choices[state] for state in dfa.states}]
    for _ in range(longest):
        row = {p: sum(mass[-1][q] for _, q in leaving[p]) / choices[p] for p in dfa.states}
        mass.append({state: value / (max(row.values()) or 1) for state, value in row.items()})
    lengths = [length for length, row in enumerate(mass) if row[dfa.initial[0]]]

    def accepted() -> tuple[str, ...]:
        state, word = dfa.initial[0], []
        for left in reversed(range(rng.choice(lengths))):
            [(symbol, state)] = rng.choices(leaving[state], [mass[left][q] for _, q in leaving[state]])
            word.append(symbol)
        return tuple(word)

    def rejected() -> tuple[str, ...]:
        while True:
            if rng.random() < 0.5:
                [word] = random_words(dfa.alphabet, 1, 0, longest, rng)
            else:
                word = edited(accepted(), dfa.alphabet, rng)
                while rng.random() < 0.5:
                    word = edited(word, dfa.alphabet, rng)
            if len(word) <= longest and not dfa.accepts(word):
                return word

    return [(accepted(), True) if rng.random() < 0.5 else (rejected(), False) for _ in range(count)]


def _dfa(moves: list[tuple[object, object, object]], start: object, accepting: list[object]) -> NFA:
    rows = [tuple(map(str, move)) for move in moves]
    states = {state for source, _, target in rows for state in (source, target)}
    return NFA(states, {row[1] for row in rows}, rows, [str(start)], map(str, accepting))


def flare_languages() -> dict[str, NFA]:
    digits = range(5)
    operations = {"+": int.__add__, "-": int.__sub__, "*": int.__mul__}
    arithmetic: list[tuple[object, object, object]] = []
    for x in digits:
        arithmetic += [("start", x, x), (x, "=", f"{x}="), (f"{x}=", x, "end")]
        for sign, apply in operations.items():
            arithmetic += [(x, sign, f"{x}{sign}"), *((f"{x}{sign}", y, apply(x, y) % 5) for y in digits)]
    brackets: list[tuple[object, object, object]] = []
    for stack in ("." + "".join(kinds) for depth in range(3) for kinds in product("([", repeat=depth)):
        for opening, closing in ("()", "[]"):
            brackets += [(stack, opening, stack + opening), (stack + opening, closing, stack)]
    return {
        "modular-arithmetic-simple": _dfa(arithmetic, "start", ["end"]),
        "dyck-2-3": _dfa(brackets, ".", ["."]),
        "first": _dfa([(0, 1, 1), (1, 0, 1), (1, 1, 1)], 0, [1]),
        "repeat-01": _dfa([(0, 0, 1), (1, 1, 0)], 0, [0]),
    }
