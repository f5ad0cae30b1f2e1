"""A run as one HTML file that steps with no server and no network."""

import html
import json

from nfa_relu.automata.nfa import NFA
from nfa_relu.views.assets import asset, bundle
from nfa_relu.views.run import Run

STEPPER_STYLES = ("base.css", "diagram.css", "transport.css", "stepper.css")

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark; --st-primary-color: light-dark(#1a66cc, #4b97f5); }}
body {{ margin: 24px; font-family: system-ui, sans-serif; }}
h1 {{ font-size: 22px; overflow-wrap: anywhere; }}
{styles}
</style>
<h1>{title}</h1>
<main></main>
<script type="module">
{script}
mountOnce(document.querySelector("main"), () => new Stepper(null)).update({data});
</script>
</html>
"""


def run_as_html(nfa: NFA, word: str, title: str) -> str:
    run = Run(nfa, word)
    data = {
        "run": run.to_json() | {"counts": run.path_counts(), "subsets": run.subsets()},
        "opening": {"id": "", "word": word, "step": 0},
        "full": True,
    }
    return _PAGE.format(
        title=html.escape(title),
        styles="\n".join(map(asset, STEPPER_STYLES)),
        script=bundle("stepper.js"),
        data=json.dumps(data).replace("<", "\\u003c"),  # so that no name can close the script
    )
