"""`nfa-relu compare`: one reference against many files."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from nfa_relu.automata.comparison import DEFAULT_BUDGET
from nfa_relu.commands import inputs
from nfa_relu.commands.options import AsJson, print_json, with_progress
from nfa_relu.errors import InputError, quote
from nfa_relu.formats import write
from nfa_relu.formats.files import read_file, write_file

if TYPE_CHECKING:
    from nfa_relu.formats.submissions import Submission
    from nfa_relu.marking import Mark

_WIDEST_COLUMN = 120
_EXIT_STATUS = {"different": 1, "unreadable": 2, "undecided": 3}  # the first that applies


def command(
    reference: Annotated[str, typer.Argument(help=inputs.SOURCE_HELP)],
    files: Annotated[list[str], typer.Argument(help="Files, folders or ZIP archives; or as the reference.")],
    csv: Annotated[Path | None, typer.Option(metavar="OUT", help="Also write the table as CSV.")] = None,
    budget: Annotated[
        int, typer.Option(min=1, help="Work allowed a file, before 'undecided'.")
    ] = DEFAULT_BUDGET,
    as_json: AsJson = False,
) -> None:
    """Check which files have the reference's language.

    The others get the shortest words that go wrong.
    Exits 0 if all are equal, 1 if any differs, else 2 if any is unreadable, else 3 if any is undecided.

    \b
    Examples:
      nfa-relu compare answer.jff mine.jff
      nfa-relu compare answer.jff class.zip --csv marks.csv
      nfa-relu compare 'regex:(a|b)*abb' submissions/
    """
    from nfa_relu import marking

    if csv:
        inputs.check_output(csv, inputs=[reference])
        # With the name left out, as in `--csv *.jff`, the first submission would be taken for it.
        if (
            csv.is_file()
            and (held := read_file(csv))
            and not held.startswith(marking.report_csv([]).rstrip())
        ):
            raise InputError(
                f"Cannot write {quote(str(csv))}: it exists, and is not an earlier table of marks."
            )
    records = marking.mark_files(inputs.open_automaton(reference), _submissions(files, csv), budget)
    if sys.stderr.isatty():
        records = with_progress(records, lambda mark: inputs.printable(mark.name))
    marks = marking.grouped(records)
    broken = [mark for mark in marks if mark.verdict == "unreadable"]
    if len(marks) == 1 and broken:
        raise InputError(_problem(broken[0]))
    if as_json:
        print_json([_as_json(mark) for mark in marks])
    else:
        _print_table(marks)
        print(f"\n{marking.summary(marks)}")
    if csv:
        write_file(csv, marking.report_csv(marks))
    verdicts = {mark.verdict for mark in marks}
    status = next((status for verdict, status in _EXIT_STATUS.items() if verdict in verdicts), 0)
    if status == _EXIT_STATUS["unreadable"]:
        raise InputError(
            _problem(broken[0]) + f" ({len(broken) - 1} more cannot be read.)" * (len(broken) > 1)
        )
    raise typer.Exit(status)


def _problem(mark: "Mark") -> str:
    note = mark.notes[0]
    return inputs.printable(note if quote(mark.name) in note else f"{mark.name}: {note}")


def _submissions(names: list[str], report: Path | None) -> Iterator["Submission"]:
    from nfa_relu.formats.submissions import Submission, files_under, from_disk

    for name in names:
        if not inputs.is_path(name):
            yield Submission(name, write(inputs.open_automaton(name), ".json"))
            continue
        for path in files_under(Path(name)):
            if not (report and report.is_file() and path.is_file() and path.samefile(report)):
                yield from_disk(path)


def _as_json(mark: "Mark") -> dict[str, Any]:
    fields = ("verdict", "group", "states", "deterministic", "wrongly_accepted", "wrongly_rejected", "notes")
    return {"file": mark.name} | {name: getattr(mark, name) for name in fields}


def _print_table(marks: list["Mark"]) -> None:
    """Columns in line, with each file's notes on lines of their own below it."""
    rows = [mark.row() for mark in marks]
    heads = [head for head in rows[0] if head != "notes"]
    lines = [heads, *([inputs.printable(str(row[head] or "-")) for head in heads] for row in rows)]
    widths = [min(_WIDEST_COLUMN, max(map(len, column))) for column in zip(*lines, strict=True)]
    for cells, notes in zip(lines, [(), *(mark.notes for mark in marks)], strict=True):
        print("  ".join(map(str.ljust, cells, widths)).rstrip())
        for note in notes:
            print(f"    {inputs.printable(note)}")
