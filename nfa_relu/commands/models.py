"""Weighted models named on the command line."""

from pathlib import Path

from nfa_relu.commands.inputs import REGEX_PREFIX, about, is_path, open_automaton, print_notes
from nfa_relu.formats.files import read_file
from nfa_relu.weighted.examples import EXAMPLES, weighted_example
from nfa_relu.weighted.files import MADE_A_PFA, Model, read_model
from nfa_relu.weighted.machine import PFA

MODEL_HELP = (
    f"A weighted automaton (.json), a language model (.safetensors), or one of {', '.join(EXAMPLES)}. "
    f"Any other automaton's file, example or {REGEX_PREFIX}PATTERN is made a PFA."
)


def open_model(name: str, device: str | None = None) -> Model:
    """Notes go to standard error."""
    if name.lower() in EXAMPLES and not Path(name).exists():
        return weighted_example(name.lower())
    if not is_path(name):
        pfa = PFA.from_nfa(open_automaton(name))
        print_notes(name, [MADE_A_PFA])
        return pfa
    data = read_file(name)
    with about(name):
        model, notes = read_model(data, name, device)
    print_notes(name, notes)
    return model
