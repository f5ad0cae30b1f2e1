"""Reading files, and how soon the commands start.

Reading runs from a file on disk to a checked NFA. The peers read the same file into their own automata:
libmata a Mata file, and AALpy a DOT file of a DFA, by matching lines rather than by parsing DOT. Commands
are timed as whole processes, and the memory is the process's peak. The seed is the day's date.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

from aalpy.utils import load_automaton_from_file
from libmata.alphabets import OnTheFlyAlphabet
from libmata.parser import from_mata

from benchmarks import shapes
from benchmarks.harness import SEED, Row, best_seconds, data_files, duration
from nfa_relu import load, save
from nfa_relu.formats import WRITE_FORMATS

PEERS = {
    ".dot": ("AALpy", lambda path: load_automaton_from_file(path, "dfa")),
    ".mata": ("libmata", lambda path: from_mata(str(path), OnTheFlyAlphabet())),
}
# A small process starts the command, because a child's peak memory counts its parent's at the time.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
COMMAND = [sys.executable, "-m", "nfa_relu"]


def reading_rows(folder: Path) -> Iterator[Row]:
    for states in (10, 12_000):
        nfa = shapes.dfa(states, 2, SEED)
        for extension, name in WRITE_FORMATS.items():
            save(nfa, path := folder / f"{states}{extension}")
            assert load(path) == nfa
            ours, peers = best_seconds(partial(load, path), 3), ""
            if extension in PEERS:
                peer, read = PEERS[extension]
                with redirect_stdout(None):  # AALpy prints warnings
                    peers = f"{best_seconds(partial(read, path), 3) / ours:.2g}× {peer}"
            yield Row(f"Read {states:,} states, {name}", duration(ours), peers)


def start_rows(folder: Path) -> Iterator[Row]:
    for arguments in ("--help", "convert 10.jff out.dot", "compare 10.jff 10.dot"):
        run = partial(
            subprocess.run, COMMAND + arguments.split(), cwd=folder, check=True, capture_output=True
        )
        seconds = best_seconds(run)
        yield Row(f"`nfa-relu {arguments}`", duration(seconds), "", "0.5 s", seconds < 0.5)


def largest_file_row(folder: Path) -> Row:
    path = max(data_files("*.mata"), key=os.path.getsize, default=folder / "12000.mata")
    nfa = load(path)
    word = " ".join((nfa.alphabet * 100)[:100])
    start = time.perf_counter()
    output = subprocess.check_output([sys.executable, "-c", MEASURE, *COMMAND, "run", path, word])
    seconds, megabytes = (
        time.perf_counter() - start,
        int(output) / (2**20 if sys.platform == "darwin" else 2**10),
    )
    work = f"`nfa-relu run` on a Mata file of {len(nfa.states):,} states"
    return Row(
        work, f"{duration(seconds)}, {megabytes:,.0f} MB", "", "5 s, 1 GB", seconds < 5 and megabytes < 1024
    )


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        yield from reading_rows(Path(name))
        yield from start_rows(Path(name))
        yield largest_file_row(Path(name))
