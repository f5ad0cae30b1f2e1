"""Training and searching for a page: arguments and records that can pass between processes."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from nfa_relu.errors import InputError, quote
from nfa_relu.weighted.cnf import Formula
from nfa_relu.weighted.files import Model, read_model
from nfa_relu.weighted.lesson import Epoch, Lesson
from nfa_relu.weighted.machine import PFA, Spelt
from nfa_relu.weighted.outcome import Distance
from nfa_relu.weighted.reduction import Reduction

ModelFile = tuple[bytes, str]  # contents and name

SHOWN_WORDS = 10
_LISTING_BUDGET = 100_000
_MOST_BYTES_SENT = 64_000_000


class Progress(NamedTuple):
    epoch: Epoch
    commonest: list[tuple[Spelt, float, float]]  # a word, its share in the source, and in the network
    weights: bytes | None  # the network's file, when it has improved


def top_words(pfa: PFA, count: int = SHOWN_WORDS) -> list[tuple[Spelt, float]]:
    """As many of the most probable words as a short search settles."""
    from nfa_relu.weighted.listing import most_probable

    found: list[tuple[Spelt, float]] = []
    with suppress(InputError):
        found.extend(islice(most_probable(pfa, budget=_LISTING_BUDGET), count))
    return found


def train_live(source: PFA | list[Spelt], lesson: Lesson) -> Iterator[Progress]:
    from nfa_relu.weighted.training import Trainer

    trainer, sent = Trainer(source, lesson), 0
    if isinstance(source, PFA):
        shares = dict(top_words(source))
    else:
        shares = {word: count / len(source) for word, count in Counter(source).most_common(SHOWN_WORDS)}
    for epoch in trainer:
        is_due = epoch.ended or (epoch.is_best and sent < _MOST_BYTES_SENT)
        weights = trainer.network.to_bytes() if is_due else None
        sent += len(weights or b"")
        chances = trainer.network.weights(shares).tolist()
        yield Progress(epoch, list(zip(shares, shares.values(), chances, strict=True)), weights)


def search_live(first: ModelFile, second: ModelFile, **options: Any) -> Iterator[Distance]:
    from nfa_relu.weighted.search import search

    return search(_opened(first), _opened(second), **options)


def _opened(file: ModelFile) -> Model:
    try:
        return read_model(*file)[0]
    except InputError as error:
        raise InputError(f"{quote(file[1])}: {error}") from None


def solve_live(formula: Formula, e: str, seconds: float) -> Iterator[Distance]:
    return Reduction(formula, e).search(seconds=seconds)
