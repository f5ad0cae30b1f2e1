"""Automata in files: one registry for the app, the commands and Python.

A reader is chosen by what the file holds, and only then by its extension, because files get renamed.
Each format's module has `read(text) -> Loaded` and `write(draft) -> Written`, and is imported on first use.
"""

import re
import warnings
from importlib import import_module
from pathlib import PurePath
from types import ModuleType
from typing import NamedTuple

from nfa_relu.automata.nfa import NFA, Draft
from nfa_relu.errors import InputError, InputWarning, quote
from nfa_relu.formats.builder import Loaded, Written
from nfa_relu.formats.files import FilePath, check_size, decode, read_file, write_file

__all__ = [
    "READ_EXTENSIONS",
    "WRITE_FORMATS",
    "Loaded",
    "Written",
    "load",
    "read",
    "render",
    "save",
    "write",
]


class _Format(NamedTuple):
    module: str
    name: str
    megabytes: int  # the largest file; less for a format that is slower to parse
    extensions: tuple[str, ...]  # the first is the one offered for writing
    also_written: tuple[str, ...] = ()
    opening: str = r"(?!)"  # how such a file starts


_DOT_COMMENTS = r"(?:\s++|(?://|#)[^\r\n]*+|/\*.*?\*/)*+"
_FORMATS = (
    _Format("json_files", "JSON", 32, (".json", ".ao"), opening=r'\s*\{\s*"'),
    _Format("jflap", "JFLAP", 16, (".jff", ".jflap", ".xml"), opening=r"\s*<(\?xml|!|structure)"),
    _Format("dot", "Graphviz DOT", 4, (".dot", ".gv"), (".gv",), rf"{_DOT_COMMENTS}(strict\s+)?digraph\b"),
    _Format("mata", "Mata", 8, (".mata",), opening=r"(?:\s++|#[^\r\n]*+)*+@[a-z]+-(explicit|bits|intervals)"),
    _Format("table", "CSV table", 4, (".csv", ".tsv", ".txt")),
)

READ_EXTENSIONS = (*(extension for entry in _FORMATS for extension in entry.extensions), ".safetensors")
WRITE_FORMATS = {entry.extensions[0]: entry.name for entry in _FORMATS}


def _module(entry: _Format) -> ModuleType:
    return import_module(f"{__name__}.{entry.module}")


def read(data: bytes, name: str = "") -> Loaded:
    """The automaton in a file's bytes, with notes on how it was read. Only the extension of `name` counts."""
    extension = PurePath(name).suffix.lower()
    if data.startswith(b"PK\x03\x04"):
        raise InputError(
            "This is a ZIP archive or an office document, not one automaton. "
            "Unpack the archive, or save the sheet as CSV."
        )
    if data[4:9] == b"\0\0\0\0{":  # safetensors: the length of a JSON header, then the header
        from nfa_relu.formats import weights_file

        return weights_file.read(data)
    text = decode(data)
    candidates = [entry for entry in _FORMATS if re.match(entry.opening, text, re.IGNORECASE | re.DOTALL)]
    candidates += [entry for entry in _FORMATS if extension in entry.extensions]
    if not candidates:
        raise InputError(f"This is in none of the formats that can be read: {', '.join(READ_EXTENSIONS)}.")
    check_size(len(text), candidates[0].megabytes * 2**20)
    loaded: Loaded = _module(candidates[0]).read(text)
    return loaded


def render(draft: Draft, extension: str) -> Written:
    """A file's bytes, with notes on what the format could not hold. The language is always kept."""
    if not isinstance(draft, Draft):
        raise InputError(f"Only an automaton can be saved, not {quote(draft)}.")
    extension = "." + extension.lower().removeprefix(".")
    for entry in _FORMATS:
        if extension in (entry.extensions[0], *entry.also_written):
            data, notes = _module(entry).write(draft)
            if len(data) > entry.megabytes * 2**20:
                notes += (f"The file is over {entry.megabytes} MB, too large to be read back here.",)
            return Written(data, notes)
    raise InputError(f"{quote(extension)} cannot be written. Choose from {', '.join(WRITE_FORMATS)}.")


def write(draft: Draft, extension: str) -> bytes:
    """As `render`, with each note issued as an `InputWarning`."""
    data, notes = render(draft, extension)
    _warn(notes)
    return data


def load(path: FilePath) -> NFA:
    """The automaton in a file. Where a reading had to be chosen, an `InputWarning` says which."""
    nfa, notes = read(read_file(path), str(path))
    _warn(notes)
    return nfa


def save(draft: Draft, path: FilePath) -> None:
    """Write an automaton in the format of the path's extension. A failure leaves an existing file alone."""
    data, notes = render(draft, PurePath(path).suffix)
    _warn(notes)
    write_file(path, data)


def _warn(notes: tuple[str, ...]) -> None:
    for note in notes:
        warnings.warn(note, InputWarning, stacklevel=3)
