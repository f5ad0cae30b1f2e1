"""The Extract page's tab for extraction under a reference language model."""

import streamlit as st

from nfa_relu.extraction.settings import LEARNERS, MAX_QUERIES, REFERENCES, Guiding
from nfa_relu.ui import job_panel, jobs
from nfa_relu.ui.extract_run import SLOT, Run, dfa_buttons
from nfa_relu.ui.messages import plain, reporting
from nfa_relu.ui.plots import live_plot
from nfa_relu.ui.weighted_store import available_models

GUIDED_SLOT = f"{SLOT}-guided"


def show_guided(run: Run) -> None:
    if run.job.active or not run.trained:
        st.caption("This needs a trained network.")
        return
    job = jobs.find(GUIDED_SLOT)
    before: Guiding = job.args[2] if job else Guiding()
    references = {title: name for name, title in REFERENCES.items()} | available_models()
    chosen = next((at for at, each in enumerate(references.values()) if job and each == job.args[1]), 0)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        title = st.selectbox(
            "Reference model",
            list(references),
            chosen,
            key="extract-reference",
            width=300,
            help="Your own PFA or RNN appears here once it is open on the Language models page.",
        )
        queries = st.number_input(
            "Queries", 10, MAX_QUERIES, before.queries, 500, key="extract-queries", width=140
        )
        tolerance = st.number_input(
            "Tolerance, %", 0.0, 100.0, 100 * before.tolerance, 0.5, "%g", key="extract-tolerance", width=140
        )
        penalty = st.number_input(
            "Size penalty C", 0.0, 10.0, before.penalty, 0.05, "%g", key="extract-penalty", width=140
        )
        start = st.button("Run the learners", type="primary", icon=":material/play_arrow:")
    with st.container(key="extract-guided-problem"), reporting():
        if start:
            from nfa_relu.weighted.guided import guided_job

            settings = Guiding(queries, tolerance / 100, penalty, seed=run.job.args[-1][0].seed)
            job = jobs.start(GUIDED_SLOT, guided_job, run.trained.data, references[title], settings)
    if job is None:
        st.write(
            "A network may be beyond any DFA. A language model says which words matter, so the "
            "aim becomes a small chance of error on a word drawn from it. Two learners consult that model; "
            "plain L\\* gets as many queries, and no model. Try it on balanced brackets."
        )
    elif job.state == "done":
        _draw(job)
    else:
        job_panel.watch(GUIDED_SLOT, _draw, pausable=False)


def _draw(job: jobs.Job) -> None:
    from nfa_relu.extraction.judging import Assessment
    from nfa_relu.views.guided_errors import error_curves
    from nfa_relu.weighted.guided import NOTES, OracleAnswer, Point

    records, tolerance = list(job.records), job.args[2].tolerance
    points = [record for record in records if isinstance(record, Point)]
    results = {record.extraction.method: record for record in records if isinstance(record, Assessment)}
    left, right = st.columns([3, 2], gap="medium")
    with left:
        live_plot("extract-errors", error_curves(points, tolerance), 390)
    if job.active or not results:
        return
    with right:
        name = st.segmented_control(
            "Learner", list(results), default=next(iter(results)), required=True,
            label_visibility="collapsed", format_func=lambda name: plain(LEARNERS[name]),
        )  # fmt: skip
        found = results[name]
        st.caption(plain(NOTES[name]))
        st.markdown(
            plain(found.about_run()) + (f" :orange[{limit}]" if (limit := found.about_limit()) else "")
        )
        if own := [point for point in points if point.learner == name]:
            st.markdown(f"**Is its error within the tolerance?** {own[-1].about_test(tolerance)}")
        st.markdown(
            f"**Is it the target?** :{'green' if found.exact else 'red'}[{plain(found.about_target())}]"
        )
        dfa_buttons("extract-guided", found.extraction.dfa, LEARNERS[name])
    with st.expander("The five oracles, and some of their answers"):
        answers = [record for record in records if isinstance(record, OracleAnswer)]
        st.dataframe([{"Oracle": oracle, "Answers": answer} for oracle, answer in answers], hide_index=True)
