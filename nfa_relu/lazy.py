"""Public names that are imported on first use, so that work without torch never waits for it."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def lazy_names(package: str, **homes: str) -> Callable[[str], Any]:
    """A module-level `__getattr__`. Each keyword is a name, and its value the submodule that has it."""

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"{package}.{homes[name]}"), name)

    return find
