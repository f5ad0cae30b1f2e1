"""Batch acceptance on one core, beside libmata and automata-lib.

Our time runs from an NFA and Python strings to verdicts, building the network included. The peers get
their automaton ready-made, and libmata its words already as lists of integers. A slow peer is timed on
the first words only, and scaled up; its verdicts on those are checked against ours.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch

from benchmarks import shapes
from benchmarks.harness import SEED, Row, best_seconds, data_files, duration
from benchmarks.peers import libmata_accepts
from nfa_relu import NFA, InputError, ReluNetwork, load
from nfa_relu.automata.interop import to_automata_lib

WORDS = 10_000


def peer_seconds(accepts: Callable[[Any], bool], words: Sequence[Any], expected: list[bool]) -> float:
    count = 4
    while True:
        start = time.perf_counter()
        verdicts = list(map(accepts, words[:count]))
        elapsed = time.perf_counter() - start
        assert verdicts == expected[:count], "a peer disagrees"
        if elapsed > 0.25 or count >= len(words):
            return elapsed * sum(map(len, words)) / sum(map(len, words[:count]))
        count *= 4


def batch_row(work: str, nfa: NFA, target: int, lengths: tuple[int, int] = (56, 72)) -> Row:
    words = shapes.words(nfa, WORDS, *lengths, SEED)
    expected = ReluNetwork(nfa, "cpu").accepts(words).tolist()
    ours = best_seconds(
        lambda: ReluNetwork(nfa, "cpu").accepts(words), 3 if len(nfa.transitions) > 5000 else 9
    )
    numbers = [[nfa.symbol_index[symbol] for symbol in word] for word in words]
    libmata = peer_seconds(libmata_accepts(nfa), numbers, expected) / ours
    automata_lib = peer_seconds(to_automata_lib(nfa).accepts_input, words, expected) / ours
    peers = f"{libmata:,.1f}× libmata, {automata_lib:,.0f}× automata-lib"
    return Row(work, duration(ours), peers, f"{target}× libmata", libmata >= target)


def mata_rows() -> Iterator[Row]:
    for path in data_files("*.mata"):
        try:
            nfa = load(path)
        except InputError:
            continue
        sizes = [len(active) for word in shapes.words(nfa, 50, 64, 64, SEED) for active in nfa.run(word)]
        active = sum(sizes) / len(sizes)
        work = f"{path.name}: {len(nfa.states):,} states, {active:.1f} active"
        yield batch_row(work, nfa, 10 if active >= 5 else 2)


def long_word_row(work: str, nfa: NFA) -> Row:
    (word,) = shapes.words(nfa, 1, 10**6, 10**6, SEED)
    ours = best_seconds(lambda: ReluNetwork(nfa, "cpu").accepts([word]), 1)
    other, part = to_automata_lib(nfa), word[: 10**6 // max(10, len(nfa.states) // 10)]
    ratio = best_seconds(lambda: other.accepts_input(part), 2) * len(word) / len(part) / ours
    return Row(
        f"One word of 10⁶ symbols, {work}", duration(ours), f"{ratio:.1f}× automata-lib", "2×", ratio >= 2
    )


def rows() -> Iterator[Row]:
    torch.set_num_threads(1)
    for states, symbols in ((6, 2), (10, 4), (24, 2), (64, 4), (256, 4), (1024, 2), (12_000, 2)):
        yield batch_row(f"{states:,} states × {symbols} symbols", shapes.dense(states, symbols, SEED), 10)
    for states, symbols in ((64, 26), (64, 100), (512, 100)):
        yield batch_row(f"{states:,} states × {symbols} symbols", shapes.dense(states, symbols, SEED), 10)
    yield batch_row("20th symbol from the end", NFA.from_regex("[ab]*a[ab]{19}"), 10)
    yield batch_row("256 × 4, lengths 0 to 400", shapes.dense(256, 4, SEED), 10, (0, 400))
    yield batch_row("2,000 states with a hub", shapes.with_hub(shapes.dense(2000, 2, SEED)), 10)
    yield batch_row("1,000 states, ε-chains of 250", shapes.with_chains(shapes.dfa(1000, 2, SEED), 250), 10)
    for symbols in (2, 100):
        yield batch_row(f"DFA, 12,000 states × {symbols} symbols", shapes.dfa(12_000, symbols, SEED), 2)
    yield batch_row("Words that die early, 3,000 states", shapes.dfa(3000, 4, SEED, missing=0.3), 2)
    yield from mata_rows()
    for states in (6, 64, 256):
        yield long_word_row(f"{states} states", shapes.dense(states, 2, SEED))
    yield long_word_row("20th from the end", NFA.from_regex("[ab]*a[ab]{19}"))
    yield long_word_row("DFA of 12,000 states", shapes.dfa(12_000, 2, SEED))
