"""The marks as a table, and one file beside the reference with its counterexample replayed on both."""

from posixpath import commonpath, dirname
from typing import Any

import streamlit as st

from nfa_relu import formats
from nfa_relu.automata.text import show_word
from nfa_relu.marking import Mark, grouped, report_csv, summary
from nfa_relu.ui import job_panel, jobs, session
from nfa_relu.ui.compare_form import SLOT, Titled, reference_of, start_marking
from nfa_relu.ui.components import mount
from nfa_relu.ui.diagram import show_diagram
from nfa_relu.ui.jobs import Job
from nfa_relu.ui.messages import plain, show_error, show_note
from nfa_relu.views.replay import MAX_STEPS, replay_side

_SIGNS = {"equal": "✓", "different": "✗", "undecided": "?", "unreadable": "!"}
_HEADLINES = {
    "equal": ":green[**✓ Equal:**] both accept exactly the same words.",
    "different": ":red[**✗ Different.**]",
    "undecided": ":orange[**Undecided.**]",
}
_LONGEST_SHOWN = 60
_OPEN = "Open"
_WORD_COLUMNS = ("wrongly accepted", "wrongly rejected")


def _short(text: str) -> str:
    return plain(text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "…")


def show_results(chosen: Titled | None) -> None:
    job = jobs.find(SLOT)
    if job is None:
        st.caption(
            "Drop in one file to see where it differs from the reference, or a class as files or a ZIP. "
            "JFLAP, DOT, JSON, CSV and Mata can be mixed."
        )
        if chosen:
            show_diagram("reference-diagram", chosen.nfa, height=300)
        return
    if job.state != "done":
        job_panel.watch(SLOT, _show_progress, pausable=False)
    reference = reference_of(job)
    if job.state in ("failed", "stopped"):
        st.button(
            "Start again", icon=":material/refresh:", on_click=start_marking, args=(reference, job.args[1])
        )
    if job.active or not job.records:
        return
    marks = grouped(job.records)
    if marks[0].total == 1:
        _show_pair(reference, marks[0])
    else:
        _show_table(reference, marks)


def _show_progress(job: Job) -> None:
    done, total = len(job.records), job.records[0].total
    st.progress(done / total, f"{done:,} of {total:,} files")


def _show_table(reference: Titled, marks: list[Mark]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download marks.csv",
            lambda: report_csv(marks),
            "marks.csv",
            icon=":material/download:",
            on_click="ignore",
        )
        st.markdown(
            f"**{summary(marks)}** &ensp; :gray[Reference: {_short(reference.title)}]", width="stretch"
        )
    folder = commonpath([dirname(mark.name).lstrip("/") for mark in marks])
    longest = max(len(mark.name) for mark in marks) - len(folder)
    buttons = {
        column: st.column_config.ButtonColumn(alignment="left", key=f"marks-{column}")
        for column in _WORD_COLUMNS
    } | {_OPEN: st.column_config.ButtonColumn("", width=80, key=f"marks-{_OPEN}")}
    st.dataframe(
        [_table_row(mark) | {"file": mark.name.removeprefix(f"{folder}/")} for mark in marks],
        height=min(350, 38 + 35 * len(marks)),
        column_config=buttons
        | {
            "file": st.column_config.TextColumn(width=min(240, 30 + 7 * longest)),
            "group": st.column_config.NumberColumn(help="Files in one group accept the same words."),
            "states": st.column_config.NumberColumn(),
            "notes": st.column_config.TextColumn(width="large"),
        },
        placeholder="",
        key="marks",
    )
    st.caption("Open a file for its notes in full, or click a word to replay it. A group has one language.")
    for column in buttons:
        if (click := st.session_state.get(f"marks-{column}")) and click.row < len(marks):
            _open_pair(reference, marks[click.row], column)
            break


def _table_row(mark: Mark) -> dict[str, Any]:
    row = {_OPEN: _OPEN} | mark.row() | {"verdict": f"{_SIGNS[mark.verdict]} {mark.verdict}"}
    return row | {column: _button_label(row[column]) for column in _WORD_COLUMNS}


def _button_label(word: str) -> str | None:
    """In quotes where the table would take it for a menu, as [a,b], or for an icon."""
    return f"“{word}”" if word.lstrip().startswith(("[", ":")) else word or None


@st.dialog("Beside the reference", width="large")
def _open_pair(reference: Titled, mark: Mark, column: str) -> None:
    _show_pair(reference, mark, column)


def _show_pair(reference: Titled, mark: Mark, preferred: str = "") -> None:
    if mark.verdict == "unreadable":
        show_error(f"{mark.name}: {mark.notes[0]}")
        return
    other = Titled(mark.name, formats.read(mark.submission.data, mark.name).nfa)
    kinds = zip(_WORD_COLUMNS, (mark.wrongly_accepted, mark.wrongly_rejected), strict=True)
    words = {kind: word for kind, word in kinds if word is not None}
    word = None
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(_HEADLINES[mark.verdict], width="content")
        if words:
            kind = st.segmented_control(
                "Shortest words that go wrong",
                words,
                default=preferred if preferred in words else min(words, key=lambda kind: len(words[kind])),
                required=True,
                format_func=lambda kind: (
                    f"{kind.capitalize()}: {_short(show_word(words[kind], mark.alphabet))}"
                ),
                label_visibility="collapsed",
            )
            word = words[kind]
    if word is not None and len(word) <= MAX_STEPS:
        sides = [replay_side(nfa, word) | {"title": title} for title, nfa in (reference, other)]
        sides[0]["title"] = f"Reference: {reference.title}"
        mount(
            "replay",
            "replay",
            {"word": word, "sides": sides},
            "base.css",
            "diagram.css",
            "transport.css",
            "replay.css",
        )
    elif word is not None:
        st.caption(f"The word has {len(word):,} symbols: too many to replay here.")
    for column, side, (title, nfa) in zip(
        st.columns(2), ("reference", "other"), (reference, other), strict=True
    ):
        with column:
            if word is None:
                st.markdown(f"**{'Reference: ' * (side == 'reference')}{_short(title)}**")
                show_diagram(f"{side}-diagram", nfa, height=260)
            if st.button("Open in the stepper", icon=":material/step:", key=f"step-{side}"):
                session.open_in_stepper(nfa, title, word)
    for note in mark.notes:
        show_note(note)
