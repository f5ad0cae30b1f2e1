"""Random NFAs from labelled words: `learn` with its defaults, beside AALpy's RPNI and EDSM.

The targets come from `random_nfa` with 6, 7 and 8 states over two symbols, which skips trivial languages;
every other one has no ε-moves. A sample is 1,000 distinct words of uniform length up to 15. A run counts
when `compare` finds the learned language equal to the target's. Many draws have a small minimal DFA, which
is the peers' home ground, so the draws that do not are also shown apart.
"""

from collections.abc import Iterable, Iterator
from itertools import count, islice

from benchmarks.harness import SEED, Row
from benchmarks.learners import Problem, Tally, equals, listed, ours, peers
from benchmarks.samples import uniform_sample
from nfa_relu import NFA, random_nfa
from nfa_relu.automata.transform import minimise

RUNS = 15


def _rows(kind: str, tally: Tally, others: dict[str, Tally]) -> Iterator[Row]:
    best = max(peer.right for peer in others.values())
    yield Row(f"{kind}: exact", str(tally), listed(others), "70%", tally.right >= 0.7 * len(tally.seconds))
    ratio = f"{tally.right} against {best}"
    yield Row("The same, against the better peer", ratio, "", "twice as often", tally.right >= 2 * best)


def _targets(seeds: Iterable[int]) -> Iterator[tuple[int, NFA]]:
    return ((seed, random_nfa(6 + seed % 3, "ab", seed=seed, epsilon=0.3 * (seed % 2))) for seed in seeds)


def _needs_nondeterminism(nfa: NFA) -> bool:
    return len(minimise(nfa).states) >= 2 * len(nfa.states)


def rows() -> Iterator[Row]:
    kinds = {
        "Random NFAs of 6–8 states, 1,000 words": _targets(count(SEED)),
        "Those whose minimal DFA has twice the states or more": (
            (seed, nfa) for seed, nfa in _targets(count(2 * SEED)) if _needs_nondeterminism(nfa)
        ),
    }
    for kind, targets in kinds.items():
        problems = [
            Problem(uniform_sample(nfa, 1000, seed), seed, equals(nfa)) for seed, nfa in islice(targets, RUNS)
        ]
        yield from _rows(kind, ours(problems), peers(problems, 20))
