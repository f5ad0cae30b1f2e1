"""Masked training beside a word-by-word PyTorch loop, and the paper's experiments.

An epoch of ours is timed as the Train page gets it, with the loss, both accuracies and the exact verdict.
The plain loop takes the same words, batches and weights through the same network one word at a time, with
`torch.optim.Adam`, and measures nothing. All rows but the last need only torch and NumPy.
"""

import importlib.util
import random
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterator

import torch

from benchmarks.harness import Row, best_seconds, duration
from benchmarks.samples import uniform_sample
from nfa_relu import NFA, compare, example, random_nfa
from nfa_relu.training.history import read_off
from nfa_relu.training.masked import BATCH_SIZE, GAIN, train
from nfa_relu.training.samples import Labelled, Split
from nfa_relu.training.settings import Mask, Settings
from nfa_relu.training.soft import CAP, word_losses


def plain_epoch(nfa: NFA, examples: list[Labelled], weights: torch.Tensor) -> Callable[[], None]:
    optimiser, mask = torch.optim.Adam([weights.requires_grad_()], Settings.rate), weights > 0
    start = torch.tensor([float(state in nfa.initial) for state in nfa.states])
    final = torch.tensor([GAIN * (state in nfa.accepting) for state in nfa.states])

    def epoch() -> None:
        for first in range(0, len(examples), BATCH_SIZE):
            words, labels = zip(*examples[first : first + BATCH_SIZE], strict=True)
            matrices, scores = dict(zip(nfa.alphabet, weights, strict=True)), []
            for word in words:
                active = start
                for symbol in word:
                    active = (matrices[symbol] @ active).clamp(0, CAP)
                scores.append(final @ active)
            optimiser.zero_grad()
            word_losses(torch.stack(scores), torch.tensor(labels).float()).mean().backward()
            optimiser.step()
            with torch.no_grad():
                weights.clamp_(0, 1).mul_(mask)

    return epoch


def epoch_row(states: int, alphabet: str, words: int) -> Row:
    nfa = random_nfa(states, alphabet, seed=500, epsilon=0, accepting=1 + states // 8)
    examples = uniform_sample(nfa, words + 100, 500)
    random.Random(0).shuffle(examples)
    run = train(nfa, Settings(), "cpu", Split(examples[:words], examples[words:]))
    weights = torch.tensor(next(run).weights)
    fast, slow = (
        best_seconds(lambda: next(run), 20),
        best_seconds(plain_epoch(nfa, examples[:words], weights), 3),
    )
    work = f"An epoch: {states} states, {len(alphabet)} symbols, {words:,} words"
    return Row(
        work, duration(fast), f"word by word {duration(slow)} ({slow / fast:.0f}×)", "20×", slow >= 20 * fast
    )


def language_row(mask: Mask, noise: float) -> Row:
    targets = [example(f"tomita{number}") for number in range(1, 8)]
    targets += [random_nfa(6, "ab", seed=seed) for seed in range(600, 613)]
    kept = 0
    for seed, nfa in enumerate(targets):
        [last] = deque(train(nfa, Settings(mask, noise=noise, seed=seed), "cpu"), maxlen=1)
        kept += compare(nfa, read_off(nfa, last.weights)).verdict == "equal"
    work = f"Mask {mask}, random weights, {noise:.0%} wrong labels, Tomita and 6-state NFAs: exact"
    target, met = ("all", kept == len(targets)) if mask == "exact" else ("", None)
    return Row(work, f"{kept} of {len(targets)}", "", target, met)


def rows() -> Iterator[Row]:
    for size in ((6, "ab", 200), (6, "ab", 800), (10, "abcd", 800), (32, "ab", 8000)):
        yield epoch_row(*size)
    for mask in ("exact", "decoys"):
        yield from (language_row(mask, noise) for noise in (0, 0.05))
    if all(map(importlib.util.find_spec, ("scipy", "typer", "streamlit"))):
        command = [sys.executable, "-m", "nfa_relu", "reproduce", "paper"]
        seconds = best_seconds(lambda: subprocess.run(command, check=True, capture_output=True), 1)
        yield Row("`nfa-relu reproduce paper`, start to exit", duration(seconds), "", "30 s", seconds <= 30)
