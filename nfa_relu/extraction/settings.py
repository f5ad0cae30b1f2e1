"""The choices that users make, and their limits. No torch here, so that `--help` is quick."""

from collections.abc import Collection

from nfa_relu.errors import InputError, quote

CELLS = {
    "gru": "GRU",
    "lstm": "LSTM",
    "first-sigmoid": "First order, sigmoid",
    "first-tanh": "First order, tanh",
    "first-relu": "First order, ReLU",
    "second-sigmoid": "Second order, sigmoid",
    "second-tanh": "Second order, tanh",
    "second-relu": "Second order, ReLU",
}

MAX_UNITS = 512
MAX_SYMBOLS = 128


def check_choice(value: object, choices: Collection[str], what: str) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"There is no {what} named {quote(value)}. Choose from {', '.join(choices)}.")


def check_range(value: float, least: float, most: float, what: str) -> None:
    if isinstance(value, bool) or not isinstance(value, int | type(most)) or not least <= value <= most:
        kind = "a whole number" if isinstance(most, int) else "a number"
        raise InputError(f"The {what} must be {kind} from {least:,g} to {most:,.10g}, not {quote(value)}.")
