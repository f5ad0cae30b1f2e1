"""The row at the top of the Step and Automaton pages: which automaton this is, and another to choose."""

import streamlit as st

from nfa_relu.automata.examples import EXAMPLES
from nfa_relu.ui import session
from nfa_relu.ui.messages import plain, show_note

_LONGEST_TITLE = 48
_MOST_NOTES = 2


def show_title() -> None:
    workspace = session.current()
    title = (
        workspace.title if len(workspace.title) <= _LONGEST_TITLE else workspace.title[:_LONGEST_TITLE] + "…"
    )
    st.markdown(f"**{plain(title)}** &ensp; :gray[{plain(workspace.description)}]", width="stretch")


def back_button() -> None:
    """Where the canvas's Undo is out of reach: after a result or a huge file, and in a new tab."""
    if before := session.current().before:
        label = f"Back to {plain(before.title[: _LONGEST_TITLE // 2])}"
        arguments = before.automaton.draft, before.title, before.word
        st.button(label, icon=":material/undo:", on_click=session.adopt, args=arguments, key="back")


def example_picker() -> None:
    def open_chosen() -> None:
        if name := st.session_state["example"]:
            session.adopt_example(name)
        st.session_state["example"] = None

    st.selectbox(
        "Example",
        EXAMPLES,
        index=None,
        format_func=lambda name: EXAMPLES[name].title,
        placeholder="Open an example",
        label_visibility="collapsed",
        key="example",
        on_change=open_chosen,
        width=200,
    )


def show_reading_notes() -> None:
    """How an odd file was read."""
    notes = session.current().notes
    for note in notes[:_MOST_NOTES]:
        show_note(note)
    if len(notes) > _MOST_NOTES:
        with st.expander(f"{len(notes) - _MOST_NOTES} more on how the file was read"):
            st.text("\n".join(notes[_MOST_NOTES:]))
