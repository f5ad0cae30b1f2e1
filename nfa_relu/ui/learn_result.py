"""The best automaton that a search has found so far."""

import streamlit as st

from nfa_relu import formats
from nfa_relu.automata.text import show_word
from nfa_relu.training.learned import Learned
from nfa_relu.ui.diagram import show_diagram
from nfa_relu.ui.jobs import Job
from nfa_relu.ui.messages import plain
from nfa_relu.ui.session import open_in_stepper


def show_result(job: Job) -> None:
    best: Learned = job.records[-1]
    st.markdown(f"**{best.activity}.** Best so far:" if job.active else "**Learned automaton**")
    show_diagram("learn-diagram", best.nfa)
    st.markdown("\n".join(f"- {plain(line)}" for line in best.summary()))
    if job.active:
        return
    with st.container(horizontal=True):
        if st.button("Open in the stepper", icon=":material/step:"):
            open_in_stepper(best.nfa, "Learned from words")
        data = formats.write(best.nfa, ".json")
        st.download_button("Download", data, "learned.json", on_click="ignore", icon=":material/download:")
    if best.mistakes:
        with st.expander("Words that it disagrees with"):
            words = [show_word(word, best.nfa.alphabet) for word, _ in best.mistakes]
            labels = ["accepted" if label else "rejected" for _, label in best.mistakes]
            st.dataframe({"Word": words, "Your label": labels}, hide_index=True)
