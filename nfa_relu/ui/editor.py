"""The drawing canvas. It sends its whole document with every edit, so a skipped message loses nothing."""

from typing import Any

import streamlit as st

from nfa_relu.errors import InputError
from nfa_relu.ui import session
from nfa_relu.ui.components import mount
from nfa_relu.views.editing import from_canvas, to_canvas
from nfa_relu.views.layout import MAX_DRAWN_ARROWS, MAX_DRAWN_STATES, is_drawable, tidy_positions
from nfa_relu.views.scene_cache import drawing, with_positions

_KEY = "canvas"


def take_edit(key: str = _KEY) -> None:
    """Apply the edit that the component `key` has sent."""
    edit, workspace = st.session_state[key].get("edit"), session.current()
    if not edit or edit["revision"] != workspace.revision or edit["number"] <= workspace.canvas_edits:
        return
    answer: dict[str, Any] = {"revision": workspace.revision, "number": edit["number"]}
    st.session_state["canvas-answer"] = answer
    try:
        draft = from_canvas(edit["document"])
        session.change(draft, canvas_edits=edit["number"])
        if edit["tidy"] and is_drawable(draft):
            answer["tidied"] = list(tidy_positions(draft).items())
    except InputError as error:
        answer["problem"] = str(error)


def show_canvas() -> None:
    workspace = session.current()
    scene, problem = drawing(workspace.draft)
    if scene is None and not workspace.canvas_edits:
        st.info(
            f"The canvas holds up to {MAX_DRAWN_STATES} states and {MAX_DRAWN_ARROWS} arrows. "
            "This automaton is larger: edit it in the table below."
        )
        return
    answer = st.session_state.get("canvas-answer", {})
    data = {
        "revision": workspace.revision,
        "number": workspace.canvas_edits,
        "document": to_canvas(with_positions(workspace.draft)),
        "scene": scene,
        "problem": problem,
    } | (answer if answer.get("revision") == workspace.revision else {})
    mount("editor", _KEY, data, "base.css", "diagram.css", "editor.css", on_edit_change=take_edit)
