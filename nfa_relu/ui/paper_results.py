"""The paper's experiments, run on demand."""

import streamlit as st

from nfa_relu.experiments.paper_table import LEGEND, SECTIONS, table
from nfa_relu.ui import job_panel, jobs
from nfa_relu.ui.jobs import Job
from nfa_relu.ui.messages import plain, reporting

_SLOT = "paper"


def show_paper_results() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        seed = st.number_input("Seed", 0, 2**32 - 1, key="paper-seed", width=160)
        start = st.button("Run the six experiments", type="primary", icon=":material/science:")
    if start:
        from nfa_relu.experiments.paper import reproduce

        with reporting():
            jobs.start(_SLOT, reproduce, seed)
    job_panel.watch(_SLOT, _show_table, pausable=False)


def _show_table(job: Job) -> None:
    st.table(
        [{name: plain(cell) for name, cell in line.items()} for line in table(job.records)], hide_index=True
    )
    st.caption(plain(LEGEND))
    measures = "; ".join(f"{number}, {section.measure}" for number, section in SECTIONS.items())
    st.caption(f"Each score is a share: {measures}.")
