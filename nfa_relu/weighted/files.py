"""Models in files. A weighted automaton is version 2 of our JSON format, which readers of NFAs refuse."""

from __future__ import annotations

import json
import re
import warnings
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, TypeAlias

from nfa_relu import formats
from nfa_relu.errors import InputError, InputWarning, quote
from nfa_relu.formats import json_files, native
from nfa_relu.formats.files import FilePath, decode, read_file, write_file
from nfa_relu.weighted.machine import KINDS, PFA, WFA
from nfa_relu.weighted.numbers import write_weight

if TYPE_CHECKING:
    from nfa_relu.network.device import DeviceChoice
    from nfa_relu.weighted.language_model import LanguageModel

Model: TypeAlias = "WFA | LanguageModel"

VERSION = 2
MADE_A_PFA = "This automaton has no weights, so each state picks evenly among its moves and stopping."

_PARTS = {"states": list, "alphabet": list, "transitions": list, "initial": dict, "final": dict}


def to_json(machine: WFA) -> bytes:
    """One line a key and one a transition."""
    encode = json.JSONEncoder(ensure_ascii=False, default=write_weight).encode
    document: dict[str, Any] = {
        "format": native.FORMAT,
        "version": VERSION,
        "kind": machine.kind,
    } | machine.parts()
    texts = {key: encode(value) for key, value in document.items() if value or key != "positions"}
    if machine.moves:
        texts["transitions"] = "[\n    " + ",\n    ".join(map(encode, document["transitions"])) + "\n  ]"
    return ("{\n" + ",\n".join(f'  "{key}": {text}' for key, text in texts.items()) + "\n}\n").encode()


def _from_document(document: dict[str, Any]) -> WFA:
    if type(document.get("version")) is not int:
        raise InputError(f'"version" must be the number {VERSION}, not {quote(document.get("version"))}.')
    if document["version"] != VERSION:
        raise InputError(
            f"This is format version {quote(document.get('version'))}, and this release reads weighted "
            f"automata of version {VERSION}. Update nfa-relu to open it."
        )
    if (kind := KINDS.get(str(document["kind"]).upper())) is None:
        raise InputError(f'"kind" must be one of {", ".join(KINDS)}, not {quote(document["kind"])}.')
    for key, shape in _PARTS.items():
        if not isinstance(document.get(key), shape):
            wanted = "be a list" if shape is list else "map states to weights"
            raise InputError(f'"{key}" must {wanted}.' if key in document else f'"{key}" is missing.')
    return kind(**{key: document[key] for key in _PARTS}, positions=document.get("positions"))


def read_model(data: bytes, name: str = "", device: DeviceChoice = None) -> tuple[Model, tuple[str, ...]]:
    """A weighted automaton, a language model, or another automaton made a PFA; and notes on the reading."""
    if PurePath(name).suffix.lower() == ".safetensors":
        from nfa_relu.weighted.language_model import LanguageModel

        return LanguageModel.from_bytes(data, device), ()
    if not data.startswith(b"PK") and re.match(r'\s*\{\s*"', text := decode(data)):
        document = json_files.parse(text)
        if document.get("format") == native.FORMAT and "kind" in document and document.get("version") != 1:
            return _from_document(document), ()
    nfa, notes = formats.read(data, name)
    return PFA.from_nfa(nfa), (*notes, MADE_A_PFA)


def load_model(path: FilePath, device: DeviceChoice = None) -> Model:
    """As `read_model`, with each note issued as an `InputWarning`."""
    model, notes = read_model(read_file(path), str(path), device)
    for note in notes:
        warnings.warn(note, InputWarning, stacklevel=2)
    return model


def save_model(model: Model, path: FilePath) -> None:
    """An automaton as .json, a language model as .safetensors."""
    extension = ".json" if isinstance(model, WFA) else ".safetensors"
    if PurePath(path).suffix.lower() != extension:
        raise InputError(f"Cannot write {quote(str(path))}: its name must end in {extension}.")
    write_file(path, to_json(model) if isinstance(model, WFA) else model.to_bytes())
