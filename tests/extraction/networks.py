"""Networks of known language, written as a user would write their own."""

from functools import cache

import torch
from hypothesis import strategies as st

from nfa_relu import NFA, example
from nfa_relu.extraction import train_recogniser


@st.composite
def dfas(draw, most=7):
    names = [f"s{i}" for i in range(draw(st.integers(1, most)))]
    alphabet = draw(st.sampled_from([["a"], ["b", "a"], ["10c", "5c", "go"]]))
    moves = [(p, a, draw(st.sampled_from(names))) for p in names for a in alphabet]
    return NFA(names, alphabet, moves, names[:1], draw(st.sets(st.sampled_from(names))))


class OneHot(torch.nn.Module):
    """A DFA as a network. `steps` lists the size of each batch that it was asked to step."""

    def __init__(self, dfa):
        super().__init__()
        self.alphabet, self.steps = dfa.alphabet, []
        self.weights = torch.zeros(len(dfa.alphabet), len(dfa.states), len(dfa.states), device="cpu")
        for source, symbol, target in zip(*dfa.edges, strict=True):
            self.weights[symbol, source, target] = 1
        self.final = torch.tensor([float(state in dfa.accepting) for state in dfa.states], device="cpu")
        self.dropout = torch.nn.Dropout(0.5)

    def start(self):
        return torch.eye(len(self.final), device="cpu")[0]

    def step(self, states, symbols):
        self.steps.append(len(symbols))
        return self.dropout(torch.einsum("wi,wij->wj", states, self.weights[symbols]))

    def accepting(self, states):
        return states @ self.final > 0.5


class Counter:
    """As many a as b: no DFA is right, so extraction can only end at a limit."""

    alphabet = "ab"

    def start(self):
        return torch.zeros(1)

    def step(self, states, symbols):
        return states + 1 - 2 * symbols[:, None]

    def accepting(self, states):
        return states[:, 0] == 0


@cache
def trained(name):
    return train_recogniser(example(name), "cpu", units=20, words=1000)
