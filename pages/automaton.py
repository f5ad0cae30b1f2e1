"""Draw, type, generate or upload the automaton that the other pages work on."""

import streamlit as st

from nfa_relu.ui import heading, session, sources
from nfa_relu.ui.downloads import download_menu
from nfa_relu.ui.editor import show_canvas
from nfa_relu.ui.stepper import show_workspace_stepper
from nfa_relu.ui.table_editor import show_table

with st.container(horizontal=True, vertical_alignment="center"):
    sources.new_button()
    heading.example_picker()
    sources.regex_box()
    sources.generator_menu()
    sources.upload_menu()
    download_menu()
with st.container(key="reading-notes"):
    sources.show_problem()
    heading.show_reading_notes()

canvas, trace = st.columns([2, 1])
with canvas:
    show_canvas()
with trace:
    heading.show_title()
    if nfa := session.current().automaton.nfa:
        show_workspace_stepper("preview", nfa, parts=["heatmap"], height=270)
        if st.button("Open in the stepper", icon=":material/arrow_forward:", type="tertiary"):
            st.switch_page(session.STEP_PAGE)
    else:
        st.caption("This is a draft. Its network appears here once it has a start state.")

table = st.expander("Transition table", key="table-open", on_change="rerun")
if table.open:
    with table:
        show_table()
