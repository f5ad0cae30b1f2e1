"""The transition table, as an editable grid."""

import copy
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import streamlit as st

from nfa_relu.automata.nfa import EPSILON, Draft
from nfa_relu.automata.text import write_label
from nfa_relu.errors import InputError
from nfa_relu.ui import session
from nfa_relu.ui.messages import show_error
from nfa_relu.views.editing import TableRow, from_table, to_table, with_alphabet
from nfa_relu.views.scene_cache import with_positions

MAX_CELLS = 100_000
MAX_COLUMNS = 200


@dataclass
class _Grid:
    """The grid reports its edits against `base`. It is kept while it can be, for a new one loses focus."""

    base: Draft
    shows: Draft
    key: str = field(default_factory=session.new_token)
    problem: str = ""
    taken: Any = None  # the edits last applied

    def take_edits(self) -> None:
        """Called on every run, on any page. Not a callback, because a rerun can cut one off for good."""
        edits, workspace = st.session_state.get(self.key), session.current()
        if edits is None or edits == self.taken or self.shows != workspace.draft:
            return
        if self.taken or any(edits.values()):
            _apply(self, edits)
            self.taken = copy.deepcopy(dict(edits))


def show_table() -> None:
    draft = session.current().draft
    if len(draft.alphabet) > MAX_COLUMNS or len(draft.states) * len(draft.alphabet) > MAX_CELLS:
        st.info(
            f"The table holds up to {MAX_COLUMNS} symbols and {MAX_CELLS:,} cells; this automaton has more."
        )
        return
    grid: _Grid | None = st.session_state.get("grid")
    if grid is None or grid.shows != draft or grid.key not in st.session_state:
        st.session_state["grid"] = grid = _Grid(draft, draft)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(
            "Alphabet",
            write_label(draft.alphabet),
            key=f"alphabet-{grid.key}",
            on_change=_take_alphabet,
            args=(grid,),
            width=260,
        )
        st.caption("A cell lists the targets, as in `q0, q1`. A new name makes a new state.")
    with st.container():
        if grid.problem:
            show_error(grid.problem)
    columns = {f"on {i}": write_label([symbol]) for i, symbol in enumerate((*draft.alphabet, EPSILON))}
    kinds = {"State": "string", "Start": "bool", "Accepting": "bool"} | dict.fromkeys(columns, "string")
    frame = pd.DataFrame([(*row[1:4], *row.targets) for row in to_table(grid.base)], columns=list(kinds))
    st.data_editor(
        frame.astype(kinds),
        column_config={key: st.column_config.TextColumn(label) for key, label in columns.items()},
        num_rows="dynamic",
        hide_index=True,
        key=grid.key,
        placeholder="",
    )


def _take_alphabet(grid: _Grid) -> None:
    text = st.session_state[f"alphabet-{grid.key}"]
    if text == write_label(grid.shows.alphabet):
        return
    try:
        session.change(with_alphabet(session.current().draft, text))
        grid.problem = ""
    except InputError as error:
        grid.problem = str(error)


def _edited(row: TableRow, cells: dict[str, Any]) -> TableRow:
    return TableRow(
        row.was,
        (cells["State"] or "").strip() if "State" in cells else row.name,
        bool(cells.get("Start", row.initial)),
        bool(cells.get("Accepting", row.accepting)),
        [cells.get(f"on {i}", cell) or "" for i, cell in enumerate(row.targets)],
    )


def _apply(grid: _Grid, edits: dict[str, Any]) -> None:
    blank = TableRow(None, "", False, False, [""] * (len(grid.base.alphabet) + 1))
    rows = [
        _edited(row, edits["edited_rows"].get(number, {}))
        for number, row in enumerate(to_table(grid.base))
        if number not in edits["deleted_rows"]
    ] + [_edited(blank, cells) for cells in edits["added_rows"]]
    placed = with_positions(session.current().draft).positions
    before = grid.base.replace(positions={s: placed[s] for s in grid.base.states if s in placed})
    try:
        draft = from_table(rows, before)
    except InputError as error:
        grid.problem = str(error)
        return
    session.change(
        draft.replace(positions={s: placed[s] for s in draft.states if s in placed} | dict(draft.positions))
    )
    grid.problem = ""
    # A rename, a deletion or a new target changes cells that the user did not touch.
    if [row.name for row in rows if row.name] == list(draft.states) and set(grid.base.states) <= set(
        draft.states
    ):
        grid.shows = draft
