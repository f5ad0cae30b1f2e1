"""The files in folders and ZIP archives. An archive is read in memory: its names never become paths."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from nfa_relu.errors import InputError, check_limit
from nfa_relu.formats.files import MAX_FILE_BYTES, check_size, read_file

MAX_FILES = 5_000
MAX_TOTAL_BYTES = 128 * 2**20
MAX_ARCHIVE_DEPTH = 3  # a course site's archive may hold each student's own

# What an operating system, an editor or a spreadsheet leaves beside the files that matter.
_LITTER = re.compile(r"(^|[/\\])(\.(?!\.?[/\\])|__MACOSX[/\\]|~\$|Thumbs\.db$|desktop\.ini$)", re.IGNORECASE)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError, OverflowError)


class Submission(NamedTuple):
    """A file, or the reason that its bytes could not be had."""

    name: str
    data: bytes = b""
    problem: str = ""


def is_litter(name: str) -> bool:
    return bool(_LITTER.search(name))


def files_under(path: Path) -> list[Path]:
    """`path` itself, or every file at any depth in a folder."""
    if not os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
        return [path]
    found: list[Path] = []
    for entry in path.rglob("*"):
        if entry.is_file() and not is_litter(entry.relative_to(path).as_posix()):
            found.append(entry)
            check_limit(len(found), MAX_FILES, "files")
    return sorted(found, key=lambda entry: _natural_order(str(entry)))


def from_disk(path: Path) -> Submission:
    try:
        return Submission(
            str(path), read_file(path, MAX_TOTAL_BYTES if _is_zip(path.name) else MAX_FILE_BYTES)
        )
    except InputError as error:
        return Submission(str(path), problem=str(error))


def unpacked(files: Iterable[Submission]) -> list[Submission]:
    """The files, with each ZIP archive replaced by its members."""
    unpacker = _Unpacker()
    return [member for file in files for member in unpacker.members(file, 0)]


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _natural_order(name: str) -> list[str]:
    """student2 before student10."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name.casefold())]


class _Unpacker:
    """Counts files and bytes over all archives together, before anything is decompressed."""

    def __init__(self) -> None:
        self._files = self._bytes = 0

    def _count(self, files: int, size: int) -> None:
        self._files += files
        self._bytes += size
        check_limit(self._files, MAX_FILES, "files")
        if self._bytes > MAX_TOTAL_BYTES:
            raise InputError(
                f"The files are too large: together they unpack to over {MAX_TOTAL_BYTES // 2**20} MB."
            )

    def members(self, file: Submission, depth: int) -> Iterator[Submission]:
        if not (_is_zip(file.name) and file.data.startswith(b"PK")):
            if depth == 0:
                self._count(1, len(file.data))
            yield file
        elif depth == MAX_ARCHIVE_DEPTH:
            yield Submission(
                file.name, problem=f"ZIP archives are nested more than {MAX_ARCHIVE_DEPTH} deep."
            )
        else:
            yield from self._archive_members(file, depth)

    def _archive_members(self, file: Submission, depth: int) -> Iterator[Submission]:
        check_limit(file.data.count(b"PK\x01\x02"), 10 * MAX_FILES, "entries in the ZIP archive")
        try:
            archive = zipfile.ZipFile(io.BytesIO(file.data))
        except _DAMAGE:
            yield Submission(file.name, problem="The ZIP archive is damaged or cut short.")
            return
        entries = [
            e for e in archive.infolist() if e.filename[-1:] not in "/\\" and not is_litter(e.filename)
        ]
        self._count(len(entries), sum(e.file_size for e in entries if e.file_size <= MAX_FILE_BYTES))
        if not entries:
            yield Submission(file.name, problem="The ZIP archive holds no files.")
        for entry in sorted(entries, key=lambda entry: _natural_order(entry.filename)):
            name = f"{file.name}/{entry.filename}"
            try:
                member = Submission(name, _extract(archive, entry))
            except InputError as error:
                member = Submission(name, problem=str(error))
            yield from self.members(member, depth + 1)


def _extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    check_size(entry.file_size)
    if entry.flag_bits & 1:
        raise InputError("The file is locked with a password.")
    # Only these two can be made to stop at the size that the entry declares.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("The file is packed by an unusual method; make the ZIP archive with Deflate.")
    try:
        with archive.open(entry) as member:
            return member.read(entry.file_size + 1)
    except _DAMAGE:
        raise InputError("The file is damaged inside the ZIP archive.") from None
