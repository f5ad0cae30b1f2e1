"""Our automata in the other libraries' terms."""

from collections.abc import Callable, Sequence

from libmata.nfa import nfa as mata

from nfa_relu import NFA


def libmata_accepts(nfa: NFA) -> Callable[[Sequence[int]], bool]:
    """libmata's `is_in_lang`, on symbol numbers. It cannot follow ε-moves, so it removes them first."""
    other = mata.Nfa(len(nfa.states))
    for source, symbol, target in zip(*nfa.edges, strict=True):
        other.add_transition(source, symbol, target)
    other.make_initial_states([nfa.state_index[state] for state in nfa.initial])
    other.make_final_states([nfa.state_index[state] for state in nfa.accepting])
    if nfa.has_epsilon:
        other = mata.remove_epsilon(other, len(nfa.alphabet))
    return other.is_in_lang
