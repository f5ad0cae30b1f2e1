"""The file that makes the thesis's grid resumable: a header line, then one line of JSON a network."""

import json
from pathlib import Path

from nfa_relu.errors import InputError, quote
from nfa_relu.experiments.thesis import Run
from nfa_relu.formats.files import read_file, write_file

HEADER = {"format": "nfa-relu-thesis-runs", "version": 1}

_MEASURES = ("states", "seconds", "agreement", "constant_agreement")


class RunLog:
    def __init__(self, path: Path) -> None:
        """Reads the runs saved so far. A last line that an interruption cut off is dropped."""
        self.path = path
        self.runs: list[Run] = []
        data = read_file(path) if path.exists() else b""
        if not data.strip():
            self._write()
            return
        header, *lines = [line for line in data.splitlines() if line.strip()]
        if _parsed(header) != HEADER:
            raise InputError(
                f"{quote(str(path))} is not a version 1 file of thesis runs, so it was left as it is. "
                "Name another file with --results."
            )
        if lines and _parsed(lines[-1]) is None and not data.endswith(b"\n"):
            lines.pop()
        for number, run in enumerate(map(_parsed, lines), 1):
            if not isinstance(run, dict) or not _is_whole(run):
                raise InputError(
                    f"Run {number} in {quote(str(path))} is damaged. Delete its line to run it again."
                )
            self.runs.append(run)
        self._write()

    def add(self, run: Run) -> None:
        self.runs.append(run)
        try:
            with self.path.open("a", encoding="utf-8") as file:
                file.write(json.dumps(run) + "\n")
        except OSError as error:
            raise InputError(f"Cannot write {quote(str(self.path))}: {error.strerror}.") from None

    def _write(self) -> None:
        write_file(self.path, "".join(json.dumps(line) + "\n" for line in [HEADER, *self.runs]).encode())


def _parsed(line: bytes) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _is_whole(run: Run) -> bool:
    try:
        results = [run["extractions"][name] for name in run["setup"]["methods"] if run["counts"]]
        numbers = [result[measure] for result in results for measure in _MEASURES]
        numbers += [run["spectral_norm"]] if results else []
        named = all("verdict" in result and "cut_short" in result for result in results)
        return named and all(isinstance(number, int | float) for number in numbers)
    except (KeyError, TypeError):
        return False
