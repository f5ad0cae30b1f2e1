"""What every benchmark shares. A benchmark is a module with `rows()`, which yields `Row`s."""

import os
import time
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import NamedTuple

# The date, so that no run sees the inputs that the code was tuned on.
SEED = date.today().toordinal()


class Row(NamedTuple):
    work: str
    ours: str
    peers: str = ""
    target: str = ""
    met: bool | None = None


def best_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The fastest of several runs, which is the one least disturbed by the rest of the machine."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def data_files(pattern: str) -> list[Path]:
    """Other people's files (Mata automata, FLaRe tables) under the folder given with --data."""
    folder = os.environ.get("NFA_RELU_BENCHMARK_DATA")
    return sorted(Path(folder).rglob(pattern)) if folder else []
