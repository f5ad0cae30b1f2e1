"""The browser's scripts and styles, as text."""

import re
from functools import cache
from importlib import resources

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w.]+)";\n', re.MULTILINE)


def asset(name: str) -> str:
    return resources.files("nfa_relu").joinpath("ui", "static", name).read_text(encoding="utf-8")


@cache
def bundle(entry: str) -> str:
    """A module with all that it imports in front. Components load from a blob, where imports fail."""
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in sources:
            text = asset(name)
            for imported in _IMPORT.findall(text):
                add(imported)
            sources[name] = _IMPORT.sub("", text)

    add(entry)
    return "\n".join(sources.values())
