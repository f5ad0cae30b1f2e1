"""Error under the reference model against queries, for each learner."""

import math
from collections.abc import Sequence

from nfa_relu.extraction.settings import LEARNERS
from nfa_relu.views.figures import COLOURS, Figure, lines
from nfa_relu.weighted.guided import Point
from nfa_relu.weighted.oracles import TEST_WORDS

_FLOOR = 0.2 / TEST_WORDS  # where a logarithmic axis shows "no error seen"
_SHAPES = ["circle", "square-open", "x-thin-open"]


def error_curves(points: Sequence[Point], tolerance: float) -> Figure:
    own = [[point for point in points if point.learner == name] for name in LEARNERS]
    series = {
        title: ([point.queries for point in each], [max(point.test.error, _FLOOR) for point in each])
        for title, each in zip(LEARNERS.values(), own, strict=True)
    }
    bounds = [(point.queries, point.unseen_mass) for point in points if point.unseen_mass is not None]
    series["Unseen mass (a bound)"] = ([m for m, _ in bounds], [max(mass, _FLOOR) for _, mass in bounds])
    budgets = sorted({point.queries for point in points})
    level = max(tolerance, _FLOOR)
    lowest = min([level, 0.005, *(value for _, values in series.values() for value in values)])
    picture = lines(
        series,
        "Error under the reference model",
        "queries to the network",
        xaxis={"type": "log", "tickvals": budgets},
        yaxis={
            "type": "log",
            "range": [math.log10(lowest) - 0.3, 0.1],
            "tickvals": [_FLOOR, 1e-4, 1e-3, 1e-2, 0.1, 1],
            "ticktext": ["none seen", "0.01%", "0.1%", "1%", "10%", "100%"],
        },
        shapes=[
            {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": level, "y1": level,
             "line": {"color": COLOURS[4], "width": 1},
             "label": {"text": "tolerance", "textposition": "start"}}
        ],
    )  # fmt: skip
    for trace, each, shape in zip(picture["data"], own, _SHAPES, strict=False):
        hints = [f"{point.test.error:.2%}, {len(point.dfa.states)} states" for point in each]
        trace.update(
            mode="lines+markers", marker={"symbol": shape, "size": 9}, text=hints, hoverinfo="text+name"
        )
    picture["data"][-1]["line"] = {"color": COLOURS[1], "dash": "dot", "width": 1.5}
    return picture
