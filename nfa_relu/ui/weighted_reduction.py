"""The 3-SAT reduction on a page."""

from functools import lru_cache, partial

import streamlit as st

from nfa_relu.errors import counted
from nfa_relu.formats.files import decode
from nfa_relu.ui import job_panel, jobs
from nfa_relu.ui import weighted_store as store
from nfa_relu.ui.components import mount
from nfa_relu.ui.jobs import Job
from nfa_relu.ui.messages import plain, reporting
from nfa_relu.ui.stepper import show_stepper
from nfa_relu.ui.weighted_distance import MOST_SECONDS, SECONDS
from nfa_relu.views.weighted import forward_view, network_scene
from nfa_relu.weighted.cnf import read_formula
from nfa_relu.weighted.files import to_json
from nfa_relu.weighted.live import solve_live
from nfa_relu.weighted.outcome import WHY_BOUNDS, Distance
from nfa_relu.weighted.reduction import DEFAULT_E, Reduction

_SLOT = "reduction"
_EXAMPLE = "(x1 | x2 | x3) & (~x1 | x2 | ~x3)"
_MOST_STEPPED = 2_000  # variables × clauses


@lru_cache(maxsize=8)
def _reduction(text: str, e: str) -> Reduction:
    return Reduction(read_formula(text), e)


def show_reduction() -> None:
    left, right = st.columns([2, 3], gap="medium")
    with left:
        reduction = None
        text, e, seconds, start = _show_form()
        with st.container(), reporting():
            reduction = _reduction(text, e)
            if start:
                jobs.start(_SLOT, solve_live, reduction.formula, e, seconds)
        if reduction is None:
            return
        job = jobs.find(_SLOT)
        if job and job.args[:2] != (reduction.formula, e):
            jobs.discard(_SLOT)
        job = job_panel.watch(_SLOT, partial(_draw, reduction), pausable=False)
        if job is None:
            st.markdown(
                "A word of 0s and 1s is an assignment. The PFA picks a clause, and moves to a ✓ state once "
                "the word satisfies it. It agrees with the network until the last variable, and then stops "
                "more readily on ✓. So **the word where they differ most satisfies the most clauses**."
            )
        st.caption(WHY_BOUNDS)
    with right:
        found = job.records[-1].word if job and job.records and not job.active else None
        _show_models(reduction, found or ("0",) * len(reduction.formula.names))


def _show_form() -> tuple[str, str, float, bool]:
    upload_key = f"weighted-dimacs-{st.session_state.get('weighted-dimacs', 0)}"
    for name, default in (("formula", _EXAMPLE), ("e", DEFAULT_E)):
        st.session_state.setdefault(f"weighted-{name}", store.recall(name, default))
    with st.container(), reporting():
        if upload := st.session_state.get(upload_key):
            st.session_state["weighted-dimacs"] = st.session_state.get("weighted-dimacs", 0) + 1
            read_formula(uploaded := decode(upload.getvalue()))  # before it replaces what was typed
            st.session_state["weighted-formula"] = uploaded
            st.rerun()
    text = st.text_area(
        "Formula: clauses with | for or and ~ for not, or DIMACS", key="weighted-formula", height=90
    )
    with st.container(horizontal=True):
        start = st.button("Solve by distance", type="primary", icon=":material/play_arrow:")
        with st.popover("Upload", icon=":material/upload:", key=f"{upload_key}-menu"):
            st.file_uploader("A DIMACS file", key=upload_key)
        with st.popover("More", icon=":material/tune:"):
            e = st.text_input("e, between 0 and 1/4", key="weighted-e")
            seconds = st.number_input("Seconds at most", 1, MOST_SECONDS, SECONDS)
    store.keep("formula", text)
    store.keep("e", e)
    return text, e, seconds, start


def _draw(reduction: Reduction, job: Job) -> None:
    record: Distance = job.records[-1]
    verdict, assignment, check = reduction.conclusion(record)
    st.markdown(f"**{plain(verdict)}**")
    st.text(assignment)
    st.markdown(f"{plain(record.headline())}  \n{plain(check)}")
    st.caption(record.effort())


def _show_models(reduction: Reduction, word: tuple[str, ...]) -> None:
    formula = reduction.formula
    automaton, network = st.tabs(
        ["The PFA", "The two-neuron network"], key="weighted-models", on_change="rerun"
    )
    if automaton.open:
        with automaton:
            if len(formula.names) * len(formula.clauses) <= _MOST_STEPPED:
                pfa, height = reduction.pfa, min(1_400, max(370, 170 * len(formula.clauses)))
                decorate = partial(forward_view, pfa)
                show_stepper(
                    f"weighted-sat-{height}",
                    pfa.support,
                    word,
                    height=height,
                    parts=["diagram"],
                    decorate=decorate,
                )
            st.caption(
                f"{counted(len(formula.clauses), 'clause')} over {counted(len(formula.names), 'variable')}. "
                "State 2:1 is clause 2 after one variable."
            )
            st.download_button(
                "Download the PFA", lambda: to_json(reduction.pfa), "formula.json", on_click="ignore"
            )
        return
    with network:
        model = reduction.network()
        data: dict[str, object] = {
            "scene": network_scene(model),
            "alphabet": [],
            "weights": None,
            "active": [],
            "height": 300,
        }
        mount("figure", "weighted-network", data, "base.css", "diagram.css", height=300)
        st.markdown(
            "The two ReLU neurons start at 0 and keep their value, and every weight not drawn is 0. So the "
            f"bias alone sets the softmax: {reduction.emit} each for 0 and 1, and {2 * reduction.e} for the "
            f"end, whatever the formula. A word w gets {2 * reduction.e}·({reduction.emit})^|w|."
        )
        st.download_button("Download the network", model.to_bytes(), "formula.safetensors", on_click="ignore")
