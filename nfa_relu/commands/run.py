"""`nfa-relu run`: words through an automaton's network."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from nfa_relu.automata.nfa import NFA
from nfa_relu.automata.text import read_word, show_word
from nfa_relu.commands import inputs
from nfa_relu.commands.options import AsJson, Device, print_json
from nfa_relu.formats.builder import some_of
from nfa_relu.formats.files import MAX_FILE_BYTES, read_file

if TYPE_CHECKING:
    from nfa_relu.network.relu import ReluNetwork

_MOST_NEURONS_SHOWN = 32


def command(
    file: Annotated[str, typer.Argument(help=inputs.SOURCE_HELP)],
    word: Annotated[
        list[str] | None, typer.Argument(help="Part longer symbols with spaces. '' or ε is the empty word.")
    ] = None,
    words: Annotated[
        Path | None, typer.Option(metavar="FILE", help="One word a line; - is standard input.")
    ] = None,
    trace: Annotated[bool, typer.Option("--trace", help="Show the neurons after each symbol.")] = False,
    device: Device = None,
    as_json: AsJson = False,
) -> None:
    """Run words through the automaton's ReLU network. With no words, describe the automaton.

    \b
    Examples:
      nfa-relu run machine.jff abb ba ''
      nfa-relu run vending.dot '5c 10c gum' --trace
      nfa-relu run tomita3 --words tests.txt --json
    """
    nfa = inputs.open_automaton(file)
    asked = [read_word(text, nfa.symbol_index) for text in word or ()] + (
        _listed(words, nfa) if words else []
    )
    if not (asked or words):
        _describe(nfa, as_json)
        return
    from nfa_relu.network.relu import ReluNetwork

    network = ReluNetwork(nfa, device)
    results = (
        {"word": each, "accepted": accepted, "unknown_symbols": [] if accepted else nfa.unknown_symbols(each)}
        | ({"active": _active(network, each)} if trace else {})
        for each, accepted in zip(asked, network.accepts(asked).tolist(), strict=True)
    )
    if as_json:
        print_json(list(results))
    else:
        sys.stdout.writelines(_text(nfa, result) for result in results)


def _listed(path: Path, nfa: NFA) -> list[tuple[str, ...]]:
    from nfa_relu.formats.words import read_words

    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1) if str(path) == "-" else read_file(path)
    notes: list[str] = []
    with inputs.about(path):
        listed = read_words(data, nfa.alphabet, notes)
    inputs.print_notes(path, notes)
    return listed


def _describe(nfa: NFA, as_json: bool) -> None:
    sizes = {"states": len(nfa.states), "transitions": len(nfa.transitions)}
    if as_json:
        print_json(sizes | {"alphabet": nfa.alphabet, "deterministic": nfa.is_deterministic})
    else:
        kind = "deterministic" if nfa.is_deterministic else "nondeterministic"
        print(", ".join([kind, *(f"{what}: {count:,}" for what, count in sizes.items())]))
        print(f"alphabet: {some_of(nfa.alphabet) or 'empty'}")


def _active(network: "ReluNetwork", word: tuple[str, ...]) -> list[list[str]]:
    """The states whose neurons are on, before the first symbol and after each."""
    states = network.nfa.states
    return [
        [states[i] for i in row.nonzero()[0]] for row in network.trace(word).activations.numpy(force=True)
    ]


def _text(nfa: NFA, result: dict[str, Any]) -> str:
    verdict = "accepted" if result["accepted"] else "rejected"
    lines = [f"{verdict}  {show_word(result['word'], nfa.symbol_index)}"]
    if result["unknown_symbols"]:
        lines[0] += f"  (not in the alphabet: {some_of(result['unknown_symbols'])})"
    if "active" in result:
        symbols = ["start", *result["word"]]
        digits, width = len(str(len(symbols) - 1)), max(map(len, symbols))
        for step, (symbol, active) in enumerate(zip(symbols, result["active"], strict=True)):
            few = len(nfa.states) <= _MOST_NEURONS_SHOWN
            neurons = f"[{' '.join(str(int(state in active)) for state in nfa.states)}]  " if few else ""
            lines.append(f"  {step:>{digits}}  {symbol:<{width}}  {neurons}{{{', '.join(active)}}}")
    return "".join(inputs.printable(line) + "\n" for line in lines)
