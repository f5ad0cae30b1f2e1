"""Words to train on, from a file whose alphabet is not known beforehand."""

from nfa_relu.errors import InputError, quote
from nfa_relu.formats.files import decode
from nfa_relu.formats.rows import read_rows
from nfa_relu.formats.words import read_labelled
from nfa_relu.weighted.machine import Spelt

_HEADINGS = ("word", "words")
_TITLE_ROWS = 10


def read_corpus(data: bytes, notes: list[str]) -> list[Spelt]:
    """One word a row; if words have spaces, those part the symbols. Of labelled words, the accepted ones."""
    rows = [row for row in read_rows(decode(data)) if not row.cells[0].startswith("```")]
    if sum(len(row.cells) > 1 for row in rows) * 2 > len(rows):
        try:
            labelled = read_labelled(data, notes)
        except InputError:
            pass  # a table of another kind, which needs a heading
        else:
            notes.append("The words have labels, so only the accepted ones are used.")
            return [word for word, accepted in labelled if accepted]
    headings = [
        (number, column)
        for number, row in enumerate(rows[:_TITLE_ROWS])
        for column, cell in enumerate(row.cells)
        if cell.lower() in _HEADINGS
    ]
    if headings:
        number, column = headings[-1]
        notes.append(f"Line {rows[number].line} was taken for the heading, and the words were read below it.")
        texts = [row.cell(column) for row in rows[number + 1 :]]
    elif wide := next((row for row in rows if len(row.cells) > 1), None):
        raise InputError(
            f"Line {wide.line} has several cells, {quote(wide.cells)}. Give one word a line, "
            "or head the column of words 'word'."
        )
    else:
        texts = [row.cells[0] for row in rows]
        if len(texts) > 1 and " " in texts[0] and not any(" " in text for text in texts[1:]):
            notes.append(f"Line {rows[0].line}, {quote(texts.pop(0))}, was taken for a title.")
    if spaced := next((text for text in texts if " " in text), None):
        notes.append(f"Spaces part the symbols of every word, because {quote(spaced)} has one.")
    return [() if text in ("ε", "ϵ", "λ") else tuple(text.split() if spaced else text) for text in texts]
