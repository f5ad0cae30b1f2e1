"""`compare` beside automata-lib's `==` and libmata's `equivalence_check`, and marking a class.

Each run of ours starts from fresh NFAs, so it pays for its own tables; the peers get their automata ready-
made, and automata-lib keeps its cached closures after its first call. The peers only give a verdict, so the
ratios are for that. How soon a search meets a difference is luck, so rows of differing pairs are means over
a family. All states are renamed and shuffled. The seed is the day's date, so the random inputs differ from
any the code was tuned on.
"""

import random
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from itertools import count, cycle, filterfalse, islice
from pathlib import Path
from statistics import fmean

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
FAMILY = 20
THOUSANDS = range(2_000, 20_000)


def dfa_size(nfa: NFA) -> int:
    return sum(1 for _ in islice(subset_rows(nfa.moves), THOUSANDS.stop))


def disguised(nfa: NFA, number: int = 0) -> NFA:
    order = random.Random(SEED + number).sample(nfa.states, len(nfa.states))
    name = {state: f"s{number}.{place}" for place, state in enumerate(order)}
    moves = [(name[source], symbol, name[target]) for source, symbol, target in nfa.transitions]
    return NFA(name.values(), nfa.alphabet, moves, map(name.get, nfa.initial), map(name.get, nfa.accepting))


def rotated(nfa: NFA, places: int) -> NFA:
    letters = sorted(nfa.alphabet)
    letter = {old: letters[(place + places) % len(letters)] for place, old in enumerate(letters)}
    return nfa.replace(
        transitions=[(source, letter.get(a, a), target) for source, a, target in nfa.transitions]
    )


def random_hard(size: int, alphabet: str) -> NFA:
    """In Tabakov and Vardi's model, at the density where the subset DFA is largest."""
    rng, states = random.Random(SEED), [f"q{number}" for number in range(size)]
    while True:
        moves = [(rng.choice(states), a, rng.choice(states)) for a in alphabet for _ in range(size * 5 // 4)]
        nfa = NFA(states, alphabet, moves, states[:1], rng.sample(states, size // 3))
        if dfa_size(nfa) in THOUSANDS:
            return nfa


def mutants(nfa: NFA, number: int) -> list[NFA]:
    """Each lacks one move, and some word with it."""
    rng, found = random.Random(SEED), []
    while len(found) < number:
        moves = list(nfa.transitions)
        del moves[rng.randrange(len(moves))]
        if compare(nfa, mutant := nfa.replace(transitions=moves)).verdict == "different":
            found.append(mutant)
    return found


def pair_seconds(first: NFA, second: NFA) -> tuple[float, ...]:
    """Our verdict, that with the shortest words, automata-lib again and on its first call, and libmata."""
    fresh = [(first.replace(), second.replace()) for _ in range(REPEATS + 1)]
    verdict = best_seconds(lambda: compare(*fresh.pop()).verdict, REPEATS)
    words = best_seconds(lambda: compare(*fresh.pop()).words, 1)
    left, right = to_automata_lib(first), to_automata_lib(second)
    answers = []
    first_call = best_seconds(lambda: answers.append(left == right), 1)
    assert compare(first, second).verdict == ("equal" if answers[0] else "different"), (
        "automata-lib disagrees"
    )
    left_mata, right_mata = (libmata_accepts(nfa).__self__ for nfa in (first, second))
    libmata = best_seconds(lambda: mata.equivalence_check(left_mata, right_mata), 1)
    return verdict, words, best_seconds(lambda: left == right, REPEATS), first_call, libmata


def pair_row(work: str, first: NFA, *others: NFA) -> Row:
    # Each search prefers one symbol, by its place or its hash, so the pairs take turns with the letters.
    pairs = [
        (disguised(rotated(first, k), 2 * k + 1), disguised(rotated(other, k), 2 * k))
        for k, other in enumerate(others)
    ]
    times = [pair_seconds(*pair) for pair in pairs]
    ours, words, automata_lib, first_call, libmata = map(fmean, zip(*times, strict=True))
    verdict = compare(first, others[0]).verdict
    peers = f"{automata_lib / ours:,.1f}× automata-lib ({first_call / ours:,.1f}× its first call)"
    peers += f", {libmata / ours:,.1f}× libmata"
    text = duration(ours)
    if verdict == "different":
        text += f"; {duration(words)} with the words"
        peers += f"; 2× on {sum(theirs >= 2 * mine for mine, _, theirs, *_ in times)} of {len(times)} pairs"
    work += f" (DFA of {dfa_size(first):,}; {verdict})"
    return Row(work, text, peers, "2× automata-lib", automata_lib >= 2 * ours)


def pair_rows() -> Iterator[Row]:
    rng = random.Random(SEED)
    for place in (11, 14):
        nfa = NFA.from_regex(pattern := f"[ab]*a[ab]{{{place - 1}}}")
        work = f"Symbol {place} from the end, against"
        yield pair_row(f"{work} another regex", nfa, NFA.from_regex(f"(a*b*)*a[ab]{{{place - 1}}}"))
        yield pair_row(f"{work} its DFA", nfa, determinise(nfa))
        words = ("".join(rng.choices("ab", k=20)) for _ in count())
        more = [
            NFA.from_regex(f"{pattern}|{word}") for word in islice(filterfalse(nfa.accepts, words), FAMILY)
        ]
        yield pair_row(f"{work} one word more", nfa, *more)
    for size, alphabet in ((60, "ab"), (30, "abcd")):
        nfa = random_hard(size, alphabet)
        work = f"Random, {size} states, {len(alphabet)} symbols, against"
        yield pair_row(f"{work} a copy", nfa, nfa)
        yield pair_row(f"{work} its DFA", nfa, determinise(nfa))
        yield pair_row(f"{work} a move fewer", nfa, *mutants(nfa, FAMILY))
    for path in data_files("*.mata"):
        if path.read_bytes().startswith(b"@NFA-explicit") and dfa_size(nfa := load(path)) in THOUSANDS:
            work = f"Mata file of {len(nfa.states):,} states, against"
            yield pair_row(f"{work} a copy", nfa, nfa)
            yield pair_row(f"{work} a move fewer", nfa, *mutants(nfa, FAMILY // 2))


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
