"""`compare` beside automata-lib's `==` and libmata's `equivalence_check`, and marking a class.

Each run of ours starts from fresh NFAs, so it pays for its own tables; the peers get their automata
ready-made, and automata-lib keeps its cached closures. The peers only say whether the languages are
equal, while `compare` also finds a shortest word in each direction. Copies have their states renamed
and shuffled. The seed is the day's date, so the random inputs differ from any the code was tuned on.
"""

import random
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from libmata.nfa import nfa as mata

from benchmarks.harness import SEED, Row, best_seconds, data_files, duration
from benchmarks.peers import libmata_accepts
from nfa_relu import NFA, compare, example, formats, load
from nfa_relu.automata.interop import to_automata_lib
from nfa_relu.automata.subsets import subset_rows
from nfa_relu.automata.transform import determinise
from nfa_relu.formats.submissions import from_disk
from nfa_relu.marking import mark_files, report_csv

REPEATS = 3
THOUSANDS = range(2_000, 20_000)


def dfa_size(nfa: NFA) -> int:
    return sum(1 for _ in islice(subset_rows(nfa.moves), THOUSANDS.stop))


def disguised(nfa: NFA) -> NFA:
    order = random.Random(SEED).sample(nfa.states, len(nfa.states))
    name = {state: f"s{number}" for number, state in enumerate(order)}
    moves = [(name[source], symbol, name[target]) for source, symbol, target in nfa.transitions]
    return NFA(name.values(), nfa.alphabet, moves, map(name.get, nfa.initial), map(name.get, nfa.accepting))


def random_hard(size: int, alphabet: str) -> NFA:
    """In Tabakov and Vardi's model, at the density where the subset DFA is largest."""
    rng, states = random.Random(SEED), [f"q{number}" for number in range(size)]
    while True:
        moves = [(rng.choice(states), a, rng.choice(states)) for a in alphabet for _ in range(size * 5 // 4)]
        nfa = NFA(states, alphabet, moves, states[:1], rng.sample(states, size // 3))
        if dfa_size(nfa) in THOUSANDS:
            return nfa


def pair_row(work: str, first: NFA, second: NFA) -> Row:
    fresh = [(first.replace(), second.replace()) for _ in range(REPEATS)]
    ours = best_seconds(lambda: compare(*fresh.pop()), REPEATS)
    verdict = compare(first, second).verdict
    left, right = to_automata_lib(first), to_automata_lib(second)
    assert verdict == ("equal" if left == right else "different"), "automata-lib disagrees"
    automata_lib = best_seconds(lambda: left == right, REPEATS) / ours
    left_mata, right_mata = (libmata_accepts(nfa).__self__ for nfa in (first, second))
    libmata = best_seconds(lambda: mata.equivalence_check(left_mata, right_mata), 1) / ours
    peers = f"{automata_lib:,.1f}× automata-lib, {libmata:,.1f}× libmata"
    work += f" (DFA of {dfa_size(first):,}; {verdict})"
    return Row(work, duration(ours), peers, "2× automata-lib", automata_lib >= 2)


def pair_rows() -> Iterator[Row]:
    for place in (11, 14):
        nfa = NFA.from_regex(f"[ab]*a[ab]{{{place - 1}}}")
        work = f"Symbol {place} from the end, against"
        yield pair_row(f"{work} another regex", nfa, NFA.from_regex(f"(a*b*)*a[ab]{{{place - 1}}}"))
        yield pair_row(f"{work} its DFA", nfa, determinise(nfa))
        yield pair_row(f"{work} one word more", nfa, NFA.from_regex(f"[ab]*a[ab]{{{place - 1}}}|b{{20}}"))
    for size, alphabet in ((60, "ab"), (30, "abcd")):
        nfa = random_hard(size, alphabet)
        work = f"Random, {size} states, {len(alphabet)} symbols, against"
        yield pair_row(f"{work} a copy", nfa, disguised(nfa))
        yield pair_row(f"{work} its DFA", nfa, determinise(nfa))
        yield pair_row(f"{work} a move fewer", nfa, disguised(nfa.replace(transitions=nfa.transitions[1:])))
    for path in data_files("*.mata"):
        if path.read_bytes().startswith(b"@NFA-explicit") and dfa_size(nfa := load(path)) in THOUSANDS:
            yield pair_row(f"Mata file of {len(nfa.states):,} states, against a copy", nfa, disguised(nfa))


def write_class(archive: Path, reference: NFA, size: int) -> None:
    """Copies of the answer in every format, two in three with one move gone astray."""
    rng = random.Random(SEED)
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as file:
        for number, extension in zip(range(size), cycle(formats.WRITE_FORMATS)):
            moves = list(reference.transitions)
            if number % 3:
                slip = rng.randrange(len(moves))
                moves[slip] = (*moves[slip][:2], rng.choice(reference.states))
            file.writestr(
                f"{number}{extension}", formats.render(reference.replace(transitions=moves), extension).data
            )


def class_rows() -> Iterator[Row]:
    name = "two-zeros-one-one"
    with tempfile.TemporaryDirectory() as folder:
        for size, target in ((120, 3), (3_000, None)):
            archive = Path(folder, f"{size}.zip")
            write_class(archive, example(name), size)
            command = [sys.executable, "-m", "nfa_relu", "compare", name, archive, "--csv", f"{archive}.csv"]
            ways = {
                "in Python": lambda archive=archive: report_csv(
                    mark_files(example(name), [from_disk(archive)])
                ),
                "by the command, with start-up": lambda command=command: subprocess.run(
                    command, capture_output=True
                ),
            }
            for way, work in ways.items():
                seconds = best_seconds(work, REPEATS)
                met = seconds < target if target else None
                yield Row(
                    f"Marking {size:,} files {way}",
                    duration(seconds),
                    "",
                    f"{target} s" if target else "",
                    met,
                )
            assert Path(f"{archive}.csv").read_bytes().count(b"\n") == size + 1, "the command left rows out"


def rows() -> Iterator[Row]:
    yield from pair_rows()
    yield from class_rows()
