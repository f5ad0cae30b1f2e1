"""What one browser tab is working on, across pages. `keeper` carries it over a refresh."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeVar

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from nfa_relu.automata.examples import DEFAULT_EXAMPLE, EXAMPLES, example
from nfa_relu.automata.nfa import NFA, Draft, UnfinishedError, Word
from nfa_relu.automata.text import write_word
from nfa_relu.automata.witnesses import suggested_words
from nfa_relu.errors import counted
from nfa_relu.views.layout import is_drawable
from nfa_relu.views.links import pack

STEP_PAGE, AUTOMATON_PAGE = "pages/step.py", "pages/automaton.py"

BLANK_TITLE = "My automaton"

Value = TypeVar("Value")

_EDITED = " (edited)"
_sessions: dict[str, str] = {}  # each owner's latest Streamlit session


def new_token() -> str:
    return secrets.token_urlsafe(16)


@dataclass(frozen=True)
class Automaton:
    """A draft, with what is slow to derive from it."""

    draft: Draft

    @cached_property
    def nfa(self) -> NFA | None:
        try:
            return self.draft.finished()
        except UnfinishedError:
            return None

    @cached_property
    def packed(self) -> str:
        return pack(self.draft)


class Earlier(NamedTuple):
    automaton: Automaton
    title: str
    word: str


@dataclass
class Workspace:
    automaton: Automaton
    title: str
    word: str
    step: int = 0
    views: tuple[str, ...] = ()  # the stepper's tools that a link opens
    notes: tuple[str, ...] = ()  # how an odd file was read
    owner: str = field(default_factory=new_token)  # secret; names this tab's jobs
    opening: str = field(default_factory=new_token)  # changes when the server, not the user, sets the word
    revision: str = field(default_factory=new_token)  # changes with any edit not made on the canvas
    canvas_edits: int = 0  # how many edits the canvas has sent in this revision
    before: Earlier | None = None  # what a result or a huge file displaced, or what another tab drew
    extras: dict[str, str] = field(default_factory=dict)  # other pages' work, kept with the rest

    @property
    def draft(self) -> Draft:
        return self.automaton.draft

    @property
    def is_drawn(self) -> bool:
        """Whether this is the user's own work, which no file or link holds."""
        return bool(self.draft.states) and (self.title == BLANK_TITLE or self.title.endswith(_EDITED))

    def as_earlier(self) -> Earlier:
        return Earlier(self.automaton, self.title, self.word)

    @property
    def description(self) -> str:
        """The example's own line, while this is an example, and otherwise the size."""
        for name, entry in EXAMPLES.items():
            if entry.title == self.title and example(name) == self.draft:
                return entry.description
        sizes = ((len(self.draft.states), "state"), (len(self.draft.transitions), "move"))
        return ", ".join(counted(count, what) for count, what in sizes)


def current() -> Workspace:
    if "workspace" not in st.session_state:
        entry = EXAMPLES[DEFAULT_EXAMPLE]
        use(Workspace(Automaton(example(DEFAULT_EXAMPLE)), entry.title, entry.word))
    workspace: Workspace = st.session_state.workspace
    return workspace


def use(workspace: Workspace) -> None:
    st.session_state.workspace = workspace
    for owner in [owner for owner in list(_sessions) if not is_present(owner)]:
        _sessions.pop(owner, None)
    note_presence()


def note_presence() -> None:
    if context := get_script_run_ctx():
        _sessions[current().owner] = context.session_id


def is_present(owner: str) -> bool:
    """Whether the owner's tab is connected. Safe to call from any thread."""
    return not runtime.exists() or runtime.get_instance().is_active_session(_sessions.get(owner, ""))


def note_page(title: str) -> None:
    if st.session_state.get("page") != title:
        st.session_state.update({"steered": {}, "page": title})


def steer(name: str, value: object) -> None:
    """Give a widget another value, by making it a new widget.

    Setting its state is not enough: a rerun that the browser has already sent would put the old value back.
    """
    st.session_state.setdefault("steered", {})[name] = f"{name}-{new_token()}", value


def steered(name: str, on_arrival: Value) -> tuple[str, Value]:
    """The key and the default for a widget that `steer` can set. It starts afresh with each visit."""
    if name not in st.session_state.get("steered", {}):
        steer(name, on_arrival)
    found: tuple[str, Value] = st.session_state["steered"][name]
    return found


def require_nfa() -> NFA:
    """The current automaton. While that is only a draft, the page ends here with a hint."""
    workspace = current()
    if workspace.automaton.nfa is None:
        lacking = "a start state" if workspace.draft.states else "states"
        st.info(f"The automaton is still a draft: it needs {lacking}.", icon=":material/edit:")
        if st.button("Finish it in the editor", icon=":material/arrow_forward:"):
            st.switch_page(AUTOMATON_PAGE)
        st.stop()
    return workspace.automaton.nfa


def adopt(draft: Draft, title: str, word: Word | None = None, notes: Iterable[str] = ()) -> None:
    """Make `draft` the current automaton. A `str` word is text as typed; with none, one is suggested."""
    workspace = current()
    workspace.before = None if is_drawable(draft) else workspace.as_earlier()
    change(draft)
    workspace.title, workspace.notes = title, tuple(notes)
    nfa = workspace.automaton.nfa
    if word is None and nfa:
        accepted, rejected = suggested_words(nfa)
        word = accepted[-1] if accepted else rejected[-1] if rejected else ()
    set_word(word or "")


def adopt_example(name: str) -> None:
    adopt(example(name), EXAMPLES[name].title, EXAMPLES[name].word)


def change(draft: Draft, canvas_edits: int | None = None) -> None:
    """Edit the current automaton, keeping its word."""
    workspace = current()
    if workspace.title != BLANK_TITLE and draft != workspace.draft:
        workspace.title, workspace.notes = workspace.title.removesuffix(_EDITED) + _EDITED, ()
    workspace.automaton, workspace.canvas_edits = Automaton(draft), canvas_edits or 0
    if canvas_edits is None:
        workspace.revision = new_token()


def rename(title: str, word: str) -> None:
    """After an undo, which may have gone back to another automaton."""
    workspace = current()
    if title.removesuffix(_EDITED) != workspace.title.removesuffix(_EDITED):
        workspace.title = title
        set_word(word)


def set_word(word: Word, step: int = 0, views: Iterable[str] = ()) -> None:
    workspace = current()
    workspace.word = word if isinstance(word, str) else write_word(word, workspace.draft.alphabet)
    workspace.step, workspace.views, workspace.opening = step, tuple(views), new_token()


def open_in_stepper(draft: Draft, title: str, word: Word | None = None) -> None:
    """Adopt `draft` and go to the Step page. Call it from the page's body, not from a callback."""
    workspace = current()
    is_result = workspace.before and not workspace.is_drawn and is_drawable(workspace.draft)
    before = workspace.before if is_result else workspace.as_earlier()
    adopt(draft, title, word)
    workspace.before = before if before and before.automaton.draft != draft else None
    st.switch_page(STEP_PAGE)
