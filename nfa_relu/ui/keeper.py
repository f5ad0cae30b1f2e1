"""The workspace in the tab's own storage, so that a refresh or a restarted server loses nothing.

The last drawing is also kept in the browser's storage, which outlasts the tab.
"""

import json
import time
from contextlib import suppress
from typing import Any, Literal

import streamlit as st

from nfa_relu.errors import InputError
from nfa_relu.ui import session
from nfa_relu.ui.components import mount
from nfa_relu.ui.editor import last_answer, take_edits
from nfa_relu.ui.session import Automaton, Earlier, Workspace
from nfa_relu.views.links import LINK_KEYS, read_link, unpack

_KEY = "keeper"
_COOKIE = "nfa-relu-kept"  # set by keeper.js; a browser without it has nothing stored, and is not asked
MAX_STORED = 4_500_000  # browsers allow about five million characters
_MAX_UNPACKED = 200_000_000
_DAMAGED = (ValueError, KeyError, TypeError, AttributeError)
_TEXT_FIELDS = ("title", "word", "owner", "revision", "opening")


def restore() -> bool:
    """Start a new session from the tab's storage. False while the tab has not answered yet."""
    if "workspace" in st.session_state:
        session.note_presence()
        take_edits("keeper-before", "keeper-after")
        if grid := st.session_state.get("grid"):
            grid.take_edits()
        return True
    if _COOKIE not in st.context.cookies:
        return True
    answer = mount(_KEY, "keeper-ask", {"ask": True}, on_stored_change=lambda: None).stored
    if answer is None:
        return False
    with suppress(*_DAMAGED):  # a new tab has nothing stored, and starts with the example
        stored = json.loads(answer["workspace"])
        session.use(
            Workspace(
                _earlier(stored).automaton,
                notes=tuple(map(str, stored["notes"])),
                canvas_edits=int(stored["canvas_edits"]),
                before=stored["before"] and _earlier(stored["before"]),
                extras={key: str(value) for key, value in stored["extras"].items()},
                **{name: str(stored[name]) for name in _TEXT_FIELDS},  # type: ignore[arg-type]
            )
        )
        return True
    workspace = session.current()
    with suppress(*_DAMAGED):
        workspace.before = _earlier(json.loads(answer["drawing"]))
    return True


def _earlier(stored: dict[str, Any]) -> Earlier:
    automaton = Automaton(unpack(stored["automaton"], _MAX_UNPACKED))
    return Earlier(automaton, str(stored["title"]), str(stored["word"]))


def _stored(earlier: Earlier | None) -> dict[str, str] | None:
    """None for one so large that it could crowd the current automaton out."""
    if earlier is None or len(earlier.automaton.packed) > MAX_STORED // 10:
        return None
    return earlier._asdict() | {"automaton": earlier.automaton.packed}


def keep(moment: Literal["before", "after"], unless: str = "") -> str:
    """Store the workspace unless it reads `unless`, and return what it reads."""
    workspace = session.current()
    stored = {name: getattr(workspace, name) for name in (*_TEXT_FIELDS, "notes", "canvas_edits", "extras")}
    text = json.dumps(stored | {"automaton": workspace.automaton.packed, "before": _stored(workspace.before)})
    if text != unless:
        # The number tells the browser which is newer, whichever it happens to run last.
        data = {
            "store": text if len(text) <= MAX_STORED else "",
            "drawing": workspace.is_drawn and _stored(workspace.as_earlier()),
            "number": time.time(),
            "revision": workspace.revision,
            "canvasEdits": last_answer()["number"],
        }
        mount(_KEY, f"keeper-{moment}", data, on_edit_change=lambda: None)
    return text


def follow_link() -> str:
    """Open what the address names, once, and take it out so that a refresh keeps later edits.

    Returns what was wrong with the link, if anything.
    """
    query = {key: st.query_params.pop(key) for key in LINK_KEYS if key in st.query_params}
    try:
        if query:
            link = read_link(query)
            if link.draft is not None:
                session.adopt(link.draft, link.title, link.word, link.notes)
            word = session.current().word if link.word is None else link.word
            session.set_word(word, link.step, filter(None, query.get("show", "").split(",")))
    except InputError as error:
        return str(error)
    return ""
