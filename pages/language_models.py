import streamlit as st

from nfa_relu.ui import session
from nfa_relu.ui import weighted_store as store
from nfa_relu.ui.weighted_distance import SECTION, show_distance
from nfa_relu.ui.weighted_machine import show_machine
from nfa_relu.ui.weighted_reduction import show_reduction
from nfa_relu.ui.weighted_training import show_training

SECTIONS = {
    "Weighted automaton": show_machine,
    "Train a network": show_training,
    SECTION: show_distance,
    "3-SAT": show_reduction,
}

store.machine()
last = store.recall("section")
key, default = session.steered("section", last if last in SECTIONS else next(iter(SECTIONS)))
section = st.segmented_control(
    "Section", list(SECTIONS), default=default, key=key, required=True, label_visibility="collapsed"
)
assert section is not None
store.keep("section", section)
with st.container(key=f"weighted-section-{list(SECTIONS).index(section)}"):
    SECTIONS[section]()
