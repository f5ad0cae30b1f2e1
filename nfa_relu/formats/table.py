"""Transition tables in CSV or TSV: a grid of states by symbols, or a list of moves under header lines."""

import re
from collections import defaultdict
from typing import Any

from nfa_relu.automata.nfa import EPSILON, MAX_STATES, MAX_SYMBOLS, MAX_TRANSITIONS, Draft, UnfinishedError
from nfa_relu.automata.text import EPSILON_SPELLINGS, read_label, read_list
from nfa_relu.errors import InputError, check_limit, quote
from nfa_relu.formats import five_tuple
from nfa_relu.formats.builder import Builder, Loaded, Written
from nfa_relu.formats.labels import looks_like_epsilon, quoted
from nfa_relu.formats.rows import Row, read_rows, write_rows

_START, _ACCEPT = r"-{0,2}>|=>|[→⇒➔⟶↔]", r"[*@∗←↔]"
_MARKS = re.compile(rf"(?:'?(?:{_START}|{_ACCEPT})\s*)*+")
_CORNER = re.compile(r"|(?:states?|q|δ|delta)(?:\W.*)?", re.IGNORECASE)
_MOVE_FIELDS = ("source", "symbol", "target")
_TITLE_ROWS = 10
_MAX_CELLS = 10 * MAX_TRANSITIONS


def read(text: str) -> Loaded:
    rows, builder = read_rows(text, most=MAX_STATES + _TITLE_ROWS), Builder()
    check_limit(max((len(row.cells) for row in rows), default=0), MAX_STATES, "cells in a row")
    starts = [row.cells[0] for row in rows if re.search(_START, _marks(row.cells[0]))]
    is_grid = 0 < len(starts) == len(set(starts))  # in a list of moves, a marked name would be repeated
    if document := _named_header_lines(rows) or (not is_grid and _plain_header_lines(rows, builder)):
        five_tuple.fill(builder, document)
        return builder.finish()
    _read_grid(rows, builder)
    try:
        return builder.finish()
    except UnfinishedError as error:
        error.args = (f"{error} In a table, > or → before its name marks it.",)
        raise


def _marks(cell: str) -> str:
    found = _MARKS.match(cell)
    return found[0] if found else ""


def _listed_moves(rows: list[Row], alphabet: list[str]) -> list[list[Any]]:
    heads = [five_tuple.field_named(cell) for cell in rows[0].cells] if rows else []
    if set(heads) >= set(_MOVE_FIELDS):  # a header, whose columns may be in any order
        columns = [heads.index(field) for field in _MOVE_FIELDS]
        rows = [Row(row.line, [row.cell(column) for column in columns]) for row in rows[1:]]
    for row in rows:
        if len(row.cells) < 3:
            raise InputError(
                f"Line {row.line} must be a source, a symbol and a target, not {quote(row.cells)}."
            )
    epsilon = None if "~" in alphabet else "~"
    return [
        [source, EPSILON if symbol == epsilon else symbol, target]
        for _, (source, symbol, *targets) in rows
        for target in targets
    ]


def _named_header_lines(rows: list[Row]) -> dict[str, Any] | None:
    """Lines such as `start,q0` and `accepting,q1,q2`, then the moves."""
    document: dict[str, Any] = {}
    end = 0
    for number, row in enumerate(rows[:_TITLE_ROWS]):
        heading, _, first = row.cells[0].partition(":")
        part = five_tuple.part_named(heading) if len(heading) > 3 else None
        if part is None and {"start", "accepting"} <= document.keys():
            break
        if part and part not in document:
            document[part], end = [cell for cell in (first.strip(), *row.cells[1:]) if cell], number + 1
    # In a grid, "start" and "final" may be the names of states, which the other cells then mention.
    headings = {row.cells[0] for row in rows[:end]}
    if not {"start", "accepting"} <= document.keys() or any(headings & set(row.cells[1:]) for row in rows):
        return None
    return document | {"transitions": _listed_moves(rows[end:], document.get("alphabet", []))}


def _plain_header_lines(rows: list[Row], builder: Builder) -> dict[str, Any] | None:
    """A name, then the states, alphabet, start and accepting states, known by their order; then the moves."""
    for first in range(min(_TITLE_ROWS, len(rows) - 2)):
        states, alphabet, start = ([cell for cell in row.cells if cell] for row in rows[first : first + 3])
        known, symbols, rest = set(states), {*alphabet, "~", "", *EPSILON_SPELLINGS}, rows[first + 3 :]
        if not known.issuperset(start):
            continue
        is_move = [
            len(row.cells) >= 3
            and (row.cells[1] in symbols or (row.cells[1] not in known and row.cells[2] in known))
            for row in rest
        ]
        if 2 * sum(is_move[1:]) <= len(is_move[1:]) and (len(start) > 1 or len(rest) > 1):
            continue
        # The line of accepting states may be blank, and with numbers for names it may look like a move.
        has_accepting = bool(rest) and not is_move[0]
        if rest and is_move[0] and known.issuperset(rest[0].cells):
            has_accepting = rest[0].line - rows[first + 2].line == rows[first + 2].line - rows[first + 1].line
            builder.note(
                f"Line {rest[0].line} was read as {'accepting states' if has_accepting else 'a move'}"
            )
        return {
            "states": states,
            "alphabet": alphabet,
            "start": start,
            "accepting": [cell for cell in rest[0].cells if cell] if has_accepting else [],
            "transitions": _listed_moves(rest[has_accepting:], alphabet),
        }
    return None


def _read_grid(rows: list[Row], builder: Builder) -> None:
    header, body = _split_grid([Row(row.line, _whole_sets(row.cells)) for row in rows])
    check_limit(len(body), MAX_STATES, "states")
    check_limit(len(header.cells) - 2, MAX_SYMBOLS, "symbols")
    columns = [_column_symbols(cell, builder) for cell in header.cells[1:]]
    builder.alphabet += [symbol for symbols in columns for symbol in symbols if symbol]
    state_of: dict[str, str] = {}
    for row in body:
        marks = _marks(row.cells[0])
        name = row.cells[0].removeprefix(marks)
        if name.startswith('"'):
            name = read_list(name)[0]
        elif name.endswith("*") and len(name) > 1:
            name, marks = name[:-1].rstrip(), marks + "*"
        if not name:
            raise InputError(f"Line {row.line} has no state in its first cell.")
        builder.add_state(name, name, bool(re.search(_START, marks)), bool(re.search(_ACCEPT, marks)))
        state_of.setdefault(row.cells[0], name)
        state_of[name] = name
    if not builder.accepting and header.cells[0] != "δ":
        builder.note("No state is marked with * or @, so no word is accepted")
    for source, row in zip(builder.names, body, strict=True):
        for column, cell in enumerate(row.cells[1:]):
            targets = _cell_states(cell, state_of, row.line)
            if targets and not (column < len(columns) and columns[column]):
                raise InputError(f"Line {row.line}: {quote(cell)} stands under no symbol.")
            for target in targets:
                builder.add_moves(source, columns[column], target)


def _whole_sets(cells: list[str]) -> list[str]:
    """`{p,q}` typed without quotes falls into two cells; put it together again."""
    groups: list[list[str]] = []
    is_open = False
    for cell in cells:
        if is_open:
            groups[-1].append(cell)
        else:
            groups.append([cell])
        is_open = (is_open or bool(re.match(r"[^\w\"{]*\{\s*\w", cell))) and "}" not in cell
    return [",".join(group) for group in groups]


def _split_grid(rows: list[Row]) -> tuple[Row, list[Row]]:
    """The header and the rows of states, without any title. A column of marks joins the names."""
    marked = next((n for n, row in enumerate(rows) if n and _marks(row.cells[0] or row.cell(1))), None)
    above = [n for n, row in enumerate(rows[: marked or _TITLE_ROWS][:_TITLE_ROWS]) if len(row.cells) > 1]
    cornered = [n for n in above if _CORNER.fullmatch(rows[n].cells[0])]
    widest = max(above, key=lambda n: len(rows[n].cells), default=None)
    top = next((n for n in cornered if len(rows[n].cells) == len(rows[widest or 0].cells)), widest)
    if top is None or top + 1 == len(rows) or not (marked or cornered):
        raise InputError(
            "This is not a transition table. It needs symbols across the top and a row for each state, "
            "or lines of states, alphabet, start and accepting states above rows of source, symbol, target."
        )
    header, body = rows[top], rows[top + 1 :]
    if top not in cornered and max(len(row.cells) for row in body) == len(header.cells) + 1:
        header = Row(header.line, ["", *header.cells])  # typed without a cell above the states
    names = min(next((n for n, cell in enumerate(row.cells) if _marks(cell) != cell), 0) for row in body)
    joined = [Row(row.line, ["".join(row.cells[: names + 1]), *row.cells[names + 1 :]]) for row in body]
    return Row(header.line, header.cells[names:] or [""]), joined


def _column_symbols(cell: str, builder: Builder) -> list[str]:
    if cell in ("&", "~") or looks_like_epsilon(cell):
        if cell not in EPSILON_SPELLINGS and cell != "&":
            builder.note("Read as the column of ε-moves", cell)
        return [EPSILON]
    return read_label(cell) if cell else []


def _cell_states(cell: str, state_of: dict[str, str], line: int) -> list[str]:
    """A cell that is a row's name means that state, even if the name looks like a set."""
    if cell in state_of and '"' not in cell:
        return [state_of[cell]]
    inner = cell[1:-1].strip() if cell[:1] + cell[-1:] in ("{}", "[]") else cell
    if '"' in inner:
        return read_list(inner)
    if inner in state_of:
        return [state_of[inner]]
    names = [] if inner in five_tuple.NO_STATES else read_list(inner)
    if not all(name in state_of for name in names):
        names = re.findall(r"[^\s,;|]+", inner)
    for name in names:
        if name not in state_of:
            raise InputError(f"Line {line} leads to {quote(name)}, which has no row in the table.")
    return [state_of[name] for name in names]


def write(draft: Draft) -> Written:
    """A grid. Names that could be taken for marks, sets or formulas go in double quotes."""
    symbols = [*draft.alphabet, *[EPSILON] * (draft.has_epsilon or not draft.alphabet)]
    check_limit(len(draft.states) * len(symbols), _MAX_CELLS, "cells for a table")
    plain = all(re.fullmatch(r"\w+", state) for state in draft.states)
    name = {state: state if plain else quoted(state) for state in draft.states}
    targets = defaultdict(list)
    for source, symbol, target in draft.transitions:
        targets[source, symbol].append(name[target])
    heads = [
        s if re.fullmatch(r"\w+", s) and not looks_like_epsilon(s) else quoted(s) if s else "ε"
        for s in symbols
    ]
    rows = [["δ", *heads]]
    initial, accepting = set(draft.initial), set(draft.accepting)
    for state in draft.states:
        cells = [", ".join(targets.get((state, symbol), ())) for symbol in symbols]
        marks = ">" * (state in initial) + "*" * (state in accepting)
        rows.append([marks + name[state], *(cell and f"{{{cell}}}" for cell in cells)])
    notes = ("A table holds no positions, so the layout is left out.",) if draft.positions else ()
    return Written(write_rows(rows), notes)
