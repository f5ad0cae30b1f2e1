"""Random NFAs from labelled words: `learn` with its defaults, beside AALpy's RPNI and EDSM.

The targets come from `random_nfa` with 6, 7 and 8 states over two symbols, which skips trivial languages;
every other one has no ε-moves. A sample is 1,000 distinct words of uniform length up to 15. A run counts
when `compare` finds the learned language equal to the target's.
"""

from collections.abc import Iterator

from benchmarks.harness import Row
from benchmarks.learners import Problem, equals, listed, ours, peers
from benchmarks.samples import uniform_sample
from nfa_relu import random_nfa

SEEDS = range(3000, 3018)


def rows() -> Iterator[Row]:
    problems = []
    for seed in SEEDS:
        target = random_nfa(6 + seed % 3, "ab", seed=seed, epsilon=0.3 * (seed % 2))
        problems.append(Problem(uniform_sample(target, 1000, seed), seed, equals(target)))
    tally, others = ours(problems), peers(problems, 20)
    work, best = "Random NFAs of 6–8 states, 1,000 words: exact", max(peer.right for peer in others.values())
    yield Row(work, str(tally), listed(others), "70%", tally.right >= 0.7 * len(problems))
    ratio = f"{tally.right} against {best}"
    yield Row("The same, against the better peer", ratio, "", "twice as often", tally.right >= 2 * best)
