"""Step through a word, with the automaton and its network side by side."""

import streamlit as st

from nfa_relu.ui import heading, session
from nfa_relu.ui.downloads import download_menu
from nfa_relu.ui.stepper import show_workspace_stepper
from nfa_relu.ui.word_list import show_word_list

with st.container(horizontal=True, vertical_alignment="center"):
    heading.show_title()
    heading.back_button()
    heading.example_picker()
    download_menu()
with st.container(key="reading-notes"):
    heading.show_reading_notes()
nfa = session.require_nfa()
show_workspace_stepper("stepper", nfa, full=True)
word_list = st.expander("Test a list of words", key="word-list-open", on_change="rerun")
if word_list.open:
    with word_list:
        show_word_list(nfa)
