"""A weighted automaton on a page: opened, stepped, edited as tables, and its words."""

from functools import lru_cache, partial
from typing import TypeVar

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nfa_relu.automata.text import show_word, write_word
from nfa_relu.automata.witnesses import suggested_words
from nfa_relu.errors import InputError
from nfa_relu.ui import session
from nfa_relu.ui import weighted_store as store
from nfa_relu.ui.messages import plain, reporting, show_error, show_note
from nfa_relu.ui.stepper import show_stepper
from nfa_relu.views.weighted import forward_view
from nfa_relu.weighted.examples import EXAMPLES, weighted_example
from nfa_relu.weighted.files import read_model
from nfa_relu.weighted.live import SHOWN_WORDS, top_words
from nfa_relu.weighted.machine import KINDS, PFA, WFA
from nfa_relu.weighted.numbers import show_number
from nfa_relu.weighted.table import MOVE_COLUMNS, STATE_COLUMNS

Value = TypeVar("Value")

_KIND_HELP = (
    "A WFA may have any weights. In a PFA the start weights sum to 1, and so do each state's moves and "
    "stopping weight. A DPFA is a deterministic PFA."
)
_TABLE_HEIGHT = 290

_top_words = lru_cache(maxsize=16)(top_words)


def show_machine() -> None:
    store.machine()
    bar = st.container(horizontal=True, vertical_alignment="center")
    problems, stepper = st.container(), st.container()
    moves, states, words = st.columns([4, 3, 3])
    with bar:
        heading = st.container(width="stretch")
        _open_menu(problems)
        revision, tables = store.recall("revision"), store.tables()
        kind = st.segmented_control(
            "Kind",
            list(KINDS),
            default=_opening(f"weighted-kind-{revision}", tables.kind),
            required=True,
            key=f"weighted-kind-{revision}",
            label_visibility="collapsed",
        )
    edited = tables._replace(kind=kind)
    if max(len(tables.moves), len(tables.states)) <= store.MOST_EDITED_ROWS:
        with moves:
            edited = edited._replace(moves=_edit("Moves", MOVE_COLUMNS, tables.moves, revision))
        with states:
            edited = edited._replace(states=_edit("States", STATE_COLUMNS, tables.states, revision))
    else:
        moves.caption(f"Tables of more than {store.MOST_EDITED_ROWS:,} rows are edited in the file.")
    try:
        if edited != tables or store.recall("tables"):
            store.edit(edited)
    except InputError as error:
        with words:  # beside the tables, which must not move while they are edited
            show_error(f"{error} Your edits are kept; until they are sound, the machine stays as it was.")
    machine = store.machine()
    heading.markdown(f"**{plain(store.recall('title'))}**", help=_KIND_HELP)
    bar.download_button(
        "Download", store.recall("machine"), "weighted.json", icon=":material/download:", on_click="ignore"
    )
    with stepper:
        key, decorate = f"weighted-stepper-{revision}", partial(forward_view, machine)
        word = _opening(key, store.recall("word"), machine.support)
        store.keep("word", show_stepper(key, machine.support, word, height=220, decorate=decorate))
    with words:
        _show_words(machine)
    if not (store.outlives_refresh("machine") and store.outlives_refresh("tables")):
        st.caption(
            "This machine is too large for the browser to keep over a refresh; download it to keep it."
        )


def _opening(key: str, value: Value, subject: object = None) -> Value:
    """`value` as it was when the widget came on screen: a widget starts afresh if that changes."""
    if key not in st.session_state or st.session_state.get(f"{key}-opening", (key,))[0] != subject:
        st.session_state[f"{key}-opening"] = subject, value
    opening: Value = st.session_state[f"{key}-opening"][1]
    return opening


def _edit(title: str, columns: tuple[str, ...], rows: list[list[str]], revision: str) -> list[list[str]]:
    key = f"weighted-{title.lower()}-{revision}"
    st.caption(f"{title}: double-click to edit" + (", as 0.25 or 1/3" if "Weight" in columns else ""))
    frame = pd.DataFrame(_opening(key, rows), columns=list(columns), dtype="string")
    edited = st.data_editor(
        frame, key=key, num_rows="dynamic", hide_index=True, height=_TABLE_HEIGHT, placeholder=""
    )
    return [list(map(str, row)) for row in edited.fillna("").to_numpy()]


def _open_menu(problems: DeltaGenerator) -> None:
    workspace, revision = session.current(), store.recall("revision")
    with st.popover("Open", icon=":material/folder_open:", key=f"weighted-open-{revision}"):
        chosen = [name for name, e in EXAMPLES.items() if st.button(f"{e.title} ({e.kind})", type="tertiary")]
        converts = st.button(
            f"Make a PFA of “{plain(workspace.title)}”", disabled=not workspace.automaton.nfa
        )
        upload = st.file_uploader(
            "A weighted automaton, or any other to make a PFA", key=f"weighted-{revision}"
        )
    if store.recall("earlier-machine"):
        st.button("Previous machine", icon=":material/undo:", on_click=store.go_back)
    with problems, reporting():
        if chosen:
            store.adopt(weighted_example(chosen[0]), EXAMPLES[chosen[0]].title, EXAMPLES[chosen[0]].word)
        elif converts and workspace.automaton.nfa:
            store.adopt(PFA.from_nfa(workspace.automaton.nfa), workspace.title, workspace.word)
        elif upload:
            model, notes = read_model(upload.getvalue(), upload.name)
            if not isinstance(model, WFA):
                raise InputError("This is a language model. Open it under Distance.")
            accepted, _ = suggested_words(model.support)
            store.adopt(model, upload.name, write_word(accepted[-1] if accepted else (), model.alphabet))
            st.session_state["weighted-notes"] = store.recall("revision"), notes
        if revision != store.recall("revision"):
            st.rerun()
        noted, notes = st.session_state.get("weighted-notes", ("", ()))
        for note in notes if noted == revision else ():
            show_note(note)


def _show_words(machine: WFA) -> None:
    if not isinstance(machine, PFA):
        st.caption("A PFA can also be sampled, and lists its words from the most probable down.")
        return
    probable, drawn = st.tabs(["Most probable words", "Samples"], key="weighted-words", on_change="rerun")
    if probable.open:
        with probable:
            found = _top_words(machine, 5 * SHOWN_WORDS)
            _word_table(machine, [(word, show_number(chance)) for word, chance in found])
        return
    with drawn, reporting():
        from nfa_relu.weighted.forward import word_weights

        table = st.container()
        sample = machine.sample(SHOWN_WORDS, st.number_input("Seed", 0, 2**32 - 1, 0))
        chances = map(show_number, word_weights(machine, sample).decimals())
        with table:
            _word_table(machine, list(zip(sample, chances, strict=True)))


def _word_table(machine: WFA, rows: list[tuple[tuple[str, ...], str]]) -> None:
    shown = [(show_word(word, machine.alphabet), chance) for word, chance in rows]
    st.dataframe(
        pd.DataFrame(shown, columns=["Word", "Probability"]), hide_index=True, height=_TABLE_HEIGHT - 20
    )
