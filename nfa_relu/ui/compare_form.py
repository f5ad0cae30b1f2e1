"""The Compare page's two inputs: a reference, and what to compare with it. A change starts the job."""

from collections.abc import Iterator
from typing import NamedTuple

import streamlit as st

from nfa_relu import formats
from nfa_relu.automata.examples import EXAMPLES, example
from nfa_relu.automata.nfa import NFA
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


def _last_reference() -> Titled | None:
    job = jobs.find(SLOT)
    return Titled(job.kwargs["title"], job.args[0]) if job else None


def marking_job(reference: NFA, files: list[Submission], *, title: str) -> Iterator[Mark]:
    """`title` stays with the job, so that a refreshed page can still say what the reference was."""
    return mark_files(reference, files)


def show_form() -> Titled | None:
    """Returns the reference, once there is one."""
    state = st.session_state
    has_arrived = "reference-source" not in state or state.get("compare-visit") != session.visit()
    left, right = st.columns(2, gap="large")
    reference, files = None, []
    with left, reporting():
        reference = _choose_reference(has_arrived)
    with right, reporting():
        files = _choose_files(has_arrived)
    state["compare-visit"] = session.visit()
    job = jobs.find(SLOT)
    if state.pop("compare-changed", None) and reference and (files or job):
        files = files or (job.args[1] if job else [])
        if not job or job.args != (reference.nfa, files) or job.state in ("failed", "stopped"):
            with reporting():
                jobs.start(SLOT, marking_job, reference.nfa, files, title=reference.title)
    return reference


def _changed() -> None:
    st.session_state["compare-changed"] = True


def _choose_reference(has_arrived: bool) -> Titled | None:
    # The stepper changes the current automaton, but must not change what a class is marked against.
    before = _last_reference()
    if has_arrived:
        is_kept = before and before.nfa != session.current().automaton.nfa
        st.session_state["reference-source"] = _KEPT if is_kept else _CURRENT
        st.session_state["reference-kept"] = before if is_kept else None
    kept: Titled | None = st.session_state["reference-kept"]
    sources = [_CURRENT, _REGEX, _EXAMPLE, _FILE, *[_KEPT] * bool(kept)]
    source = st.segmented_control(
        "Reference", sources, required=True, key="reference-source", on_change=_changed
    )
    if source == _KEPT:
        st.text(kept and kept.title)
        return kept
    if source != _FILE:
        return _choose_one("reference", str(source))
    file = st.file_uploader("Reference file", label_visibility="collapsed", on_change=_changed)
    if file is None:
        return None
    file_id, loaded = st.session_state.get("reference-read", (None, None))
    if file_id != file.file_id:
        loaded = formats.read(file.getvalue(), file.name)
        st.session_state["reference-read"] = file.file_id, loaded
    for note in loaded.notes:
        show_note(note)
    return Titled(file.name, loaded.nfa)


def _choose_files(has_arrived: bool) -> list[Submission]:
    sources = [_FILES, _FOLDER, _REGEX, _EXAMPLE, _CURRENT]
    source = st.segmented_control(
        "Compare with",
        sources,
        default=_FILES,
        required=True,
        key="other-source",
        persist_state="session",
        on_change=_changed,
    )
    if source == _CURRENT and has_arrived:  # it may have been edited on another page
        _changed()
    if source not in (_FILES, _FOLDER):
        other = _choose_one("other", source)
        return [Submission(other.title, formats.render(other.nfa, ".json").data)] if other else []
    uploads = st.file_uploader(
        "Automata or ZIP archives",
        accept_multiple_files="directory" if source == _FOLDER else True,
        label_visibility="collapsed",
        key=f"compare-{source.lower()}",
        on_change=_changed,
    )
    return [Submission(file.name, file.getvalue()) for file in uploads if not is_litter(file.name)]


def _choose_one(side: str, source: str) -> Titled | None:
    if source == _REGEX:
        pattern = st.text_input(
            f"Regular expression of the {side}",
            placeholder="A regular expression, such as (a|b)*abb",
            label_visibility="collapsed",
            key=f"{side}-regex",
            persist_state="session",
            on_change=_changed,
        )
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
            on_change=_changed,
        )
        return Titled(EXAMPLES[name].title, example(name)) if name else None
    workspace = session.current()
    if workspace.automaton.nfa is None:
        raise InputError("The current automaton has no start state yet. Finish it on the Automaton page.")
    st.text(workspace.title)
    return Titled(workspace.title, workspace.automaton.nfa)
