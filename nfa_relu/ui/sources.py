"""Ways to get an automaton: blank, from a regex, generated, or uploaded. A failure leaves the current one."""

from collections.abc import Callable
from functools import wraps

import streamlit as st

from nfa_relu.automata.generator import PAPER_SETTINGS, letters, random_nfa
from nfa_relu.automata.nfa import NFA, Draft, UnfinishedError
from nfa_relu.automata.regex import reading_notes
from nfa_relu.errors import InputError
from nfa_relu.formats import READ_EXTENSIONS, read
from nfa_relu.formats.files import MAX_FILE_BYTES
from nfa_relu.ui import session
from nfa_relu.ui.messages import show_error

_PROBLEM = "source-problem"


def _source(callback: Callable[[], None]) -> Callable[[], None]:
    @wraps(callback)
    def guarded() -> None:
        st.session_state["generate-menu"] = st.session_state["upload-menu"] = False
        try:
            callback()
        except InputError as error:
            st.session_state[_PROBLEM] = str(error)

    return guarded


def show_problem() -> None:
    if problem := st.session_state.pop(_PROBLEM, ""):
        show_error(problem)


def new_button() -> None:
    blank = Draft((), (), (), (), ())
    st.button("New", icon=":material/add:", on_click=session.adopt, args=(blank, session.BLANK_TITLE, ""))


def regex_box() -> None:
    @_source
    def build() -> None:
        if pattern := st.session_state["regex"].strip():
            session.adopt(NFA.from_regex(pattern), pattern, notes=reading_notes(pattern))

    st.text_input(
        "Regular expression",
        key="regex",
        placeholder="Regex, such as (a|b)*abb",
        label_visibility="collapsed",
        on_change=build,
        width=220,
    )


def generator_menu() -> None:
    state = st.session_state

    def use_setting() -> None:
        if setting := state["setting"]:
            state["random-states"], state["random-symbols"] = setting.states, len(setting.alphabet)

    @_source
    def generate() -> None:
        nfa = random_nfa(
            state["random-states"],
            letters(state["random-symbols"]),
            seed=state["random-seed"],
            most_targets=state["random-targets"],
            epsilon=state["random-epsilon"],
            accepting=state["random-accepting"],
            allow_trivial=state["random-trivial"],
        )
        session.adopt(nfa, f"Random, seed {state['random-seed']}")

    def number(label: str, key: str, low: float, high: float, default: float, step: float = 1) -> None:
        state.setdefault(f"random-{key}", default)
        st.number_input(label, low, high, step=step, key=f"random-{key}", width=150, persist_state="session")

    with st.popover("Generate", icon=":material/casino:", key="generate-menu", on_change="rerun"):
        st.pills(
            "The paper's settings",
            PAPER_SETTINGS,
            format_func=lambda setting: f"{setting.states} states over {setting.alphabet}",
            key="setting",
            on_change=use_setting,
        )
        with st.container(horizontal=True, width=490):
            number("States", "states", 1, 2000, PAPER_SETTINGS[0].states)
            number("Symbols", "symbols", 1, 26, len(PAPER_SETTINGS[0].alphabet))
            number("Seed", "seed", 0, 2**31, 0)
            number("Most targets a move", "targets", 1, 10, 2)
            number("Chance of ε-moves", "epsilon", 0.0, 1.0, 0.3, 0.05)
            number("Accepting states", "accepting", 0, 2000, 1)
        st.checkbox("Allow trivial languages", key="random-trivial")
        st.button("Generate an automaton", type="primary", on_click=generate)


def upload_menu() -> None:
    # A new uploader after each file, so that the same file can be opened again.
    key = st.session_state.setdefault("upload-key", session.new_token())

    @_source
    def open_file() -> None:
        if file := st.session_state[key]:
            del st.session_state["upload-key"]
            try:
                nfa, notes = read(file.getvalue(), file.name)
                session.adopt(nfa, file.name, notes=notes)
            except UnfinishedError as error:
                if not (error.draft and error.draft.states):
                    raise
                session.adopt(error.draft, file.name, notes=getattr(error, "__notes__", ()))

    with st.popover("Upload", icon=":material/upload:", key="upload-menu", on_change="rerun"):
        st.file_uploader(
            "An automaton file", key=key, on_change=open_file, max_upload_size=MAX_FILE_BYTES // 10**6
        )
        st.caption(f"JFLAP, DOT, JSON, tables or Mata: {', '.join(READ_EXTENSIONS)}")
