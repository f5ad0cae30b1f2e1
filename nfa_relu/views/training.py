"""Figures of a training run: its curves, its weights, and the automaton on which to draw them."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from nfa_relu.automata.nfa import NFA
from nfa_relu.training.history import Epoch, layers, read_off, true_edges
from nfa_relu.views.figures import COLOURS, Figure, figure, lines, plot_text

_MOST_ARROWS = 70  # more than this is slow to lay out, and too tangled to read
_MOST_NAMES = 48  # along the bottom of a heatmap
_MOST_COLUMNS = 260


def curve(runs: Mapping[str, Sequence[Epoch]], field: str, title: str, epochs: int, shown: int) -> Figure:
    """One field of each run by epoch, with a line at the epoch that is shown."""
    series = {
        name: ([epoch.epoch for epoch in run], [getattr(epoch, field) for epoch in run])
        for name, run in runs.items()
    }
    axis: dict[str, object] = {"rangemode": "tozero"}
    if field in ("soft_accuracy", "sparsity"):
        axis = {"range": [-0.03, 1.03], "tickformat": ".0%"}
    elif field != "loss":
        axis = {"range": [-0.2, 1.05 * max(4, *(max(counts) for _, counts in series.values()))]}
    cursor = {"type": "line", "x0": shown, "x1": shown, "yref": "paper", "y0": 0, "y1": 1}
    shapes = [cursor | {"line": {"color": COLOURS[4], "width": 1}}]
    notes = []
    if field == "soft_accuracy":
        constant = next(iter(runs.values()))[0].constant_accuracy
        level = {"type": "line", "x0": 0, "x1": epochs, "y0": constant, "y1": constant}
        shapes.append(level | {"line": {"color": COLOURS[4], "dash": "dot"}})
        label = {"text": "constant answer", "showarrow": False, "font": {"size": 11}}
        notes.append(label | {"x": epochs, "xanchor": "right", "y": constant, "yanchor": "top"})
    return lines(
        series,
        title,
        xaxis={"range": [0, epochs]},
        yaxis=axis,
        shapes=shapes,
        annotations=notes,
        showlegend=False,
    )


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
        {
            "text": plot_text(f"W[{symbol[:8]}]" if symbol else "E (ε)"),
            "x": layer * (size + 1) + (size - 1) / 2,
        }
        | {"yref": "paper", "y": 1, "yanchor": "bottom", "showarrow": False}
        for layer, symbol in enumerate(symbols)
    ]
    return figure(
        [trace],
        annotations=headings,
        margin={"t": 22},
        xaxis=_named_axis(columns, "from", _MOST_NAMES),
        yaxis=_named_axis(names, "to", 12) | {"autorange": "reversed"},
    )


def _named_axis(names: list[str], title: str, most: int) -> dict[str, object]:
    return {
        "title": {"text": title, "standoff": 4},
        "tickvals": list(range(len(names))),
        "ticktext": names,
        "showticklabels": len(names) <= most,
        "showgrid": False,
    }


def backdrop(nfa: NFA, first: Epoch, masked: bool) -> NFA | None:
    """The automaton with every edge that the run can use, so that no node moves; None if too tangled."""
    possible = first.weights if masked else np.ones_like(first.weights)
    return read_off(nfa, possible) if possible.any(axis=0).sum() <= _MOST_ARROWS else None
