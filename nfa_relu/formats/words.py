"""Lists of words, and tables of words with labels.

Blank rows are skipped, so the empty word is written ε, or left blank beside its label. Both readers
append to `notes` when they take a row for a title.
"""

import re
from collections.abc import Collection

from nfa_relu.automata.text import read_word
from nfa_relu.errors import InputError, quote
from nfa_relu.formats.files import decode
from nfa_relu.formats.rows import SEPARATORS, Row, read_rows

_WORD_HEADER = re.compile(r"(test |input )?(word|string|input|sequence|example|text)s?:?", re.IGNORECASE)
_LABEL_HEADER = re.compile(
    r"(label|accept(s|ed)?|class|target|verdict|result|expected|member|output|y)\??", re.IGNORECASE
)
_YES = ["1", "+1", "1.0", "1,0", "+", "true", "t", "yes", "y", "accept", "accepted", "positive", "pos"]
_NO = ["0", "-1", "0.0", "0,0", "-", "false", "f", "no", "n", "reject", "rejected", "negative", "neg"]
_LABELS = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)
_TITLE_ROWS = 10


def read_words(
    data: bytes, alphabet: Collection[str], notes: list[str] | None = None
) -> list[tuple[str, ...]]:
    """One word a row. Of a table, the column headed "word" is read."""
    text, known = decode(data), set(alphabet)
    if known & {" ", '"'}:  # these are symbols here, so they cannot be trimmed or taken for quoting
        rows = [Row(number, [line]) for number, line in enumerate(re.split("\r\n?|\n", text), 1) if line]
    else:
        rows = read_rows(text, "".join(sign for sign in SEPARATORS if sign not in known))
    header = _header(rows, _WORD_HEADER)
    if header and not known.issuperset(read_word(rows[header[0]].cells[header[1]], known)):
        if len(rows[header[0]].cells) > 1:
            return [read_word(row.cell(header[1]), known) for row in rows[header[0] + 1 :]]
        rows = rows[header[0] + 1 :]
    else:
        rows = _without_title(rows, known, notes)
    if _ends_in_labels(rows, known):
        return [read_word(row.cells[0], known) for row in rows]
    return [read_word(_only_word(row, known), known) for row in rows]


def _header(rows: list[Row], name: re.Pattern[str]) -> tuple[int, int] | None:
    """The row and column of a heading. A title can hold the same word, so the widest such row wins."""
    found = [
        (number, column)
        for number, row in enumerate(rows[:_TITLE_ROWS])
        for column, cell in enumerate(row.cells)
        if name.fullmatch(cell)
    ]
    return max(found, key=lambda place: len(rows[place[0]].cells), default=None)


def _without_title(rows: list[Row], known: set[str], notes: list[str] | None) -> list[Row]:
    """A title is prose above the words: a word with a stray symbol or two is still a word."""
    symbols_letters = set("".join(known))

    def is_prose(row: Row) -> bool:
        return len({sign for sign in "".join(row.cells) if sign.isalpha()} - symbols_letters) >= 4

    if _ends_in_labels(rows, known):
        return rows
    first = next((n for n, row in enumerate(rows[:_TITLE_ROWS]) if not is_prose(Row(0, row.cells[:1]))), 0)
    _note_titles(rows[:first], notes)
    return rows[first:]


def _note_titles(rows: list[Row], notes: list[str] | None) -> None:
    if notes is not None:
        notes += [f"Line {row.line}, {quote(' '.join(row.cells))}, was taken for a title." for row in rows]


def _ends_in_labels(rows: list[Row], known: set[str]) -> bool:
    labelled = all(len(row.cells) == 2 and row.cells[1].lower() in _LABELS for row in rows)
    return labelled and not all(known.issuperset(row.cells) for row in rows)


def _only_word(row: Row, known: set[str]) -> str:
    cells = [cell for cell in row.cells if cell]
    if len(cells) > 1 and not known.issuperset(cells) and all(len(symbol) == 1 for symbol in known):
        raise InputError(
            f"Line {row.line} has several cells, {quote(cells)}. Give one word a line, "
            "or head the column of words 'word'."
        )
    return " ".join(cells)


def read_labelled(data: bytes, notes: list[str] | None = None) -> list[tuple[tuple[str, ...], bool]]:
    """Rows of a word and whether it is accepted. If any word has spaces, they part the symbols of all."""
    rows = read_rows(decode(data))
    if sum(len(row.cells) == 1 for row in rows) * 2 > len(rows):  # no separator: "abba 1"
        rows = [Row(row.line, ["", *row.cells[0].rsplit(maxsplit=1)][-2:]) for row in rows]
    rows, word_column, label_column = _labelled_columns(rows, notes)
    for row in rows:
        if row.cell(label_column).lower() not in _LABELS:
            raise InputError(
                f"Line {row.line}: {quote(row.cell(label_column))} is not a label. "
                "After each word write 1 or 0, yes or no, or accept or reject."
            )
    texts = ["" if (text := row.cell(word_column)) in ("ε", "ϵ", "λ") else text for row in rows]
    spaced = any(len(text.split(maxsplit=1)) > 1 for text in texts)
    words = [tuple(text.split() if spaced else text) for text in texts]
    return [(word, _LABELS[row.cell(label_column).lower()]) for word, row in zip(words, rows, strict=True)]


def _labelled_columns(rows: list[Row], notes: list[str] | None) -> tuple[list[Row], int, int]:
    """The rows below any title and header, the column of words and the column of labels."""
    words, labels = _header(rows, _WORD_HEADER), _header(rows, _LABEL_HEADER)
    if words and labels and words[0] == labels[0] and rows[words[0] + 1 :]:
        body, width = rows[words[0] + 1 :], len(rows[words[0]].cells)
        columns = words[1], labels[1]
    else:
        width = 2
        score = [sum(row.cell(c).lower() in _LABELS for row in rows) for c in (0, 1)]
        columns = (1, 0) if score[0] > score[1] else (0, 1)
        first = next((n for n, row in enumerate(rows) if row.cell(columns[1]).lower() in _LABELS), None)
        if first is None or first > _TITLE_ROWS:
            raise InputError("No labelled words were found. Each row needs a word, then 1 or 0.")
        _note_titles(rows[:first], notes)
        body = rows[first:]
    for row in body:
        if len(row.cells) > width:
            raise InputError(
                f"Line {row.line} has {len(row.cells)} cells. Give a word and a label, "
                "or head the two columns 'word' and 'label'."
            )
    return body, *columns
