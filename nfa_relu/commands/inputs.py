"""Files named on the command line. An error or a note says which file it is about."""

# ruff: noqa: PTH112, PTH113

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os.path import isdir, isfile
from pathlib import Path

from nfa_relu import formats
from nfa_relu.automata.examples import EXAMPLES, example
from nfa_relu.automata.nfa import NFA
from nfa_relu.automata.regex import reading_notes
from nfa_relu.errors import InputError, quote
from nfa_relu.formats.files import FilePath, read_file, write_file

REGEX_PREFIX = "regex:"
SOURCE_HELP = f"A file, an example's name, or {REGEX_PREFIX}PATTERN."


def printable(text: str) -> str:
    """Text from a file, with nothing in it that a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(sign if sign.isprintable() else ascii(sign)[1:-1] for sign in text)


@contextmanager
def about(path: FilePath) -> Iterator[None]:
    """Put the file's name before any `InputError`."""
    try:
        yield
    except InputError as error:
        raise InputError(printable(f"{path}: {error}")) from None


def print_notes(path: FilePath, notes: Iterable[str]) -> None:
    for note in notes:
        print(printable(f"note: {path}: {note}"), file=sys.stderr)


def is_path(name: str) -> bool:
    """False for a regular expression, and for an example's name unless a file or folder has it too."""
    return not name.startswith(REGEX_PREFIX) and (name.lower() not in EXAMPLES or Path(name).exists())


def open_automaton(source: FilePath) -> NFA:
    """The automaton in a file, a named example, or `regex:PATTERN`. Notes go to standard error."""
    name = str(source)
    if name.startswith(REGEX_PREFIX):
        nfa = NFA.from_regex(pattern := name.removeprefix(REGEX_PREFIX))
        print_notes(name, reading_notes(pattern))
        return nfa
    if not is_path(name):
        return example(name)
    try:
        data = read_file(name)
    except InputError as error:
        if Path(name).suffix:
            raise
        if set(name) & set("|*("):
            raise InputError(f"{error} Put {REGEX_PREFIX} before a regular expression.") from None
        raise InputError(f"{error} It is not an example NFA either: {', '.join(EXAMPLES)}.") from None
    with about(name):
        nfa, notes = formats.read(data, name)
    print_notes(name, notes)
    return nfa


def check_output(path: FilePath, extensions: Iterable[str] = (), inputs: Iterable[FilePath] = ()) -> None:
    """Refuse, before any long work, an output that could not be written or that would replace an input."""
    target, allowed = Path(path), list(extensions)
    if allowed and target.suffix.lower() not in allowed:
        raise InputError(f"Cannot write {quote(str(path))}: its name must end in {', '.join(allowed)}.")
    # os.path answers False for a name that is too long, such as a regular expression, where Path raises.
    if isdir(target):
        raise InputError(f"Cannot write {quote(str(path))}: it is a folder.")
    if not isdir(target.parent):
        raise InputError(f"Cannot write {quote(str(path))}: there is no such folder.")
    if isfile(target) and any(isfile(source) and target.samefile(source) for source in inputs):
        raise InputError(f"Cannot write {quote(str(path))}: it is one of the files being read.")


def save_automaton(nfa: NFA, path: FilePath) -> None:
    """As `formats.save`, with the notes on standard error."""
    with about(path):
        data, notes = formats.render(nfa, Path(path).suffix)
    write_file(path, data)
    print_notes(path, notes)
