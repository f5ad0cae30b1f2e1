"""The Compare page's two inputs: a reference, and what to compare with it. A change starts the job."""

from collections.abc import Iterator
from typing import NamedTuple

import streamlit as st

from nfa_relu import formats
from nfa_relu.automata.examples import EXAMPLES, example
from nfa_relu.automata.nfa import NFA
from nfa_relu.automata.regex import reading_notes
from nfa_relu.errors import InputError
from nfa_relu.formats.submissions import Submission, is_litter
from nfa_relu.marking import Mark, mark_files
from nfa_relu.ui import jobs, session
from nfa_relu.ui.messages import reporting, show_note

SLOT = "compare"

_CURRENT, _REGEX, _EXAMPLE, _KEPT = "Current automaton", "Regex", "Example", "As before"
_FILE, _FILES, _FOLDER = "File", "Files", "Folder"


class Titled(NamedTuple):
    title: str
    nfa: NFA


def reference_of(job: jobs.Job) -> Titled:
    return Titled(job.kwargs["title"], job.args[0])


def marking_job(reference: NFA, files: list[Submission], *, title: str) -> Iterator[Mark]:
    """`title` stays with the job, so that a refreshed page can still say what the reference was."""
    return mark_files(reference, files)


def show_form() -> Titled | None:
    """Returns the reference, once there is one."""
    job = jobs.find(SLOT)
    if job and job.records and job.records[0].total > 1:
        st.session_state["compare-class"] = job.args[1]
    left, right = st.columns(2, gap="large")
    reference, files = None, []
    with left, reporting():
        reference = _choose_reference(reference_of(job) if job else None)
    with right, reporting():
        files = _choose_files()
    files = files or (job.args[1] if job else [])
    if reference and files and not (job and job.args == (reference.nfa, files)):
        start_marking(reference, files)
    return reference


def start_marking(reference: Titled, files: list[Submission]) -> None:
    with reporting():
        jobs.start(SLOT, marking_job, reference.nfa, files, title=reference.title)


def _choose_reference(before: Titled | None) -> Titled | None:
    # The stepper changes the current automaton, but must not change what a class is marked against.
    is_other = before and before.nfa != session.current().automaton.nfa
    key, kept = session.steered("reference-source", before if is_other else None)
    source = st.segmented_control(
        "Reference",
        [_CURRENT, _REGEX, _EXAMPLE, _FILE, *[_KEPT] * bool(kept)],
        default=_KEPT if kept else _CURRENT,
        required=True,
        key=key,
    )
    if source == _KEPT:
        st.text(kept and kept.title)
        return kept
    if source != _FILE:
        return _choose_one("reference", str(source))
    file = st.file_uploader("Reference file", label_visibility="collapsed")
    if file is None:
        return None
    file_id, loaded = st.session_state.get("reference-read", (None, None))
    if file_id != file.file_id:
        loaded = formats.read(file.getvalue(), file.name)
        st.session_state["reference-read"] = file.file_id, loaded
    for note in loaded.notes:
        show_note(note)
    return Titled(file.name, loaded.nfa)


def _choose_files() -> list[Submission]:
    sources = [_FILES, _FOLDER, _REGEX, _EXAMPLE, _CURRENT]
    source = st.segmented_control(
        "Compare with",
        sources,
        default=_FILES,
        required=True,
        key="other-source",
        persist_state="session",
    )
    if source not in (_FILES, _FOLDER):
        other = _choose_one("other", source)
        return [Submission(other.title, formats.render(other.nfa, ".json").data)] if other else []
    # An uploader comes back empty, and a late file must not take the place of the class.
    key, _ = session.steered(f"compare-{source.lower()}", None)
    if key not in st.session_state:
        st.session_state["compare-earlier"] = st.session_state.get("compare-class", [])
    uploads = st.file_uploader(
        "Automata or ZIP archives",
        accept_multiple_files="directory" if source == _FOLDER else True,
        label_visibility="collapsed",
        key=key,
    )
    files = [Submission(file.name, file.getvalue()) for file in uploads if not is_litter(file.name)]
    earlier: list[Submission] = st.session_state["compare-earlier"]
    if files and not (earlier and st.checkbox("Add to the files marked before", True)):
        return files
    names = {file.name for file in files}
    return [file for file in earlier if file.name not in names] + files


def _choose_one(side: str, source: str) -> Titled | None:
    if source == _REGEX:
        pattern = st.text_input(
            f"Regular expression of the {side}",
            placeholder="A regular expression, such as (a|b)*abb",
            label_visibility="collapsed",
            key=f"{side}-regex",
            persist_state="session",
        )
        for note in reading_notes(pattern):
            show_note(note)
        return Titled(pattern, NFA.from_regex(pattern)) if pattern.strip() else None
    if source == _EXAMPLE:
        name = st.selectbox(
            f"Example of the {side}",
            EXAMPLES,
            index=None,
            format_func=lambda name: EXAMPLES[name].title,
            placeholder="Choose an example",
            label_visibility="collapsed",
            key=f"{side}-example",
            persist_state="session",
        )
        return Titled(EXAMPLES[name].title, example(name)) if name else None
    workspace = session.current()
    if workspace.automaton.nfa is None:
        raise InputError("The current automaton has no start state yet. Finish it on the Automaton page.")
    st.text(workspace.title)
    return Titled(workspace.title, workspace.automaton.nfa)
