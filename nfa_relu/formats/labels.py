"""Edge labels as people draw them.

Tools disagree on `ab`. In JFLAP it is a, then b; in a diagram it is one symbol, like `gum`.
Both share commas, character classes and the spellings of ε.
"""

import re
from collections.abc import Collection, Hashable, Iterator, Sequence
from functools import lru_cache

from nfa_relu.automata.nfa import EPSILON
from nfa_relu.automata.regex_syntax import Parser, Symbols
from nfa_relu.automata.text import EPSILON_SPELLINGS, read_label
from nfa_relu.errors import InputError, check_limit, quote
from nfa_relu.formats.builder import Builder, other_machine

MAX_LABEL_LENGTH = 100_000

Edge = tuple[Hashable, str, Hashable]

_PROBABLY_EPSILON = EPSILON_SPELLINGS | {"ep", "lambda", "\\lambda", "&lambda;", "\\varepsilon", "𝜀", "𝜖"}
_CLASS = r"\[(?:\\.|[^\[\]\\]){1,200}+\]"
_CLASSES = re.compile(rf"(?:{_CLASS}\s*)++")
_COMMA_ITEM = re.compile(rf"(?:{_CLASS}|[^,])++")
_RANGE = re.compile(r"([0-9])(?:-|\.{2,3})([0-9])|([a-z])(?:-|\.{2,3})([a-z])|([A-Z])(?:-|\.{2,3})([A-Z])")
_TEXTBOOK_SYMBOLS = frozenset("abcdxyz0123456789")


def looks_like_epsilon(text: str) -> bool:
    """A spelling of ε in another letter case, or a less usual one."""
    return text.strip("$").lower() in _PROBABLY_EPSILON


def quoted(name: str) -> str:
    """`name` in the double quotes that keep a label or a list from reading anything into it."""
    return '"' + name.replace('"', '""') + '"'


def _add_sets(builder: Builder, source: Hashable, sets: list[Symbols], target: Hashable) -> None:
    for symbols in sets:
        (builder.add_complement if symbols.negated else builder.add_moves)(source, symbols.listed, target)


def _classes(text: str) -> list[Symbols]:
    """The members of each class, if `text` is one or more classes such as `[a-f]`."""
    written = dict.fromkeys(re.findall(_CLASS, text)) if _CLASSES.fullmatch(text) else {}
    check_limit(len(written), 100, "classes in a label")
    return list(map(_class_members, written))


@lru_cache(maxsize=64)
def _class_members(written: str) -> Symbols:
    pattern = written.replace("\\s", " \\t\\n")
    if re.fullmatch(r"\[[^,](-.)?(, ?[^,](-.)?)+\]", pattern):  # [a, b]: the commas only part the members
        pattern = re.sub(", ?", "", pattern)
    try:
        members = Parser(pattern).parse()
    except InputError as error:
        raise InputError(f"The label {quote(written)} cannot be read. {error}") from None
    assert isinstance(members, Symbols)
    return members


def _choices(label: str) -> list[str]:
    """The parts of `a, b` or `{a, b}`; a label that is no such list is its own only part."""
    check_limit(len(label), MAX_LABEL_LENGTH, "characters in a label")
    inner = label[1:-1] if label.startswith("{") and label.endswith("}") else label
    items = [item for part in _COMMA_ITEM.findall(inner) if (item := part.strip())]
    return items if "," in label and items else [label]


def add_spelt_edges(builder: Builder, edges: Sequence[Edge]) -> None:
    """JFLAP's labels, in which each character is a symbol."""
    familiar = _TEXTBOOK_SYMBOLS.union(label for _, label, _ in edges if len(label) == 1)
    for source, label, target in edges:
        if len(label) < 2 and not label.isspace() and label not in EPSILON_SPELLINGS:
            builder.add_moves(source, [label], target)
            continue
        items = _choices(label)
        if items != [label]:
            builder.note("Read as a choice of symbols, although JFLAP would read the commas too", label)
        for item in items:
            if item.strip() in EPSILON_SPELLINGS:
                builder.note("Read as an ε-move, although JFLAP would read it as input", item)
                builder.add_moves(source, [EPSILON], target)
            elif classes := _classes(item):
                _add_sets(builder, source, classes, target)
                if not re.fullmatch(r"\[[^\\^]-[^\\]\]", item):
                    builder.note("Read as the whole class, although JFLAP reads only one plain range", item)
            else:
                if item.isspace():
                    builder.note("Read as input, as JFLAP does, and not as an ε-move", item)
                elif len(item) > 1 and not (item.isalnum() and familiar.issuperset(item)):
                    builder.note("Read character by character, as JFLAP does", item)
                builder.add_path(source, item or [EPSILON], target)


def add_drawn_edges(builder: Builder, edges: Sequence[Edge]) -> None:
    """A diagram's labels, in which commas or line breaks part symbols of any length."""
    labels = {label.strip() for _, label, _ in edges}
    _refuse_other_machines(labels - {""})
    letters = {item for label in labels for item in _choices(label) if len(item) == 1}
    meanings: dict[str, list[Symbols]] = {}
    for source, label, target in edges:
        if label not in meanings:
            meanings[label] = list(_drawn_meaning(builder, label, letters))
        _add_sets(builder, source, meanings[label], target)


def _drawn_meaning(builder: Builder, label: str, letters: Collection[str]) -> Iterator[Symbols]:
    if not label.strip():
        builder.note("Edges with a blank label were read as ε-moves")
        yield Symbols((EPSILON,))
    elif re.search(r'(^|,)\s*".+"', label):
        yield Symbols(tuple(read_label(label)))
    else:
        for line in filter(None, map(str.strip, label.splitlines())):
            for item in _choices(line):
                if classes := _classes(item):
                    builder.note("Read as a class of characters", item)
                yield from classes or [Symbols(tuple(_drawn_symbols(builder, item, letters)))]


def _drawn_symbols(builder: Builder, item: str, letters: Collection[str]) -> list[str]:
    if looks_like_epsilon(item):
        if item not in EPSILON_SPELLINGS:
            builder.note("Read as an ε-move", item)
        return [EPSILON]
    if len(item) == 1:
        return [item]
    if ends := _RANGE.fullmatch(item):
        low, high = map(ord, filter(None, ends.groups()))
        if low < high:
            builder.note("Read as a range of characters", item)
            return list(map(chr, range(low, high + 1)))
    if re.fullmatch(r"\w++(\s*\|\s*\w++)++", item):
        builder.note("Read as a choice of symbols", item)
        return [EPSILON if looks_like_epsilon(part) else part for part in re.findall(r"\w+", item)]
    if not re.fullmatch(r"\w+", item) or all(sign in letters for sign in item):
        builder.note("Read as one symbol", item)
    return [item]


def _refuse_other_machines(labels: set[str]) -> None:
    for kind, pattern, form in (
        ("turing", r"\S\s*(→|->|/|;)\s*\S+\s*,\s*[LR]\s*$", "read → write, move"),
        ("pda", r"^[^,]+,[^,]+?(→|->|;)\s*\S", "input, pop → push"),
        ("mealy", r"[^\s,/]\s*/\s*[^\s,/]", "input/output"),
    ):
        matching = [label for label in labels if re.search(pattern, label[:200])]
        if 2 * len(matching) > len(labels):
            raise other_machine(kind, f"labels such as {quote(min(matching))} have the form '{form}'")
