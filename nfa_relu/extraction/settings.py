"""The choices that users make, their limits and their wording. No torch here, so that `--help` is quick."""

from collections.abc import Collection
from dataclasses import dataclass

from nfa_relu.errors import InputError, quote

CELLS = {
    "gru": "GRU",
    "lstm": "LSTM",
    "first-sigmoid": "First order, sigmoid",
    "first-tanh": "First order, tanh",
    "first-relu": "First order, ReLU",
    "second-sigmoid": "Second order, sigmoid",
    "second-tanh": "Second order, tanh",
    "second-relu": "Second order, ReLU",
}
SAMPLINGS = {"quota": "Prefix quota", "upsampled": "Rare class up-sampled", "uniform": "Uniform"}
LABELS = {"prefixes": "Every prefix", "words": "Whole words"}
METHODS = {"lstar": "L*", "kmeans": "k-means", "quantize": "Quantisation"}
LEARNERS = {"sampling": "Sampling", "probable": "Most probable words", "lstar": "Plain L*"}
REFERENCES = {"typical": "Typical words and near misses", "uniform": "Uniform symbols"}
TRANSITIONS = {"majority": "By majority", "breadth-first": "Breadth first"}
ENDINGS = {
    "learnt": "every training and test label was met",
    "fitted": "the training words had been fitted for a while",
    "epochs": "the epochs ran out",
    "time": "the time ran out",
}
LIMITS = {"states": "the limit on states", "time": "the time limit", "memory": "the limit on memory"}

MAX_UNITS = 512
MAX_SYMBOLS = 128
MAX_WEIGHTS = 6_000_000  # so that any network's file is small enough to be read again
MAX_TARGET_STATES = 256
MAX_WORDS = 50_000
MAX_LENGTH = 300
MAX_EXTRACTED_STATES = 10_000
MAX_CLUSTERS = 500
MAX_QUERIES = 20_000
MAX_SECONDS = 86_400.0


def share(fraction: float) -> str:
    """Rounded down, so that only all is 100%."""
    return "100%" if fraction == 1 else f"{int(fraction * 1000 + 1e-9) / 10:.1f}%"


def check_choice(value: object, choices: Collection[str], what: str) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"There is no {what} named {quote(value)}. Choose from {', '.join(choices)}.")


def check_range(value: float, least: float, most: float, what: str) -> None:
    if isinstance(value, bool) or not isinstance(value, int | type(most)) or not least <= value <= most:
        kind = "a whole number" if isinstance(most, int) else "a number"
        raise InputError(f"The {what} must be {kind} from {least:,g} to {most:,.10g}, not {quote(value)}.")


@dataclass(frozen=True)
class Training:
    """How to train a recogniser. `longest` is the longest training word; None fits it to the language."""

    cell: str = "gru"
    units: int = 50
    sampling: str = "quota"
    labels: str = "prefixes"
    words: int = 8_000
    longest: int | None = None
    rate: float = 0.01
    epochs: int = 400
    seconds: float = 30.0
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice(self.cell, CELLS, "cell")
        check_choice(self.sampling, SAMPLINGS, "sampling strategy")
        check_choice(self.labels, LABELS, "kind of label")
        check_range(self.units, 1, MAX_UNITS, "number of units")
        check_range(self.words, 1, MAX_WORDS, "number of training words")
        if self.longest is not None:
            check_range(self.longest, 1, MAX_LENGTH, "length of the longest training word")
        check_range(self.rate, 1e-6, 10.0, "learning rate")
        check_range(self.epochs, 1, 1_000_000, "number of epochs")
        check_range(self.seconds, 0, MAX_SECONDS, "training time in seconds")
        check_range(self.seed, 0, 2**32 - 1, "seed")


@dataclass(frozen=True)
class Extracting:
    """How to extract. `max_states` counts states before minimisation."""

    method: str = "lstar"
    clusters: int = 10
    transitions: str = "majority"
    bins: int = 2
    max_states: int = 2_000
    seconds: float = 10.0
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice(self.method, METHODS, "method")
        check_choice(self.transitions, TRANSITIONS, "rule for transitions")
        check_range(self.clusters, 1, MAX_CLUSTERS, "number of clusters")
        check_range(self.bins, 2, 256, "number of bins")
        check_range(self.max_states, 1, MAX_EXTRACTED_STATES, "limit on states")
        check_range(self.seconds, 0, MAX_SECONDS, "extraction time in seconds")
        check_range(self.seed, 0, 2**32 - 1, "seed")


@dataclass(frozen=True)
class Guiding:
    """How to extract under a reference language model. The limits hold for each learner."""

    queries: int = 1_000
    tolerance: float = 0.01
    penalty: float = 0.25  # the sampling learner's C
    max_states: int = Extracting.max_states
    seconds: float = Extracting.seconds
    seed: int = 0

    def __post_init__(self) -> None:
        check_range(self.queries, 1, MAX_QUERIES, "number of queries")
        check_range(self.tolerance, 0, 1.0, "tolerance")
        check_range(self.penalty, 0, 1000.0, "size penalty")
        Extracting(max_states=self.max_states, seconds=self.seconds, seed=self.seed)
