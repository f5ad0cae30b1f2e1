"""Training a language model on a page."""

import streamlit as st

from nfa_relu.errors import InputError
from nfa_relu.extraction.settings import CELLS, MAX_UNITS, MAX_WORDS
from nfa_relu.ui import job_panel, jobs
from nfa_relu.ui import weighted_store as store
from nfa_relu.ui.jobs import Job
from nfa_relu.ui.messages import plain, reporting, show_note
from nfa_relu.ui.plots import live_plot
from nfa_relu.ui.weighted_distance import measure_own_models
from nfa_relu.views.weighted import commonest_words, loss_curves
from nfa_relu.weighted.corpus import read_corpus
from nfa_relu.weighted.lesson import ENDINGS, Lesson
from nfa_relu.weighted.live import Progress, train_live
from nfa_relu.weighted.machine import PFA, Spelt

_SOURCES = ("The PFA's samples", "A file of words")
_CELLS = sorted(CELLS, key=lambda cell: "relu" not in cell)
_MOST_SECONDS = 240


def show_training() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        source = st.segmented_control("Learn from", _SOURCES, default=_SOURCES[0], required=True)
        cell = st.selectbox("Cell", _CELLS, format_func=CELLS.__getitem__, width=210)
        units = st.number_input("Units", 1, MAX_UNITS, Lesson.units, width=130)
        with st.popover("More", icon=":material/tune:"):
            words = st.number_input("Words to draw from the PFA", 1, MAX_WORDS, Lesson.words)
            rate = st.number_input("Learning rate", 1e-5, 1.0, Lesson.rate, format="%g")
            seconds = st.number_input("Seconds at most", 1, _MOST_SECONDS, int(Lesson.seconds))
            seed = st.number_input("Seed", 0, 2**32 - 1, 0)
        start = st.button("Train", type="primary", icon=":material/play_arrow:")
    upload = None
    if source == _SOURCES[1]:
        upload = st.file_uploader("One word a line; ε is the empty word. Put spaces between longer symbols.")
    with st.container(), reporting():
        notes: list[str] = []
        taught = read_corpus(upload.getvalue(), notes) if upload else None
        for note in notes:
            show_note(note)
        if start:
            lesson = Lesson(cell, units, words, rate, seconds=seconds, seed=seed)
            jobs.start(store.TRAINING_SLOT, train_live, _checked(source, taught), lesson)
    job = job_panel.watch(store.TRAINING_SLOT, _draw)
    if job is None:
        st.markdown(
            "A **language model** reads a word one symbol at a time, and gives a probability to each next "
            "symbol and to the end. A word's probability is the product of those. Train one on words drawn "
            f"from “{plain(store.recall('title'))}”, then measure how far apart the two are."
        )
    if (weights := store.network()) and not (job and job.active):
        with st.container(horizontal=True):
            st.button(
                "Measure its distance from the automaton",
                icon=":material/straighten:",
                on_click=measure_own_models,
            )
            st.download_button(
                "Download the network",
                weights,
                "language-model.safetensors",
                icon=":material/download:",
                on_click="ignore",
            )


def _checked(source: str, words: list[Spelt] | None) -> PFA | list[Spelt]:
    if source == _SOURCES[1]:
        if words is None:
            raise InputError("Choose a file first.")
        return words
    if not isinstance(machine := store.machine(), PFA):
        raise InputError("Only a PFA can be sampled, and the weighted automaton is a WFA. Open a PFA first.")
    return machine


def _draw(job: Job) -> None:
    records: list[Progress] = job.records[:]
    epoch, (left, right) = records[-1].epoch, st.columns(2)
    with left:
        live_plot("weighted-loss", loss_curves(records), 320)
    with right:
        name = "The PFA" if isinstance(job.args[0], PFA) else "Share of the file"
        live_plot("weighted-commonest", commonest_words(records[-1], name), 320)
    held_out = [record.epoch.held_out for record in records if record.epoch.held_out is not None]
    text = f"Epoch {epoch.number}: training loss {epoch.loss:.4f}"
    text += f", best held-out loss {min(held_out):.4f}" if held_out else "; too few words to hold any out"
    text += f" (the PFA itself: {epoch.floor:.4f})." if held_out and epoch.floor is not None else "."
    st.markdown(text + (f" Training ended because {ENDINGS[epoch.ended]}." if epoch.ended else ""))
