"""An automaton in the two forms that people edit: the canvas's document, and the transition table."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from nfa_relu.automata.nfa import EPSILON, Draft
from nfa_relu.automata.text import read_label, read_list, write_label, write_list
from nfa_relu.errors import InputError
from nfa_relu.views.scene import symbols_by_pair


def to_canvas(draft: Draft) -> dict[str, Any]:
    """`draft` needs a position for every state. One edge stands for all moves between two states."""
    names, used = (*draft.alphabet, EPSILON), {symbol for _, symbol, _ in draft.transitions}
    return {
        "states": [
            {
                "name": name,
                "at": draft.positions[name],
                "initial": name in draft.initial,
                "accepting": name in draft.accepting,
            }
            for name in draft.states
        ],
        "edges": [
            {"from": draft.states[i], "to": draft.states[j], "label": write_label(names[a] for a in symbols)}
            for (i, j), symbols in symbols_by_pair(draft).items()
        ],
        "order": draft.alphabet,
        "unused": [symbol for symbol in draft.alphabet if symbol not in used],
    }


def from_canvas(document: Mapping[str, Any]) -> Draft:
    """The alphabet is what the labels use, with the symbols that were declared but never used."""
    states = document["states"]
    moves = [(e["from"], symbol, e["to"]) for e in document["edges"] for symbol in read_label(e["label"])]
    symbols = {symbol for _, symbol, _ in moves}.union(document["unused"]) - {EPSILON}
    return Draft(
        states=[state["name"] for state in states],
        alphabet=[
            symbol for symbol in dict.fromkeys([*document["order"], *sorted(symbols)]) if symbol in symbols
        ],
        transitions=moves,
        initial=[state["name"] for state in states if state["initial"]],
        accepting=[state["name"] for state in states if state["accepting"]],
        positions={state["name"]: state["at"] for state in states},
    )


class TableRow(NamedTuple):
    was: str | None  # the state's name before the edit; None for a new row
    name: str
    initial: bool
    accepting: bool
    targets: Sequence[str]  # a list of states for each symbol, and last for ε


def to_table(draft: Draft) -> list[TableRow]:
    targets: list[list[list[str]]] = [[[] for _ in range(len(draft.alphabet) + 1)] for _ in draft.states]
    for source, symbol, target in zip(*draft.edges, strict=True):
        targets[source][symbol].append(draft.states[target])
    initial, accepting = set(draft.initial), set(draft.accepting)
    return [
        TableRow(name, name, name in initial, name in accepting, list(map(write_list, cells)))
        for name, cells in zip(draft.states, targets, strict=True)
    ]


def from_table(rows: Iterable[TableRow], before: Draft) -> Draft:
    """A renamed state keeps its moves, a deleted one loses them, and an unknown target becomes a state."""
    rows = [row for row in rows if row.name or row.was or any(row.targets)]
    if not all(row.name for row in rows):
        raise InputError("Each row of the table needs the name of its state.")
    renamed = {row.was: row.name for row in rows if row.was}
    names = {row.name for row in rows}
    known = names.union(before.states)
    deleted = set(before.states) - renamed.keys() - names
    moves = [
        (row.name, symbol, renamed.get(target, target))
        for row in rows
        for symbol, cell in zip((*before.alphabet, EPSILON), row.targets, strict=True)
        for target in _read_cell(cell, known)
        if target not in deleted
    ]
    added = dict.fromkeys(target for _, _, target in moves if target not in names)
    return Draft(
        states=[*(row.name for row in rows), *added],
        alphabet=before.alphabet,
        transitions=moves,
        initial=[row.name for row in rows if row.initial],
        accepting=[row.name for row in rows if row.accepting],
        positions={renamed[name]: point for name, point in before.positions.items() if name in renamed},
    )


def _read_cell(cell: str, states: set[str]) -> list[str]:
    """`q0, q1`, also as textbooks write it: in braces, with ∅ or - for none."""
    targets = read_list(cell)
    if states.issuperset(targets):
        return targets
    if cell.strip() in ("∅", "-"):
        return []
    return read_list(cell.strip()[1:-1]) if cell.strip()[0] + cell.strip()[-1] == "{}" else targets


def with_alphabet(draft: Draft, text: str) -> Draft:
    """`draft` over the typed symbols. One that a move still reads cannot be dropped."""
    alphabet = [symbol for symbol in dict.fromkeys(read_label(text)) if symbol != EPSILON]
    if dropped := {symbol for _, symbol, _ in draft.transitions}.difference(alphabet, [EPSILON]):
        raise InputError(f"Moves still read {write_label(sorted(dropped))}; clear that column first.")
    return draft.replace(alphabet=alphabet)
