"""What the package raises, and warns of, when the input is at fault."""

import reprlib

_short = reprlib.Repr()
_short.maxstring = _short.maxother = 60


class InputError(ValueError):
    """Bad input. The message is one line that says what is wrong and where."""


class InputWarning(UserWarning):
    """The input could be read in several ways; the message says which was chosen."""


def quote(value: object) -> str:
    """A user's value as it should stand in a message: quoted, on one line, and short."""
    return _short.repr(value)


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"Too many {what}: {count:,}, and the limit is {limit:,}.")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
