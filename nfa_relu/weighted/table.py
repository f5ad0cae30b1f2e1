"""A weighted automaton as two tables of text, which may be unfinished or wrong while they are edited."""

from typing import Any, NamedTuple, Self

from nfa_relu.automata.text import EPSILON_SPELLINGS
from nfa_relu.errors import InputError, quote
from nfa_relu.weighted.machine import KINDS, WFA
from nfa_relu.weighted.numbers import write_weight

MOVE_COLUMNS = ("From", "Symbol", "To", "Weight")
STATE_COLUMNS = ("State", "Start", "Stop")


class Tables(NamedTuple):
    kind: str
    moves: list[list[str]]
    states: list[list[str]]
    alphabet: list[str]  # the symbols that the machine had, in order
    unused: list[str]  # those of them that no move read, which no row could keep
    positions: dict[str, Any]

    @classmethod
    def of(cls, machine: WFA) -> Self:
        read = {symbol for _, symbol, _ in machine.moves}
        return cls(
            machine.kind,
            [[*move, str(write_weight(weight))] for move, weight in machine.moves.items()],
            [
                [
                    state,
                    *(
                        str(write_weight(p[state])) if state in p else ""
                        for p in (machine.initial, machine.final)
                    ),
                ]
                for state in machine.states
            ],
            list(machine.alphabet),
            [symbol for symbol in machine.alphabet if symbol not in read],
            dict(machine.support.positions),
        )

    def machine(self) -> WFA:
        """Empty rows are skipped, and a state that only the moves name is added."""
        listed = _filled(self.states, STATE_COLUMNS[:1], "states", ())
        moves = _filled(self.moves, MOVE_COLUMNS, "moves", self.alphabet)
        states = [row[0] for row in listed]
        known = set(states)
        states += dict.fromkeys(name for row in moves for name in (row[0], row[2]) if name not in known)
        symbols = dict.fromkeys([*(row[1] for row in moves), *self.unused])
        if silent := EPSILON_SPELLINGS.intersection(symbols).difference(self.alphabet):
            raise InputError(f"A weighted automaton has no ε-moves, so {quote(min(silent))} is not a symbol.")
        start, stop = ({row[0]: row[column] for row in listed if row[column]} for column in (1, 2))
        alphabet = dict.fromkeys([*(symbol for symbol in self.alphabet if symbol in symbols), *symbols])
        positions = self.positions if self.positions.keys() == set(states) else None
        return KINDS[self.kind](states, alphabet, moves, start, stop, positions)


def _filled(rows: list[list[str]], needed: tuple[str, ...], what: str, verbatim: Any) -> list[list[str]]:
    filled = []
    for number, row in enumerate(rows, 1):
        cells = [cell if cell in verbatim else cell.strip() for cell in row]
        if any(cells):
            if missing := [column for column, cell in zip(needed, cells, strict=False) if not cell]:
                raise InputError(f"Row {number} of the {what} has no “{missing[0]}” yet.")
            filled.append(cells)
    return filled
