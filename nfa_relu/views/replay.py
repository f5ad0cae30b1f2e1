"""One word on two automata, step for step: what the browser needs to draw it."""

from typing import Any

from nfa_relu.automata.nfa import NFA
from nfa_relu.automata.subsets import Subset
from nfa_relu.automata.transform import set_name
from nfa_relu.views.scene_cache import drawing

MAX_STEPS = 2_000

_MOST_STATES_NAMED = 12


def replay_side(nfa: NFA, word: tuple[str, ...]) -> dict[str, Any]:
    """The diagram, if there can be one, and for each step the states and arrows that light up."""
    scene = drawing(nfa).scene
    epsilon = len(nfa.alphabet)
    steps = []
    before: Subset = frozenset()
    for symbol, active in zip([None, *map(nfa.symbol_index.get, word)], nfa.run(word), strict=True):
        arrows = [
            number
            for number, arrow in enumerate(scene["arrows"] if scene else ())
            if (arrow["source"] in before and symbol in arrow["symbols"])
            or (arrow["source"] in active and epsilon in arrow["symbols"])
        ]
        steps.append(
            {
                "states": sorted(active) if scene else [],
                "arrows": arrows,
                "set": set_name(nfa, active)
                if len(active) <= _MOST_STATES_NAMED
                else f"{len(active):,} states",
                "accepts": nfa.moves.is_accepting(active),
            }
        )
        before = active
    return {"scene": scene, "size": len(nfa.states), "steps": steps}
