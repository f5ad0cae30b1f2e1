"""The JSON that three web editors save: Automatarium, Automaton Simulator and FSM Designer."""

import re
import string
from typing import Any

from nfa_relu.automata.nfa import EPSILON
from nfa_relu.automata.text import EPSILON_SPELLINGS
from nfa_relu.errors import InputError, quote
from nfa_relu.formats.builder import Builder, other_machine
from nfa_relu.formats.five_tuple import name_of
from nfa_relu.formats.labels import Edge, add_drawn_edges

Record = dict[str, Any]

_RANGE_ORDER = string.digits + string.ascii_lowercase + string.ascii_uppercase  # Automatarium's own
_RANGE = re.compile(r"\[([0-9a-zA-Z])-([0-9a-zA-Z])\]")


def _records(document: Record, key: str) -> list[Record]:
    records = document.get(key)
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise InputError(f"{quote(key)} must be a list of objects.")
    return records


def _object(value: Any, what: str) -> Record:
    if not isinstance(value, dict):
        raise InputError(f"{what} must be an object, not {quote(value)}.")
    return value


def _field(record: Record, key: str) -> str:
    if key not in record:
        raise InputError(f"{quote(key)} is missing from {quote(record)}.")
    return name_of(record[key])


def fill_automatarium(builder: Builder, document: Record) -> None:
    config = _object(document.get("config") or {}, '"config"')
    kind = name_of(document.get("projectType") or config.get("type") or "FSA")
    if kind.upper() != "FSA":
        raise other_machine(kind)
    prefix = name_of(config.get("statePrefix", "q"))
    for state in _records(document, "states"):
        key = _field(state, "id")
        builder.add_state(
            key, name_of(state.get("name") or prefix + key), accepting=bool(state.get("isFinal"))
        )
        builder.place(key, state.get("x"), state.get("y"))
    if document.get("initialState") is not None:
        builder.initial.append(_field(document, "initialState"))
    for move in _records(document, "transitions"):
        source, target = _field(move, "from"), _field(move, "to")
        label = "" if move.get("read") is None else _field(move, "read").strip()
        if len(label) > 1 and label.startswith("!"):
            builder.note("Read as any other symbol that the automaton mentions", label)
            builder.add_complement(source, _automatarium_symbols(builder, label[1:]), target)
        else:
            builder.add_moves(source, _automatarium_symbols(builder, label), target)


def _automatarium_symbols(builder: Builder, label: str) -> set[str]:
    """Each character is a choice, and so is each member of a range."""
    if label in EPSILON_SPELLINGS or not label:
        if label:
            builder.note("Read as an ε-move, although Automatarium would read it as input", label)
        return {EPSILON}
    symbols = {sign for sign in _RANGE.sub("", label) if not sign.isspace()}
    for low, high in _RANGE.findall(label):
        if _RANGE_ORDER.index(low) > _RANGE_ORDER.index(high):
            raise InputError(f"The range in the label {quote(label)} runs backwards.")
        symbols.update(_RANGE_ORDER[_RANGE_ORDER.index(low) : _RANGE_ORDER.index(high) + 1])
    if re.fullmatch(r"[^,]+(,[^,]+)+", label):
        builder.note("Read as a choice of symbols, although Automatarium would read the commas too", label)
        symbols = {EPSILON if sign in EPSILON_SPELLINGS else sign for sign in symbols - {","}}
    return symbols


def fill_simulator(builder: Builder, document: Record) -> None:
    """Automaton Simulator keeps the machine under its type's name, and the drawing beside it."""
    kind = _field(document, "type").lower()
    if kind not in ("dfa", "nfa"):
        raise other_machine(kind)
    machine, drawn = _object(document[kind], quote(kind)), _object(document.get("states", {}), '"states"')
    rows = _object(machine.get("transitions"), '"transitions"')
    accepting = machine.get("acceptStates")
    if not isinstance(accepting, list):
        raise InputError(f'"acceptStates" must be a list, not {quote(accepting)}.')
    builder.initial += [_field(machine, "startState")] if machine.get("startState") is not None else []
    builder.accepting += map(name_of, accepting)
    for source, row in rows.items():
        for label, targets in _object(row, f"The moves of {quote(source)}").items():
            for target in targets if isinstance(targets, list) else [targets]:
                if target is not None:
                    builder.add_moves(
                        source, [EPSILON if label in EPSILON_SPELLINGS else label], name_of(target)
                    )
    targets = [target for _, _, target in builder.moves]
    builder.add_states(map(str, [*builder.initial, *drawn, *rows, *targets, *builder.accepting]))
    places = {name: place for name, place in drawn.items() if isinstance(place, dict) and "left" in place}
    if places and "start" in drawn:
        builder.place("start", 55, 55)  # the tool pins this state near the corner, and saves no place for it
    for name, place in places.items():
        builder.place(name, place["left"], place.get("top"))


def fill_designer(builder: Builder, document: Record) -> None:
    """Finite State Machine Designer: links refer to nodes by their place in the list."""
    for number, node in enumerate(_records(document, "nodes")):
        name = name_of(node.get("text") or "").strip() or f"q{number}"
        builder.add_state(str(number), name, accepting=bool(node.get("isAcceptState")))
        builder.place(str(number), node.get("x"), node.get("y"))
    edges: list[Edge] = []
    for link in _records(document, "links"):
        kind = link.get("type")
        if kind == "StartLink":
            builder.initial.append(_field(link, "node"))
        else:
            source, target = ("node", "node") if kind == "SelfLink" else ("nodeA", "nodeB")
            edges.append((_field(link, source), name_of(link.get("text", "")), _field(link, target)))
    add_drawn_edges(builder, edges)
