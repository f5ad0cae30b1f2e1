"""A diagram ready to draw: states in place, and each arrow bent clear of states, arrows and labels.

Points are complex numbers in screen pixels. The page, SVG, PNG and TikZ all draw this one scene.
"""

import cmath
import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nfa_relu.automata.nfa import EPSILON, Draft, Point
from nfa_relu.automata.text import write_label
from nfa_relu.views.layout import positions_of, state_radius

_Points = NDArray[np.complex128]

_BENDS = np.array([0, 18, -18, 36, -36, 56, -56, 80, -80, 110, -110, 150, -150])
_SAMPLES = np.linspace(0.1, 0.9, 17)
_LABEL_SPOTS = np.array([0.5, 0.38, 0.62, 0.27, 0.73])
_DIRECTIONS = np.exp(1j * math.tau * np.arange(16) / 16)
_LONGEST_LABEL = 24


class Node(NamedTuple):
    name: str
    centre: complex
    radius: float
    entry: complex | None  # for a start state, the direction that its arrow comes from
    accepting: bool


class Arrow(NamedTuple):
    source: int
    target: int
    symbols: tuple[int, ...]
    label: str
    curve: tuple[complex, ...]  # a cubic Bézier curve from rim to rim
    label_at: complex


class Scene(NamedTuple):
    nodes: list[Node]
    arrows: list[Arrow]

    def to_json(self) -> dict[str, Any]:
        def plain(value: Any) -> Any:
            if isinstance(value, complex):
                return [round(value.real, 2), round(value.imag, 2)]
            return [plain(part) for part in value] if isinstance(value, tuple) else value

        return {
            kind: [{key: plain(value) for key, value in item._asdict().items()} for item in items]
            for kind, items in self._asdict().items()
        }


def symbols_by_pair(draft: Draft) -> dict[tuple[int, int], list[int]]:
    pairs: dict[tuple[int, int], list[int]] = {}
    for source, symbol, target in zip(*draft.edges, strict=True):
        pairs.setdefault((source, target), []).append(symbol)
    return pairs


def short_label(symbols: list[str]) -> str:
    """The label as drawn: runs of five or more characters as ranges, and the rest cut off if still long."""
    runs: list[list[str]] = []
    for symbol in symbols:
        follows = runs and len(symbol) == len(runs[-1][-1]) == 1 and ord(symbol) == ord(runs[-1][-1]) + 1
        runs.append([*runs.pop(), symbol] if follows else [symbol])
    text = ",".join(f"{run[0]}–{run[-1]}" if len(run) > 4 else write_label(run) for run in runs)
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"


def build_scene(
    draft: Draft,
    positions: Mapping[str, Point] | None = None,
    labels: Mapping[tuple[int, int], str] | None = None,
) -> Scene:
    """`labels`, by pair of state numbers, replaces the symbols written on the arrows."""
    placed = positions_of(draft) if positions is None else positions
    router = _Router([complex(*placed[state]) for state in draft.states], draft.states)
    names, pairs = (*draft.alphabet, EPSILON), symbols_by_pair(draft)
    # Short arrows choose first, since they have the least room; loops take what is left.
    order = sorted(pairs, key=lambda pair: router.distance(*pair) or math.inf)
    curves = {(i, j): router.arc(i, j, (j, i) in pairs) for i, j in order if i != j}
    entries = {state: router.entry(draft.state_index[state]) for state in draft.initial}
    curves |= {(i, j): router.loop(i) for i, j in order if i == j}
    arrows, is_dense = [], len(pairs) > 2.5 * len(draft.states) + 3
    for pair, symbols in pairs.items():
        label = labels[pair] if labels else short_label([names[symbol] for symbol in symbols])
        spot = router.label(curves[pair], len(label), pair[0] == pair[1], is_dense)
        arrows.append(Arrow(*pair, tuple(symbols), label, curves[pair], spot))
    nodes = [
        Node(name, complex(centre), float(radius), entries.get(name), name in draft.accepting)
        for name, centre, radius in zip(draft.states, router.centres, router.radii, strict=True)
    ]
    return Scene(nodes, arrows)


def _unit(vector: Any) -> Any:
    return np.exp(1j * np.angle(vector))


def _along(curve: Any, t: NDArray[np.float64]) -> _Points:
    a, b, c, d = curve
    return np.asarray((1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t**2 * c + t**3 * d)


class _Router:
    """Greedy: each new mark takes the candidate place that least crowds what is already there."""

    def __init__(self, centres: list[complex], names: tuple[str, ...]) -> None:
        self.centres = np.array(centres, complex)
        gaps = np.abs(self.centres[:, None] - self.centres) + np.diag(np.full(len(names), np.inf))
        room = 0.42 * gaps.min(1, initial=np.inf)
        self.radii = np.minimum([state_radius(name) for name in names], np.maximum(room, 18))
        self._ink = np.empty(0, complex)
        self._middles = np.empty(0, complex)
        self._labels = np.empty(0, complex)
        self._bends: dict[tuple[int, int], int] = {}

    def distance(self, i: int, j: int) -> float:
        return float(abs(self.centres[i] - self.centres[j]))

    def _on_states(self, points: _Points, margin: float, *ignored: int) -> NDArray[np.float64]:
        depth = np.maximum(0, self.radii + margin - np.abs(points[..., None] - self.centres))
        depth[..., list(ignored)] = 0
        return np.asarray(depth.max(-1))

    @staticmethod
    def _near(points: _Points, others: _Points, reach: float) -> NDArray[np.float64]:
        centre = points.mean()
        others = others[np.abs(others - centre) < np.abs(points - centre).max() + reach]
        return np.asarray(reach - np.abs(points[..., None] - others).min(-1, initial=reach))

    def arc(self, i: int, j: int, has_opposite: bool) -> tuple[complex, ...]:
        start, end = self.centres[i], self.centres[j]
        # Positive bends go to the arrow's own left, so two opposite ones part by the sum of theirs.
        bends = _BENDS[self._bends.get((j, i), 18) + _BENDS >= 36] if has_opposite else _BENDS
        if not len(bends):
            bends = np.array([36 - self._bends[j, i]])
        controls = ((start + end) / 2 - 2j * _unit(end - start) * bends)[:, None]
        first = start + self.radii[i] * _unit(controls - start)
        last = end + self.radii[j] * _unit(controls - end)
        curves = (first, (first + 2 * controls) / 3, (last + 2 * controls) / 3, last)
        points = _along(curves, _SAMPLES)
        middles = points[:, len(_SAMPLES) // 2]
        cost = 8 * self._on_states(points, 14, i, j).max(1) + 3 * self._near(middles, self._middles, 16)
        best = int(np.argmin(cost + np.abs(bends) - 0.1 * (bends > 0)))
        self._bends[i, j] = int(bends[best])
        self._ink = np.append(self._ink, points[best])
        self._middles = np.append(self._middles, middles[best])
        return tuple(complex(part[best, 0]) for part in curves)

    def _free_direction(self, i: int, preferred: complex) -> complex:
        points = self.centres[i] + _DIRECTIONS[:, None] * (self.radii[i] + np.array([12, 32, 52]))
        cost = (2 * self._on_states(points, 16, i) + self._near(points, self._ink, 22)).sum(1)
        cost += 3 * np.abs(_DIRECTIONS - preferred) + 4 * np.abs((_DIRECTIONS**2).imag)
        best = int(np.argmin(cost))
        self._ink = np.append(self._ink, points[best])
        return complex(_DIRECTIONS[best])

    def entry(self, i: int) -> complex:
        return self._free_direction(i, -1)

    def loop(self, i: int) -> tuple[complex, ...]:
        direction, radius = self._free_direction(i, -1j), self.radii[i]
        spokes = ((radius, -0.45), (radius + 50, -0.5), (radius + 50, 0.5), (radius, 0.45))
        return tuple(complex(self.centres[i] + direction * cmath.rect(*spoke)) for spoke in spokes)

    def label(self, curve: tuple[complex, ...], length: int, is_loop: bool, is_dense: bool) -> complex:
        """Beside the curve, outside if there is room. Among many arrows that is unclear, so on it."""
        spots = _LABEL_SPOTS[:1] if is_loop else _LABEL_SPOTS
        on_curve = _along(curve, spots)
        side = 1j * _unit(_along(curve, spots + 0.01) - on_curve)
        bulge = on_curve[0] - (curve[0] + curve[-1]) / 2
        outwards = bulge if abs(bulge) > 1 else -1j
        side *= 1 if (side[0] / outwards).real >= 0 else -1
        half_width = 4.4 * length
        offset = side * (4 + half_width * np.abs(side.real) + 9 * np.abs(side.imag))
        centres = on_curve + offset if is_loop else np.append(on_curve + offset, on_curve - offset)
        if is_dense and not is_loop:
            centres = on_curve
        points = centres[:, None] + np.linspace(-1, 1, 3) * (half_width - 4)
        others = self._ink[~np.isin(self._ink.round(3), _along(curve, _SAMPLES).round(3))]
        cost = 3 * self._on_states(points, 10) + 3 * self._near(points, self._labels, 18)
        best = int(np.argmin((cost + self._near(points, others, 11)).max(1) + 0.7 * np.arange(len(centres))))
        self._labels = np.append(self._labels, points[best])
        return complex(centres[best])
