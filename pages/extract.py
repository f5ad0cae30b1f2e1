import streamlit as st

from nfa_relu.ui import job_panel, jobs, session
from nfa_relu.ui.extract_form import show_form, show_introduction
from nfa_relu.ui.extract_guided import show_guided
from nfa_relu.ui.extract_inside import show_hidden_states, show_two_networks
from nfa_relu.ui.extract_results import show_methods, show_rounds
from nfa_relu.ui.extract_run import FIRST_TAB, SLOT, TAB_KEY, WORD_TAB, Run

VIEWS = {
    FIRST_TAB: show_hidden_states,
    "Three methods": show_methods,
    "L\\* step by step": show_rounds,
    WORD_TAB: show_two_networks,
    "Under a language model": show_guided,
}

language = show_form()
if (job := jobs.find(SLOT)) is None:
    show_introduction(language)
    st.stop()
key, default = session.steered(TAB_KEY, FIRST_TAB)
tabs = st.tabs(list(VIEWS), default=default, key=key, on_change="rerun")
tab, view = next((tab, view) for tab, view in zip(tabs, VIEWS.values(), strict=True) if tab.open)
with tab:
    if job.state == "done":
        view(Run(job))
    else:
        job_panel.watch(SLOT, lambda job: view(Run(job)))
