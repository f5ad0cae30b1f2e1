"""JSON files: our own format, and the choice of reader for the other shapes."""

import json
from collections import Counter
from typing import Any

from nfa_relu.automata.nfa import Draft
from nfa_relu.errors import InputError, quote
from nfa_relu.formats import native
from nfa_relu.formats.builder import Loaded, Written


def parse(text: str) -> Any:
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
    return Loaded(native.from_document(document).finished())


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
