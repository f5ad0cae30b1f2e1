"""Scenes for the browser, kept between reruns."""

from functools import lru_cache
from typing import Any, NamedTuple

from nfa_relu.automata.nfa import Draft, Point
from nfa_relu.views.graphviz_process import GraphvizError
from nfa_relu.views.layout import is_drawable, ring_positions
from nfa_relu.views.scene import build_scene


class Drawing(NamedTuple):
    scene: dict[str, Any] | None  # None when the automaton is too large to draw
    problem: str = ""


def drawing(draft: Draft) -> Drawing:
    return _drawing(draft, tuple(draft.positions.items())) if is_drawable(draft) else Drawing(None)


@lru_cache(maxsize=128)
def _drawing(draft: Draft, _positions: tuple[tuple[str, Point], ...]) -> Drawing:
    """The positions are part of the key, because equal automata may be drawn differently."""
    try:
        return Drawing(build_scene(draft).to_json())
    except GraphvizError as error:
        return Drawing(
            build_scene(draft, ring_positions(draft)).to_json(), f"{error} The states are in a ring."
        )


def with_positions(draft: Draft) -> Draft:
    """`draft` with every state where the page shows it."""
    scene = drawing(draft).scene
    return draft.replace(positions={n["name"]: n["centre"] for n in scene["nodes"]}) if scene else draft
