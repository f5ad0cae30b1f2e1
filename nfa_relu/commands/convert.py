"""`nfa-relu convert`: from one format to another."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from nfa_relu.automata.nfa import NFA
from nfa_relu.commands import inputs
from nfa_relu.formats import WRITE_FORMATS
from nfa_relu.formats.files import write_file

_EXPORTS = (".svg", ".png", ".tex", ".safetensors", ".onnx")


class Form(StrEnum):
    NO_EPSILON = "no-epsilon"
    DFA = "dfa"
    MINIMAL = "minimal"


def command(
    source: Annotated[str, typer.Argument(metavar="IN", help=inputs.SOURCE_HELP)],
    target: Annotated[
        Path, typer.Argument(metavar="OUT", help=f"One of {' '.join([*WRITE_FORMATS, *_EXPORTS])}.")
    ],
    to: Annotated[
        Form | None, typer.Option(help="Remove ε-moves, determinise or minimise on the way.")
    ] = None,
) -> None:
    """Write an automaton as another file, a picture or a network.

    The extension of OUT sets the format.

    \b
    Examples:
      nfa-relu convert homework.jff homework.dot
      nfa-relu convert 'regex:(a|b)*abb' answer.jff --to minimal
      nfa-relu convert tomita3 slide.svg
    """
    inputs.check_output(target, [*WRITE_FORMATS, ".gv", *_EXPORTS], inputs=[source])
    nfa = inputs.open_automaton(source)
    if to:
        from nfa_relu.automata.transform import determinise, minimise, remove_epsilon

        nfa = {Form.NO_EPSILON: remove_epsilon, Form.DFA: determinise, Form.MINIMAL: minimise}[to](nfa)
    if target.suffix.lower() in _EXPORTS:
        write_file(target, _export(nfa, target.suffix.lower()))
    else:
        inputs.save_automaton(nfa, target)


def _export(nfa: NFA, extension: str) -> bytes:
    if extension == ".safetensors":
        from nfa_relu.formats.weights_file import exact_weights, pack

        return pack(exact_weights(nfa))
    if extension == ".onnx":
        from nfa_relu.network.onnx_export import to_onnx

        return to_onnx(nfa)
    from nfa_relu.views.export import to_png, to_svg, to_tikz

    return to_png(nfa) if extension == ".png" else (to_svg if extension == ".svg" else to_tikz)(nfa).encode()
