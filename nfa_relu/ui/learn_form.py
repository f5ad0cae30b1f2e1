"""The Learn page's words and choices."""

import csv
import io
from itertools import product

import streamlit as st

from nfa_relu.errors import InputError, quote
from nfa_relu.formats.words import read_labelled
from nfa_relu.training.evidence import checked_examples
from nfa_relu.training.samples import Labelled
from nfa_relu.ui import jobs
from nfa_relu.ui.messages import reporting, show_note

SLOT = "learn"
_MOST_SECONDS = 240
_SOURCES = ("Two lists", "A table")


def show_form() -> None:
    if "learn-accepted" not in st.session_state:
        job = jobs.find(SLOT)
        lists = st.session_state.get("learn-lists") or (job and _as_lists(job.args[0])) or _example_lists()
        st.session_state["learn-accepted"], st.session_state["learn-rejected"] = lists
    source = st.segmented_control("Labelled words", _SOURCES, default=_SOURCES[0], required=True)
    upload = None
    if source == _SOURCES[0]:
        left, right = st.columns(2)
        # Kept under a second name, because a widget's own state is dropped when it leaves the screen.
        st.session_state["learn-lists"] = (
            left.text_area("Accepted", height=260, key="learn-accepted"),
            right.text_area("Rejected", height=260, key="learn-rejected"),
        )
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
    with reporting():
        from nfa_relu.training.learning import search

        notes: list[str] = []
        if source == _SOURCES[0]:
            words = _from_lists(*st.session_state["learn-lists"])
        elif upload is None:
            raise InputError("Choose a file first.")
        else:
            words = read_labelled(upload.getvalue(), notes)
        for note in notes:
            show_note(note)
        jobs.start(SLOT, search, checked_examples(words), seed, seconds, None, trust_labels, merging)


def _example_lists() -> tuple[str, str]:
    words = [word for length in range(7) for word in product("ab", repeat=length)]
    return _as_lists([(word, word[-3:-2] == ("a",)) for word in words]) or ("", "")


def _as_lists(examples: list[Labelled]) -> tuple[str, str] | None:
    if len(examples) > 2_000:  # more came from a file, and would make the page slow
        return None
    glue = " " * any(len(symbol) > 1 for word, _ in examples for symbol in word)
    accepted, rejected = (
        "\n".join(glue.join(word) or "ε" for word, label in examples if label == wanted) for wanted in (1, 0)
    )
    return accepted, rejected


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
