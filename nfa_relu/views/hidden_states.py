"""Figures of a recurrent network: its training, its hidden states, and one word's way through them."""

from collections.abc import Sequence

import numpy as np

from nfa_relu.extraction.tables import Floats, Ints
from nfa_relu.extraction.training import Epoch
from nfa_relu.views.figures import COLOURS, Figure, figure, lines, plot_text

# Five shapes against eight colours: forty groups before two look alike.
_SHAPES = ["circle", "square", "diamond", "triangle-up", "cross"]
_MOST_IN_LEGEND = 20
_PATH_COLOUR = "#9061f9"  # unlike any group's
_MOST_STEP_LABELS = 40
_CROWDED = 0.12  # of the picture's size


def scatter(
    points: Floats, groups: Ints, names: Sequence[str], prefixes: Sequence[str], variance: float
) -> Figure:
    """One point a prefix, in the colour and shape of its group."""
    traces = []
    for group in np.unique(groups).tolist():
        rows = np.flatnonzero(groups == group)
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": plot_text(names[group]),
                "x": points[rows, 0].round(3).tolist(),
                "y": points[rows, 1].round(3).tolist(),
                "text": [plot_text(prefixes[row]) for row in rows.tolist()],
                "hoverinfo": "text+name",
                "marker": {
                    "color": COLOURS[group % len(COLOURS)],
                    "symbol": _SHAPES[group % len(_SHAPES)],
                    "size": 8,
                    "opacity": 0.65,
                },
            }
        )
    return figure(
        traces,
        f"Hidden state after each of {len(points)} words (2 components, {variance:.0%} of the variance)",
        showlegend=len(traces) <= _MOST_IN_LEGEND,
        xaxis={"showticklabels": False},
        yaxis={"showticklabels": False},
    )


def add_path(picture: Figure, path: Floats, word: Sequence[str]) -> None:
    """Arrows from the start state through the state after each symbol."""
    labels = ["start", *(plot_text(f"{step}: {symbol}") for step, symbol in enumerate(word, 1))]
    size = [np.ptp(np.concatenate([trace[axis] for trace in picture["data"]])) or 1 for axis in "xy"]
    is_labelled = len(word) <= _MOST_STEP_LABELS
    picture["data"].append(
        {
            "type": "scatter",
            "mode": "lines+markers+text" if is_labelled else "lines+markers",
            "name": "the word",
            "x": path[:, 0].tolist(),
            "y": path[:, 1].tolist(),
            "hovertext": labels,
            "text": _shared_labels(path / size) if is_labelled else labels,
            "textposition": "top center",
            "hoverinfo": "text",
            "cliponaxis": False,
            "line": {"color": _PATH_COLOUR, "width": 2},
            "marker": {"color": _PATH_COLOUR, "symbol": "arrow", "angleref": "previous", "size": 13},
        }
    )


def _shared_labels(path: Floats) -> list[str]:
    """The steps' numbers. Those that land close together are all written at the first of them."""
    groups: dict[int, list[str]] = {}
    for step, point in enumerate(path):
        first = next((other for other in groups if np.hypot(*(path[other] - point)) < _CROWDED), step)
        groups.setdefault(first, []).append(str(step or "start"))
    return [f"<b>{', '.join(groups[step])}</b>" if step in groups else "" for step in range(len(path))]


def loss_curve(epochs: Sequence[Epoch], at: int | None) -> Figure:
    curve = ([epoch.number for epoch in epochs], [epoch.loss for epoch in epochs])
    return lines(
        {"loss": curve},
        "Loss",
        yaxis={"type": "log", "dtick": 1, "exponentformat": "power"},
        **_epoch_axis(epochs, at),
    )


def accuracy_curves(epochs: Sequence[Epoch], at: int | None) -> Figure:
    numbers = [epoch.number for epoch in epochs]
    series = {
        "training": (numbers, [epoch.train_accuracy for epoch in epochs]),
        "longer": (numbers, [epoch.test_accuracy for epoch in epochs]),
    }
    legend = {"orientation": "v", "yref": "paper", "x": 1, "xanchor": "right", "bgcolor": "#0000"}
    axis = {"tickformat": ".0%", "range": [0, 1.04]}
    return lines(series, "Words right, by epoch", yaxis=axis, legend=legend, **_epoch_axis(epochs, at))


def _epoch_axis(epochs: Sequence[Epoch], at: int | None) -> Figure:
    marker = {
        "type": "line",
        "x0": at,
        "x1": at,
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "line": {"color": "#888"},
    }
    return {
        "xaxis": {"range": [0, max(5, len(epochs)) * 1.02], "dtick": 1 if len(epochs) < 12 else None},
        "shapes": [] if at is None else [marker],
    }


def activations(states: Floats, word: Sequence[str], verdicts: Sequence[bool]) -> Figure:
    """One row a unit and one column a step, laid out as the stepper lays out the exact network."""
    steps = [
        f"{plot_text(symbol)}<br>{'✓' if yes else '✗'}"
        for symbol, yes in zip(["start", *word], verdicts, strict=True)
    ]
    trace = {
        "type": "heatmap",
        "z": states.T.round(3).tolist(),
        "zmid": 0,
        "colorscale": [[0, COLOURS[1]], [0.5, "rgba(136,136,136,0.12)"], [1, COLOURS[0]]],
        "colorbar": {"thickness": 10},
        "xgap": 1,
        "hovertemplate": "step %{x}, unit %{y}: %{z}<extra></extra>",
    }
    ticks = (
        {"tickvals": list(range(len(steps))), "ticktext": steps, "tickangle": 0} if len(steps) <= 60 else {}
    )
    return figure(
        [trace],
        xaxis={"showgrid": False, **ticks},
        yaxis={"title": {"text": "unit"}, "autorange": "reversed", "showgrid": False},
    )
