"""Batch acceptance on the GPU beside two CPU cores. Needs only torch, NumPy and networkx."""

from collections.abc import Iterator

import torch

from benchmarks import shapes
from benchmarks.harness import SEED, Row, best_seconds, duration
from nfa_relu import ReluNetwork
from nfa_relu.network.device import choose_device, describe_device


def rows() -> Iterator[Row]:
    work, device = "A million words at 256 states", choose_device("auto")
    if device.type == "cpu":
        yield Row(work, "not measured: no GPU", "", "10× two CPU cores")
        return
    torch.set_num_threads(2)
    nfa = shapes.dense(256, 4, SEED)
    words = shapes.words(nfa, 10**6, 56, 72, SEED)
    assert torch.equal(ReluNetwork(nfa, device).accepts(words).cpu(), ReluNetwork(nfa, "cpu").accepts(words))
    on_gpu = best_seconds(lambda: ReluNetwork(nfa, device).accepts(words).cpu(), 3)
    ratio = best_seconds(lambda: ReluNetwork(nfa, "cpu").accepts(words), 2) / on_gpu
    yield Row(
        f"{work}, {describe_device(device)}",
        duration(on_gpu),
        f"{ratio:.1f}× two CPU cores",
        "10×",
        ratio >= 10,
    )
