"""The thesis's experiment: train networks over a grid, and extract from each by every method."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from nfa_relu.automata.examples import example
from nfa_relu.extraction.extractors import extract
from nfa_relu.extraction.judging import Judge
from nfa_relu.extraction.languages import Language
from nfa_relu.extraction.settings import CELLS, SAMPLINGS, Training
from nfa_relu.extraction.training import Trainer
from nfa_relu.network.device import DeviceChoice
from nfa_relu.training.descent import DivergedError

TOMITA = tuple(f"tomita{number}" for number in range(1, 8))

METHODS: dict[str, dict[str, Any]] = {
    "L*": {"method": "lstar"},
    **{
        f"k-means {clusters}, {rule}": {"method": "kmeans", "clusters": clusters, "transitions": rule}
        for rule in ("breadth-first", "majority")
        for clusters in (5, 10, 15)
    },
    "quantisation": {"method": "quantize"},
}

Run = dict[str, Any]  # one network and its extractions, as JSON


@dataclass(frozen=True)
class Grid:
    languages: Sequence[str] = TOMITA
    cells: Sequence[str] = tuple(CELLS)
    sizes: Sequence[int] = (50, 100, 150)
    samplings: Sequence[str] = tuple(SAMPLINGS)
    methods: Sequence[str] = tuple(METHODS)
    labels: str = "prefixes"
    seeds: int = 3
    first_seed: int = 0
    words: int = 4_000
    training_seconds: float = 30.0
    extraction_seconds: float = 10.0
    max_states: int = 2_000

    def setups(self) -> list[dict[str, Any]]:
        """All that decides each run, so that a saved run is only reused for the very same setup."""
        seeds = range(self.first_seed, self.first_seed + self.seeds)
        shared = {"labels": self.labels, "words": self.words, "seconds": self.training_seconds}
        return [
            {
                "language": language,
                "training": asdict(Training(cell, units, sampling, seed=seed, **shared)),  # type: ignore[arg-type]
                "limits": {"seconds": self.extraction_seconds, "max_states": self.max_states},
                "methods": list(self.methods),
            }
            for seed, sampling, units, cell, language in itertools.product(
                seeds, self.samplings, self.sizes, self.cells, self.languages
            )
        ]


FULL = Grid()
QUICK = Grid(
    sizes=(50, 100),
    samplings=("quota",),
    methods=("L*", "k-means 10, breadth-first", "k-means 10, majority", "quantisation"),
    seeds=1,
    words=1_000,
    training_seconds=1.2,
    extraction_seconds=0.4,
    max_states=1_000,
)


def run_grid(grid: Grid, done: Sequence[Run] = (), device: DeviceChoice = None) -> Iterator[tuple[Run, bool]]:
    """Each run, and whether it is new rather than one of `done`."""
    for setup in grid.setups():
        saved = next((run for run in done if run["setup"] == setup), None)
        yield saved or _run(setup, device), saved is None


def _run(setup: Mapping[str, Any], device: DeviceChoice) -> Run:
    settings = Training(**setup["training"])
    trainer = Trainer(Language.of(example(setup["language"])), settings, device)
    try:
        *_, last = trainer
    except DivergedError:
        return {"setup": setup, "counts": False, "diverged": True, "extractions": {}}
    extractions = {}
    if last.counts:
        judge = Judge(trainer.network, settings.seed)
        for name in setup["methods"]:
            found = extract(trainer.network, seed=settings.seed, **METHODS[name], **setup["limits"])
            extractions[name] = judge.assess(found).to_json()
    return {
        "setup": setup,
        "counts": last.counts,
        "train_accuracy": last.train_accuracy,
        "test_accuracy": last.test_accuracy,
        "training_seconds": last.seconds,
        "spectral_norm": trainer.network.cell.spectral_norm(),
        "extractions": extractions,
    }
