"""The current automaton beside another with the same language."""

from collections.abc import Iterator

import streamlit as st

from nfa_relu.automata.nfa import NFA
from nfa_relu.automata.to_regex import to_regex
from nfa_relu.automata.transform import determinise, minimise, remove_epsilon
from nfa_relu.errors import counted
from nfa_relu.ui import job_panel, jobs, session
from nfa_relu.ui.diagram import show_diagram
from nfa_relu.ui.messages import plain

_SLOT = "transform"
_REGEX = "To a regex"
_TRANSFORMS = {
    "Remove ε-moves": (remove_epsilon, "Without ε-moves"),
    "Determinise": (determinise, "Subset DFA"),
    "Minimise": (minimise, "Minimal DFA"),
}


def transformed(nfa: NFA, choice: str) -> Iterator[tuple[str, NFA]]:
    """A job with one record: the result's title, and the result."""
    if choice == _REGEX:
        pattern = to_regex(nfa)
        yield pattern, NFA.from_regex(pattern, [symbol for symbol in nfa.alphabet if len(symbol) == 1])
    else:
        transform, title = _TRANSFORMS[choice]
        yield title, transform(nfa)


def _size(nfa: NFA) -> str:
    counts = ((len(nfa.states), "state"), (len(nfa.transitions), "move"))
    return ":gray[" + ", ".join(counted(count, what) for count, what in counts) + "]"


def show_transform() -> None:
    nfa, workspace = session.require_nfa(), session.current()
    choice = st.segmented_control(
        "Transformation",
        [*_TRANSFORMS, _REGEX],
        default="Determinise",
        required=True,
        label_visibility="collapsed",
        key="transformation",
        persist_state="session",
    )
    job = jobs.find(_SLOT)
    if job is None or job.args != (nfa, choice) or job.args[0].positions != nfa.positions:
        job = jobs.start(_SLOT, transformed, nfa, choice, deadline=60)
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown(f"**Current: {plain(workspace.title[:60])}** &ensp; {_size(nfa)}")
        show_diagram("before-diagram", nfa, height=380)
    with right:
        if job.state != "done":
            job_panel.watch(_SLOT, lambda _: None, pausable=False, every=0.1)
            if job.state == "stopped":
                st.button("Try again", on_click=jobs.discard, args=[_SLOT])
            return
        title, result = job.records[0]
        if choice == _REGEX:
            st.code(title, language=None, wrap_lines=True, height="content" if len(title) < 400 else 200)
        else:
            st.markdown(f"**{title}** &ensp; {_size(result)}")
            title = f"{title}: {workspace.title}"
        show_diagram("after-diagram", result, height=340 if choice == _REGEX else 380)
        with st.container(horizontal=True):
            st.button(
                "Make it the current automaton",
                type="primary",
                on_click=session.adopt,
                args=[result, title, workspace.word],
                disabled=result == nfa,
            )
            if st.button("Open in the stepper", icon=":material/step:"):
                session.open_in_stepper(result, title, workspace.word)
