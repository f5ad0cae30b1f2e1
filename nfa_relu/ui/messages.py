"""Messages in which a user's text stays text. Streamlit reads Markdown in nearly everything it shows."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from nfa_relu.errors import InputError

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Links, emoji, icons and arrows are found after escapes are undone; an invisible joiner breaks them up.
_LATE_MARKUP = re.compile(r":(?=[\w/+-])|@(?=\w)|(?<=www)(?=\.)|[-<>](?=[-=>])|~(?==)", re.IGNORECASE)


def plain(text: str) -> str:
    """`text` escaped for any label or message."""
    joined = _LATE_MARKUP.sub(lambda found: found[0] + "\u2060", " ".join(text.splitlines()).strip())
    return _PUNCTUATION.sub(r"\\\g<0>", joined)


def show_error(text: str) -> None:
    st.error(plain(text), icon=":material/error:")


def show_note(text: str) -> None:
    st.warning(plain(text), icon=":material/info:")


@contextmanager
def reporting(earlier_results: bool = False) -> Iterator[None]:
    """Show an `InputError` from the block as a message, and go on after the block."""
    try:
        yield
    except InputError as error:
        show_error(f"{error} The results shown are from the earlier run." if earlier_results else str(error))
