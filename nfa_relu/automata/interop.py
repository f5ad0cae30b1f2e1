"""To and from the automata of automata-lib and the graphs of networkx."""

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any

from nfa_relu.automata.nfa import EPSILON, NFA
from nfa_relu.errors import InputError, quote

if TYPE_CHECKING:
    import networkx as nx
    from automata.fa.nfa import NFA as LibraryNFA


def to_automata_lib(nfa: NFA) -> "LibraryNFA":
    """automata-lib has one start state, so several are joined by an added state, the number 0."""
    from automata.fa.nfa import NFA as LibraryNFA

    table: dict[Any, dict[str, set[str]]] = {state: {} for state in nfa.states}
    for source, symbol, target in nfa.transitions:
        table[source].setdefault(symbol, set()).add(target)
    start: Any = nfa.initial[0]
    if len(nfa.initial) > 1:
        start, table[0] = 0, {EPSILON: set(nfa.initial)}  # our names are text, so a number is always free
    return LibraryNFA(
        states=set(table),
        input_symbols=set(nfa.alphabet),
        transitions=table,
        initial_state=start,
        final_states=set(nfa.accepting),
    )


def from_automata_lib(automaton: Any) -> NFA:
    """An automata-lib NFA or DFA. States that are not text are named as they print."""
    from automata.fa.dfa import DFA
    from automata.fa.nfa import NFA as LibraryNFA

    if not isinstance(automaton, DFA | LibraryNFA):
        raise InputError(f"An automata-lib NFA or DFA is needed, not {type(automaton).__name__}.")
    name = _names(sorted(automaton.states, key=lambda state: (len(text := _text(state)), text, repr(state))))
    return NFA(
        states=name.values(),
        alphabet=sorted(automaton.input_symbols),
        transitions=[(name[i], symbol, name[j]) for i, j, symbol in automaton.iter_transitions()],
        initial=[name[automaton.initial_state]],
        accepting=[name[state] for state in automaton.final_states],
    )


def to_networkx(nfa: NFA) -> "nx.MultiDiGraph":
    """Nodes have `initial`, `accepting` and perhaps `pos`; edges have `symbol`; the graph has `alphabet`."""
    import networkx as nx

    graph = nx.MultiDiGraph(alphabet=list(nfa.alphabet))
    graph.add_nodes_from(nfa.states, initial=False, accepting=False)
    nx.set_node_attributes(graph, dict.fromkeys(nfa.initial, True), "initial")
    nx.set_node_attributes(graph, dict.fromkeys(nfa.accepting, True), "accepting")
    nx.set_node_attributes(graph, dict(nfa.positions), "pos")
    graph.add_edges_from((source, target, {"symbol": symbol}) for source, symbol, target in nfa.transitions)
    return graph


def from_networkx(graph: Any) -> NFA:
    """A directed graph with the attributes that `to_networkx` gives. `label` may stand for `symbol`."""
    import networkx as nx

    if not isinstance(graph, nx.DiGraph):
        raise InputError(f"A networkx DiGraph or MultiDiGraph is needed, not {type(graph).__name__}.")
    name = _names(graph)
    transitions = []
    for source, target, attributes in graph.edges(data=True):
        symbol = attributes.get("symbol", attributes.get("label"))
        if not isinstance(symbol, str | int):
            raise InputError(
                f"The edge from {quote(source)} to {quote(target)} needs a 'symbol' ('' for ε), "
                f"and has {quote(symbol)}."
            )
        transitions.append((name[source], str(symbol), name[target]))
    used = sorted({symbol for _, symbol, _ in transitions} - {EPSILON})
    return NFA(
        states=name.values(),
        alphabet=dict.fromkeys([*map(str, graph.graph.get("alphabet", ())), *used]),
        transitions=transitions,
        initial=[name[node] for node, marked in graph.nodes(data="initial") if marked],
        accepting=[name[node] for node, marked in graph.nodes(data="accepting") if marked],
        positions={name[node]: point for node, point in graph.nodes(data="pos") if point is not None},
    )


def _text(state: Hashable) -> str:
    if isinstance(state, frozenset):
        return "{" + ", ".join(sorted(map(_text, state))) + "}"
    return str(state) or "''"


def _names(states: Iterable[Hashable]) -> dict[Hashable, str]:
    """A distinct name for each state, even for `1` beside `"1"`."""
    names = {state: _text(state) for state in states}
    taken = {state for state in names if isinstance(state, str)}
    for state, name in names.items():
        if name != state:
            while name in taken:
                name += "'"
            names[state] = name
            taken.add(name)
    return names
