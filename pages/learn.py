import streamlit as st

from nfa_relu.ui import job_panel
from nfa_relu.ui.learn_form import SLOT, show_form
from nfa_relu.ui.learn_result import show_result

left, right = st.columns([2, 3], gap="large")
with left:
    show_form()
with right:
    if job_panel.watch(SLOT, show_result, pausable=False) is None:
        st.subheader("An automaton from labelled words alone", anchor=False)
        st.markdown(
            "Many networks train at once from random weights, an automaton is read off each, and the "
            "simplest that fits is kept. State merging gives a second opinion. A fifth of the words is held "
            "out to score the result.\n\nKeep the example or put in your own words, and press **Learn**."
        )
