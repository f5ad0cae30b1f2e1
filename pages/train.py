import streamlit as st

from nfa_relu.ui import heading, job_panel, jobs, session
from nfa_relu.ui.messages import plain
from nfa_relu.ui.train_form import SLOT, show_form
from nfa_relu.ui.train_run import show_introduction, show_runs

nfa = session.require_nfa()
show_form(nfa)
job = jobs.find(SLOT)
with st.container(key="train-target"):
    if job is None:
        show_introduction(nfa, session.current().title)
    elif job.args[0] != nfa:
        st.caption(
            f"This run is on an earlier automaton. Start again to train {plain(session.current().title)}."
        )
        heading.back_button()
job_panel.watch(SLOT, show_runs, every=0.4)
