"""Batch acceptance by remembering activation patterns, on the host.

The patterns that the network can reach are the states of the subset DFA. Each (pattern, symbol) is
worked out once, when a word first needs it; after that a step is one look-up. That wins where patterns
recur: small automata, large DFAs, words that die early, one very long word. Where they do not, the
table says so early, and `packed` takes over.
"""

from functools import reduce

import numpy as np
from numpy.typing import NDArray

from nfa_relu.automata.subsets import Subset
from nfa_relu.network.tape import Tape
from nfa_relu.network.wiring import Ints, Wiring

_DEAD, _UNKNOWN = 0, -1
_FEW_WORDS = 64  # below this a Python loop beats an array operation
_SMALL_TABLE, _MAX_CELLS = 2**13, 2**25
_MAX_MEMBERS = 2**21  # states in all remembered patterns, plus a fixed charge for each pattern
_STRETCH = 4096  # symbols of one word between two looks at the budget
_HEAD_START = 0.15  # new patterns come early, so this share of the budget may be spent in advance
_STEPS_ALIKE = 4  # a step that is new for most words is followed by others like it
_MISS_SECONDS, _MEMBER_SECONDS = 2.5e-6, 100e-9


class TooManyPatternsError(Exception):
    pass


class PatternTable:
    """`next[row + symbol]` is the next pattern's row. Pattern 0 is empty, and pattern i + 1 is {i}."""

    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring
        self._width = width = wiring.symbols + 1  # the last column is for unknown symbols
        self._first_larger = wiring.states + 1
        if self._first_larger * width > _MAX_CELLS:
            raise TooManyPatternsError
        self._larger: list[Subset] = []
        self._rows: dict[Subset, int] = {}
        self._members = 0
        self._spent = 0.0

        # A lone state with one move, to a state without ε-moves, needs no working out.
        cells = wiring.cells + width
        self._next = np.zeros(self._first_larger * width, np.int64)
        rows = (wiring.target + 1) * width
        self._next[cells] = rows
        self._next[cells[self._next[cells] != rows]] = _UNKNOWN
        if wiring.is_epsilon.any():
            self._next[cells[np.isin(wiring.target, wiring.source[wiring.is_epsilon])]] = _UNKNOWN
            self._next[wiring.symbols :: width] = _DEAD
        self._accepts = np.zeros(self._first_larger, np.bool_)
        self._accepts[wiring.accepting + 1] = True
        self._start = self._row(wiring.moves.start)

    def accepts(self, tape: Tape, budget_seconds: float) -> NDArray[np.bool_]:
        """Raises `TooManyPatternsError` once it is on course to cost more than the budget."""
        self._spent = 0.0
        if self._width << self._wiring.states <= _SMALL_TABLE:
            budget_seconds *= 10  # so few patterns exist that they are sure to recur
        rate = budget_seconds / max(1, int(tape.lengths.sum()))
        allowed = budget_seconds * _HEAD_START
        words = np.argsort(tape.lengths)
        _, starts, lengths = tape.select(words)
        rows = np.full(len(words), self._start)
        last_rows = np.zeros(len(words), np.int64)
        step = 0
        while len(words) > _FEW_WORDS:
            if lengths[0] == step:
                ended = int(lengths.searchsorted(step, "right"))
                last_rows[words[:ended]] = rows[:ended]
                words, starts, lengths, rows = words[ended:], starts[ended:], lengths[ended:], rows[ended:]
                continue
            cells = rows + tape.symbols[step:].take(starts, mode="wrap")
            rows = self._next.take(cells, mode="wrap")
            allowed += rate * len(words)
            if rows.min() == _UNKNOWN:
                self._fill(np.unique(cells[rows == _UNKNOWN]), len(words), allowed)
                rows = self._next.take(cells)
            step += 1
            if step % 8 == 4 and np.count_nonzero(rows) < 0.8 * len(rows):
                alive = np.flatnonzero(rows)
                words, starts, lengths, rows = words[alive], starts[alive], lengths[alive], rows[alive]
        verdicts = self._accepts[last_rows // self._width]
        for word, start, length, row in np.stack([words, starts, lengths, rows], 1).tolist():
            verdicts[word] = self._walk(row, tape.symbols[start + step : start + length], allowed, rate)
            allowed += rate * (length - step)
        return verdicts

    def _fill(self, cells: Ints, words: int, allowed: float) -> None:
        steps = _STEPS_ALIKE if 2 * len(cells) > words else 1
        if self._spent + steps * len(cells) * _MISS_SECONDS > allowed:
            raise TooManyPatternsError
        for cell in cells.tolist():
            if self._spent > allowed or self._is_full():
                raise TooManyPatternsError
            self._work_out(cell)

    def _walk(self, row: int, symbols: NDArray[np.integer], allowed: float, rate: float) -> bool:
        """The verdict on the rest of one word. With the table full, it goes on without remembering."""
        if (symbols == self._wiring.symbols).any():
            return False
        pattern: Subset | None = None
        for at in range(0, len(symbols), _STRETCH):
            if self._spent > allowed + rate * at:
                raise TooManyPatternsError
            stretch = iter(symbols[at : at + _STRETCH].tolist())
            if pattern is None:
                table = self._next.data
                for symbol in stretch:
                    cell = row + symbol
                    if (row := table[cell]) == _UNKNOWN:
                        if self._is_full():
                            pattern = self._step(self._pattern(cell // self._width), symbol)
                            break
                        row = self._work_out(cell)
                        table = self._next.data
            if pattern is not None:
                pattern = reduce(self._wiring.moves.step, stretch, pattern)
                self._spent += _STRETCH * _MEMBER_SECONDS / 2 * len(pattern)
        if pattern is None:
            return bool(self._accepts[row // self._width])
        return self._wiring.moves.is_accepting(pattern)

    def _is_full(self) -> bool:
        cells = (self._first_larger + len(self._larger)) * self._width
        return self._members > _MAX_MEMBERS or cells > _MAX_CELLS

    def _pattern(self, number: int) -> Subset:
        if number < self._first_larger:
            return frozenset([number - 1])
        return self._larger[number - self._first_larger]

    def _step(self, pattern: Subset, symbol: int) -> Subset:
        if symbol == self._wiring.symbols:
            return frozenset()
        following = self._wiring.moves.step(pattern, symbol)
        self._spent += _MISS_SECONDS + _MEMBER_SECONDS * max(len(pattern), len(following))
        return following

    def _work_out(self, cell: int) -> int:
        number, symbol = divmod(cell, self._width)
        row = self._row(self._step(self._pattern(number), symbol))
        self._next[cell] = row
        return row

    def _row(self, pattern: Subset) -> int:
        if len(pattern) < 2:
            return (min(pattern, default=-1) + 1) * self._width
        number = self._first_larger + len(self._larger)
        row = self._rows.setdefault(pattern, number * self._width)
        if row == number * self._width:
            if number == len(self._accepts):
                added = max(64, len(self._larger))
                self._next = np.append(self._next, np.full(added * self._width, _UNKNOWN))
                self._accepts = np.append(self._accepts, np.zeros(added, np.bool_))
            self._larger.append(pattern)
            self._members += len(pattern) + 16
            self._accepts[number] = self._wiring.moves.is_accepting(pattern)
        return row
