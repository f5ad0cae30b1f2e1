"""`nfa-relu distance`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from nfa_relu.commands.inputs import about, printable
from nfa_relu.commands.models import MODEL_HELP, open_model
from nfa_relu.commands.options import AsJson, Device, print_json, with_progress
from nfa_relu.errors import InputError
from nfa_relu.formats.files import decode, read_file
from nfa_relu.weighted.cnf import read_formula
from nfa_relu.weighted.outcome import DEFAULT_SECONDS, WHY_BOUNDS, Distance
from nfa_relu.weighted.reduction import Reduction

_ANSWERS = {True: "yes", False: "no", None: "undecided"}


def command(
    first: Annotated[str | None, typer.Argument(metavar="A", help=MODEL_HELP)] = None,
    second: Annotated[str | None, typer.Argument(metavar="B", help="Another such model.")] = None,
    cnf: Annotated[
        Path | None, typer.Option(help="Solve a DIMACS formula by the 3-SAT reduction, with e = 1/8.")
    ] = None,
    max_length: Annotated[int | None, typer.Option(help="Compare only words up to this length.")] = None,
    above: Annotated[
        float | None, typer.Option(help="Stop once it is known whether the distance is above this.")
    ] = None,
    seconds: Annotated[float, typer.Option(help="After this long, give bounds.")] = DEFAULT_SECONDS,
    budget: Annotated[int | None, typer.Option(help="After about this many prefixes, give bounds.")] = None,
    device: Device = None,
    as_json: AsJson = False,
) -> None:
    """Find the word whose weight differs most between two models.

    \b
    Examples:
      nfa-relu distance fair-coin sticky-coin --max-length 20
      nfa-relu distance --cnf formula.cnf --json
    """
    options: dict[str, Any] = {"above": above, "seconds": seconds, "budget": budget, "device": device}
    if cnf and first is None:
        if max_length is not None:
            raise InputError("--max-length does not go with --cnf: an assignment has one symbol a variable.")
        data = read_file(cnf)
        with about(cnf):
            reduction = Reduction(read_formula(decode(data)))
        result = _last(reduction.search(**options))
        extras, lines = reduction.read_off(result), list(reduction.conclusion(result))
    elif first is not None and second is not None and not cnf:
        models = [open_model(name, device) for name in (first, second)]

        from nfa_relu.weighted.search import search

        result, extras, lines = _last(search(*models, max_length=max_length, **options)), {}, []
    else:
        raise InputError("Give two models, A and B, or else --cnf FILE.")
    if above is not None:
        extras["above"] = result.answer(above)
        lines.append(f"Above {above:g}: {_ANSWERS[result.answer(above)]}.")
    reason = WHY_BOUNDS if result.ended in ("time", "budget", "memory") else ""
    if as_json:
        print_json(result.to_json() | extras)
    else:
        for line in filter(None, [result.headline(), result.evidence(), *lines, result.effort(), reason]):
            print(printable(line))


def _last(records: Iterator[Distance]) -> Distance:
    *_, last = with_progress(records, Distance.headline)
    return last
