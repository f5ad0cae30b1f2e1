"""The current automaton as a file: to open again, for slides, or as a run that steps offline."""

import re
from collections.abc import Callable
from functools import partial

import streamlit as st

from nfa_relu.formats import WRITE_FORMATS, render
from nfa_relu.ui import session
from nfa_relu.ui.messages import reporting, show_note
from nfa_relu.views import export
from nfa_relu.views.offline import run_as_html
from nfa_relu.views.scene_cache import with_positions


def download_menu() -> None:
    """Only the chosen file is made, and only while the menu is open, so an error can be shown in place."""
    menu = st.popover("Download", icon=":material/download:", key="download-menu", on_change="rerun")
    if not menu.open:
        return
    workspace = session.current()
    draft = with_positions(workspace.draft)

    def automaton_file(extension: str) -> bytes:
        written = render(draft, extension)
        for note in written.notes:
            show_note(note)
        return written.data

    makers: dict[str, tuple[str, Callable[[], str | bytes]]] = {
        extension: (name, partial(automaton_file, extension)) for extension, name in WRITE_FORMATS.items()
    }
    makers |= {
        ".svg": ("Diagram as SVG", lambda: export.to_svg(draft)),
        ".png": ("Diagram as PNG", lambda: export.to_png(draft)),
        ".tex": ("Diagram as TikZ", lambda: export.to_tikz(draft)),
        ".html": (
            "This run, to step offline",
            lambda: run_as_html(draft.finished(), workspace.word, workspace.title),
        ),
    }
    with menu, reporting():
        extension = st.radio(
            "Format", makers, format_func=lambda key: f"{makers[key][0]} ({key})", key="format"
        )
        stem = (
            re.sub(r"\W+", "-", re.sub(r"\.\w+$", "", workspace.title)).strip("-").lower()[:60] or "automaton"
        )
        st.download_button(
            "Save the file",
            makers[extension][1](),
            stem + extension,
            key=f"save-{extension[1:]}",
            type="primary",
            on_click="ignore",
        )
