"""Our browser components, from the files in `static/`."""

import json
from functools import cache
from typing import Any

import streamlit as st

from nfa_relu.views.assets import asset, bundle


@cache
def _component(name: str, styles: tuple[str, ...], isolated: bool) -> Any:
    css = "\n".join(map(asset, styles)) or None
    return st.components.v2.component(name, js=bundle(f"{name}.js"), css=css, isolate_styles=isolated)


def mount(name: str, key: str, data: Any, *styles: str, isolated: bool = True, **options: Any) -> Any:
    """Show `static/NAME.js` with `data`. `options` go to Streamlit, callbacks among them."""
    # As text, because Streamlit would import pandas to see whether a list or dict is a data frame.
    wrapped = {"text": json.dumps(data, allow_nan=False, separators=(",", ":"))}
    # Streamlit reserves the double underscore in a component's key.
    return _component(name, styles, isolated)(key=key.replace("__", "_-"), data=wrapped, **options)
