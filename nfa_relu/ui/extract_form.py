"""The Extract page's choices, and what it shows before the first run."""

from functools import lru_cache

import streamlit as st

from nfa_relu.automata.examples import EXAMPLES, example
from nfa_relu.errors import InputError
from nfa_relu.extraction.languages import Language
from nfa_relu.extraction.settings import CELLS, LABELS, METHODS, SAMPLINGS, Extracting, Training
from nfa_relu.ui import jobs, session
from nfa_relu.ui.diagram import show_diagram
from nfa_relu.ui.extract_run import SLOT, forget_run
from nfa_relu.ui.messages import plain, reporting
from nfa_relu.ui.plots import live_plot
from nfa_relu.views.hidden_states import accuracy_curves

EXTRACTION_SECONDS = 3.0
MAX_PAGE_UNITS = 150

_CURRENT, _BRACKETS = "The current automaton", "Balanced brackets"
_TOMITA = {entry.title: name for name, entry in EXAMPLES.items() if name.startswith("tomita")}


def show_form() -> str:
    """Returns the chosen language. After a refresh the widgets start from the last job's settings."""
    if "extract-language" not in st.session_state:
        _fill(jobs.find(SLOT))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Language", [*_TOMITA, _CURRENT, _BRACKETS], key="extract-language", width=230)
        cell = st.selectbox("Cell", list(CELLS), format_func=CELLS.__getitem__, key="extract-cell", width=230)
        with st.popover("More", icon=":material/tune:"):
            left, right = st.columns(2)
            training = Training(
                cell,
                units=left.number_input("Hidden units", 1, MAX_PAGE_UNITS, step=10, key="extract-units"),
                seed=right.number_input("Seed", 0, 2**32 - 1, key="extract-seed"),
                sampling=left.selectbox(
                    "Sampling", list(SAMPLINGS), format_func=SAMPLINGS.__getitem__, key="extract-sampling"
                ),
                labels=right.selectbox(
                    "Labels on", list(LABELS), format_func=LABELS.__getitem__, key="extract-labels"
                ),
                words=left.number_input("Training words", 10, 16_000, step=1_000, key="extract-words"),
                seconds=right.number_input(
                    "Most seconds of training", 0.0, 120.0, step=5.0, format="%g", key="extract-seconds"
                ),
            )
        start = st.button("Train and extract", type="primary", icon=":material/play_arrow:")
        with st.popover("Open a network", icon=":material/upload:", type="tertiary"):
            upload = st.file_uploader(
                "A network saved from this page or by nfa-relu extract", ["safetensors"]
            )
            opened = st.button("Extract from it", disabled=upload is None)
        job = jobs.find(SLOT)
        if job and not (start or opened) and (reason := _mismatch(job, name, training)):
            st.markdown(f":orange[:material/history: {reason}]", width=300)
    methods = [Extracting(method, seconds=EXTRACTION_SECONDS, seed=training.seed) for method in METHODS]
    with st.container(key="extract-problem"), reporting(earlier_results=job is not None):
        if start or opened:
            from nfa_relu.extraction.live import load_and_extract, train_and_extract
            from nfa_relu.extraction.origin import Origin
            from nfa_relu.extraction.recogniser import Recogniser

            if opened and upload:
                Origin.of(Recogniser.from_bytes(upload.getvalue()))  # a bad file must not cost the last run
                jobs.start(SLOT, load_and_extract, upload.getvalue(), methods)
            else:
                jobs.start(SLOT, train_and_extract, _language(name), training, methods)
            forget_run()
    return name


def _language(name: str) -> Language:
    if name == _BRACKETS:
        return Language.brackets()
    return _language_of(example(_TOMITA[name]) if name in _TOMITA else session.current().draft.finished())


_language_of = lru_cache(maxsize=16)(Language.of)


def _mismatch(job: jobs.Job, name: str, training: Training) -> str | None:
    """Why the results below do not belong to the choices above."""
    if not isinstance(language := job.args[0], Language):
        return "Below: the network that was opened."
    try:
        is_same = job.args[1] == training and _language(name).dfa == language.dfa
    except InputError:
        is_same = False
    return None if is_same else f"Below: the earlier run, on {_name_of(language, 'another automaton')}."


def _name_of(language: Language, otherwise: str) -> str:
    return next((title for title in (*_TOMITA, _BRACKETS) if _language(title).dfa == language.dfa), otherwise)


def _fill(job: jobs.Job | None) -> None:
    name, training = "Tomita 3", Training()
    if job and isinstance(language := job.args[0], Language):
        name, training = _name_of(language, _CURRENT), job.args[1]
    values = {
        key: getattr(training, key)
        for key in ("cell", "units", "seed", "sampling", "labels", "words", "seconds")
    }
    st.session_state.update({f"extract-{key}": value for key, value in (values | {"language": name}).items()})


def show_introduction(name: str) -> None:
    st.subheader("From a trained network back to an automaton", anchor=False)
    st.write(
        "An ordinary recurrent network learns this language from examples alone. Watch its hidden states "
        "gather into clumps as it trains, then see whether three methods can read the automaton back out."
    )
    left, right = st.columns([3, 2], gap="medium")
    with left:
        if name == _BRACKETS:
            st.caption("Each ( is closed by a later ). This is not regular, so any DFA is wrong somewhere.")
        elif name in _TOMITA:
            st.caption(plain(f"{name}: {EXAMPLES[_TOMITA[name]].description}"))
            show_diagram("extract-target", example(_TOMITA[name]))
        else:
            st.caption(plain(session.current().title))
            show_diagram("extract-target", session.current().draft)
    with right:
        # The empty plot also has the browser load Plotly now, and not while the first epochs go by.
        live_plot("extract-waiting", accuracy_curves([], None), 240)
