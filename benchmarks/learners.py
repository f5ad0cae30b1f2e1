"""`learn` and AALpy's RPNI and EDSM, run on the same samples and judged in the same way."""

import signal
import time
import warnings
from collections.abc import Callable, Iterable
from statistics import median
from typing import NamedTuple

from aalpy.learning_algs import run_EDSM, run_RPNI

from benchmarks.harness import duration
from nfa_relu import NFA, compare, learn
from nfa_relu.training.samples import Labelled

PEERS = {"RPNI": run_RPNI, "EDSM": run_EDSM}


class Problem(NamedTuple):
    examples: list[Labelled]
    seed: int
    is_right: Callable[[NFA], bool]


class Tally(NamedTuple):
    right: int
    seconds: list[float]
    note: str

    def __str__(self) -> str:
        times = duration(median(self.seconds))
        if len(self.seconds) > 1:
            times = f"median {times}, slowest {duration(max(self.seconds))}"
        return f"{self.right} of {len(self.seconds)}{self.note}; {times}"


def equals(target: NFA) -> Callable[[NFA], bool]:
    return lambda found: compare(target, found).verdict == "equal"


def ours(problems: Iterable[Problem]) -> Tally:
    right, by_descent, seconds = 0, 0, []
    for examples, seed, is_right in problems:
        began = time.perf_counter()
        result = learn(examples, seed)
        seconds.append(time.perf_counter() - began)
        if is_right(result.nfa):
            right += 1
            by_descent += result.method == "gradient descent"
    return Tally(right, seconds, f" ({by_descent} by gradient descent)")


def peers(problems: list[Problem], limit: float) -> dict[str, Tally]:
    """A run that passes `limit` seconds is stopped, and counts as wrong."""
    signal.signal(signal.SIGALRM, _time_out)
    warnings.filterwarnings("ignore", module="aalpy")  # EDSM remarks on every incomplete DFA
    tallies = {}
    for name, run in PEERS.items():
        right, late, seconds = 0, 0, []
        for examples, _, is_right in problems:
            began, dfa = time.perf_counter(), None
            try:
                signal.setitimer(signal.ITIMER_REAL, limit)
                dfa = run(list(dict.fromkeys(examples)), "dfa", print_info=False)
                signal.setitimer(signal.ITIMER_REAL, 0)
            except TimeoutError:
                late += 1
            seconds.append(time.perf_counter() - began)
            right += dfa is not None and is_right(_as_nfa(dfa))
        tallies[name] = Tally(right, seconds, f" ({late} stopped at {limit:g} s)" if late else "")
    return tallies


def listed(tallies: dict[str, Tally]) -> str:
    return ". ".join(f"{name}: {tally}" for name, tally in tallies.items())


def _time_out(*_: object) -> None:
    raise TimeoutError


def _as_nfa(dfa) -> NFA:
    name = {id(state): str(number) for number, state in enumerate(dfa.states)}
    moves = [(name[id(p)], a, name[id(q)]) for p in dfa.states for a, q in p.transitions.items()]
    accepting = [name[id(state)] for state in dfa.states if state.is_accepting]
    return NFA(name.values(), {a for _, a, _ in moves}, moves, [name[id(dfa.initial_state)]], accepting)
