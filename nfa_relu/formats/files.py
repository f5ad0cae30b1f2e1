"""Bytes from and to the disk, and bytes as text."""

import json
import os
import secrets
import shutil
from pathlib import Path

from nfa_relu.errors import InputError, quote

MAX_FILE_BYTES = 32 * 2**20

FilePath = str | os.PathLike[str]
_BINARY = "The file is binary, not text."


def check_size(size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise InputError(f"The file is too large: the limit is {limit // 2**20} MB.")


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32 text, with or without a byte-order mark."""
    check_size(len(data))
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        if b"\0" in data:
            raise InputError(_BINARY) from None
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"The text is not UTF-8 (see line {line}). Save it as UTF-8.") from None
    if "\0" in text:
        raise InputError(_BINARY)
    if not text.strip():
        raise InputError("The file is empty.")
    return text


def read_file(path: FilePath, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with Path(path).open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise _failure("read", path, error) from None
    check_size(len(data), limit)
    return data


def write_file(path: FilePath, data: bytes) -> None:
    """Write all of `data`, or leave whatever was at `path` as it was."""
    try:
        target = Path(path)
        if target.exists() and not target.is_file():  # a pipe or a terminal must not be replaced
            target.write_bytes(data)
        else:
            _replace(target.resolve(), data)
    except (OSError, ValueError) as error:
        raise _failure("write", path, error) from None


def _replace(target: Path, data: bytes) -> None:
    partial = target.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        partial.write_bytes(data)
        if target.exists():
            target.open("ab").close()  # a read-only file stays protected
            shutil.copymode(target, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _failure(action: str, path: FilePath, error: Exception) -> InputError:
    return InputError(f"Cannot {action} {quote(str(path))}: {getattr(error, 'strerror', None) or error}.")
