"""Words, labels and lists as people type them, and back.

A name that would be misread is written in double quotes, as in a spreadsheet: `","` is the comma.
"""

import re
from collections.abc import Collection, Iterable

from nfa_relu.automata.nfa import EPSILON, Word

EPSILON_SPELLINGS = frozenset({"ε", "ϵ", "ɛ", "λ", "&epsilon;", "\\epsilon", "eps", "epsilon"})

_QUOTED = r'"((?:[^"]|"")+)"'
_LIST_ITEM = re.compile(rf"\s*+(?:{_QUOTED}\s*(?=,|\Z)|([^,]+))")
_WORD_ITEM = re.compile(rf"{_QUOTED}(?=[\s,]|\Z)|([^\s,]+)")


def _items(pattern: re.Pattern[str], text: str) -> list[tuple[str, bool]]:
    """Each item, and whether it was quoted."""
    return [
        (quoted.replace('""', '"'), True) if quoted else (bare.strip(), False)
        for quoted, bare in pattern.findall(text)
    ]


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _list_item(name: str) -> str:
    return _quoted(name) if "," in name or name.startswith('"') or name != name.strip() else name


def read_list(text: str) -> list[str]:
    """`q0, q1` as names."""
    return [name for name, _ in _items(_LIST_ITEM, text)]


def write_list(names: Iterable[str]) -> str:
    return ", ".join(map(_list_item, names))


def read_label(text: str) -> list[str]:
    """`a,b` or `a, ε` as symbols. An empty label is ε, and a lone comma is the comma."""
    if text.strip() == ",":
        return [","]
    items = _items(_LIST_ITEM, text)
    return [EPSILON if not quoted and s in EPSILON_SPELLINGS else s for s, quoted in items] or [EPSILON]


def write_label(symbols: Iterable[str]) -> str:
    return ",".join(_quoted(s) if s in EPSILON_SPELLINGS else _list_item(s) or "ε" for s in symbols)


def _is_spelt_by_letter(alphabet: Collection[str]) -> bool:
    return all(len(symbol) == 1 and symbol not in "\t\r\n" for symbol in alphabet)


def read_word(text: str, alphabet: Collection[str]) -> tuple[str, ...]:
    """A typed word. Where symbols are longer than one character, spaces or commas part them."""
    if text.strip() in ("ε", "ϵ", "λ") and text.strip() not in alphabet:
        return ()
    if _is_spelt_by_letter(alphabet):
        return tuple(sign for sign in text if sign in alphabet or not sign.isspace())
    known = set(alphabet)
    word: list[str] = []
    for item, quoted in _items(_WORD_ITEM, text):
        word += [item] if quoted or item in known else _only_spelling(item, known) or [item]
    return tuple(word)


def _only_spelling(text: str, known: set[str]) -> list[str] | None:
    """`5c10c` as `5c`, `10c`, provided that it cannot be cut in any other way."""
    lengths = {len(symbol) for symbol in known}
    ways, last = [1] + [0] * len(text), [0] * (len(text) + 1)
    for end in range(1, len(text) + 1):
        for length in lengths:
            if length <= end and ways[end - length] and text[end - length : end] in known:
                ways[end], last[end] = min(2, ways[end] + ways[end - length]), length
    if ways[-1] != 1:
        return None
    symbols, end = [], len(text)
    while end:
        symbols.append(text[end - last[end] : end])
        end -= last[end]
    return symbols[::-1]


def write_word(word: Word, alphabet: Collection[str]) -> str:
    """The text that `read_word` reads as `word`."""
    if _is_spelt_by_letter(alphabet) and _is_spelt_by_letter(word):
        return "".join(word)
    return " ".join(_quoted(s) if re.search(r'[\s,]|^"', s) else s for s in word)


def show_word(word: Word, alphabet: Collection[str]) -> str:
    """As `write_word`, for reading: the empty word is ε."""
    return write_word(word, alphabet) or ("the empty word" if "ε" in alphabet else "ε")
