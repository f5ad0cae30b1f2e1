"""States, alphabet, transitions, start and accepting, under whatever names and shapes their author chose."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

from nfa_relu.automata.nfa import EPSILON
from nfa_relu.automata.text import EPSILON_SPELLINGS, read_list
from nfa_relu.errors import InputError, quote
from nfa_relu.formats.builder import Builder, other_machine
from nfa_relu.formats.labels import looks_like_epsilon

MAX_LISTED_MOVES = 200_000
NO_STATES = ("", "-", "–", "—", "∅", "Ø", "ø", "φ", "ϕ", "Φ")

# Keys are matched in lower case, without punctuation and without a last "state" or "states".
_PART_KEYS = {
    "states": "states state q k nodes",
    "alphabet": "alphabet inputsymbols symbols sigma σ inputalphabet inputs letters",
    "transitions": "transitions transition delta δ transitionfunction transitiontable transitionmatrix "
    "tfunc rules edges moves",
    "epsilon": "epsilontransitions epsilonmoves epsilon epstransitions lambdatransitions emptytransitions",
    "start": "start initial starting init initials q0 s s0 i isstart isinitial",
    "accepting": "accepting accept accepts accepted acceptance final finals f end terminal "
    "isaccepting isaccept isfinal",
}
_RECORD_KEYS = {
    "source": "from source src start origin current state fromstate",
    "symbol": "symbol symbols input inputs inputsymbol read on label char character letter with via value",
    "target": "to target targets dest dst destination destinations next end",
}
_PARTS = {key: part for part, keys in _PART_KEYS.items() for key in keys.split()}
_FIELDS = {key: field for field, keys in _RECORD_KEYS.items() for key in keys.split()}
_OTHER_MACHINES = {"stack": "pda", "pop": "pda", "push": "pda", "tape": "turing", "output": "mealy"}
_STAND_INS_FOR_EPSILON = frozenset("eE$&~_#")

_Move = tuple[Any, Any, Any]


@lru_cache(maxsize=256)
def _plain(key: str) -> str:
    return re.sub(r"(?<=.)states?$", "", re.sub(r"[\W_]", "", key.lower()))


def part_named(key: str) -> str | None:
    """Which part of the five-tuple a key or a row's heading stands for."""
    return _PARTS.get(_plain(key))


def field_named(key: str) -> str | None:
    """Which part of a transition a key or a column's heading stands for."""
    return _FIELDS.get(_plain(key))


def name_of(value: Any) -> str:
    """Names are text, but are often written as numbers."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise InputError(f"A name must be text or a number, not {quote(value)}.")
    return str(value)


def fill(builder: Builder, document: dict[str, Any]) -> None:
    parts = _parts(document)
    marked = _read_states(builder, parts.get("states"))
    declared = set(map(str, builder.names))
    moves = list(islice(_moves(parts.get("transitions"), declared), MAX_LISTED_MOVES + 1))
    if len(moves) > MAX_LISTED_MOVES:
        raise InputError(f"Too many transitions: the limit for this format is {MAX_LISTED_MOVES:,}.")
    for source, targets in _items(parts.get("epsilon") or {}, "ε-moves"):
        moves.append((source, EPSILON, targets))
    if "transitions" not in parts or not ("accepting" in parts or marked):
        missing = "accepting states" if "transitions" in parts else "transitions"
        raise InputError(f"The {missing} are missing: none of {quote(list(document))} names them.")
    sources = [name_of(source) for source, _, _ in moves]
    known = declared or set(sources)
    if _targets_come_second(moves, known.union(_names(parts.get("accepting"), known))):
        builder.note("Each transition was read as source, target, symbol")
        moves = [(source, label, target) for source, target, label in moves]
    builder.initial += _names(parts.get("start"), known)
    builder.accepting += _names(parts.get("accepting"), known)
    alphabet = _read_alphabet(builder, parts.get("alphabet"))
    for source, (_, label, targets) in zip(sources, moves, strict=True):
        symbols = _symbols(builder, label, alphabet)
        for target in _names(targets, known):
            builder.add_moves(source, symbols, target)
    if not declared:
        ends = (state for source, _, target in builder.moves for state in (source, target))
        builder.add_states(map(str, [*builder.initial, *ends, *builder.accepting]))


def _targets_come_second(moves: list[_Move], states: set[str]) -> bool:
    if not all(isinstance(second, str) and isinstance(third, str) for _, second, third in moves):
        return False
    return states.isdisjoint(third for _, _, third in moves) and any(
        second in states for _, second, _ in moves
    )


def _refuse_other_machines(record: dict[str, Any]) -> None:
    for key, value in record.items():
        if value and (sign := re.match("stack|tape|output|pop$|push$", key.lower())):
            raise other_machine(_OTHER_MACHINES[sign[0]], f"it has {quote(key)}")


def _parts(document: dict[str, Any]) -> dict[str, Any]:
    _refuse_other_machines(document)
    keys: dict[str, str] = {}
    for key, value in document.items():
        if part := part_named(key):
            if part in keys and document[keys[part]] != value:
                raise InputError(f"Both {quote(keys[part])} and {quote(key)} give the {part}; keep one.")
            keys[part] = key
    return {part: document[key] for part, key in keys.items()}


def _items(value: Any, what: str) -> list[tuple[Any, Any]]:
    """An object's entries, or a list of pairs."""
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, list) and all(isinstance(pair, list) and len(pair) == 2 for pair in value):
        return [(first, second) for first, second in value]
    raise InputError(f"The {what} must be an object or a list of pairs, not {quote(value)}.")


def _names(value: Any, known: Collection[str]) -> list[str]:
    """A list of states, or one state. A bare name is never taken apart, but `"p, q"` is a list."""
    if isinstance(value, list):
        return [name_of(name) for name in value if name is not None]
    name = "" if value is None else name_of(value)
    if name in NO_STATES and name not in known:
        return []
    return [name] if name in known else read_list(name.removeprefix("{").removesuffix("}"))


def _read_states(builder: Builder, states: Any) -> bool:
    """Declare the states. Returns whether they are records that say which of them accept."""
    if isinstance(states, dict):
        states = [
            {**record, "id": key} if isinstance(record, dict) else key for key, record in states.items()
        ]
    marked = False
    for state in states if isinstance(states, list) else _names(states, ()):
        if isinstance(state, dict):
            _refuse_other_machines(state)
            flags = {part_named(key): value in (True, "true") for key, value in state.items()}
            key = name_of(state.get("id", state.get("name")))
            name = name_of(state.get("name") or key)
            builder.add_state(key, name, flags.get("start", False), flags.get("accepting", False))
            builder.place(key, state.get("x"), state.get("y"))
            marked |= "accepting" in flags
        else:
            builder.add_states([name_of(state)])
    return marked


def _read_alphabet(builder: Builder, alphabet: Any) -> set[str]:
    if isinstance(alphabet, str):
        alphabet = (
            read_list(alphabet) if "," in alphabet else alphabet.split() if " " in alphabet else [*alphabet]
        )
    symbols = _names(alphabet, ())
    builder.alphabet += [symbol for symbol in symbols if symbol and not looks_like_epsilon(symbol)]
    return set(builder.alphabet)


def _symbols(builder: Builder, label: Any, alphabet: set[str]) -> list[str]:
    if isinstance(label, list):
        items = _names(label, ())
    elif (text := "" if label is None else name_of(label)) in alphabet or len(text) < 2 or "," not in text:
        items = [text]
    else:
        builder.note("Read as a choice of symbols", text)
        items = read_list(text)
    symbols = []
    for item in items or [EPSILON]:
        if item in alphabet:
            symbols.append(item)
        elif not item or item in EPSILON_SPELLINGS:
            symbols.append(EPSILON)
        elif looks_like_epsilon(item) or item.isspace() or (alphabet and item in _STAND_INS_FOR_EPSILON):
            builder.note("Read as an ε-move", item)
            symbols.append(EPSILON)
        elif alphabet:
            raise InputError(f"A transition reads {quote(item)}, which is not in the alphabet.")
        else:
            if item in _STAND_INS_FOR_EPSILON:
                builder.note("Read as a symbol, and not as an ε-move", item)
            elif len(item) > 1 and not item.isalnum():
                builder.note("Read as one symbol", item)
            symbols.append(item)
    return symbols


def _moves(transitions: Any, states: set[str]) -> Iterator[_Move]:
    """Source, label and targets, from a list of moves or from an object keyed by source."""
    if isinstance(transitions, list):
        yield from (_move(row, number) for number, row in enumerate(transitions, 1))
        return
    for source, row in _items(transitions or {}, "transitions"):
        if isinstance(row, dict):
            yield from ((source, label, targets) for label, targets in row.items())
        elif source not in states and "," in source:  # "p,a": targets
            state, _, label = source.removeprefix("(").removesuffix(")").partition(",")
            yield state.strip(" '"), label.strip(" '"), row
        elif isinstance(row, list) and all(isinstance(entry, dict) for entry in row):
            yield from (_move({"from": source} | entry, number) for number, entry in enumerate(row, 1))
        else:
            yield from ((source, *pair) for pair in _items(row or [], f"moves of {quote(source)}"))


def _move(row: Any, number: int) -> _Move:
    if isinstance(row, dict):
        _refuse_other_machines(row)
        fields = {field_named(key): value for key, value in row.items()}
        if all(field in fields for field in _RECORD_KEYS):
            return fields["source"], fields["symbol"], fields["target"]
    elif isinstance(row, list) and len(row) == 3:
        return row[0], row[1], row[2]
    raise InputError(f"Transition {number}, {quote(row)}, must give a source, a symbol and a target.")
