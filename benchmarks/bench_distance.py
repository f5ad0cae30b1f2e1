"""The distance against brute force, on all 2,097,151 binary words of up to 20 symbols.

Brute force here is the strongest kind: batched, in the same precision, and weighing each prefix once.
Both are timed from the finished models, best of several runs, and must give the same distance. Formulas
are uniform random 3-SAT with 4.55 clauses a variable, beside NumPy trying every assignment.
"""

import math
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import torch

from benchmarks.harness import Row, best_seconds, duration
from nfa_relu.weighted import WFA, distance, save_model, train_language_model
from nfa_relu.weighted.forward import arrays_of
from nfa_relu.weighted.reduction import Reduction
from tests.weighted.models import random_formula, random_pfa, random_wfa, split_states

LENGTH = 20
BATCH = 2**12


def stepper(model):
    """The start, and a function from states to their words' weights and their children."""
    if isinstance(model, WFA):
        source, symbol, target, weight, start, stop = arrays_of(model)
        matrix = np.zeros((len(start), 2, len(start)))
        matrix[source, symbol, target] = weight
        matrix, start, stop = map(torch.as_tensor, (matrix.reshape(len(start), -1), start, stop))
        return start[None], lambda v, is_last: (v @ stop, v if is_last else (v @ matrix).view(-1, len(stop)))
    network = model.in_doubles(torch.device("cpu"))

    def step(states, is_last):
        masses = states[:, -1:] * network.head(states).softmax(1)
        if not is_last:
            cells = network.cell.step(
                states[:, :-1].repeat_interleave(2, 0), torch.arange(2).repeat(len(states))
            )
            states = torch.cat([cells, masses[:, :2].reshape(-1, 1)], 1)
        return masses[:, 2], states

    return torch.nn.functional.pad(network.cell.start, (0, 1), value=1)[None], step


def brute_force(first, second):
    (a, step_a), (b, step_b) = stepper(first), stepper(second)
    waiting, largest = [(0, a, b)], 0.0
    while waiting:
        depth, a, b = waiting.pop()
        (weights_a, a), (weights_b, b) = step_a(a, depth == LENGTH), step_b(b, depth == LENGTH)
        largest = max(largest, float((weights_a - weights_b).abs().max()))
        if depth < LENGTH:
            waiting += [(depth + 1, *pair) for pair in zip(a.split(BATCH), b.split(BATCH), strict=True)]
    return largest


def pairs():
    pfa = random_pfa(10, 11, stop=0.1)
    yield "two PFAs of 10 states", pfa, random_pfa(10, 12, stop=0.1)
    yield "two PFAs of 100 states", random_pfa(100, 13, density=0.05), random_pfa(100, 14, density=0.05)
    yield "a PFA of 10 states and one 10⁻⁶ away", pfa, random_pfa(10, 11, stop=0.1, nudge=1e-6)
    yield "a PFA of 10 states and an equal one of 20", pfa, split_states(pfa)
    for size in (3, 10, 30):
        yield f"two signed WFAs of {size} states", random_wfa(size, 15), random_wfa(size, 16)
    relu, gru = (train_language_model(pfa, "cpu", cell=cell, epochs=20) for cell in ("first-relu", "gru"))
    yield "a PFA and the ReLU network trained on it", pfa, relu
    yield "that ReLU network and a GRU trained alike", relu, gru


def most_satisfied(formula):
    numbers = np.arange(2 ** len(formula.names), dtype=np.uint32)
    bits = [(numbers >> place) % 2 == 1 for place in range(len(formula.names))]
    counts = np.zeros(len(numbers), np.uint8)
    for clause in formula.clauses:
        counts += np.logical_or.reduce([bits[v - 1] if v > 0 else ~bits[-v - 1] for v in clause])
    return int(counts.max())


def distance_row(name, first, second):
    found, wanted = [], []
    ours = best_seconds(lambda: found.append(distance(first, second, max_length=LENGTH, device="cpu")))
    theirs = best_seconds(lambda: wanted.append(brute_force(first, second)), 2)
    agree = found[0].settled and math.isclose(found[0].lower, wanted[0], rel_tol=1e-6, abs_tol=1e-15)
    return Row(
        f"Distance to length {LENGTH}: {name}",
        f"{duration(ours)}, {found[0].prefixes:,} prefixes",
        f"brute force {duration(theirs)} ({theirs / ours:,.0f}×)",
        "10×, same distance",
        agree and theirs >= 10 * ours,
    )


def formula_row(variables):
    formula, found, wanted = random_formula(variables, round(4.55 * variables), 7), [], []
    ours = best_seconds(lambda: found.append(list(Reduction(formula).search(device="cpu"))[-1]), 2)
    theirs = best_seconds(lambda: wanted.append(most_satisfied(formula)), 1)
    return Row(
        f"3-SAT by distance: {variables} variables, {len(formula.clauses)} clauses",
        duration(ours),
        f"every assignment in NumPy {duration(theirs)}",
        "same optimum",
        found[0].settled and formula.satisfied(found[0].word) == wanted[0],
    )


def rows():
    for name, first, second in pairs():
        yield distance_row(name, first, second)
    yield from map(formula_row, (20, 24))
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{name}.safetensors") for name in "ab"]
        for model, path in zip((first, second), paths, strict=True):
            save_model(model, path)
        command = [sys.executable, "-m", "nfa_relu", "distance", *paths, "--max-length", str(LENGTH)]
        seconds = best_seconds(lambda: subprocess.run(command, check=True, capture_output=True), 3)
        yield Row("`nfa-relu distance` on those two networks, with start-up", duration(seconds))
    pfa, words = random_pfa(10, 11), random_pfa(3, 1, stop=0.03).sample(20_000)
    for name, batch in (
        ("20,000 sampled words", words),
        ("100 words of 10,000 symbols", ["ab" * 5_000] * 100),
    ):
        yield Row(
            f"Word weights, 10 states: {name}", duration(best_seconds(partial(pfa.log_weights, batch), 3))
        )
