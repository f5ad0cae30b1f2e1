"""Plotly figures that change in place. `st.plotly_chart` remounts, and so blinks, on every change."""

from importlib import resources

from plotly.io.json import to_json_plotly
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route

from nfa_relu.ui.components import mount
from nfa_relu.views.figures import Figure

_SCRIPT_PATH = "/vendor/plotly.min.js"


def live_plot(key: str, figure: Figure, height: int = 240) -> None:
    """Draw a figure from `views.figures`; NumPy arrays and NaN are allowed. Keep `key` the same."""
    data = {"figure": to_json_plotly(figure), "height": height, "script": _SCRIPT_PATH}
    mount("plot", key, data, isolated=False, height=height)


def _send_script(_: Request) -> FileResponse:
    return FileResponse(str(resources.files("plotly") / "package_data" / "plotly.min.js"))


PLOTLY_ROUTE = Route(_SCRIPT_PATH, _send_script)
