"""Plotly figures as plain dicts: `go.Figure` takes longer to build than a live plot has between frames."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

Figure = dict[str, Any]

# Told apart under the common kinds of colour blindness, and on light and dark backgrounds.
COLOURS = ["#2f7de1", "#e8861a", "#12a384", "#c864a8", "#8a8f98", "#56b4e9", "#d5452b", "#b5a216"]
DASHES = ["solid", "dash", "dot", "dashdot", "longdash"]


def plot_text(text: str) -> str:
    """Plotly reads tags in its labels; this keeps a user's text as it is."""
    return html.escape(text, quote=False)


def figure(traces: list[dict[str, Any]], title: str = "", **layout: Any) -> Figure:
    """The house style. `layout` is merged into it one level deep."""
    base: dict[str, Any] = {
        "title": {"text": plot_text(title), "x": 0, "xref": "paper", "font": {"size": 15}},
        "margin": {"l": 10, "r": 10, "t": 32 if title else 8, "b": 10},
        "colorway": COLOURS,
        "legend": {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "x": 0},
        "xaxis": {"automargin": True, "zeroline": False, "gridcolor": "#8883"},
        "yaxis": {"automargin": True, "zeroline": False, "gridcolor": "#8883"},
    }
    for key, value in layout.items():
        base[key] = base[key] | value if isinstance(base.get(key), dict) else value
    return {"data": traces, "layout": base}


def lines(
    series: Mapping[str, tuple[Sequence[float], Sequence[float]]],
    title: str = "",
    x_title: str = "",
    **layout: Any,
) -> Figure:
    """Named (x, y) curves, each with its own colour and dash."""
    traces = [
        {
            "type": "scatter",
            "mode": "lines" if len(x) > 1 else "markers",
            "name": plot_text(name),
            "x": list(x),
            "y": list(y),
            "line": {"dash": DASHES[number % len(DASHES)], "width": 2.5},
        }
        for number, (name, (x, y)) in enumerate(series.items())
    ]
    layout["xaxis"] = {"title": {"text": x_title, "standoff": 4}} | layout.get("xaxis", {})
    return figure(traces, title, **layout)
