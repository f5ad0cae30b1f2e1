import streamlit as st

from nfa_relu.ui import job_panel, jobs
from nfa_relu.ui.extract_form import show_form, show_introduction
from nfa_relu.ui.extract_guided import show_guided
from nfa_relu.ui.extract_inside import show_hidden_states, show_two_networks
from nfa_relu.ui.extract_results import show_methods, show_rounds
from nfa_relu.ui.extract_run import SLOT, TAB_KEY, WORD_TAB, Run

VIEWS = {
    "Inside the network": show_hidden_states,
    "Three methods": show_methods,
    "L\\* step by step": show_rounds,
    WORD_TAB: show_two_networks,
    "Under a language model": show_guided,
}

st.session_state.update(st.session_state.pop("extract-next", {}))  # set by a button below these widgets
language = show_form()
if (job := jobs.find(SLOT)) is None:
    show_introduction(language)
    st.stop()
tabs = st.tabs(list(VIEWS), key=TAB_KEY, on_change="rerun")
tab, view = next((tab, view) for tab, view in zip(tabs, VIEWS.values(), strict=True) if tab.open)
with tab:
    if job.state == "done":
        view(Run(job))
    else:
        job_panel.watch(SLOT, lambda job: view(Run(job)))
