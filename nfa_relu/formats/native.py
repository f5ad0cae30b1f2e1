"""Our own JSON format, as a document: what files, links and weights all carry."""

from typing import Any

from nfa_relu.automata.nfa import Draft
from nfa_relu.errors import InputError, quote

FORMAT = "nfa-relu"
VERSION = 1

_WEIGHTED_KINDS = ("PFA", "DPFA", "WFA")
_LISTS = ("states", "alphabet", "transitions", "initial", "accepting")


def to_document(draft: Draft) -> dict[str, Any]:
    document = {"format": FORMAT, "version": VERSION} | draft.parts()
    if not draft.positions:
        del document["positions"]
    return document


def from_document(document: Any) -> Draft:
    """The automaton in a parsed document; `finished()` makes it an NFA."""
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f'This is not an automaton in our format: "format" must be "{FORMAT}".')
    if (kind := str(document.get("kind")).upper()) in _WEIGHTED_KINDS:
        raise InputError(
            f"This is a weighted automaton ({kind}), not an NFA. "
            "Open it on the Language models page, or with nfa-relu distance."
        )
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise InputError(f'"version" must be a whole number from 1, not {quote(version)}.')
    if version > VERSION:
        raise InputError(
            f"This is format version {quote(version)}, and this release reads version {VERSION}. "
            "Update nfa-relu to open it."
        )
    for key in _LISTS:
        if not isinstance(document.get(key), list | tuple):
            raise InputError(f'"{key}" must be a list.' if key in document else f'"{key}" is missing.')
    if any(isinstance(row, str | dict) for row in document["transitions"]):
        raise InputError("Each transition must be a list of source, symbol and target.")
    return Draft(**{key: document[key] for key in _LISTS}, positions=document.get("positions"))
