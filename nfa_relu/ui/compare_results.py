"""The marks as a table, and one file beside the reference with its counterexample replayed on both."""

import streamlit as st

from nfa_relu import formats
from nfa_relu.automata.text import show_word
from nfa_relu.marking import Mark, grouped, report_csv, summary
from nfa_relu.ui import job_panel, jobs, session
from nfa_relu.ui.compare_form import SLOT, Titled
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
    if job.active or not job.records:
        return
    reference, marks = Titled(job.kwargs["title"], job.args[0]), grouped(job.records)
    if marks[0].total == 1:
        _show_pair(reference, marks[0])
    else:
        _show_table(reference, marks)


def _show_progress(job: Job) -> None:
    done, total = len(job.records), job.records[0].total
    st.progress(done / total, f"{done:,} of {total:,} files")


def _show_table(reference: Titled, marks: list[Mark]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"**{summary(marks)}** &ensp; :gray[Reference: {_short(reference.title)}]", width="stretch"
        )
        st.download_button(
            "Download marks.csv",
            lambda: report_csv(marks),
            "marks.csv",
            icon=":material/download:",
            on_click="ignore",
        )
    rows = [mark.row() | {"verdict": f"{_SIGNS[mark.verdict]} {mark.verdict}"} for mark in marks]
    table = st.dataframe(
        rows,
        height=min(350, 38 + 35 * len(rows)),
        column_config={
            "group": st.column_config.NumberColumn(help="Files in one group accept the same words."),
            "states": st.column_config.NumberColumn(),
            "notes": st.column_config.TextColumn(width="large"),
        },
        placeholder="",
        key="marks",
        on_select="rerun",
        selection_mode="single-cell",
    )
    st.caption("Click a word to replay it on both automata. Files in one group accept the same words.")
    for row, column in table.selection.cells[:1]:
        if row < len(marks):
            _open_pair(reference, marks[row], str(column))


def _clear_selection() -> None:
    st.session_state["marks"] = {"selection": {"cells": []}}


@st.dialog("Beside the reference", width="large", on_dismiss=_clear_selection)
def _open_pair(reference: Titled, mark: Mark, column: str) -> None:
    _show_pair(reference, mark, column)


def _show_pair(reference: Titled, mark: Mark, preferred: str = "") -> None:
    if mark.verdict == "unreadable":
        show_error(f"{mark.name}: {mark.notes[0]}")
        return
    other = Titled(mark.name, formats.read(mark.submission.data, mark.name).nfa)
    kinds = {"wrongly accepted": mark.wrongly_accepted, "wrongly rejected": mark.wrongly_rejected}
    words = {kind: word for kind, word in kinds.items() if word is not None}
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
        mount("replay", "replay", {"word": word, "sides": sides}, "base.css", "diagram.css", "replay.css")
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
