"""The distance between two models on a page."""

import streamlit as st

from nfa_relu import formats
from nfa_relu.errors import InputError
from nfa_relu.ui import job_panel, jobs, session
from nfa_relu.ui import weighted_store as store
from nfa_relu.ui.jobs import Job
from nfa_relu.ui.messages import plain, reporting, show_note
from nfa_relu.ui.plots import live_plot
from nfa_relu.views.weighted import closing_bounds
from nfa_relu.weighted.examples import EXAMPLES, weighted_example
from nfa_relu.weighted.files import read_model, to_json
from nfa_relu.weighted.live import ModelFile, search_live
from nfa_relu.weighted.outcome import MAX_LENGTH, WHY_BOUNDS, Distance

SECTION = "Distance"
SECONDS, MOST_SECONDS = 10, 240

_SLOT = "distance"
_FILE = "A file…"
_SIDES = ("First", "Second")


def measure_own_models() -> None:
    """A button's callback: go to this section, searching between the user's automaton and network."""
    session.steer("section", SECTION)
    with reporting():
        _start(dict(zip(_SIDES, store.available_models().items(), strict=True)), None, SECONDS)


def _start(chosen: dict[str, tuple[str, ModelFile]], max_length: int | None, seconds: float) -> None:
    (first_name, first), (second_name, second) = chosen.values()
    jobs.start(_SLOT, search_live, first, second, max_length=max_length, seconds=seconds)
    store.keep("measured", f"First: {first_name}. Second: {second_name}.")


def show_distance() -> None:
    workspace, own = session.current(), store.available_models()
    examples = {f"{entry.title} ({entry.kind})": name for name, entry in EXAMPLES.items()}
    converted = [f"“{workspace.title}”, made a PFA"] if workspace.automaton.nfa else []
    labels = [*own, *examples, *converted, _FILE]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        picks = [
            st.selectbox(side, labels, number)
            for side, number in zip(_SIDES, (0, 1) if len(own) > 1 else (2, 3), strict=True)
        ]
        max_length = st.number_input("Longest word", 0, MAX_LENGTH, None, placeholder="Any", width=140)
        seconds = st.number_input("Seconds at most", 1, MOST_SECONDS, SECONDS, width=140)
        start = st.button("Measure", type="primary", icon=":material/play_arrow:")
    chosen: dict[str, tuple[str, ModelFile]] = {}
    for side, pick, column in zip(_SIDES, picks, st.columns(2), strict=True):
        with column, reporting():
            if pick == _FILE and (upload := st.file_uploader(f"{side}: an automaton or a language model")):
                for note in _notes(upload.getvalue(), upload.name):
                    show_note(note)
                chosen[side] = upload.name, (upload.getvalue(), upload.name)
            elif start and pick in examples:
                chosen[side] = pick, (to_json(weighted_example(examples[pick])), "example.json")
            elif start and pick in converted:
                chosen[side] = pick, (formats.render(workspace.draft, ".json").data, "automaton.json")
            elif pick in own:
                chosen[side] = pick, own[pick]
    with st.container(), reporting():
        if start and len(chosen) < len(_SIDES):
            raise InputError("Choose a file that can be read first.")
        if start:
            _start(chosen, max_length, seconds)
    if job_panel.watch(_SLOT, _draw, pausable=False) is None:
        st.markdown(
            "The **distance** is the largest difference between the weights that two models give one word. "
            "The search follows the most promising prefixes first, and drops each one under which no larger "
            "difference can lie. A distance of 0 means that the models are equal."
        )
    st.caption(WHY_BOUNDS)


@st.cache_data(max_entries=8, show_spinner=False)
def _notes(data: bytes, name: str) -> tuple[str, ...]:
    return read_model(data, name)[1]


def _draw(job: Job) -> None:
    records: list[Distance] = job.records[:]
    st.subheader(plain(records[-1].headline()), anchor=False)
    st.text(records[-1].evidence())
    st.caption(plain(f"{store.recall('measured')} {records[-1].effort()}"))
    if records[-1].verdict != "equal":
        live_plot("weighted-bounds", closing_bounds(records), 240)
