"""Options and output that several commands share."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, TypeVar

import typer

Record = TypeVar("Record")

Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="The same seed gives the same run.")]
Device = Annotated[str | None, typer.Option(help="auto (the default), cpu, cuda, cuda:N or mps.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def with_progress(records: Iterable[Record], describe: Callable[[Record], str]) -> Iterator[Record]:
    """Pass the records on, showing the latest on standard error when that is a terminal."""
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("Starting") as status:
        for record in records:
            status.update(Text(describe(record)))
            yield record
