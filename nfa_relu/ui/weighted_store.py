"""The tab's weighted automaton and language model, kept across pages and refreshes."""

import base64
import json
from functools import lru_cache

import streamlit as st

from nfa_relu.errors import InputError
from nfa_relu.ui import jobs, session
from nfa_relu.weighted.examples import DEFAULT_EXAMPLE, EXAMPLES, weighted_example
from nfa_relu.weighted.files import read_model, to_json
from nfa_relu.weighted.live import ModelFile
from nfa_relu.weighted.machine import WFA
from nfa_relu.weighted.table import Tables

TRAINING_SLOT = "language-model"
MOST_EDITED_ROWS = 2_000

_MOST_KEPT = 400_000  # characters an entry; the tab's storage is small, and holds the automaton too
_PARTS = ("machine", "tables", "title", "word")


def recall(name: str, default: str = "") -> str:
    large: dict[str, str] = st.session_state.setdefault("weighted-large", {})
    return large.get(name) or session.current().extras.get(f"weighted-{name}", default)


def keep(name: str, text: str) -> None:
    large, extras = st.session_state.setdefault("weighted-large", {}), session.current().extras
    large.pop(name, None)
    extras.pop(f"weighted-{name}", None)
    if len(text) > _MOST_KEPT:
        large[name] = text
    else:
        extras[f"weighted-{name}"] = text


def outlives_refresh(name: str) -> bool:
    return len(recall(name)) <= _MOST_KEPT


@lru_cache(maxsize=16)
def _parsed(text: str) -> WFA | None:
    try:
        model = read_model(text.encode(), ".json")[0]
    except InputError:
        return None
    return model if isinstance(model, WFA) else None


def machine() -> WFA:
    """The last sound machine: unfinished edits are in `tables` only."""
    if (found := _parsed(recall("machine"))) is None:
        found, entry = weighted_example(DEFAULT_EXAMPLE), EXAMPLES[DEFAULT_EXAMPLE]
        _put(to_json(found).decode(), "", entry.title, entry.word)
    return found


def tables() -> Tables:
    return Tables(*json.loads(text)) if (text := recall("tables")) else Tables.of(machine())


def edit(edited: Tables) -> None:
    """Keep the tables as they are. If they are sound they become the machine; if not, this raises."""
    keep("tables", json.dumps(edited))
    keep("machine", to_json(edited.machine()).decode())


def adopt(new: WFA, title: str, word: str) -> None:
    """Replace the machine. `go_back` undoes it."""
    _replace(to_json(new).decode(), "", title, word)


def go_back() -> None:
    _replace(*(recall(f"earlier-{part}") for part in _PARTS))


def _replace(*texts: str) -> None:
    for part in _PARTS:
        keep(f"earlier-{part}", recall(part))
    _put(*texts)


def _put(*texts: str) -> None:
    for part, text in zip(_PARTS, texts, strict=True):
        keep(part, text)
    keep("revision", session.new_token())


def network() -> bytes:
    """The best network of the latest training, or nothing."""
    job = jobs.find(TRAINING_SLOT)
    if weights := job and next((r.weights for r in reversed(job.records) if r.weights), None):
        keep("network", base64.b64encode(weights).decode())
    return base64.b64decode(recall("network"))


def available_models() -> dict[str, ModelFile]:
    """The user's own models by label, for `read_model`."""
    kind = machine().kind
    models = {f"Your {kind}: {recall('title')}": (recall("machine").encode(), "machine.json")}
    if weights := network():
        models["Your trained network"] = weights, "network.safetensors"
    return models
