"""A diagram on a page."""

from collections.abc import Collection, Mapping

import streamlit as st

from nfa_relu.automata.nfa import Draft, Transition
from nfa_relu.ui.components import mount
from nfa_relu.ui.messages import show_note
from nfa_relu.views.scene_cache import drawing


def show_diagram(
    key: str,
    draft: Draft,
    weights: Mapping[Transition, float] | None = None,
    active: Collection[str] = (),
    height: int = 280,
    stray: Collection[Transition] = (),
) -> None:
    """Moves fade or thicken with their `weights` (0 to 1), and `stray` ones are then red."""
    scene, problem = drawing(draft)
    if problem:
        show_note(problem)
    if scene is None:
        st.caption(f"{len(draft.states):,} states and {len(draft.transitions):,} moves: too many to draw.")
        return
    labels = (*draft.alphabet, "")
    moves = [
        [(draft.states[arrow["source"]], labels[a], draft.states[arrow["target"]]) for a in arrow["symbols"]]
        for arrow in (scene["arrows"] if weights else ())
    ]
    data = {
        "scene": scene,
        "alphabet": [*draft.alphabet, "ε"],
        "weights": [[float((weights or {}).get(move, 0)) for move in arrow] for arrow in moves],
        "stray": [[move in stray for move in arrow] for arrow in moves],
        "active": [draft.state_index[state] for state in active],
        "height": height,
    }
    mount("figure", key, data, "base.css", "diagram.css", height=height)
