"""One word through an automaton, by sets of states alone: the rounds of each closure, and the reason."""

from typing import NamedTuple

from nfa_relu.automata.nfa import NFA, Word
from nfa_relu.automata.subsets import Subset
from nfa_relu.automata.transform import set_name
from nfa_relu.errors import quote

Rounds = tuple[Subset, ...]  # the states that the symbol reached, then those that each ε-round added

_MOST_NAMED = 8


class Hop(NamedTuple):
    """A path's arrival in `state`, after `step` symbols, in closure round `round`."""

    step: int
    round: int
    state: int


def closure_rounds(nfa: NFA, word: Word) -> list[Rounds]:
    """One entry before the first symbol and one after each. Repeated steps share one object."""
    moves = nfa.moves
    start = frozenset(nfa.state_index[state] for state in nfa.initial)
    steps = [(start, *moves.epsilon_rounds(start))]
    active = moves.start
    known: dict[tuple[Subset, str], tuple[Rounds, Subset]] = {}
    for symbol in word:
        if (active, symbol) not in known:
            number = nfa.symbol_index.get(symbol)
            moved = frozenset() if number is None else moves.move(active, number)
            added = tuple(moves.epsilon_rounds(moved))
            known[active, symbol] = (moved, *added), moved.union(*added)
        rounds, active = known[active, symbol]
        steps.append(rounds)
    return steps


def accepting_path(nfa: NFA, word: Word, steps: list[Rounds]) -> list[Hop]:
    """One path that accepts the word, from its start state on; empty if there is none."""
    moves = nfa.moves
    ends = [
        Hop(len(word), k, min(s & moves.accepting)) for k, s in enumerate(steps[-1]) if s & moves.accepting
    ]
    sources: dict[tuple[int, int], list[int]] = {}
    for source, symbol, target in zip(*nfa.edges, strict=True):
        sources.setdefault((symbol, target), []).append(source)
    path = ends[:1]
    while path and path[-1][:2] != (0, 0):
        step, closure_round, state = path[-1]
        if closure_round:
            symbol, earlier = len(nfa.alphabet), [(closure_round - 1, steps[step][closure_round - 1])]
        else:
            step -= 1
            symbol, earlier = nfa.symbol_index[word[step]], list(enumerate(steps[step]))
        path.append(next(Hop(step, k, i) for k, s in earlier for i in sources[symbol, state] if i in s))
    return path[::-1]


def rejection(nfa: NFA, word: Word, steps: list[Rounds]) -> tuple[int, str]:
    """For a rejected word: the step at which the last path was lost, and why."""

    def states(step: int) -> str:
        active = frozenset().union(*steps[step])
        return set_name(nfa, active) if len(active) <= _MOST_NAMED else f"the {len(active):,} active states"

    dead = next((step for step, rounds in enumerate(steps) if not rounds[0]), None)
    if dead is None:
        return len(word), f"Every path ends in {states(-1)}, and none of these is accepting."
    symbol = word[dead - 1]
    if symbol not in nfa.symbol_index:
        return dead, f"No path is left at step {dead}: {quote(symbol)} is not in the alphabet."
    return dead, f"No path is left at step {dead}: no move on {quote(symbol)} leaves {states(dead - 1)}."
