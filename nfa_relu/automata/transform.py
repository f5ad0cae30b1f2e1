"""Other automata for the same language."""

from collections.abc import Iterable

from nfa_relu.automata.nfa import MAX_NAME_LENGTH, MAX_TRANSITIONS, NFA
from nfa_relu.automata.subsets import subset_rows
from nfa_relu.errors import InputError, check_limit

MAX_SUBSETS = 50_000
_MAX_SUBSET_MEMBERS = 10_000_000


def set_name(nfa: NFA, subset: Iterable[int]) -> str:
    """A set of state numbers as it is shown: {q0, q2}, or ∅."""
    return "{" + ", ".join(nfa.states[i] for i in sorted(subset)) + "}" if subset else "∅"


def remove_epsilon(nfa: NFA) -> NFA:
    """The same states without ε-moves: each takes over the moves and acceptance of its closure."""
    moves = nfa.moves
    transitions: list[tuple[str, str, str]] = []
    accepting, visited = [], 0
    for number, state in enumerate(nfa.states):
        closure = moves.close(frozenset([number]))
        if moves.is_accepting(closure):
            accepting.append(state)
        for symbol, targets in zip(nfa.alphabet, moves.targets, strict=True):
            reached = {j for i in targets.keys() & closure for j in targets[i]}
            transitions += [(state, symbol, nfa.states[j]) for j in reached]
        visited += len(closure)
        check_limit(max(visited, len(transitions)), MAX_TRANSITIONS, "moves once ε-moves are removed")
    return nfa.replace(transitions=transitions, accepting=accepting)


def determinise(nfa: NFA) -> NFA:
    """The complete subset DFA, each state named after its subset."""
    subsets, rows, members = [], [], 0
    for subset, row in subset_rows(nfa.moves):
        subsets.append(subset)
        rows.append(row)
        members += len(subset)
        if len(rows) > MAX_SUBSETS or len(rows) * len(row) > MAX_TRANSITIONS or members > _MAX_SUBSET_MEMBERS:
            raise InputError(f"The subset DFA is too large: it was still growing at {len(rows):,} states.")
    names = [set_name(nfa, subset) for subset in subsets]
    if len(set(names)) < len(names) or max(map(len, names)) > MAX_NAME_LENGTH:
        names = [f"q{number}" for number in range(len(names))]
    return _from_table(names, nfa.alphabet, rows, map(nfa.moves.is_accepting, subsets))


def minimise(nfa: NFA) -> NFA:
    """The complete minimal DFA, numbered breadth first, so that equal languages give equal automata."""
    from automata.fa.dfa import DFA  # imported here because it takes a quarter of a second

    dfa = determinise(nfa)
    alphabet = sorted(dfa.alphabet)
    table: dict[str, dict[str, str]] = {state: {} for state in dfa.states}
    for source, symbol, target in dfa.transitions:
        table[source][symbol] = target
    minimal = DFA(
        states=set(dfa.states),
        input_symbols=set(alphabet),
        transitions=table,
        initial_state=dfa.initial[0],
        final_states=set(dfa.accepting),
    ).minify()
    order, number = [minimal.initial_state], {minimal.initial_state: 0}
    for state in order:
        for symbol in alphabet:
            if (following := minimal.transitions[state][symbol]) not in number:
                number[following] = len(order)
                order.append(following)
    rows = [[number[minimal.transitions[state][symbol]] for symbol in alphabet] for state in order]
    names = [f"q{i}" for i in range(len(order))]
    return _from_table(names, alphabet, rows, (state in minimal.final_states for state in order))


def _from_table(
    names: list[str], alphabet: Iterable[str], rows: list[list[int]], accepts: Iterable[bool]
) -> NFA:
    transitions = [
        (name, symbol, names[target])
        for name, row in zip(names, rows, strict=True)
        for symbol, target in zip(alphabet, row, strict=True)
    ]
    accepting = [name for name, accepted in zip(names, accepts, strict=True) if accepted]
    return NFA(names, alphabet, transitions, names[:1], accepting)
