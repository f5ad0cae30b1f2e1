"""NFA ReLU Explorer: the pages, in order."""

import streamlit as st

from nfa_relu.ui import shell
from nfa_relu.ui.plots import PLOTLY_ROUTE


def main() -> None:
    shell.run(
        [
            st.Page("pages/step.py", title="Step", icon=":material/step:", default=True),
            st.Page("pages/automaton.py", title="Automaton", icon=":material/draw:"),
            st.Page("pages/compare.py", title="Compare", icon=":material/compare_arrows:"),
            st.Page("pages/train.py", title="Train", icon=":material/trending_down:"),
            st.Page("pages/learn.py", title="Learn", icon=":material/school:"),
            st.Page("pages/extract.py", title="Extract", icon=":material/scatter_plot:"),
            st.Page("pages/language_models.py", title="Language models", icon=":material/casino:"),
            st.Page("pages/theory.py", title="Theory", icon=":material/menu_book:"),
        ]
    )


shell.load_torch_early()
app = st.App(main, routes=[PLOTLY_ROUTE], on_script_error=shell.report_failure)
