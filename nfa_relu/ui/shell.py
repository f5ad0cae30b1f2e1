"""What surrounds every page: the navigation bar, the tab's workspace, links, and the last line of defence."""

import gc
import logging
import os
import threading
from functools import cache
from importlib import import_module

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from nfa_relu.ui import jobs, keeper, session
from nfa_relu.ui.messages import reporting, show_error, show_note
from nfa_relu.views.assets import asset

_WARM_UP_AFTER = 2  # seconds; until then the first page has the processor


def load_torch_early() -> None:
    """The import takes over a second, which the browser needs for its own start anyway."""
    # Visitors have a thread each; more for each of their small tensors would only wait for one another.
    os.environ.setdefault("OMP_NUM_THREADS", "1")

    def load() -> None:
        gc.disable()  # a fifth of the import goes on collections that find nothing
        try:
            import_module("torch")
            gc.freeze()
        finally:
            gc.enable()

    threading.Thread(target=load, daemon=True).start()


@cache
def _warm_up_soon() -> None:
    """Start the workers and load what other pages need, before anybody waits for either."""

    def warm_up() -> None:
        jobs.queue()
        for module in ("pandas", "pyarrow", "networkx"):
            import_module(module)

    timer = threading.Timer(_WARM_UP_AFTER, warm_up)
    timer.daemon = True
    timer.start()


def run(pages: list[StreamlitPage]) -> None:
    st.set_page_config(layout="wide", page_icon=asset("icon.svg"))
    page = st.navigation(pages, position="top")
    st.set_page_config(page_title=f"{page.title} · NFA ReLU Explorer")
    session.note_page(page.title)
    st.html(f"<style>{asset('page.css')}</style>")
    unseen = st.container(key="unseen")
    with unseen:
        if not keeper.restore():
            return
    problem = keeper.follow_link()
    with unseen:
        kept = keeper.keep("before")  # first, because a page may stop early
    with st.container(key="notices"):
        if problem:
            show_error(problem)
        if len(kept) > keeper.MAX_STORED:
            show_note("This automaton is too large to keep over a refresh. Download it before you leave.")
    _warm_up_soon()
    with reporting():
        page.run()
    with unseen:
        keeper.keep("after", unless=kept)


def report_failure(error: Exception) -> bool:
    """In place of a traceback."""
    logging.getLogger(__name__).error("A page failed", exc_info=error)
    show_error(
        f"Something went wrong on this page ({type(error).__name__}). Your automaton is safe, "
        "and the server's log has the details."
    )
    return True
