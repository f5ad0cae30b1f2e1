"""How batch acceptance grows: ten times the words, the length or the transitions, on one core.

Memory is the peak of a process of its own, the words and torch included.
"""

import subprocess
import sys
from collections.abc import Iterator

import torch

from benchmarks import shapes
from benchmarks.harness import SEED, Row, best_seconds, duration
from nfa_relu import ReluNetwork

_MILLION = f"""
import resource, sys, time
from benchmarks import shapes
from nfa_relu import ReluNetwork
nfa = shapes.dense(256, 4, {SEED})
words = shapes.words(nfa, 10**6, 56, 72, {SEED})
start = time.perf_counter()
ReluNetwork(nfa, "cpu").accepts(words)
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(time.perf_counter() - start, peak)
"""


def seconds(make, states: int, count: int, length: int) -> float:
    nfa = make(states, 4, SEED)
    words = shapes.words(nfa, count, length * 7 // 8, length * 9 // 8, SEED)
    return best_seconds(lambda: ReluNetwork(nfa, "cpu").accepts(words), 3)


def rows() -> Iterator[Row]:
    torch.set_num_threads(1)
    for kind, make, states in (("NFA", shapes.dense, 200), ("DFA", shapes.dfa, 1200)):
        base = seconds(make, states, 10_000, 64)
        for what, sizes in {
            "words": (states, 100_000, 64),
            "length": (states, 10_000, 640),
            "transitions": (10 * states, 10_000, 64),
        }.items():
            ratio = seconds(make, *sizes) / base
            yield Row(
                f"{kind} of {states:,} states, ten times the {what}",
                f"{ratio:.1f}× the time",
                "",
                "12×",
                ratio <= 12,
            )
    elapsed, peak = map(float, subprocess.check_output([sys.executable, "-c", _MILLION]).split())
    yield Row(
        "A million words at 256 states", f"{duration(elapsed)}, {peak / 1e9:.2f} GB", "", "2 GB", peak < 2e9
    )
