"""What a training run leaves behind: one record an epoch. No torch, so records cross processes cheaply."""

import csv
import io
from collections.abc import Iterable
from dataclasses import dataclass, field, fields

import numpy as np
from numpy.typing import NDArray

from nfa_relu.automata.comparison import Comparison
from nfa_relu.automata.nfa import EPSILON, NFA
from nfa_relu.automata.text import show_word


@dataclass(frozen=True)
class Epoch:
    """Accuracies are on held-out words with true labels. `comparison` has the target first."""

    epoch: int
    loss: float
    soft_accuracy: float
    automaton_accuracy: float
    constant_accuracy: float
    sparsity: float  # the share of weights that are zero
    violations: int  # positive weights outside the mask or, with no mask, outside the true edges
    stray_edges: int
    lost_edges: int
    restarts: int  # how often the run was stuck, and drew new weights
    comparison: Comparison
    weights: NDArray[np.float32] = field(compare=False, repr=False)  # (layers, to, from)

    def figures(self) -> dict[str, float | str]:
        numbers = [part.name for part in fields(self) if part.name not in ("comparison", "weights")]
        return {name: getattr(self, name) for name in numbers} | {"verdict": self.comparison.verdict}


def layers(nfa: NFA) -> tuple[str, ...]:
    """The symbol of each weight matrix."""
    return (*nfa.alphabet, EPSILON) if nfa.has_epsilon else nfa.alphabet


def true_edges(nfa: NFA) -> NDArray[np.bool_]:
    edges = np.zeros((len(layers(nfa)), len(nfa.states), len(nfa.states)), bool)
    edges[nfa.edges.symbol, nfa.edges.target, nfa.edges.source] = True
    return edges


def edge_weights(nfa: NFA, weights: NDArray[np.float32]) -> dict[tuple[str, str, str], float]:
    """The positive weights, by transition."""
    symbols, positive = layers(nfa), weights > 0
    places = np.argwhere(positive).tolist()
    moves = [(nfa.states[source], symbols[layer], nfa.states[target]) for layer, target, source in places]
    return dict(zip(moves, weights[positive].tolist(), strict=True))


def read_off(nfa: NFA, weights: NDArray[np.float32]) -> NFA:
    """The automaton whose transitions are the positive weights (Theorem 5)."""
    return nfa.replace(transitions=edge_weights(nfa, weights))


def history_csv(history: Iterable[Epoch]) -> str:
    rows, text = [epoch.figures() for epoch in history], io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def verdict_text(nfa: NFA, comparison: Comparison) -> str:
    if (word := comparison.counterexample) is not None:
        mistake = "rejects" if word == comparison.only_first else "accepts"
        return f"Different language: it wrongly {mistake} {show_word(word, nfa.alphabet)}"
    return {
        "equal": "Exactly the same language",
        "different": "Different language",
        "undecided": "Undecided: too large to compare",
    }[comparison.verdict]
