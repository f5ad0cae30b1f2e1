"""The results of "Neural Networks as Universal Finite-State Machines", in order, and its experiments."""

import streamlit as st

from nfa_relu.ui.paper_results import show_paper_results
from nfa_relu.ui.theory import GENERATOR, RESULTS, show_correction, show_result

names = [*RESULTS, "Experiments"]
tabs = st.tabs(
    [f"{number} · {name}" for number, name in enumerate(names, 1)], key="result", on_change="rerun"
)
for name, tab in zip(names, tabs, strict=True):
    with tab:
        if tab.open and name in RESULTS:
            show_result(name)
        elif tab.open:
            st.markdown(
                "The paper tests each result on random automata, and reports 0.954 to 0.996 for acceptance "
                "and equivalence. An exact construction has to score 1."
            )
            show_paper_results()
            show_correction(GENERATOR)
st.caption("The results are those of “Neural Networks as Universal Finite-State Machines”, arXiv 2505.24110.")
