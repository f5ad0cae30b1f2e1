"""Both strategies, and the chunking around them, against the set semantics."""

import random

import pytest
import torch
from hypothesis import given

from nfa_relu import NFA, InputError, ReluNetwork, random_nfa
from nfa_relu.automata.generator import random_words
from nfa_relu.network import batch, patterns
from nfa_relu.network.packed import packed_accepts
from nfa_relu.network.tape import encode, word_lengths
from tests.strategies import nfas

CPU = torch.device("cpu")


def chain(size):
    names = [f"q{i}" for i in range(size)]
    moves = [(names[i], "", names[i + 1]) for i in range(size - 1) if i % 100 != 99]
    moves += [(names[i], "ab"[i % 2], names[i * 7 % size]) for i in range(0, size, 41)]
    return NFA(names, "ab", moves, names[:1], names[-1:])


def hub(size):
    names = [f"q{i}" for i in range(size)]
    moves = [move for name in names[1:] for move in (("q0", "a", name), (name, "b", "q0"))]
    return NFA(names, "ab", [*moves, ("q0", "b", "q0")], ["q0"], names[1:])


CORPUS = {
    "random": lambda: random_nfa(70, "abc", seed=1),
    "exploding": lambda: NFA.from_regex("[ab]*a[ab]{18}"),
    "chain": lambda: chain(300),
    "hub": lambda: hub(700),
    "wide": lambda: random_nfa(5, [chr(0x3B1 + i) for i in range(300)], seed=2),
}


def words_for(nfa, count=200, longest=30):
    return random_words(nfa.alphabet, count, 0, longest, random.Random(0))


def check_both_strategies(nfa, words):
    wiring = ReluNetwork(nfa, CPU)._wiring()
    tape = encode(words, word_lengths(words), nfa.symbol_index)
    expected = list(map(nfa.accepts, words))
    assert packed_accepts(wiring, tape, CPU).tolist() == expected
    assert patterns.PatternTable(wiring).accepts(tape, budget_seconds=1e9).tolist() == expected
    return expected


@given(nfas(9))
def test_strategies_on_small_automata(nfa):
    check_both_strategies(nfa, [*words_for(nfa, 130, 7), ("?",), (*nfa.alphabet, "")])


@pytest.mark.parametrize("name", CORPUS)
def test_strategies_on_awkward_shapes(name, stray_tensors_fail):
    nfa = CORPUS[name]()
    assert len(set(check_both_strategies(nfa, list(map("".join, words_for(nfa)))))) == 2


def test_chunks_long_words_and_a_full_table(monkeypatch):
    monkeypatch.setattr(batch, "_CPU_WORDS", 150)
    monkeypatch.setattr(patterns, "_MAX_MEMBERS", 500)
    nfa = CORPUS["exploding"]()
    words = words_for(nfa, 400) + words_for(nfa, 6, 9000)
    random.Random(0).shuffle(words)
    assert ReluNetwork(nfa).accepts(iter(words)).tolist() == list(map(nfa.accepts, words))
    assert ReluNetwork(nfa).accepts([]).shape == (0,)


def test_running_out_of_memory_shrinks_the_chunk(monkeypatch):
    def cramped(wiring, tape, device):
        if len(tape.lengths) > room:
            raise torch.OutOfMemoryError
        return packed_accepts(wiring, tape, device)

    monkeypatch.setattr(batch, "packed_accepts", cramped)
    monkeypatch.setattr(patterns, "_MAX_CELLS", 0)
    nfa, room = CORPUS["random"](), 70
    words = words_for(nfa)
    assert ReluNetwork(nfa).accepts(words).tolist() == list(map(nfa.accepts, words))
    room = 0
    with pytest.raises(InputError, match="out of memory"):
        ReluNetwork(nfa).accepts(words)
