"""Choosing among automata by description length, and editing one towards a shorter description."""

import math
import time
from collections.abc import Callable, Iterator, Mapping
from itertools import combinations, product

import numpy as np

from nfa_relu.automata.transform import minimise
from nfa_relu.training.evidence import Evidence, Sketch

_MOST_ADDITIONS = 600  # possible edges; past this, trying each costs more than it finds
_LONGEST_COUNTED = 60  # keeps the share of words that are accepted within a float's range
_FORBIDDING_BITS = 1e7
_MOST_DETERMINISED = 6  # states
_DOUBT_BITS = 14  # the price of supposing that any label is wrong


def model_bits(sketch: Sketch, symbols: int) -> float:
    """Bits to write the automaton down: which edges there are, and which states start and accept."""
    states = len(sketch.states())
    return (
        _choice_bits(states * states * symbols, len(sketch.edges))
        + _choice_bits(states, len(sketch.initial))
        + 2 * states
    )


def determinism_bonus(sketch: Sketch, symbols: int) -> float:
    """The bits saved if a small language is written as the table of its minimal DFA instead."""
    if not 0 < len(sketch.states()) <= _MOST_DETERMINISED:
        return 0
    states = len(minimal_dfa(sketch, symbols).states())
    numberings = math.log2(math.factorial(max(0, states - 1)))
    return max(0, model_bits(sketch, symbols) - states * (symbols * math.log2(states + 1) + 1) + numberings)


def description_bits(sketch: Sketch, evidence: Evidence, trust_labels: bool = False) -> float:
    """Bits for the automaton and for the words that it gets wrong, less what it saves on the others."""
    verdicts = evidence.verdicts(sketch)
    errors = (verdicts ^ evidence.accepted).bit_count()
    bits = model_bits(sketch, evidence.symbols) - _saved_bits(sketch, evidence, verdicts)
    if trust_labels or errors > evidence.minority - 2:  # hardly better than a constant answer
        return bits + errors * _FORBIDDING_BITS
    return bits + (errors and _DOUBT_BITS + _choice_bits(len(evidence), errors) + math.log2(errors))


def _saved_bits(sketch: Sketch, evidence: Evidence, verdicts: int) -> float:
    """Where accepted words were picked on purpose from a thin language, a tighter one names them sooner.

    That is what keeps a rule which no rejected word happens to test. Saying which words were so picked
    costs a bit a word, so nothing is saved on uniform samples. Paths stand in for words in the count.
    """
    size = max(sketch.states(), default=0) + 1
    step, paths, saved = np.zeros((size, size)), np.zeros(size), 0.0
    for source, _, target in sketch.edges:
        step[target, source] += 1 / evidence.symbols
    paths[list(sketch.initial)] = 1
    accepting, hits = list(sketch.accepting), verdicts & evidence.accepted
    for ending, _ in evidence.steps[:_LONGEST_COUNTED]:
        if count := (hits & ending).bit_count():
            saved -= count * math.log2(min(1, paths[accepting].sum()))
        paths = step @ paths
    return max(0, saved - len(evidence))


def simplify(sketch: Sketch, cost: Callable[[Sketch], float], symbols: int, deadline: float) -> Sketch:
    """Make single edits while one lowers the cost, the cheapest kinds first."""
    best = trimmed(sketch)
    lowest = cost(best)

    def improved_by(edits: Iterator[Callable[[Sketch], Sketch]]) -> bool:
        nonlocal best, lowest
        before = lowest
        for edit in edits:
            if time.monotonic() > deadline:
                return False
            if (edited := edit(best)) != best and cost(edited) < lowest:
                best = trimmed(edited)
                lowest = cost(best)
        return lowest < before

    while (
        improved_by(_deletions(best)) or improved_by(_merges(best)) or improved_by(_additions(best, symbols))
    ):
        pass
    return best


def trimmed(sketch: Sketch) -> Sketch:
    """Without the states that lie on no path from a start state to an accepting one."""
    forwards = [(source, target) for source, _, target in sketch.edges]
    useful = _reached(sketch.initial, forwards) & _reached(sketch.accepting, [(j, i) for i, j in forwards])
    return _renamed(sketch, {state: state for state in useful})


def minimal_dfa(sketch: Sketch, symbols: int) -> Sketch:
    # Names of one length keep their order when `minimise` sorts the alphabet.
    dfa = minimise(sketch.to_nfa([f"{symbol:04}" for symbol in range(symbols)]))
    accepting = frozenset(dfa.state_index[state] for state in dfa.accepting)
    return trimmed(Sketch(frozenset(zip(*dfa.edges, strict=True)), frozenset([0]), accepting))


def _choice_bits(total: int, chosen: int) -> float:
    return (math.lgamma(total + 1) - math.lgamma(chosen + 1) - math.lgamma(total - chosen + 1)) / math.log(2)


def _reached(start: frozenset[int], links: list[tuple[int, int]]) -> set[int]:
    found = set(start)
    while new := {j for i, j in links if i in found} - found:
        found |= new
    return found


def _renamed(sketch: Sketch, name: Mapping[int, int]) -> Sketch:
    """States without a new name are deleted, and those with the same one are merged."""
    return Sketch(
        frozenset((name[i], a, name[j]) for i, a, j in sketch.edges if i in name and j in name),
        frozenset(name[state] for state in sketch.initial if state in name),
        frozenset(name[state] for state in sketch.accepting if state in name),
    )


def _toggle(part: str, item: object) -> Callable[[Sketch], Sketch]:
    return lambda sketch: sketch._replace(**{part: getattr(sketch, part) ^ {item}})


def _drop(state: int, heir: int | None = None) -> Callable[[Sketch], Sketch]:
    def edit(sketch: Sketch) -> Sketch:
        name = {other: other for other in sketch.states() - {state}}
        return _renamed(sketch, name | {state: heir} if heir in name else name)

    return edit


def _deletions(sketch: Sketch) -> Iterator[Callable[[Sketch], Sketch]]:
    yield from map(_drop, sorted(sketch.states()))
    for part, items in sketch._asdict().items():
        yield from (_toggle(part, item) for item in sorted(items))


def _merges(sketch: Sketch) -> Iterator[Callable[[Sketch], Sketch]]:
    return (_drop(state, heir) for heir, state in combinations(sorted(sketch.states()), 2))


def _additions(sketch: Sketch, symbols: int) -> Iterator[Callable[[Sketch], Sketch]]:
    states = sorted(sketch.states())
    yield from (_toggle(part, state) for part in ("initial", "accepting") for state in states)
    if len(states) ** 2 * symbols <= _MOST_ADDITIONS:
        yield from (_toggle("edges", edge) for edge in product(states, range(symbols), states))
