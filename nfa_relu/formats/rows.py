"""Rows of cells, as spreadsheets save them and as they may safely open them."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from nfa_relu.errors import InputError, check_limit

MAX_ROWS = 1_000_000
SEPARATORS = "\t;,"

_SAMPLE = 100_000
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_rows(text: str, separators: str = SEPARATORS, most: int = MAX_ROWS) -> list[Row]:
    """The rows that hold anything, with cells trimmed and empty cells at the end dropped.

    The separator is the one found on most lines; `csv.Sniffer` is misled by cells such as `{p,q}`.
    """
    check_limit(max(text.count("\n"), text.count("\r")), most, "rows")
    lines = re.sub(r'"[^"]*"|\{[^{}\r\n\t;]*\}', "", text[:_SAMPLE]).splitlines()
    separator = max(separators, key=lambda sign: sum(sign in line for line in lines), default="\0")
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    rows = []
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            while cells and not cells[-1]:
                cells.pop()
            if cells and not (reader.line_num == 1 and cells[0].lower().startswith("sep=")):
                rows.append(Row(reader.line_num, cells))
    except csv.Error as error:
        raise InputError(f"Line {reader.line_num} cannot be read as a row of a table: {error}.") from None
    return rows


def write_rows(rows: Iterable[Sequence[object]]) -> bytes:
    """CSV with the byte-order mark that Excel needs for ε. No cell can be taken for a formula."""
    text = io.StringIO()
    csv.writer(text).writerows([_as_text(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _as_text(cell: object) -> object:
    if isinstance(cell, str) and (cell.startswith(_FORMULA_STARTS) or cell.lstrip().startswith("=")):
        return "'" + cell
    return cell
