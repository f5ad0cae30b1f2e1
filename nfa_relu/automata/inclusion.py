"""A shortest word that one automaton accepts and another does not.

This is the antichain search of De Wulf, Doyen, Henzinger and Raskin, which often avoids building the subset
DFAs. If it goes on for long, it also prunes by simulation, which settles near copies at once.
Both are generators that yield the cost of each step, so that their caller can budget them.
"""

from collections import defaultdict, deque
from collections.abc import Generator, Iterator

from nfa_relu.automata.nfa import NFA
from nfa_relu.automata.subset_dfa import bit_masks, fits_a_mask, mask
from nfa_relu.automata.subsets import Subset

STEP_COST = 10  # a step on two small subsets takes about as long as ten active states do

_ANTICHAIN_LENGTH = 16  # forgetting older subsets only prunes less, and keeps each step's cost bounded
_SIMULATION_AFTER = 8  # units of cost for each move: about half of what the simulation will take

_Trail = tuple["_Trail", str] | None  # a word, last symbol first, sharing its prefix with others


def word_only_in(inside: NFA, outside: NFA) -> Generator[int, None, tuple[str, ...] | None]:
    """Breadth first over pairs of subsets.

    A state of `inside` is dropped if it was met before beside a subset of the present set of `outside`:
    whatever that smaller set rejects from here on was in reach already, by a word no longer than this.
    """
    ours, theirs = inside.moves, outside.moves
    symbols = [(symbol, a, outside.symbol_index.get(symbol)) for a, symbol in enumerate(inside.alphabet)]
    met_beside: dict[Subset, set[int]] = {}
    antichains: dict[int, deque[Subset]] = defaultdict(lambda: deque(maxlen=_ANTICHAIN_LENGTH))
    nothing: Subset = frozenset()
    simulators: list[int] | None = None
    spent, patience = 0, _SIMULATION_AFTER * (len(inside.transitions) + len(outside.transitions))
    level: list[tuple[Subset, Subset, _Trail]] = [(ours.start, theirs.start, None)]
    while level:
        for left, right, trail in level:
            if ours.is_accepting(left) and not theirs.is_accepting(right):
                return tuple(_symbols_of(trail))[::-1]
        if simulators is None and spent >= patience:
            simulators = yield from simulation(inside, outside)
        following: list[tuple[Subset, Subset, _Trail]] = []
        for left, right, trail in sorted(level, key=lambda pair: len(pair[1])):
            fresh = left - met_beside.get(right, nothing) - met_beside.get(nothing, nothing)
            if simulators and fresh:
                present = mask(right)
                fresh = frozenset([q for q in fresh if not simulators[q] & present])
            if len(right) > 1:  # a single state has no other subsets
                fresh = frozenset([q for q in fresh if not any(map(right.issuperset, antichains[q]))])
            if not fresh:
                continue
            met_beside.setdefault(right, set()).update(fresh)
            for state in fresh:
                antichains[state].appendleft(right)
            cost = STEP_COST + len(symbols) * (1 + len(fresh) // 4)
            for symbol, a, b in symbols:
                if moved := ours.step(fresh, a):
                    beside = nothing if b is None else theirs.step(right, b)
                    following.append((moved, beside, (trail, symbol)))
                    cost += STEP_COST + 3 * len(moved) + len(beside)
            spent += cost
            yield cost
        level = following
    return None


def _symbols_of(trail: _Trail) -> Iterator[str]:
    while trail is not None:
        trail, symbol = trail
        yield symbol


def simulation(inside: NFA, outside: NFA) -> Generator[int, None, list[int]]:
    """For each state of `inside`, a mask of the states of `outside` that can answer its every move.

    Each of those accepts every word that it does. The list is empty if `outside` is too large for masks.
    """
    alphabet = tuple(dict.fromkeys(inside.alphabet + outside.alphabet))
    if not fits_a_mask(outside, alphabet):
        return []
    reverse, epsilon = bit_masks(outside, alphabet, backwards=True), len(inside.alphabet)
    arriving: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for source, symbol, target in zip(*inside.edges, strict=True):
        arriving[target].append((source, -1 if symbol == epsilon else symbol))
    # -1 has every bit set. A state that reaches no accepting one keeps it, and asks nothing of others.
    simulators = [-1] * len(inside.states)
    changed = deque(inside.moves.accepting)
    waiting = set(changed)
    for state in changed:
        simulators[state] = reverse.start
    while changed:
        waiting.remove(target := changed.popleft())
        answers = [*reverse.row(simulators[target]), simulators[target]]
        for source, symbol in arriving[target]:
            if (fewer := simulators[source] & answers[symbol]) != simulators[source]:
                simulators[source] = fewer
                if source not in waiting:
                    waiting.add(source)
                    changed.append(source)
        yield STEP_COST + len(alphabet) * reverse.cost + len(arriving[target])
    return simulators
