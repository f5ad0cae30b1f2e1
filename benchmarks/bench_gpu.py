"""The GPU's checks, with TF32 on, and its timings. Needs only torch, NumPy and networkx."""

from collections.abc import Iterator

import torch

from benchmarks import shapes
from benchmarks.device_checks import CHECKS
from benchmarks.harness import SEED, Row, best_seconds, duration
from benchmarks.samples import uniform_sample
from nfa_relu import ReluNetwork, random_nfa
from nfa_relu.network.device import choose_device, describe_device
from nfa_relu.training.evidence import Evidence
from nfa_relu.training.restarts import Plan, Restarts


def acceptance_row(device: torch.device) -> Row:
    nfa = shapes.dense(256, 4, SEED)
    words = shapes.words(nfa, 10**6, 56, 72, SEED)
    assert torch.equal(ReluNetwork(nfa, device).accepts(words).cpu(), ReluNetwork(nfa, "cpu").accepts(words))
    ours = best_seconds(lambda: ReluNetwork(nfa, device).accepts(words).cpu(), 3)
    ratio = best_seconds(lambda: ReluNetwork(nfa, "cpu").accepts(words), 2) / ours
    return Row(
        "A million words at 256 states", duration(ours), f"{ratio:.1f}× two CPU cores", "10×", ratio >= 10
    )


def restarts_row(device: torch.device) -> Row:
    evidence = Evidence(uniform_sample(random_nfa(seed=SEED), 1000, SEED), "ab")
    few, many = (
        best_seconds(lambda count=count: list(Restarts(evidence, Plan(16, count, 200), 0, device).train()), 3)
        for count in (8, 256)
    )
    return Row("256 restarts", duration(many), f"8 restarts {duration(few)}", "2× at most", many <= 2 * few)


def rows() -> Iterator[Row]:
    device = choose_device()
    if device.type == "cpu":
        yield Row("Checks and timings on a GPU", "not measured: no GPU")
        return
    torch.set_num_threads(2)
    torch.set_float32_matmul_precision("high")
    for check in CHECKS:
        check(device)
        yield Row(check.__name__.replace("_", " ").capitalize(), describe_device(device), met=True)
    yield acceptance_row(device)
    yield restarts_row(device)
