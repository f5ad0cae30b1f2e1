"""L* extraction from a GRU, everything at its default, on one thread.

Exactness: each Tomita language from five seeds, and other automata of up to ten states: seeded random
DFAs and NFAs, and counters and locks, which are the hard cases for an RNN. Times include training.

Speed: AALpy's L* on the same trained networks. It gets a whole word in one call of the network, which
is its fastest way to ask one word at a time, and tests each hypothesis on the same 1,000 sampled words
as ours, stopping at the first that differs. Ours also walks the partition. Both stop at 10 s. The last
row times the command on a saved network against a script that does the same with AALpy, imports
included.
"""

import inspect
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
import torch

from benchmarks.harness import Row, best_seconds, duration
from nfa_relu import NFA, compare, example, random_nfa
from nfa_relu.extraction import extract, train_recogniser
from nfa_relu.extraction.tables import Table


def aalpy_lstar(network):
    import contextlib
    import time

    import numpy as np
    import torch
    from aalpy import SUL, Oracle, run_Lstar

    from nfa_relu.extraction.origin import Origin

    deadline = time.perf_counter() + 10
    words = Origin.of(network).words(1000, np.random.default_rng(0)).listed()

    class Network(SUL):
        pre = post = step = None

        @torch.no_grad()
        def query(self, word):
            if time.perf_counter() > deadline:
                raise TimeoutError
            verdicts = (network(torch.tensor([word], dtype=torch.long))[0, :, 0] > 0).tolist()
            return verdicts[1:] or verdicts

    class Sample(Oracle):
        def find_cex(self, hypothesis):
            for word in filter(None, words):
                guesses = hypothesis.execute_sequence(hypothesis.initial_state, word)
                for length, (guess, answer) in enumerate(zip(guesses, self.sul.query(word), strict=True), 1):
                    if guess != answer:
                        return word[:length]
            return None

    alphabet, sul = list(range(len(network.alphabet))), Network()
    with contextlib.suppress(TimeoutError):
        run_Lstar(alphabet, sul, Sample(alphabet, sul), "dfa", print_level=0)


def _dfa(moves, accepting):
    return Table(np.array(moves), np.array(accepting)).minimal("abcd"[: len(moves[0])])


def _random_dfa(states, symbols, seed):
    rng = random.Random(seed)
    while True:
        moves = [[rng.randrange(states) for _ in range(symbols)] for _ in range(states)]
        dfa = _dfa(moves, [rng.random() < 0.5 for _ in range(states)])
        if len(dfa.states) == states:
            return dfa


def _families():
    tomita = [(example(f"tomita{number}"), seed) for number in range(1, 8) for seed in range(5)]
    sizes = [(6, 2), (6, 4), (8, 2), (8, 3), (9, 3), (10, 2), (10, 2), (10, 2), (10, 3), (10, 4)]
    hard = [
        _dfa([[(i + 1) % 9, i] for i in range(9)], [i == 0 for i in range(9)]),
        _dfa([[(i + 1) % 8, (i - 1) % 8] for i in range(8)], [i == 0 for i in range(8)]),
        _dfa([[2 * i % 9, (2 * i + 1) % 9] for i in range(9)], [i == 0 for i in range(9)]),
        NFA.from_regex("baabbaba"),
        NFA.from_regex("(a|b|c)*abcacba(a|b|c)*"),
    ]
    return {
        "Tomita 1 to 7, five seeds": tomita,
        "Random DFAs, 6 to 10 states": [(_random_dfa(*size, 100 + i), i) for i, size in enumerate(sizes)],
        "Random NFAs, 6 to 10 states": [(random_nfa(6 + i, "ab", seed=100 + i), i) for i in range(5)],
        "Counters and locks, 8 to 10 states": [(nfa, i) for i, nfa in enumerate(hard)],
        "Up and down modulo ten": [
            (_dfa([[(i + 1) % 10, (i - 1) % 10] for i in range(10)], np.arange(10) == 0), 0)
        ],
    }


def _command_row(network):
    script = inspect.getsource(aalpy_lstar) + (
        "\nimport sys, torch\nfrom nfa_relu.extraction import Recogniser\ntorch.set_num_threads(1)\n"
        "aalpy_lstar(Recogniser.load(sys.argv[1], 'cpu'))"
    )
    with tempfile.TemporaryDirectory() as folder:
        network.save(path := Path(folder) / "network.safetensors")
        ours, peer = (
            best_seconds(
                lambda line=line: subprocess.run([sys.executable, *line], check=True, capture_output=True), 3
            )
            for line in (["-m", "nfa_relu", "extract", path, "--device", "cpu"], ["-c", script, path])
        )
    return Row(
        "The command on a saved network; ours also judges the result",
        duration(ours),
        f"AALpy {duration(peer)}",
    )


def rows():
    torch.set_num_threads(1)
    extract(first := train_recogniser(example("tomita3"), "cpu"))  # imports
    for name, cases in _families().items():
        exact, totals, ours, peers = 0, [], [], []
        for nfa, seed in cases:
            start = time.perf_counter()
            network = train_recogniser(nfa, "cpu", seed=seed)
            found = extract(network, seed=seed)
            totals.append(time.perf_counter() - start)
            exact += compare(found.dfa, nfa).verdict == "equal"
            repeats = 1 if found.seconds > 1 else 2
            ours.append(best_seconds(lambda network=network, seed=seed: extract(network, seed=seed), repeats))
            peers.append(best_seconds(lambda network=network: aalpy_lstar(network), repeats))
        needed = max(1, len(cases) - 1)
        yield Row(
            f"{name}: L* gives exactly the target",
            f"{exact} of {len(cases)}",
            "",
            f"≥ {needed}",
            exact >= needed,
        )
        times = f"median {duration(median(totals))}, slowest {duration(max(totals))}"
        yield Row(f"{name}: training and extraction", times, "", "each under 15 s", max(totals) < 15)
        ratios = [peer / own for own, peer in zip(ours, peers, strict=True)]
        yield Row(
            f"{name}: extraction, median",
            duration(median(ours)),
            f"AALpy {duration(median(peers))} ({median(ratios):.1f}×, least {min(ratios):.1f}×)",
            "≥ 5×",
            median(ratios) >= 5,
        )
    yield _command_row(first)
