"""One run of the Extract page, as its tabs read it, and the widgets that they share."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import streamlit as st

from nfa_relu.automata.nfa import NFA
from nfa_relu.automata.text import read_word
from nfa_relu.errors import quote
from nfa_relu.ui import jobs, session
from nfa_relu.ui.diagram import show_diagram
from nfa_relu.ui.messages import show_error

if TYPE_CHECKING:
    from nfa_relu.extraction.live import Result
    from nfa_relu.extraction.recogniser import Recogniser

SLOT = "extract"
TAB_KEY, WORD_KEY = "extract-tab", "extract-word"
FIRST_TAB, WORD_TAB = "Inside the network", "One word, two networks"
MAX_WORD_LENGTH = 1_200
MOST_STATES_DRAWN = 25

Record = TypeVar("Record")


class Run:
    def __init__(self, job: jobs.Job) -> None:
        from nfa_relu.extraction import extractors, live, study

        self.job, self._records = job, list(job.records)
        self.scene, self.frames = self._all(live.Scene)[0], self._all(live.Frame)
        self.trained = next(iter(self._all(live.Trained)), None)
        self.mistakes = next(iter(self._all(study.Mistakes)), None)
        self.rounds = self._all(extractors.Round)
        self.results = {result.settings.method: result for result in self._all(live.Result)}
        self.alphabet = self.scene.language.alphabet

    def _all(self, kind: type[Record]) -> list[Record]:
        return [record for record in self._records if isinstance(record, kind)]

    @cached_property
    def network(self) -> Recogniser:
        from nfa_relu.extraction.recogniser import Recogniser

        assert self.trained
        return Recogniser.from_bytes(self.trained.data)

    def settings(self, method: str) -> Any:
        """The method's latest settings, which outlive a refresh."""
        again = jobs.find(f"{SLOT}-{method}")
        return again.args[1] if again else self.results[method].settings

    def result(self, method: str, **changes: Any) -> Result:
        """The method's latest result. With changed settings, it is extracted again while the page waits."""
        from nfa_relu.extraction.live import extract_again

        slot, wanted = f"{SLOT}-{method}", replace(self.settings(method), **changes)
        if wanted != self.settings(method) and self.trained:
            jobs.start(slot, extract_again, self.trained.data, wanted)
        again, notice = jobs.find(slot), st.empty()
        while again and again.active:
            time.sleep(0.05)
            notice.caption("Extracting again…")  # also lets Streamlit end this run for a newer one
        notice.empty()
        if again and not again.records:
            show_error(again.message or "The extraction was stopped.")
            jobs.discard(slot)
        latest: Result = again.records[0] if again and again.records else self.results[method]
        return latest


def forget_run() -> None:
    """Drop what belonged to the last network."""
    for name in ("lstar", "kmeans", "quantize", "guided"):
        jobs.discard(f"{SLOT}-{name}")
    session.steer(TAB_KEY, FIRST_TAB)
    for key in (
        WORD_KEY,
        "extract-clusters",
        "extract-bins",
        "extract-transitions",
        "extract-colour",
    ):
        st.session_state.pop(key, None)


def cluster_slider(run: Run, on_change: Callable[[], None] | None = None) -> int:
    clusters: int = st.slider(
        "Clusters", 2, 30, run.settings("kmeans").clusters, key="extract-clusters", on_change=on_change
    )
    return clusters


def checked_word(run: Run, text: str) -> tuple[str, ...] | None:
    """The typed word, or None and a message."""
    word = read_word(text, run.alphabet)
    if unknown := [symbol for symbol in word if symbol not in run.alphabet]:
        show_error(f"The symbol {quote(unknown[0])} is not in the network's alphabet.")
    elif len(word) > MAX_WORD_LENGTH:
        show_error(f"The word has {len(word):,} symbols, and the limit here is {MAX_WORD_LENGTH:,}.")
    else:
        return word
    return None


def show_dfa(key: str, dfa: NFA, height: int) -> None:
    if len(dfa.states) <= MOST_STATES_DRAWN:
        show_diagram(key, dfa, height=height)
    else:
        with st.container(height=height, border=False, vertical_alignment="center"):
            st.caption(f"{len(dfa.states):,} states: too many to read in a diagram.", text_alignment="center")


def dfa_buttons(key: str, dfa: NFA, title: str, word: str | None = None) -> None:
    from nfa_relu import formats

    with st.container(horizontal=True):
        if st.button("Open in the stepper", key=f"{key}-open", icon=":material/step:"):
            session.open_in_stepper(
                dfa, f"Extracted by {title}", word or st.session_state.get(WORD_KEY) or None
            )
        st.download_button(
            "DFA",
            lambda: formats.write(dfa, ".json"),
            "extracted.json",
            key=f"{key}-file",
            on_click="ignore",
            icon=":material/download:",
        )
