"""The Tomita languages from labelled words: `learn` with its defaults, beside AALpy's RPNI and EDSM.

A sample is 200 distinct words of uniform length up to 15. A run counts when `compare` finds the learned
language equal to the target's. Times are in Python, except in the last row, which starts the command.
"""

import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Row, best_seconds, duration
from benchmarks.learners import Problem, equals, listed, ours, peers
from benchmarks.samples import uniform_sample
from nfa_relu import example, load
from nfa_relu.training.samples import with_wrong_labels


def tomita_problems(seeds: range, noise: float) -> list[Problem]:
    return [
        Problem(
            with_wrong_labels(uniform_sample(nfa, 200, seed), noise, random.Random(seed)), seed, equals(nfa)
        )
        for nfa in (example(f"tomita{number}") for number in range(1, 8))
        for seed in seeds
    ]


def rows() -> Iterator[Row]:
    clean = tomita_problems(range(1000, 1010), 0)
    tally = ours(clean)
    met = tally.right == len(clean) and max(tally.seconds) < 5
    yield Row("Tomita 1–7, 10 seeds: exact", str(tally), listed(peers(clean, 10)), "all, under 5 s each", met)

    noisy = tomita_problems(range(2000, 2010), 0.02)
    tally = ours(noisy)
    work = "Tomita 1–7 with 2% wrong labels, 10 seeds: exact"
    yield Row(work, str(tally), listed(peers(noisy, 10)), "90%", tally.right >= 0.9 * len(noisy))

    with tempfile.TemporaryDirectory() as folder:
        table, output = Path(folder, "words.tsv"), Path(folder, "learned.json")
        table.write_text("".join(f"{''.join(word)}\t{label:d}\n" for word, label in clean[-1].examples))
        command = [sys.executable, "-m", "nfa_relu", "learn", table, "-o", output]
        seconds = best_seconds(lambda: subprocess.run(command, check=True, capture_output=True), 2)
        met = seconds < 5 and clean[-1].is_right(load(output))
    yield Row("`nfa-relu learn` on Tomita 7, start to exit", duration(seconds), "", "exact, under 5 s", met)
