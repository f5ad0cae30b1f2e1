"""Everything the stepper shows about one word, worked out here so that the browser only has to draw.

The sets and the network are computed apart from each other; `agree` says whether they came out the same.
"""

import base64
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nfa_relu.automata.comparison import compare
from nfa_relu.automata.nfa import EPSILON, NFA, Draft, Transition
from nfa_relu.automata.runs import accepting_path, closure_rounds, rejection
from nfa_relu.automata.text import read_word, show_word, write_label, write_word
from nfa_relu.automata.transform import set_name
from nfa_relu.errors import check_limit, quote
from nfa_relu.network.device import describe_device
from nfa_relu.network.relu import ReluNetwork
from nfa_relu.network.subset_dfa import pattern_dfa
from nfa_relu.views.scene_cache import drawing, with_positions

MAX_STEPS = 10_000
MAX_CELLS = 25_000_000  # steps × states
MAX_SHOWN_CELLS = 2_000_000  # steps × the states that the word reaches
MAX_SUBSETS = 64

_ALL_SHOWN_UP_TO = 300
_MOST_SUBSETS_DRAWN = 16
_EDIT_BUDGET = 1_000_000


def packed_array(values: ArrayLike, kind: str) -> dict[str, str]:
    """A NumPy array as the browser's typed array of that `kind`, such as "Float64"."""
    data = np.ascontiguousarray(values, np.dtype(kind.lower()).newbyteorder("<"))
    return {"kind": kind, "bytes": base64.b64encode(data.data).decode()}


def _packed_counts(values: NDArray[Any]) -> dict[str, str]:
    return packed_array(values, np.min_scalar_type(int(values.max(initial=0))).name.capitalize())


def _flattened(dfa: NFA) -> Draft:
    """Laid out for a wide, low panel."""
    positions = with_positions(dfa).positions
    heights = [y for _, y in positions.values()]
    squeeze = min(2.4, max(1, (max(heights) - min(heights)) / 140))
    return dfa.replace(
        positions={name: (x * squeeze**0.7, y / squeeze) for name, (x, y) in positions.items()}
    )


class Run:
    """`flipped` holds the moves whose weight the user has changed, from 1 to 0 or from 0 to 1."""

    def __init__(self, nfa: NFA, text: str, flipped: Iterable[Transition] = ()) -> None:
        check_limit(len(text), 100 * MAX_STEPS, "characters in a word")
        self.nfa, self.text, self.flipped = nfa, text, sorted(set(flipped))
        self.word = read_word(text, nfa.alphabet)
        check_limit(len(self.word), min(MAX_STEPS, MAX_CELLS // len(nfa.states)), "symbols to step through")
        self.edited = (
            nfa.replace(transitions=set(nfa.transitions) ^ set(self.flipped)) if self.flipped else nfa
        )
        self.net = ReluNetwork(self.edited)
        self.trace = self.net.trace(self.word)
        self._steps = closure_rounds(nfa, self.word)
        # 0 is off, 1 is on, and k + 1 is on from closure round k.
        self._network = self.trace.closure_rounds.numpy(force=True) + 1
        self._sets = np.zeros_like(self._network)
        first_seen: dict[int, int] = {}
        for step, rounds in enumerate(self._steps):
            if (earlier := first_seen.setdefault(id(rounds), step)) < step:
                self._sets[step] = self._sets[earlier]
            else:
                for number, added in enumerate(rounds, 1):
                    self._sets[step, list(added)] = number
        check_limit(len(self._steps) * len(self.shown), MAX_SHOWN_CELLS, "heatmap cells (steps × states)")

    @cached_property
    def shown(self) -> NDArray[np.intp]:
        """The states that get a row: all, or in a large automaton those that the word reaches."""
        is_small = len(self.nfa.states) <= _ALL_SHOWN_UP_TO
        return np.flatnonzero(self._sets.any(0) | self._network.any(0) | is_small)

    @cached_property
    def _row(self) -> NDArray[np.intp]:
        rows = np.full(len(self.nfa.states), -1)
        rows[self.shown] = np.arange(len(self.shown))
        return rows

    def to_json(self) -> dict[str, Any]:
        nfa, accepting = self.nfa, self.nfa.moves.accepting
        scene, problem = drawing(nfa)
        unknown = ", ".join(map(quote, nfa.unknown_symbols(self.word)[:5]))
        return {
            "text": self.text,
            "states": [nfa.states[state] for state in self.shown],
            "stateCount": len(nfa.states),
            "accepting": [row for row, state in enumerate(self.shown.tolist()) if state in accepting],
            "alphabet": [write_label([symbol]) for symbol in (*nfa.alphabet, EPSILON)],
            "word": self.word,
            "reads": [nfa.symbol_index.get(symbol, -1) for symbol in self.word],
            "scene": scene,
            "edges": self._edges(),
            "sets": _packed_counts(self._sets[:, self.shown]),
            "network": _packed_counts(self._network[:, self.shown]),
            "sums": _packed_counts(self.trace.pre_activations.numpy(force=True)[:, self.shown]),
            "agree": (self._sets == self._network).all(1).tolist(),
            "accepted": any(map(nfa.moves.is_accepting, self._steps[-1])),
            "networkAccepted": self.trace.accepted,
            "score": self.trace.score,
            "note": f"Not in the alphabet: {unknown}." if unknown else problem,
            "why": self._why(),
            "edit": self._edit() if self.flipped else None,
            "device": describe_device(self.net.device),
        }

    def _edges(self) -> dict[str, str]:
        """The network's non-zero weights among the shown states, as (source, symbol, target) rows."""
        source, symbol, target = map(np.asarray, self.edited.edges)
        edges = np.stack([self._row[source], symbol, self._row[target]], 1)
        return _packed_counts(edges[(edges >= 0).all(1)])

    def _why(self) -> dict[str, Any]:
        if path := accepting_path(self.nfa, self.word, self._steps):
            return {"path": [(step, k, int(self._row[state])) for step, k, state in path]}
        step, reason = rejection(self.nfa, self.word, self._steps)
        return {"path": [], "step": step, "reason": reason}

    def _edit(self) -> dict[str, Any]:
        result = compare(self.nfa, self.edited, _EDIT_BUDGET)
        word, alphabet = result.counterexample, self.nfa.alphabet
        if word is None:
            verdict = {
                "equal": "Same language.",
                "different": "The language changes, but the shortest such word is too far to search for.",
                "undecided": "Undecided: too many subsets to search.",
            }[result.verdict]
        else:
            now = "rejected" if word == result.only_first else "accepted"
            verdict = f"Shortest word that changes: {show_word(word, alphabet)}, now {now}."
        return {"verdict": verdict, "word": None if word is None else write_word(word, alphabet)}

    def path_counts(self) -> dict[str, Any]:
        counts = self.trace.path_counts.numpy(force=True)[:, self.shown]
        return {"numbers": packed_array(counts, "Float64"), "caption": "Paths that end in each state"}

    def subsets(self) -> dict[str, Any]:
        nfa = self.edited
        dfa = pattern_dfa(self.net, max(2, min(MAX_SUBSETS, 5_000 // (len(nfa.alphabet) + 1))))
        size = len(nfa.states)
        names = [
            "".join("01"[i in pattern] for i in range(size)) if size <= 6 else f"D{number}"
            for number, pattern in enumerate(dfa.patterns)
        ]
        accepting = [nfa.moves.is_accepting(frozenset(pattern)) for pattern in dfa.patterns]
        moves = [
            (name, symbol, names[target])
            for name, row in zip(names, dfa.rows, strict=True)
            for symbol, target in zip(nfa.alphabet, row, strict=True)
            if target is not None
        ]
        ends = [name for name, accepts in zip(names, accepting, strict=True) if accepts]
        scene = None
        if dfa.complete and len(names) <= _MOST_SUBSETS_DRAWN:
            scene = drawing(_flattened(NFA(names, nfa.alphabet, moves, names[:1], ends))).scene
        number = {pattern: place for place, pattern in enumerate(dfa.patterns)}
        return {
            "names": names,
            "sets": [set_name(nfa, p) if len(p) <= 12 else f"{len(p):,} states" for p in dfa.patterns],
            "accepting": accepting,
            "rows": dfa.rows,
            "complete": dfa.complete,
            "scene": scene,
            "current": [number.get(tuple(np.flatnonzero(row).tolist())) for row in self._network],
        }
