"""The stepper on a page. The browser steps by itself, and asks only for a new word, edit or view."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

import segno
import streamlit as st

from nfa_relu.automata.nfa import EPSILON, NFA, Transition, Word
from nfa_relu.automata.text import show_word, write_word
from nfa_relu.automata.witnesses import suggested_words
from nfa_relu.errors import InputError
from nfa_relu.ui import session
from nfa_relu.ui.components import mount
from nfa_relu.views.links import link_query
from nfa_relu.views.offline import STEPPER_STYLES
from nfa_relu.views.run import Run

Decorate = Callable[[Run], dict[str, Any]]

_LOOPBACK = ("127.0.0.1", "localhost")
_LARGEST_QR = 2_900
_LONGEST_SUGGESTION = 14  # characters shown on its button


def show_stepper(
    key: str,
    nfa: NFA,
    word: Word,
    *,
    height: int = 240,
    parts: Sequence[str] = ("diagram", "heatmap"),
    tools: Sequence[str] = (),
    opened: Sequence[str] = (),
    decorate: Decorate | None = None,
) -> str:
    """A small stepper that opens on `word`. Returns the word now in its box.

    `tools` names the buttons to offer, from "hide", "rounds", "counts", "weights", "layers", "subsets",
    "why" and "table", and `opened` those that begin pressed. `decorate` overrides entries of
    `Run.to_json`, for machines with other weights.
    """
    text = word if isinstance(word, str) else write_word(word, nfa.alphabet)
    opening = {"id": str(hash((nfa, text))), "word": text, "step": 0}
    options = {"height": height, "parts": list(parts), "tools": list(tools), "opened": list(opened)}
    return _show(key, nfa, opening, options, decorate)


def show_workspace_stepper(key: str, nfa: NFA, **options: Any) -> None:
    """A stepper on the current automaton, whose word is the current word."""
    workspace = session.current()
    if request := _request(key, workspace.opening):
        workspace.word, workspace.step = str(request["word"]), 0
    opening = {"id": workspace.opening, "word": workspace.word, "step": workspace.step}
    _show(key, nfa, opening | {"views": workspace.views}, options)


def _request(key: str, opening_id: str) -> dict[str, Any]:
    request = (st.session_state.get(key) or {}).get("request") or {}
    return request if request.get("opening") == opening_id else {}


def _show(
    key: str,
    nfa: NFA,
    opening: dict[str, Any],
    options: dict[str, Any],
    decorate: Decorate | None = None,
) -> str:
    request = _request(key, opening["id"])
    text = str(request.get("word", opening["word"]))
    data = options | {"opening": opening, "answers": request.get("number", 0)}
    try:
        run = Run(nfa, text, _flipped(nfa, request.get("flipped", ())))
        data["run"] = run.to_json() | (decorate(run) if decorate else {})
        if request.get("counts"):
            data["run"]["counts"] = run.path_counts()
        if request.get("subsets"):
            data["run"]["subsets"] = run.subsets()
    except InputError as error:
        data["problem"] = str(error)
    if options.get("full"):
        data["suggestions"] = _suggestions(nfa)
        if share := request.get("share"):
            data["share"] = _share(str(share["page"]), text, int(share["step"]), share["views"])
    mount("stepper", key, data, *STEPPER_STYLES, on_request_change=lambda: None)
    return text


def _flipped(nfa: NFA, rows: Sequence[Sequence[Any]]) -> list[Transition]:
    labels = (*nfa.alphabet, EPSILON)
    return [
        (source, labels[symbol], target)
        for source, symbol, target in rows
        if source in nfa.state_index and target in nfa.state_index and 0 <= symbol < len(labels)
    ]


@lru_cache(maxsize=8)
def _suggestions(nfa: NFA) -> list[dict[str, Any]]:
    return [
        {
            "text": write_word(word, nfa.alphabet),
            "label": show_word(word, nfa.alphabet)[: _LONGEST_SUGGESTION + 1],
            "accepted": accepted,
        }
        for accepted, words in zip((True, False), suggested_words(nfa), strict=True)
        for word in words[-2:]
    ]


def _share(page: str, word: str, step: int, views: list[str]) -> dict[str, Any]:
    """The link and, where other machines can reach this one, its QR code as rows of 0 and 1."""
    address, public_name = urlsplit(page), st.get_option("browser.serverAddress")
    is_shared = st.get_option("server.address") not in _LOOPBACK
    if is_shared and address.hostname in _LOOPBACK:
        address = address._replace(netloc=address.netloc.replace(address.hostname, public_name))
    try:
        query = link_query(session.current().automaton.packed, word)
    except InputError as error:
        return {"problem": str(error)}
    query += f"&step={step}" + f"&show={','.join(views)}" * bool(views)
    url = address._replace(query=query, fragment="").geturl()
    has_code = is_shared and len(url) <= _LARGEST_QR
    code = segno.make_qr(url, error="l", mask=0).matrix if has_code else ()
    return {"url": url, "step": step, "shared": is_shared, "qr": ["".join(map(str, row)) for row in code]}
