import streamlit as st

from nfa_relu.ui.compare_form import show_form
from nfa_relu.ui.compare_results import show_results
from nfa_relu.ui.compare_transform import show_transform

compare, transform = st.tabs(["Compare and mark", "Transform"], key="compare-tab", on_change="rerun")
with compare:
    reference = show_form()  # drawn on both tabs, so that a look at the other keeps the uploads
    if compare.open:
        show_results(reference)
if transform.open:
    with transform:
        show_transform()
