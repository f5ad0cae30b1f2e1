"""The three extractors, behind one entry point."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import torch

from nfa_relu.automata.nfa import NFA, Draft, Word
from nfa_relu.extraction import regions
from nfa_relu.extraction.limits import Clock, CutShortError
from nfa_relu.extraction.lstar import LStar
from nfa_relu.extraction.origin import Origin
from nfa_relu.extraction.partition import PartitionCheck
from nfa_relu.extraction.queries import PrefixTree, check_acceptor, network_verdicts
from nfa_relu.extraction.recogniser import Acceptor, Recogniser
from nfa_relu.extraction.sampling import uniform_words
from nfa_relu.extraction.settings import MAX_SYMBOLS, Extracting, check_range
from nfa_relu.extraction.tables import Floats, Numbers, Table, Words, spell

SAMPLE_WORDS = 1_000
SAMPLE_LONGEST = 20
_SAMPLED_COORDINATES = 300_000  # prefixes times state size, for k-means and the bins' ranges
_FEWEST_SAMPLED_PREFIXES = 2_000


class Round(NamedTuple):
    """One of L*'s hypotheses, and the word that refuted it, if any."""

    table: Table
    wrong_words: int  # sampled words with a prefix on which it differs from the network
    sampled_words: int
    counterexample: tuple[str, ...] | None = None
    network_accepts: bool | None = None
    found_by: str | None = None  # "partition" or "sample"
    splits: int = 0


@dataclass(frozen=True)
class Extraction:
    """`dfa` is minimal and complete. `cut_short` is None, or which of `LIMITS` was met."""

    method: str
    dfa: NFA
    cut_short: str | None
    seconds: float
    raw_states: int  # before minimisation
    rounds: tuple[Round, ...] = field(default=(), repr=False)
    centres: Floats | None = field(default=None, repr=False, compare=False)


def extract(network: Acceptor, words: Iterable[Word] | None = None, **settings: Any) -> Extraction:
    """A DFA for any network with the `Acceptor` interface. `settings` are the fields of `Extracting`.

    `words` are typical inputs, such as the training words. They need no labels. Without them, one of our
    recognisers gets words drawn as for its training, and any other network uniform words, which may miss
    the accepted words of a sparse language.
    """
    check_acceptor(network)
    index = Draft([], network.alphabet, [], [], []).symbol_index
    check_range(len(index), 1, MAX_SYMBOLS, "number of symbols that a recurrent network reads")
    given = Words.spelt(() if words is None else words, index)
    # Dropout would give one word two verdicts.
    training = (
        [part for part in network.modules() if part.training] if isinstance(network, torch.nn.Module) else []
    )
    try:
        for part in training:
            part.training = False
        *_, result = extracting(network, Extracting(**settings), given if len(given.lengths) else None)
    finally:
        for part in training:
            part.training = True
    assert isinstance(result, Extraction)
    return result


def extracting(
    network: Acceptor, settings: Extracting, words: Words | None = None
) -> Iterator[Round | Extraction]:
    """L*'s rounds as they come, and last the result."""
    clock, tree = Clock(settings.seconds), PrefixTree(network)
    rng = np.random.default_rng(settings.seed)
    if words is None and isinstance(network, Recogniser) and "language" in network.notes:
        words = Origin.of(network).words(SAMPLE_WORDS, rng)
    elif words is None:
        words = uniform_words(tree.symbols, SAMPLE_WORDS, 0, SAMPLE_LONGEST, rng)
    words = words.take(rng.permutation(len(words.lengths))[:SAMPLE_WORDS])
    rounds: list[Round] = []
    centres = cut_short = None
    if settings.method == "lstar":
        try:
            for latest in _lstar_rounds(tree, words, settings.max_states, clock):
                rounds.append(latest)
                with clock.paused():
                    yield latest
            table = rounds[-1].table
        except CutShortError as limit:
            cut_short = str(limit)
            constant = Table.constant(tree.symbols, tree.verdict(0))
            table = min(rounds, key=_cost).table if rounds else constant
    elif settings.method == "quantize":
        bins = regions.bin_regions(_sampled_states(tree, words), settings.bins)
        table, cut_short = regions.breadth_first(tree, bins, settings.max_states, clock)
    else:
        table, centres, cut_short = _kmeans(tree, words, settings, clock)
    with clock.paused():
        import automata.fa.dfa  # noqa: F401
    dfa = table.minimal(network.alphabet)
    yield Extraction(settings.method, dfa, cut_short, clock.seconds, len(table.moves), tuple(rounds), centres)


def _cost(hypothesis: Round) -> int:
    """A state must pay for itself, or the best would be one that has memorised the network's slips."""
    return hypothesis.wrong_words + len(hypothesis.table.moves)


def _lstar_rounds(tree: PrefixTree, words: Words, max_states: int, clock: Clock) -> Iterator[Round]:
    def membership(batch: list[Numbers]) -> list[bool]:
        clock.check()
        return tree.accepts(batch)

    verdicts, prefixes = network_verdicts(tree.network, words), words.prefixes
    check, learner = PartitionCheck(tree, clock), LStar(tree.symbols, membership, max_states)
    for hypothesis in learner:
        table = hypothesis.table
        wrong = (table.verdicts(words) != verdicts) & prefixes
        latest = Round(table, int(wrong.any(1).sum()), len(wrong))
        try:
            word, found_by = check.counterexample(hypothesis), "partition"
        except CutShortError:
            yield latest._replace(splits=len(check.splits))
            raise
        if word is None:
            word, found_by = _confirmed(tree, table, words.shortest(wrong, 10)), "sample"
        if word is not None:
            learner.refute(word)
            spelt, accepted = spell(word, tree.network.alphabet), tree.accepts([word])[0]
            latest = latest._replace(counterexample=spelt, network_accepts=accepted, found_by=found_by)
        yield latest._replace(splits=len(check.splits))


def _confirmed(tree: PrefixTree, table: Table, candidates: list[Numbers]) -> Numbers | None:
    """Rounding differs between batch sizes, so L* is only told what the cache, its one source, bears out."""
    words = Words.of(candidates)
    differing = np.flatnonzero(words.whole(table.verdicts(words)) != tree.accepts(candidates))
    return candidates[differing[0]] if len(differing) else None


def _sampled_states(tree: PrefixTree, words: Words) -> Floats:
    """Put the first few thousand prefixes into the tree, and give the states of all its nodes."""
    most = max(_FEWEST_SAMPLED_PREFIXES, _SAMPLED_COORDINATES // tree.points([0]).size)
    count = 1 + np.searchsorted(words.lengths.cumsum(), most)
    tree.nodes(word[:most] for word in words.take(slice(count)).listed())
    return tree.points(range(len(tree)))


def _kmeans(
    tree: PrefixTree, words: Words, settings: Extracting, clock: Clock
) -> tuple[Table, Floats, str | None]:
    sampled = _sampled_states(tree, words)
    clusters = min(settings.clusters, settings.max_states)
    centres, cut_short = regions.cluster(sampled, clusters, settings.seed, clock)
    if settings.transitions == "majority":
        table = regions.majority(tree, sampled, centres)
    else:
        table, _ = regions.breadth_first(
            tree, lambda points: regions.nearest(points, centres).tolist(), clusters, Clock(math.inf)
        )
    return table, centres, "states" if clusters < settings.clusters else cut_short
