"""`nfa-relu train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nfa_relu import formats
from nfa_relu.commands.inputs import SOURCE_HELP, check_output, open_automaton, printable, save_automaton
from nfa_relu.commands.options import AsJson, Device, Seed, print_json, with_progress
from nfa_relu.errors import InputError
from nfa_relu.formats.files import write_file
from nfa_relu.training.settings import Mask, Settings, Start, check_trainable

if TYPE_CHECKING:
    from nfa_relu.training.history import Epoch


def command(
    file: Annotated[str, typer.Argument(help=SOURCE_HELP)],
    mask: Annotated[
        Mask, typer.Option(help="Which weights may be positive: the true edges, those and decoys, or all.")
    ] = Settings.mask,
    start: Annotated[Start, typer.Option(help="The weights to start from.")] = Settings.start,
    epochs: Annotated[int, typer.Option(help="Passes over the words.")] = Settings.epochs,
    words: Annotated[int, typer.Option(help="How many words to draw; a fifth is held out.")] = Settings.words,
    noise: Annotated[float, typer.Option(help="The share of wrong labels, such as 0.05.")] = Settings.noise,
    rate: Annotated[float, typer.Option(help="Adam's learning rate.")] = Settings.rate,
    decoys: Annotated[float, typer.Option(help="Decoys for each true edge.")] = Settings.decoys,
    l1: Annotated[float, typer.Option(help="The penalty on weights, where edges are pruned.")] = Settings.l1,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Save the read-off automaton.")
    ] = None,
    weights: Annotated[Path | None, typer.Option(help="Save the weights, as .safetensors.")] = None,
    history: Annotated[Path | None, typer.Option(help="Save each epoch's figures, as .csv.")] = None,
    seed: Seed = 0,
    device: Device = None,
    as_json: AsJson = False,
) -> None:
    """Train an automaton's network under a mask.

    Then read an automaton off the weights, and compare the two exactly.

    \b
    Examples:
      nfa-relu train tomita4 --mask decoys --noise 0.05 -o found.json
    """
    nfa, settings = open_automaton(file), Settings(mask, start, epochs, words, rate, noise, decoys, l1, seed)
    check_trainable(nfa, settings)
    for path, extensions in (
        (output, formats.WRITE_FORMATS),
        (weights, [".safetensors"]),
        (history, [".csv"]),
    ):
        if path:
            check_output(path, extensions, [file])
    if output and history and output.resolve() == history.resolve():
        raise InputError("The automaton and the history cannot be saved to the same file.")

    from nfa_relu.training.history import history_csv, read_off, verdict_text
    from nfa_relu.training.masked import train, weights_file

    *_, last = run = list(with_progress(train(nfa, settings, device), _describe))
    if output:
        save_automaton(read_off(nfa, last.weights), output)
    if weights:
        write_file(weights, weights_file(nfa, last))
    if history:
        write_file(history, history_csv(run).encode())
    if as_json:
        print_json(
            last.figures() | {"counterexample": last.comparison.counterexample, "settings": vars(settings)}
        )
        return
    print(
        f"Loss                {run[0].loss:.4f} -> {last.loss:.4f} in {last.epoch} epochs",
        f"Weights             {last.sparsity:.1%} zero; mask violations: {last.violations}; "
        f"stray edges: {last.stray_edges}, lost: {last.lost_edges}",
        f"Soft network        {last.soft_accuracy:.1%} on held-out words "
        f"(a constant answer: {last.constant_accuracy:.1%})",
        f"Read-off automaton  {last.automaton_accuracy:.1%} on held-out words",
        f"Exact verdict       {last.comparison.verdict}. {printable(verdict_text(nfa, last.comparison))}",
        *(printable(f"Saved {path}.") for path in (output, weights, history) if path),
        sep="\n",
    )


def _describe(epoch: "Epoch") -> str:
    return f"Epoch {epoch.epoch}: loss {epoch.loss:.4f}, held-out accuracy {epoch.soft_accuracy:.1%}"
