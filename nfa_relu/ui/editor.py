"""The drawing canvas. It sends its whole document with every edit, so a skipped message loses nothing."""

from typing import Any

import streamlit as st

from nfa_relu.errors import InputError
from nfa_relu.ui import heading, session
from nfa_relu.ui.components import mount
from nfa_relu.views.editing import from_canvas, to_canvas
from nfa_relu.views.layout import MAX_DRAWN_ARROWS, MAX_DRAWN_STATES, is_drawable, tidy_positions
from nfa_relu.views.scene_cache import drawing, with_positions

_KEY = "canvas"


def take_edits(*other_senders: str) -> None:
    """Apply the newest document sent. Not a callback, because a rerun can cut a callback off for good."""
    workspace = session.current()
    sent = [(st.session_state.get(key) or {}).get("edit") for key in (_KEY, *other_senders)]
    edits = [edit for edit in sent if edit and edit["revision"] == workspace.revision]
    edit = max(edits, key=lambda edit: edit["number"], default=None)
    if edit is None or edit["number"] <= last_answer()["number"]:
        return
    answer: dict[str, Any] = {"revision": workspace.revision, "number": edit["number"]}
    try:
        draft = from_canvas(edit["document"])
        session.change(draft, canvas_edits=edit["number"])
        session.rename(*map(str, edit["document"]["called"]))
        if edit["tidy"] and is_drawable(draft):
            answer["tidied"] = list(tidy_positions(draft).items())
    except InputError as error:
        answer["problem"] = str(error)
    st.session_state["canvas-answer"] = answer


def last_answer() -> dict[str, Any]:
    """The number of the last edit that arrived, and what became of it."""
    workspace = session.current()
    nothing_new = {"revision": workspace.revision, "number": workspace.canvas_edits}
    answer: dict[str, Any] = st.session_state.get("canvas-answer", nothing_new)
    return answer if answer["revision"] == workspace.revision else nothing_new


def show_canvas() -> None:
    workspace = session.current()
    scene, problem = drawing(workspace.draft)
    if scene is None and not workspace.canvas_edits:
        st.info(
            f"The canvas holds up to {MAX_DRAWN_STATES} states and {MAX_DRAWN_ARROWS} arrows. "
            "This automaton is larger: edit it in the table below."
        )
        heading.back_button()
        return
    data = {
        "document": to_canvas(with_positions(workspace.draft))
        | {"called": (workspace.title, workspace.word)},
        "scene": scene,
        "problem": problem,
    } | last_answer()
    mount("editor", _KEY, data, "base.css", "diagram.css", "editor.css", on_edit_change=lambda: None)
