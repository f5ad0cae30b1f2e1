"""Figures of a training run: its curves, its weights, and the automaton on which to draw them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nfa_relu.automata.nfa import NFA
from nfa_relu.training.history import Epoch, layers, read_off, true_edges
from nfa_relu.views.figures import COLOURS, Figure, figure, lines, plot_text
from nfa_relu.views.scene_cache import drawing

_CURVES = {
    "loss": "Loss",
    "soft_accuracy": "Held-out accuracy",
    "sparsity": "Sparsity",
    "violations": "Mask violations",
}
# Fitted margins and drag handles would double the time that a frame takes.
_FIXED: dict[str, object] = {"automargin": False, "fixedrange": True}
_MOST_ARROWS = 100  # more than this is slow to lay out, and too tangled to read
_MOST_NAMES = 24  # along the bottom of a heatmap
_MOST_COLUMNS = 260


def curves(runs: Mapping[str, Sequence[Epoch]], epochs: int, shown: int = 0) -> Figure:
    """Four panels in one figure, which redraws faster than four would. A line marks the epoch shown."""
    traces: list[dict[str, Any]] = []
    layout: dict[str, Any] = {"shapes": [], "annotations": []}
    for panel, (field, title) in enumerate(_CURVES.items()):
        suffix = str(panel + 1) if panel else ""
        x, y = f"x{suffix}", f"y{suffix}"
        series = {
            name: (range(len(run)), [getattr(epoch, field) for epoch in run]) for name, run in runs.items()
        }
        for trace, colour in zip(lines(series or {"": (range(0), [])})["data"], COLOURS, strict=False):
            traces.append(trace | {"xaxis": x, "yaxis": y, "marker": {"color": colour}})
        highest = max((max(values) for _, values in series.values()), default=0)
        top = {"loss": highest or 1, "violations": max(4, highest)}.get(field)
        axis = {"gridcolor": "#8883", "zeroline": False} | _FIXED
        domain = [panel * 0.26, panel * 0.26 + 0.215]
        layout[f"xaxis{suffix}"] = axis | {"anchor": y, "domain": domain, "range": [0, epochs]}
        layout[f"yaxis{suffix}"] = axis | {"anchor": x, "range": [-0.04 * (top or 1), 1.04 * (top or 1)]}
        layout[f"yaxis{suffix}"] |= {"nticks": 4, "tickformat": "" if top else ".0%"}
        layout["annotations"].append(
            _note(f"<b>{title}</b>", xref="paper", x=domain[0], xanchor="left", yref="paper", y=1)
        )
        layout["shapes"].append(_rule(xref=x, x0=shown, x1=shown, yref="paper", y0=0, y1=1))
        if field == "soft_accuracy" and runs:
            constant = next(iter(runs.values()))[0].constant_accuracy
            layout["shapes"].append(_rule(xref=x, x0=0, x1=epochs, yref=y, y0=constant, y1=constant))
            place = {"xref": x, "x": epochs, "xanchor": "right", "yref": y, "y": constant}
            layout["annotations"].append(_note("constant answer", **place) | {"yanchor": "top"})
    return figure(traces, margin={"t": 24, "l": 30, "b": 22}, showlegend=False, **layout)


def _note(text: str, **place: object) -> dict[str, object]:
    return {"text": text, "showarrow": False, "yanchor": "bottom", **place}


def _rule(**place: object) -> dict[str, object]:
    return {"type": "line", "line": {"color": COLOURS[4], "width": 1.5, "dash": "dot"}, **place}


def symbols_per_heatmap(nfa: NFA) -> int:
    return max(1, min(12, _MOST_COLUMNS // (len(nfa.states) + 1)))


def weight_heatmap(nfa: NFA, weights: NDArray[np.float32], first_layer: int = 0) -> Figure:
    """The matrices side by side, rows to and columns from. Stray weights have their own colour."""
    chosen = slice(first_layer, first_layer + symbols_per_heatmap(nfa))
    size, symbols = len(nfa.states), layers(nfa)[chosen]
    values = weights[chosen].astype(float).round(3)
    # The square root keeps a small weight visible, and any positive weight is an edge.
    shades = np.sqrt(values) * np.where(true_edges(nfa)[chosen], 1, -1)

    def in_a_row(matrices: NDArray[np.float64]) -> list[list[float]]:
        spaced = np.pad(matrices, ((0, 0), (0, 0), (0, 1)), constant_values=np.nan)
        row: list[list[float]] = np.hstack(list(spaced))[:, :-1].round(3).tolist()
        return row

    names = [plot_text(state[:8]) for state in nfa.states]
    trace = {
        "type": "heatmap",
        "z": in_a_row(shades),
        "customdata": in_a_row(values),
        "zmin": -1,
        "zmax": 1,
        "xgap": int(size <= 16),
        "ygap": int(size <= 16),
        "showscale": False,
        "hoverongaps": False,
        "colorscale": [[0, COLOURS[6]], [0.5, "rgba(136,136,136,0.12)"], [1, COLOURS[2]]],
        "hovertemplate": "%{customdata}<extra></extra>",
    }
    columns = ([*names, ""] * len(symbols))[:-1]
    headings = [
        _note(
            plot_text(f"W[{a[:8]}]" if a else "E (ε)"), x=k * (size + 1) + (size - 1) / 2, yref="paper", y=1
        )
        for k, a in enumerate(symbols)
    ]
    return figure(
        [trace],
        annotations=headings,
        margin={"t": 22, "l": 34 + 7 * max(map(len, names)), "b": 40},
        xaxis=_named_axis(columns, "from", _MOST_NAMES),
        yaxis=_named_axis(names, "to", 12) | {"autorange": "reversed"},
    )


def _named_axis(names: list[str], title: str, most: int) -> dict[str, object]:
    return _FIXED | {
        "title": {"text": title, "standoff": 4},
        "tickvals": list(range(len(names))),
        "ticktext": names,
        "showticklabels": len(names) <= most,
        "showgrid": False,
        "ticks": "",
    }


def backdrop(nfa: NFA, first: Epoch, masked: bool) -> NFA | None:
    """The automaton as it is usually laid out, with every edge that the run can use; None if too tangled."""
    possible = first.weights if masked else np.ones_like(first.weights)
    if possible.any(axis=0).sum() > _MOST_ARROWS or (scene := drawing(nfa).scene) is None:
        return None
    return read_off(nfa, possible).replace(
        positions={node["name"]: node["centre"] for node in scene["nodes"]}
    )
