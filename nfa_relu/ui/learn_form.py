"""The Learn page's words and choices."""

import csv
import io
from itertools import product

import streamlit as st

from nfa_relu.errors import InputError, quote
from nfa_relu.formats.words import read_labelled
from nfa_relu.training.evidence import checked_examples
from nfa_relu.training.samples import Labelled
from nfa_relu.ui import jobs, session
from nfa_relu.ui.messages import reporting, show_note

SLOT = "learn"
_MOST_SECONDS = 240
_LISTS = ("learn-accepted", "learn-rejected")
_SOURCES = ("Two lists", "A table")


def show_form() -> None:
    kept = session.current().extras  # a widget's own state is dropped when it leaves the screen
    if _LISTS[0] not in st.session_state:
        st.session_state.update(
            {key: kept.get(key, text) for key, text in zip(_LISTS, _example_lists(), strict=True)}
        )
    source = st.segmented_control("Labelled words", _SOURCES, default=_SOURCES[0], required=True)
    upload = None
    if source == _SOURCES[0]:
        for column, label, key in zip(st.columns(2), ("Accepted", "Rejected"), _LISTS, strict=True):
            kept[key] = column.text_area(label, height=260, key=key)
        st.caption("One word a line; ε is the empty word. For longer symbols, put spaces between them.")
    else:
        upload = st.file_uploader("A CSV or TSV file: a word and a label (1 or 0) in each row")
    with st.container(horizontal=True):
        start = st.button("Learn", type="primary", icon=":material/play_arrow:")
        with st.popover("More", icon=":material/tune:"):
            seconds = st.number_input("Seconds at most", 1, _MOST_SECONDS, 60)
            seed = st.number_input("Seed", 0, 2**32 - 1, 0)
            trust_labels = st.toggle("Fit every word, even those that look mislabelled")
            merging = st.toggle("Try state merging beside gradient descent", True)
    if not start:
        return
    with reporting(earlier_results=jobs.find(SLOT) is not None):
        from nfa_relu.training.learning import search

        notes: list[str] = []
        if source == _SOURCES[0]:
            words = _from_lists(*(kept[key] for key in _LISTS))
        elif upload is None:
            raise InputError("Choose a file first.")
        else:
            words = read_labelled(upload.getvalue(), notes)
        for note in notes:
            show_note(note)
        jobs.start(SLOT, search, checked_examples(words), seed, seconds, None, trust_labels, merging)


def _example_lists() -> list[str]:
    words = ["".join(word) for length in range(7) for word in product("ab", repeat=length)]
    return [
        "\n".join(word or "ε" for word in words if (word[-3:-2] == "a") == label) for label in (True, False)
    ]


def _from_lists(accepted: str, rejected: str) -> list[Labelled]:
    """Through the table reader, so that a word means the same here as in a file."""
    table = io.StringIO()
    writer = csv.writer(table, delimiter="\t")
    writer.writerow(["word", "label"])
    for name, text, label in (("accepted", accepted, 1), ("rejected", rejected, 0)):
        words = [line.strip().rstrip(",;") for line in text.splitlines() if line.strip(" \t,;")]
        if not words:
            raise InputError(f"There are no {name} words. Learning needs some of both classes.")
        if crowded := next((word for word in words if "," in word or ";" in word), None):
            raise InputError(
                f"{quote(crowded)} looks like several words. Put each on its own line, "
                "or use a table if that sign is a symbol."
            )
        writer.writerows([word, label] for word in words)
    return read_labelled(table.getvalue().encode())
