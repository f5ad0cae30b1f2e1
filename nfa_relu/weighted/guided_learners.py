"""Two learners that a reference language model guides, and plain L*, which has none.

Each gives a DFA for each of a rising list of budgets. A query is one word put to the network.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from aalpy.learning_algs.deterministic_passive.GsmRPNI import GsmRPNI

from nfa_relu.automata.nfa import NFA
from nfa_relu.extraction.extractors import SAMPLE_LONGEST
from nfa_relu.extraction.limits import Clock, CutShortError
from nfa_relu.extraction.lstar import LStar
from nfa_relu.extraction.partition import PartitionCheck
from nfa_relu.extraction.queries import PrefixTree
from nfa_relu.extraction.recogniser import Acceptor
from nfa_relu.extraction.sampling import uniform_words
from nfa_relu.extraction.settings import Guiding
from nfa_relu.extraction.tables import Numbers, Table, Words
from nfa_relu.weighted.machine import Spelt
from nfa_relu.weighted.oracles import CONFIDENCE, Oracles

_NEGLIGIBLE_MASS = 1e-12
_MOST_SQUARED_LENGTH = 80_000_000  # each node of AALpy's prefix tree holds its whole prefix


class Learnt(NamedTuple):
    queries: int
    dfa: NFA
    unseen_mass: float | None = None  # where it bounds the error


def size_penalty(states: int, symbols: int, draws: int, constant: float) -> float:
    """C·sqrt((|Σ|·n·log n + n·log 2 + log(1/δ)) / m)."""
    complexity = symbols * states * math.log(states) + states * math.log(2) - math.log(1 - CONFIDENCE)
    return constant * math.sqrt(complexity / draws)


def by_sampling(
    oracles: Oracles, budgets: Sequence[int], settings: Guiding, clock: Clock
) -> Iterator[Learnt]:
    """Label m draws, and choose the DFA of least sample error plus size penalty.

    The true minimum is NP-hard to find. The candidates are the two constant answers, and DFAs fitted to
    the 2, 4, 8, … commonest words.
    """
    counts: Counter[Spelt] = Counter()
    symbols = len(oracles.alphabet)
    for budget in budgets:
        counts.update(oracles.sample(budget - counts.total()))
        spelt = sorted(counts, key=lambda word: (-counts[word], len(word), word))
        labels, weights = np.array(oracles.membership(spelt)), np.array([counts[word] for word in spelt])
        words = Words.spelt(spelt, oracles.index)
        labelled = list(zip(words.listed(), labels.tolist(), strict=True))
        candidates = [Table.constant(symbols, verdict) for verdict in (False, True)]
        for power in range(1, (len(spelt) - 1).bit_length() + 1):
            candidates.append(fit(dict(labelled[: 2**power]), symbols, clock))
        scored = []
        for table in candidates:
            dfa = table.minimal(oracles.alphabet)
            error = weights[words.whole(table.verdicts(words)) != labels].sum() / budget
            if len(dfa.states) <= settings.max_states:
                scored.append((error + size_penalty(len(dfa.states), symbols, budget, settings.penalty), dfa))
        yield Learnt(budget, min(scored, key=lambda entry: entry[0])[1])


def by_most_probable(
    oracles: Oracles, budgets: Sequence[int], settings: Guiding, clock: Clock
) -> Iterator[Learnt]:
    """Label the m most probable words and fit them all, so that the error is at most the unseen mass."""
    chances: dict[Spelt, float] = {}
    for budget in budgets:
        known = len(chances)
        while len(chances) < budget and (found := oracles.most_probable_unseen()):
            chances.update(found)
            clock.check()
        if len(chances) == known:
            return
        spelt = list(chances)
        labelled = dict(
            zip(Words.spelt(spelt, oracles.index).listed(), oracles.membership(spelt), strict=True)
        )
        dfa = fit(labelled, len(oracles.alphabet), clock).minimal(oracles.alphabet)
        if len(dfa.states) > settings.max_states:
            raise CutShortError("states")
        unseen = max(0.0, 1 - math.fsum(chances.values()))
        yield Learnt(len(chances), dfa, unseen)
        if unseen < _NEGLIGIBLE_MASS:
            return


def by_plain_lstar(
    oracles: Oracles, budgets: Sequence[int], settings: Guiding, clock: Clock
) -> Iterator[Learnt]:
    """L* with the partition check and then uniform words: its latest hypothesis as each budget runs out.

    Every word whose verdict it reads counts once, also in its equivalence checks.
    """
    tree, waiting = _MeteredTree(oracles.network, budgets[-1]), list(budgets)
    rng = np.random.default_rng(settings.seed)
    words = uniform_words(tree.symbols, 2 * budgets[-1], 0, SAMPLE_LONGEST, rng)

    def membership(batch: list[Numbers]) -> list[bool]:
        clock.check()
        return tree.accepts(batch)

    learner, check = LStar(tree.symbols, membership, settings.max_states), PartitionCheck(tree, clock)
    table, limit = Table.constant(tree.symbols, tree.verdict(0)), None
    try:
        for hypothesis in learner:
            while waiting[0] < len(tree.asked):
                yield Learnt(waiting.pop(0), table.minimal(oracles.alphabet))
            table = hypothesis.table
            if (word := check.counterexample(hypothesis)) is None:
                word = _first_difference(tree, table, words)
            if word is not None:
                learner.refute(word)
    except _OutOfQueriesError:
        pass
    except CutShortError as met:
        limit, waiting = met, [budget for budget in waiting if budget < len(tree.asked)] + [len(tree.asked)]
    for budget in waiting:
        yield Learnt(budget, table.minimal(oracles.alphabet))
    if limit:
        raise limit


def _first_difference(tree: PrefixTree, table: Table, words: Words) -> Numbers | None:
    for first in range(0, len(words.lengths), 128):
        batch = words.take(slice(first, first + 128))
        listed = batch.listed()
        for word, node, guess in zip(
            listed, tree.nodes(listed), batch.whole(table.verdicts(batch)), strict=True
        ):
            if tree.verdict(node) != guess:
                return word
    return None


class _OutOfQueriesError(Exception):
    pass


class _MeteredTree(PrefixTree):
    def __init__(self, network: Acceptor, budget: int) -> None:
        super().__init__(network)
        self.asked: set[int] = set()
        self._budget = budget

    def verdict(self, node: int) -> bool:
        if node not in self.asked and len(self.asked) == self._budget:
            raise _OutOfQueriesError
        self.asked.add(node)
        return super().verdict(node)


class _TimedRpni(GsmRPNI):  # type: ignore[misc]
    """AALpy's RPNI has no time limit, so the clock is read at each merge that it tries."""

    clock: Clock

    def _partition_from_merge(self, red: Any, blue: Any) -> Any:
        self.clock.check()
        return super()._partition_from_merge(red, blue)


def fit(labelled: Mapping[Numbers, bool], symbols: int, clock: Clock) -> Table:
    """A small DFA that gives every word its label. Moves that no word decides go to a rejecting state."""
    if sum(len(word) ** 2 for word in labelled) > _MOST_SQUARED_LENGTH:
        raise CutShortError("memory")
    rpni = _TimedRpni(list(labelled.items()), "dfa", print_info=False)
    rpni.clock = clock
    dfa = rpni.run_rpni()
    states = sorted(dfa.states, key=lambda state: state is not dfa.initial_state)
    number = {id(state): place for place, state in enumerate(states)}
    moves = np.full((len(states) + 1, symbols), len(states))
    for place, state in enumerate(states):
        for symbol, target in state.transitions.items():
            moves[place, symbol] = number[id(target)]
    return Table(moves, np.array([bool(state.is_accepting) for state in states] + [False]))
