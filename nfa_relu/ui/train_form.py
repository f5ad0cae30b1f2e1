"""The Train page's choices."""

import time
from dataclasses import replace

import streamlit as st

from nfa_relu.automata.nfa import NFA
from nfa_relu.training.settings import MAX_EPOCHS, MAX_WORDS, Mask, Settings, Start, check_trainable
from nfa_relu.ui import jobs
from nfa_relu.ui.messages import reporting, show_note

SLOT = "train"
MODES: dict[tuple[Mask, Start], str] = {
    ("decoys", "random"): "True edges among decoys",
    ("exact", "random"): "True mask, random weights",
    ("exact", "exact"): "True mask, exact weights",
    ("none", "exact"): "No mask, exact weights",
    ("none", "random"): "No mask, random weights",
}
_FEW_EDGES = 8
_WATCHABLE_PACE = 0.12  # seconds an epoch
_NOTHING = "Nothing"


def show_form(nfa: NFA) -> None:
    """The widgets start from the last job's settings, which outlive a refresh and a change of page."""
    job = jobs.find(SLOT)
    if "train-left" not in st.session_state:
        _fill(job.args[1] if job and job.args[0] == nfa else _first_runs(nfa))
    by_name = {name: mode for mode, name in MODES.items()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = [
            st.selectbox("Train", list(by_name), key="train-left", width=270),
            st.selectbox("Beside it, from the same seed", [*by_name, _NOTHING], key="train-right", width=270),
        ]
        noise = st.number_input("Wrong labels, %", 0, 50, key="train-noise", width=140)
        with st.popover("More", icon=":material/tune:"):
            left, right = st.columns(2)
            settings = Settings(
                noise=noise / 100,
                seed=left.number_input("Seed", 0, 2**32 - 1, key="train-seed"),
                epochs=right.number_input("Epochs", 1, MAX_EPOCHS, step=10, key="train-epochs"),
                words=left.number_input("Words", 10, MAX_WORDS, step=100, key="train-words"),
                rate=right.number_input(
                    "Learning rate", 0.0001, 10.0, step=0.01, format="%g", key="train-rate"
                ),
                decoys=left.number_input("Decoys for each edge", 0.0, 10.0, step=0.5, key="train-decoys"),
                l1=right.number_input("L1 penalty", 0.0, 1.0, step=0.0001, format="%g", key="train-l1"),
            )
            slowly = st.toggle("Slowly enough to watch", True)
        start = st.button("Start training", type="primary", icon=":material/play_arrow:")
    with st.container(key="train-problem"), reporting():
        check_trainable(nfa, settings)
        if not nfa.accepting:
            show_note("No state is accepting, so every word is rejected and there is nothing to learn.")
        if start:
            from nfa_relu.training.masked import side_by_side

            modes = [by_name[name] for name in dict.fromkeys(names) if name != _NOTHING]
            runs = [replace(settings, mask=mask, start=weights) for mask, weights in modes]
            _await_first_record(jobs.start(SLOT, side_by_side, nfa, runs, _WATCHABLE_PACE * slowly))


def _first_runs(nfa: NFA) -> list[Settings]:
    # At the usual rate a small automaton is learned in three epochs, which leaves nothing to watch.
    rate = 0.01 if len(nfa.transitions) <= _FEW_EDGES else Settings.rate
    return [Settings("decoys", rate=rate, noise=0.05), Settings("none", "exact", rate=rate, noise=0.05)]


def _await_first_record(job: jobs.Job) -> None:
    """Briefly, so that this very run of the page can draw it."""
    deadline = time.monotonic() + 0.5
    while job.active and not job.records and time.monotonic() < deadline:
        time.sleep(0.01)


def _fill(runs: list[Settings]) -> None:
    names = [*(MODES[run.mask, run.start] for run in runs), _NOTHING]
    values = vars(runs[0]) | {"left": names[0], "right": names[1], "noise": round(100 * runs[0].noise)}
    st.session_state.update({f"train-{name}": value for name, value in values.items()})
