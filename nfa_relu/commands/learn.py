"""`nfa-relu learn`."""

from collections import deque
from pathlib import Path
from typing import Annotated

import typer

from nfa_relu import formats
from nfa_relu.commands.inputs import about, check_output, print_notes, save_automaton
from nfa_relu.commands.options import AsJson, Device, Seed, print_json, with_progress
from nfa_relu.formats.files import read_file
from nfa_relu.formats.words import read_labelled
from nfa_relu.training.learned import Learned


def command(
    examples: Annotated[Path, typer.Argument(help="A table with a word and a label (1 or 0) in each row.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="Where to save; the extension sets the format.")
    ],
    seconds: Annotated[float, typer.Option(help="When this time is up, the best so far is saved.")] = 60,
    trust_labels: Annotated[
        bool, typer.Option("--trust-labels", help="Fit every word, even those that look mislabelled.")
    ] = False,
    merging: Annotated[bool, typer.Option(help="Try state merging beside gradient descent.")] = True,
    seed: Seed = 0,
    device: Device = None,
    as_json: AsJson = False,
) -> None:
    """Learn an automaton from labelled words.

    \b
    Examples:
      nfa-relu learn words.tsv -o learned.jff --seconds 30
    """
    check_output(output, formats.WRITE_FORMATS, [examples])
    data = read_file(examples)
    notes: list[str] = []
    with about(examples):
        words = read_labelled(data, notes)
    print_notes(examples, notes)

    from nfa_relu.training.learning import search

    records = search(words, seed, seconds, device, trust_labels, merging)
    [result] = deque(with_progress(records, _describe), maxlen=1)
    save_automaton(result.nfa, output)
    if as_json:
        figures = {name: value for name, value in vars(result).items() if name not in ("nfa", "activity")}
        print_json({"states": len(result.nfa.states), "fits": result.fits, **figures})
    else:
        print(*result.summary(), f"Saved {output}.", sep="\n")


def _describe(record: Learned) -> str:
    return f"{record.activity}. Best so far: {len(record.nfa.states)} states, {record.errors:,} errors"
