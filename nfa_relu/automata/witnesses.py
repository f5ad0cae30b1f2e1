"""Words that show what an automaton does."""

import random
from collections import deque

from nfa_relu.automata.nfa import NFA
from nfa_relu.automata.subsets import Subset

Symbols = tuple[str, ...]

_MOST_VISITED = 200_000  # states, summed over all steps
_PLEASANT_LENGTH = 5


def suggested_words(nfa: NFA, count: int = 3) -> tuple[list[Symbols], list[Symbols]]:
    """A few accepted words and a few rejected ones, shortest first. The search is bounded."""
    moves, rng = nfa.moves, random.Random(0)
    found: dict[bool, dict[Symbols, None]] = {True: {}, False: {}}
    distance = _distances_to_acceptance(nfa)
    budget = _MOST_VISITED
    for attempt in range(12 * count):
        word: list[str] = []
        active, wander = moves.start, attempt * (_PLEASANT_LENGTH + 1) // count % (_PLEASANT_LENGTH + 2)
        # Wander for a while, then head for acceptance. The prefixes supply the rejected words.
        while budget > 0 and len(word) < 1000:
            accepted = moves.is_accepting(active)
            if not accepted and len(word) in (0, wander):
                found[False][tuple(word)] = None
            if accepted and len(word) >= wander:
                found[True][tuple(word)] = None
                break
            options: list[tuple[int, int, int, Subset]] = []
            for symbol in rng.sample(range(len(nfa.alphabet)), len(nfa.alphabet)):
                following = moves.step(active, symbol)
                budget -= 3 + len(following)
                remaining = min((distance[state] for state in following if state in distance), default=None)
                if remaining is not None:
                    options.append((remaining * (len(word) >= wander), len(options), symbol, following))
                elif len(found[False]) < 4 * count:
                    found[False][(*word, nfa.alphabet[symbol])] = None
            if not options:
                found[accepted][tuple(word)] = None
                break
            _, _, symbol, active = min(options)
            word.append(nfa.alphabet[symbol])
    accepted_words, rejected_words = (sorted(list(found[kind])[:count], key=len) for kind in (True, False))
    return accepted_words, rejected_words


def _distances_to_acceptance(nfa: NFA) -> dict[int, int]:
    """For each state that can still accept, the fewest symbols that it needs."""
    incoming: dict[int, list[tuple[int, bool]]] = {}
    for source, symbol, target in zip(*nfa.edges, strict=True):
        incoming.setdefault(target, []).append((source, symbol < len(nfa.alphabet)))
    distance: dict[int, int] = {}
    queue = deque((state, 0) for state in nfa.moves.accepting)
    while queue:
        state, length = queue.popleft()
        if state not in distance:
            distance[state] = length
            for source, reads in incoming.get(state, ()):
                (queue.append if reads else queue.appendleft)((source, length + reads))
    return distance
