"""Seeded models, and a judge that shares no code with the package."""

import random
from itertools import product

import numpy as np
import torch

from nfa_relu.weighted import PFA, WFA
from nfa_relu.weighted.cnf import Formula


def random_pfa(states, seed, alphabet="ab", stop=0.2, density=1.0, nudge=0.0):
    """`nudge` moves every weight a little, to make a close neighbour of the same seed's PFA."""
    rng = np.random.default_rng(seed)
    table = rng.random((states, len(alphabet), states)) ** 3 * (
        rng.random((states, len(alphabet), states)) < density
    )
    table[np.arange(states), 0, (np.arange(states) + 1) % states] += 0.1
    stops = stop * (0.5 + rng.random(states))
    table *= 1 + nudge * rng.standard_normal(table.shape)
    table *= ((1 - stops) / table.sum((1, 2)))[:, None, None]
    return _machine(PFA, alphabet, table, np.eye(states)[0], stops)


def random_wfa(states, seed, alphabet="ab"):
    """With signs, cancellation, and weights that may grow."""
    rng = np.random.default_rng(seed)
    table = rng.integers(-3, 4, (states, len(alphabet), states)) / rng.choice([2, 5, 10, 30])
    return _machine(WFA, alphabet, table, rng.choice([-1, 0.5, 2], states), rng.integers(-2, 3, states))


def _machine(kind, alphabet, table, start, stop):
    names = [f"q{number}" for number in range(len(start))]
    moves = [(names[i], alphabet[a], names[j], table[i, a, j]) for i, a, j in np.argwhere(table)]
    return kind(
        names, alphabet, moves, dict(zip(names, start, strict=True)), dict(zip(names, stop, strict=True))
    )


def split_states(machine):
    """Another machine for the same weights: each state in two, entered a third and two thirds of the time."""
    shares = {"'": 1, '"': 2}
    return type(machine)(
        [state + mark for state in machine.states for mark in shares],
        machine.alphabet,
        [
            (source + before, symbol, target + mark, weight * share / 3)
            for (source, symbol, target), weight in machine.moves.items()
            for before in shares
            for mark, share in shares.items()
        ],
        {
            state + mark: w * share / 3
            for state, w in machine.initial.items()
            for mark, share in shares.items()
        },
        {state + mark: weight for state, weight in machine.final.items() for mark in shares},
    )


def all_words(alphabet, longest):
    return [word for length in range(longest + 1) for word in product(alphabet, repeat=length)]


def judge(model, words):
    """Word by word for an automaton; for a network, by the pass over whole words that training uses."""
    known = [set(word) <= set(model.alphabet) for word in words]
    if isinstance(model, WFA):
        place = model.states.index
        matrices = {symbol: np.zeros((len(model.states),) * 2) for symbol in model.alphabet}
        for (source, symbol, target), weight in model.moves.items():
            matrices[symbol][place(source), place(target)] = weight
        start, stop = ([float(part.get(s, 0)) for s in model.states] for part in (model.initial, model.final))
        return np.array(
            [
                np.linalg.multi_dot([np.array(start), *map(matrices.get, word), np.array(stop)])
                if ok
                else 0.0
                for word, ok in zip(words, known, strict=True)
            ]
        )
    words = [word if ok else () for word, ok in zip(words, known, strict=True)]
    with torch.no_grad():
        chances = model.in_doubles()(model.encode(words)[0]).softmax(2).cpu().numpy()
    columns = [[*map(model.alphabet.index, word), len(model.alphabet)] for word in words]
    return np.array([c[range(len(a)), a].prod() for c, a in zip(chances, columns, strict=True)]) * known


def formula(variables, clauses):
    return Formula(tuple(f"x{n + 1}" for n in range(variables)), tuple(map(tuple, clauses)))


def random_formula(variables, clauses, seed):
    rng = random.Random(seed)
    chosen = [rng.sample(range(1, variables + 1), 3) for _ in range(clauses)]
    return formula(variables, [[rng.choice([v, -v]) for v in clause] for clause in chosen])
