"""Pictures of weighted automata, of language models, and of the search for their distance."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from nfa_relu.automata.nfa import Draft, Point
from nfa_relu.automata.text import show_word, write_label
from nfa_relu.views.figures import Figure, figure, lines, plot_text
from nfa_relu.views.scene import Arrow, Node, Scene, build_scene, symbols_by_pair
from nfa_relu.views.scene_cache import drawing
from nfa_relu.weighted.live import Progress
from nfa_relu.weighted.machine import PFA, WFA
from nfa_relu.weighted.numbers import show_number, show_weight
from nfa_relu.weighted.outcome import Distance

if TYPE_CHECKING:
    from nfa_relu.views.run import Run
    from nfa_relu.weighted.language_model import LanguageModel

_STUB = 32  # the length of a start or stop arrow
_MOST_LABELLED = 3
_DIRECTIONS = np.exp(1j * math.tau * np.arange(16) / 16)


def weighted_scene(machine: WFA) -> dict[str, Any] | None:
    """Moves read `symbol: weight`. Start weights stand at the arrows in, stopping weights at arrows out."""
    return _weighted_scene(machine, tuple(machine.support.positions.items()))


@lru_cache(maxsize=32)
def _weighted_scene(machine: WFA, _positions: object) -> dict[str, Any] | None:
    support = machine.support
    if (plain := drawing(support).scene) is None:
        return None
    labels = {}
    for (i, j), symbols in symbols_by_pair(support).items():
        moves = [(support.states[i], support.alphabet[a], support.states[j]) for a in symbols]
        groups: dict[str, list[str]] = {}
        for move in moves:
            groups.setdefault(show_weight(machine.moves[move]), []).append(move[1])
        parts = [f"{write_label(group)[:12]}: {weight}" for weight, group in groups.items()]
        labels[i, j] = " · ".join(parts[:_MOST_LABELLED] + ["…"] * (len(parts) > _MOST_LABELLED))
    # These labels are longer than those that the layout left room for.
    wider, taller = (1, 1) if support.positions else (1.7, 1.3)
    positions = {n["name"]: (n["centre"][0] * wider, n["centre"][1] * taller) for n in plain["nodes"]}
    scene = build_scene(support, positions, labels)
    for number, node in enumerate(scene.nodes):
        if node.entry is not None:
            label = show_weight(machine.initial[node.name])
            scene.arrows.append(_stub(number, node, node.entry, label, inwards=True))
    for number, node in enumerate(scene.nodes):
        if node.accepting:
            label = show_weight(machine.final[node.name])
            scene.arrows.append(_stub(number, node, _free_direction(scene, node), label, inwards=False))
    return scene.to_json()


def _stub(number: int, node: Node, direction: complex, label: str, inwards: bool) -> Arrow:
    curve = [node.centre + direction * (node.radius + _STUB * k / 3) for k in range(4)]
    reach = 4 + 4.4 * len(label) * abs(direction.real) + 9 * abs(direction.imag)
    return Arrow(
        number, number, (), label, tuple(curve[:: -1 if inwards else 1]), curve[-1] + direction * reach
    )


def _free_direction(scene: Scene, node: Node) -> complex:
    """Downwards, unless something is in the way."""
    ink = [other.centre + other.radius * _DIRECTIONS[::2] for other in scene.nodes if other is not node]
    for arrow in scene.arrows:
        a, b, c, d = arrow.curve
        ink += [
            np.polyval([d - a + 3 * (b - c), 3 * (a - 2 * b + c), 3 * (b - a), a], np.linspace(0, 1, 15)),
            arrow.label_at + np.linspace(-4.4, 4.4, 5) * len(arrow.label),
        ]
    points = node.centre + _DIRECTIONS[:, None] * (node.radius + np.array([14, 30, 46]))
    crowding = np.maximum(0, 26 - np.abs(points[..., None] - np.concatenate(ink)).min(-1)).sum(1)
    return complex(_DIRECTIONS[np.argmin(crowding + 2 * np.abs(_DIRECTIONS - 1j))])


def forward_view(machine: WFA, run: Run) -> dict[str, Any]:
    """What the stepper shows in place of neurons that are on or off."""
    from nfa_relu.views.run import packed_array
    from nfa_relu.weighted.forward import forward_weights

    (mantissas, exponents), total = forward_weights(machine, run.word)
    caption = "Forward weights: the sum over the paths that end in each state"
    if (exponents[mantissas != 0].abs() > 1000).any():
        values = mantissas * (exponents - exponents.amax(1, keepdim=True)).exp2()
        values = (values / values.abs().amax(1, keepdim=True)).nan_to_num()
        caption = "Forward weights, as shares of each step's largest"
    else:
        values = mantissas * exponents.exp2()
    what = "Probability" if isinstance(machine, PFA) else "Weight"
    return {
        "values": {
            "numbers": packed_array(values.numpy(force=True)[:, run.shown], "Float64"),
            "caption": caption,
        },
        "verdict": f"{what} {show_number(total.decimals()[0])}",
        "scene": weighted_scene(machine),
    }


def network_scene(network: LanguageModel) -> dict[str, Any]:
    """The reduction's two neurons, its bias and its outputs, with the weights that are not zero."""
    names = [*network.alphabet, "end"]
    positions: dict[str, Point] = {"h₁": (0, 0), "h₂": (0, 130), "bias": (120, 65)}
    positions |= {name: (290, 65 * number) for number, name in enumerate(names)}
    weights: Mapping[tuple[int, int], float] = {
        **{
            (i, i): weight for i, weight in enumerate(network.cell.recurrent_weights()[0].diagonal().tolist())
        },
        **{(2, 3 + number): bias for number, bias in enumerate(network.head_bias.tolist())},
    }
    nodes = list(positions)
    draft = Draft(nodes, "w", [(nodes[i], "w", nodes[j]) for i, j in weights], [], [])
    return build_scene(
        draft, positions, {pair: f"{weight:.3g}" for pair, weight in weights.items()}
    ).to_json()


def loss_curves(records: Sequence[Progress]) -> Figure:
    epochs = [record.epoch for record in records]
    numbers = [epoch.number for epoch in epochs]
    curves: dict[str, Sequence[float | None]] = {
        "Training words": [epoch.loss for epoch in epochs],
        "Held-out words": [epoch.held_out for epoch in epochs],
        "The PFA itself, held out": [epoch.floor for epoch in epochs],
    }
    series = {
        name: (numbers, known) for name, y in curves.items() if (known := [v for v in y if v is not None])
    }
    return lines(series, "Loss, in nats a symbol", "Epoch", showlegend=True)


def commonest_words(record: Progress, source_name: str) -> Figure:
    alphabet = {symbol for word, _, _ in record.commonest for symbol in word}
    names = [plot_text(show_word(word, alphabet)[:14]) for word, _, _ in record.commonest]
    places = list(range(len(names)))
    bars = [
        {"type": "bar", "name": name, "x": places, "y": [row[column] for row in record.commonest]}
        for column, name in ((1, source_name), (2, "The network"))
    ]
    return figure(bars, "Probability of the commonest words", xaxis={"tickvals": places, "ticktext": names})


def closing_bounds(records: Sequence[Distance]) -> Figure:
    prefixes = [record.prefixes for record in records]
    series = {
        "Upper bound": (prefixes, [r.upper if 0 < r.upper < math.inf else math.nan for r in records]),
        "Lower bound": (prefixes, [r.lower or math.nan for r in records]),
    }
    axis = {"type": "log", "exponentformat": "power", "minorloglabels": "none"}
    drawn = lines(series, "The bounds close in", "Prefixes searched", xaxis=axis, yaxis=axis)
    for trace in drawn["data"]:
        trace["mode"] = "lines+markers"
    return drawn
