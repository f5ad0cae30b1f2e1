"""Many words at once: a table of verdicts, each row one click from the stepper."""

import streamlit as st

from nfa_relu.automata.nfa import NFA
from nfa_relu.automata.text import show_word
from nfa_relu.errors import check_limit, quote
from nfa_relu.formats.rows import write_rows
from nfa_relu.formats.words import read_words
from nfa_relu.network.relu import ReluNetwork
from nfa_relu.ui import session
from nfa_relu.ui.messages import reporting, show_note

MAX_LISTED_WORDS = 100_000


def show_word_list(nfa: NFA) -> None:
    typed, uploaded = st.columns(2)
    text = typed.text_area("Words, one a line; ε is the empty word", key="word-list", persist_state="session")
    file = uploaded.file_uploader("Or a file of words", key="word-file")
    if not file and not text.strip():
        return
    with reporting():
        notes: list[str] = []
        words = read_words(file.getvalue() if file else text.encode(), nfa.alphabet, notes)
        check_limit(len(words), MAX_LISTED_WORDS, "words for the table")
        for note in notes:
            show_note(note)
        verdicts = ReluNetwork(nfa).accepts(words).tolist()
        table = {
            "Word": [show_word(word, nfa.alphabet) for word in words],
            "Verdict": ["✓ accepted" if accepted else "✗ rejected" for accepted in verdicts],
            "Not in the alphabet": [", ".join(map(quote, nfa.unknown_symbols(word))) for word in words],
        }

        def step_chosen() -> None:
            for row, _ in st.session_state["word-table"].selection.cells[:1]:
                session.set_word(words[row])

        st.caption(f"{sum(verdicts):,} of {len(words):,} accepted. Click a row to step through its word.")
        st.dataframe(table, key="word-table", on_select=step_chosen, selection_mode="single-cell")
        st.download_button(
            "Download the verdicts",
            lambda: write_rows([list(table), *zip(*table.values(), strict=True)]),
            "verdicts.csv",
            on_click="ignore",
        )
