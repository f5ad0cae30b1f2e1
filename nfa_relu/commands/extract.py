"""`nfa-relu extract`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from nfa_relu.commands.extract_report import Report
from nfa_relu.commands.inputs import about, check_output, open_automaton, printable, save_automaton
from nfa_relu.commands.options import AsJson, Device, Seed, print_json, with_progress
from nfa_relu.errors import InputError
from nfa_relu.extraction.settings import (
    CELLS,
    LEARNERS,
    METHODS,
    REFERENCES,
    Extracting,
    Guiding,
    Training,
    check_choice,
)
from nfa_relu.formats import WRITE_FORMATS
from nfa_relu.formats.files import read_file, write_file

if TYPE_CHECKING:
    from nfa_relu.extraction.languages import Language
    from nfa_relu.extraction.recogniser import Recogniser
    from nfa_relu.extraction.training import Epoch
    from nfa_relu.weighted.files import Model

NETWORK_SUFFIX = ".safetensors"


def _training(text: str) -> Any:
    return typer.Option(help=text, rich_help_panel="Training")


def _extraction(text: str) -> Any:
    return typer.Option(help=text, rich_help_panel="Extraction")


def _guided(text: str) -> Any:
    return typer.Option(help=text, rich_help_panel="Under a reference language model")


def command(
    language: Annotated[
        str,
        typer.Argument(
            help="An automaton's file, an example such as tomita3, regex:PATTERN, brackets, "
            "or a network saved with --save-network."
        ),
    ],
    output: Annotated[Path | None, typer.Option("-o", "--output", help="Save the DFA here.")] = None,
    cell: Annotated[str, _training(f"{', '.join(CELLS)}.")] = Training.cell,
    units: Annotated[int, _training("Hidden units.")] = Training.units,
    sampling: Annotated[str, _training("quota, upsampled or uniform.")] = Training.sampling,
    labels: Annotated[str, _training("prefixes, or words for whole words only.")] = Training.labels,
    words: Annotated[int, _training("Training words.")] = Training.words,
    longest: Annotated[int | None, _training("The longest of them; fitted to the language.")] = None,
    rate: Annotated[float, _training("Adam's learning rate.")] = Training.rate,
    epochs: Annotated[int, _training("The most epochs, of 16 batches each.")] = Training.epochs,
    train_seconds: Annotated[float, _training("The most time for training.")] = Training.seconds,
    save_network: Annotated[Path | None, _training(f"Save the network here ({NETWORK_SUFFIX}).")] = None,
    method: Annotated[
        str | None, _extraction("lstar (the default), kmeans, quantize or all. Guided: sampling or probable.")
    ] = None,
    clusters: Annotated[int, _extraction("k, for k-means.")] = Extracting.clusters,
    transitions: Annotated[
        str, _extraction("majority or breadth-first, for k-means.")
    ] = Extracting.transitions,
    bins: Annotated[int, _extraction("Bins for each hidden unit, for quantisation.")] = Extracting.bins,
    max_states: Annotated[int, _extraction("The most states, before minimising.")] = Extracting.max_states,
    seconds: Annotated[float, _extraction("The most time for each method.")] = Extracting.seconds,
    reference: Annotated[
        str | None,
        _guided("typical, uniform, or the file of a PFA or language model. Runs both learners and plain L*."),
    ] = None,
    queries: Annotated[int, _guided("Each learner's budget.")] = Guiding.queries,
    tolerance: Annotated[float, _guided("The error that the test oracle allows.")] = Guiding.tolerance,
    penalty: Annotated[float, _guided("C, the sampling learner's penalty for size.")] = Guiding.penalty,
    plot: Annotated[Path | None, _guided("Save the plot of error against queries (.html).")] = None,
    seed: Seed = 0,
    device: Device = None,
    as_json: AsJson = False,
) -> None:
    """Train an RNN on a language, and extract a DFA from it.

    \b
    Examples:
      nfa-relu extract tomita3 --cell gru --method lstar -o tomita3.jff
      nfa-relu extract machine.json --method all --save-network rnn.safetensors
      nfa-relu extract rnn.safetensors --method kmeans --clusters 15
      nfa-relu extract brackets --reference typical --plot errors.html
    """
    import torch

    from nfa_relu.extraction.origin import Origin
    from nfa_relu.extraction.study import examine
    from nfa_relu.extraction.training import Epoch

    torch.set_num_threads(1)  # the matrices are small, and more threads only wait for each other
    training = Training(
        cell.lower(), units, sampling, labels, words, longest, rate, epochs, train_seconds, seed
    )
    extracting = Extracting("lstar", clusters, transitions, bins, max_states, seconds, seed)
    guiding = Guiding(queries, tolerance, penalty, max_states, seconds, seed)
    method = method.lower() if method else "all" if reference else "lstar"
    check_choice(method, [*(LEARNERS if reference else METHODS | LEARNERS), "all"], "method")
    if not reference and method not in (*METHODS, "all"):
        reference = "typical"
    if not reference and (plot or guiding != Guiding(max_states=max_states, seconds=seconds, seed=seed)):
        raise InputError("--queries, --tolerance, --penalty and --plot need --reference.")
    for path, extensions in ((output, WRITE_FORMATS), (save_network, [NETWORK_SUFFIX]), (plot, [".html"])):
        if path:
            check_output(path, extensions, [language, reference or language])

    network, epochs_to_run = _network(language, training, device)
    model = _reference(reference, Origin.of(network).language, device) if reference else None
    *_, epoch = None, *with_progress(epochs_to_run, Epoch.summary)
    if save_network:
        network.save(save_network)
    report = Report(network, epoch, tolerance)
    work: Iterable[object]
    if model is None:
        work = examine(
            network, [replace(extracting, method=name) for name in METHODS if method in (name, "all")]
        )
    else:
        from nfa_relu.weighted.guided import guided_study

        work = guided_study(network, model, guiding)
    for record in with_progress(work, lambda _: "Extracting"):
        report.add(record)
    chosen = report.chosen(method)
    if output:
        save_automaton(chosen.extraction.dfa, output)
    if plot:
        _save_plot(report, plot)
    if as_json:
        print_json(report.to_json(chosen))
        return
    print(report.to_text())
    if output:
        print("\n" + printable(f"Saved the DFA from {report.title(chosen)} as {output}."))
    for what, path in (("network", save_network), ("plot", plot)):
        if path:
            print(printable(f"Saved the {what} as {path}."))


def _network(source: str, training: Training, device: str | None) -> tuple[Recogniser, Iterable[Epoch]]:
    """The network in a file, or a new one with the epochs that will train it."""
    from nfa_relu.extraction.languages import BRACKETS, Language
    from nfa_relu.extraction.origin import Origin
    from nfa_relu.extraction.recogniser import Recogniser
    from nfa_relu.extraction.training import Trainer
    from nfa_relu.network.device import choose_device

    where = choose_device(device)
    # An exact network's weights have the same extension, and stand for their automaton.
    if source.lower().endswith(NETWORK_SUFFIX) and Recogniser.FORMAT.encode() in (data := read_file(source)):
        if training != Training(seed=training.seed):
            raise InputError("A saved network is already trained, so the training options do not apply.")
        with about(source):
            network = Recogniser.from_bytes(data, where)
            Origin.of(network)
        return network, ()
    is_brackets = source.lower() == BRACKETS and not Path(source).is_file()
    trainer = Trainer(
        Language.brackets() if is_brackets else Language.of(open_automaton(source)), training, where
    )
    return trainer.network, trainer


def _reference(name: str, language: Language, device: str | None) -> Model:
    from nfa_relu.commands.models import open_model
    from nfa_relu.weighted.oracles import built_in_reference, checked_reference

    if name.lower() in REFERENCES and not Path(name).is_file():
        return built_in_reference(name.lower(), language)
    model = open_model(name, device)
    with about(name):
        return checked_reference(model, language.alphabet)


def _save_plot(report: Report, path: Path) -> None:
    from plotly.io import to_html

    from nfa_relu.views.guided_errors import error_curves

    write_file(path, to_html(error_curves(report.points, report.tolerance), validate=False).encode())
