"""JSON files: our own format, and the choice of reader for the other shapes."""

import json
from collections import Counter
from typing import Any

from nfa_relu.automata.nfa import Draft
from nfa_relu.errors import InputError, check_limit, quote
from nfa_relu.formats import five_tuple, native, web_tools
from nfa_relu.formats.builder import Builder, Loaded, Written, is_other_machine, other_machine

MAX_OBJECTS = 1_000_000


def parse(text: str) -> Any:
    objects = text.count("{") - text.count('"{')  # the name of a subset is no object
    check_limit(objects, MAX_OBJECTS, "objects in the JSON")
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"The JSON is damaged or cut short at {where}: {error.msg}.") from None
    except RecursionError:
        raise InputError("The JSON is nested too deeply.") from None
    except InputError:
        raise
    except ValueError:
        raise InputError("The JSON holds a number with too many digits.") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """`{"a": "p", "a": "q"}` would otherwise lose a move without a word."""
    merged = dict(pairs)
    if len(merged) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"The JSON gives {quote(key)} twice in one object; give it once, with a list.")
    return merged


def read(text: str) -> Loaded:
    document = parse(text)
    if isinstance(document, list) and len(document) == 1:
        [document] = document
    if not isinstance(document, dict):
        raise InputError(f"The JSON must be one object that describes an automaton, not {quote(document)}.")
    if str(document.get("format")).startswith(native.FORMAT):
        return Loaded(native.from_document(document).finished())
    builder = Builder()
    kind = document.get("type")
    if "projectType" in document or "automatariumVersion" in str(document.get("meta")):
        web_tools.fill_automatarium(builder, document)
    elif isinstance(kind, str) and kind.lower() in document:
        web_tools.fill_simulator(builder, document)
    elif "nodes" in document and "links" in document:
        web_tools.fill_designer(builder, document)
    elif isinstance(kind, str) and is_other_machine(kind):
        raise other_machine(kind)
    else:
        five_tuple.fill(builder, _unwrapped(document))
    return builder.finish()


def _unwrapped(document: dict[str, Any]) -> dict[str, Any]:
    """The object that holds the transitions: the document itself, or the one in `{"nfa": {...}}`."""
    inner = [value for value in document.values() if isinstance(value, dict) and _has_transitions(value)]
    if _has_transitions(document) or not inner:
        return document
    if len(inner) > 1:
        raise InputError(f"The JSON holds {len(inner)} automata; save each in a file of its own.")
    return inner[0]


def _has_transitions(document: dict[str, Any]) -> bool:
    return "transitions" in map(five_tuple.part_named, document)


def write(draft: Draft) -> Written:
    """One line a key and one a transition, so that the file reads and compares well."""
    lines = []
    for key, value in native.to_document(draft).items():
        text = json.dumps(value, ensure_ascii=False)
        if key == "transitions" and value:
            encode = json.JSONEncoder(ensure_ascii=False).encode
            text = "[\n" + ",\n".join(f"    [{', '.join(map(encode, row))}]" for row in value) + "\n  ]"
        lines.append(f'  "{key}": {text}')
    return Written(("{\n" + ",\n".join(lines) + "\n}\n").encode())
