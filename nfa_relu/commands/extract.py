"""`nfa-relu extract`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from nfa_relu.commands.inputs import about, check_output, open_automaton, printable, save_automaton
from nfa_relu.commands.options import AsJson, Device, Seed, print_json, with_progress
from nfa_relu.errors import InputError
from nfa_relu.extraction.settings import CELLS, METHODS, Extracting, Training, check_choice

if TYPE_CHECKING:
    from nfa_relu.extraction.judging import Assessment
    from nfa_relu.extraction.recogniser import Recogniser
    from nfa_relu.extraction.study import Mistakes
    from nfa_relu.extraction.training import Epoch

NETWORK_SUFFIX = ".safetensors"


def _training(text: str, *names: str) -> Any:
    return typer.Option(*names, help=text, rich_help_panel="Training")


def _extraction(text: str) -> Any:
    return typer.Option(help=text, rich_help_panel="Extraction")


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
    method: Annotated[str, _extraction("lstar, kmeans or quantize; all compares the three.")] = "lstar",
    clusters: Annotated[int, _extraction("k, for k-means.")] = Extracting.clusters,
    transitions: Annotated[
        str, _extraction("majority or breadth-first, for k-means.")
    ] = Extracting.transitions,
    bins: Annotated[int, _extraction("Bins for each hidden unit, for quantisation.")] = Extracting.bins,
    max_states: Annotated[int, _extraction("The most states, before minimising.")] = Extracting.max_states,
    seconds: Annotated[float, _extraction("The most time for each method.")] = Extracting.seconds,
    seed: Seed = 0,
    device: Device = None,
    as_json: AsJson = False,
) -> None:
    """Train an RNN on a language, and extract a DFA from it.

    Examples:

    \b
    nfa-relu extract tomita3 --cell gru --method lstar -o tomita3.jff
    nfa-relu extract machine.json --method all --save-network rnn.safetensors
    nfa-relu extract rnn.safetensors --method kmeans --clusters 15
    """
    import torch

    from nfa_relu.extraction.judging import Assessment
    from nfa_relu.extraction.study import Mistakes, examine
    from nfa_relu.formats import WRITE_FORMATS

    torch.set_num_threads(1)  # the matrices are small, and more threads only wait for each other
    training = Training(
        cell.lower(), units, sampling, labels, words, longest, rate, epochs, train_seconds, seed
    )
    check_choice(method := method.lower(), [*METHODS, "all"], "method")
    methods = [
        Extracting(name, clusters, transitions, bins, max_states, seconds, seed)
        for name in (METHODS if method == "all" else [method])
    ]
    if output:
        check_output(output, WRITE_FORMATS, [language])
    if save_network:
        check_output(save_network, [NETWORK_SUFFIX], [language])

    network, epoch = _network(language, training, device)
    if save_network:
        network.save(save_network)
    records = list(with_progress(examine(network, methods), lambda _: "Extracting"))
    results = [record for record in records if isinstance(record, Assessment)]
    mistakes = next(record for record in records if isinstance(record, Mistakes))
    # Chosen without a look at the target, as it would have to be for a network of unknown language.
    best = max(results, key=lambda result: (result.agreement, -len(result.extraction.dfa.states)))
    if output:
        save_automaton(best.extraction.dfa, output)
    if as_json:
        print_json(_as_json(network, epoch, best, results, mistakes))
        return
    _print_report(network, epoch, results, mistakes)
    if output:
        print("\n" + printable(f"Saved the DFA from {METHODS[best.extraction.method]} as {output}."))


def _network(source: str, training: Training, device: str | None) -> tuple[Recogniser, Epoch | None]:
    """The network in a file, or one newly trained, with its last epoch."""
    from nfa_relu.extraction.languages import BRACKETS, Language
    from nfa_relu.extraction.origin import Origin
    from nfa_relu.extraction.recogniser import Recogniser
    from nfa_relu.extraction.training import Epoch, Trainer
    from nfa_relu.formats.files import read_file
    from nfa_relu.network.device import choose_device

    where = choose_device(device)
    if source.lower().endswith(NETWORK_SUFFIX) and Recogniser.FORMAT.encode() in (data := read_file(source)):
        if training != Training(seed=training.seed):
            raise InputError("A saved network is already trained, so the training options do not apply.")
        with about(source):
            network = Recogniser.from_bytes(data, where)
            Origin.of(network)
        return network, None
    is_brackets = source.lower() == BRACKETS and not Path(source).is_file()
    trainer = Trainer(
        Language.brackets() if is_brackets else Language.of(open_automaton(source)), training, where
    )
    *_, last = with_progress(trainer, Epoch.summary)
    return trainer.network, last


def _as_json(
    network: Recogniser, epoch: Epoch | None, best: Assessment, results: list[Assessment], mistakes: Mistakes
) -> dict[str, Any]:
    from nfa_relu.formats.native import to_document

    return best.to_json() | {
        "dfa": to_document(best.extraction.dfa),
        "methods": [result.to_json() for result in results],
        "network": {
            "cell": network.cell_name,
            "units": network.cell.units,
            "spectral_norm": network.cell.spectral_norm(),
            "training": epoch and epoch._asdict(),
            "wrong_on": [mistake._asdict() for mistake in mistakes.words],
        },
    }


def _print_report(
    network: Recogniser, epoch: Epoch | None, results: list[Assessment], mistakes: Mistakes
) -> None:
    from nfa_relu.automata.text import show_word

    cell = network.cell
    lines = [f"{CELLS[network.cell_name]}, {cell.units} units, spectral norm {cell.spectral_norm():.2f}."]
    lines += [epoch.summary()] if epoch else []
    lines.append(mistakes.summary())
    for word, accepts in mistakes.words[:3]:
        lines.append(f"  it {'accepts' if accepts else 'rejects'} {show_word(word, network.alphabet)}")
    for result in results:
        lines += [
            "",
            f"{METHODS[result.extraction.method]}: {result.about_run()} {result.about_limit() or ''}".strip(),
        ]
        lines.append(f"  Does it agree with the network? On {result.about_network()}")
        lines.append(f"  Is it the target? {result.about_target()}")
    print(*map(printable, lines), sep="\n")
