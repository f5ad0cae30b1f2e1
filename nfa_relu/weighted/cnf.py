"""Formulas in conjunctive normal form, typed or in DIMACS files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from nfa_relu.errors import InputError, check_limit, quote

MAX_VARIABLES = 200
MAX_SIZE = 50_000  # variables × clauses
MAX_CHARACTERS = 2_000_000

_HEADER = re.compile(r"^[ \t]*p[ \t]+cnf\b(.*)$", re.IGNORECASE | re.MULTILINE)
_COMMENT = re.compile(r"^[ \t]*[c#].*$", re.IGNORECASE | re.MULTILINE)
_INTEGER = re.compile(r"[-+]?[0-9]{1,9}")
_SIGNS = {
    "|": r"\|\|?|∨|\\/|\+|\bor\b|(?<= )v(?= +[\w~!¬-])",
    "&": r"&&?|∧|/\\|\^|\*|\band\b",
    "~": r"[~!¬−-]|\bnot\b",
}
_LITERAL = re.compile(r"((?:~\s*)*)([^\W\d]\w{0,30})")


@dataclass(frozen=True)
class Formula:
    """In a clause, 3 is the third of `names` and −3 its negation."""

    names: tuple[str, ...]
    clauses: tuple[tuple[int, ...], ...]

    def __post_init__(self) -> None:
        if not self.clauses or not self.names:
            raise InputError(f"The formula has no {'variables' if self.clauses else 'clauses'}.")
        check_limit(len(self.names), MAX_VARIABLES, "variables")
        check_limit(len(self.names) * len(self.clauses), MAX_SIZE, "variables times clauses")
        for number, clause in enumerate(self.clauses, 1):
            if wrong := [literal for literal in clause if not 0 < abs(literal) <= len(self.names)]:
                raise InputError(
                    f"Clause {number} names variable {abs(wrong[0])}, and there are {len(self.names)}."
                )

    def satisfied(self, word: Sequence[str]) -> int:
        """How many clauses hold under an assignment, given as one "0" or "1" a variable."""
        true = {number if bit == "1" else -number for number, bit in enumerate(word, 1)}
        return sum(not true.isdisjoint(clause) for clause in self.clauses)


def read_formula(text: str) -> Formula:
    """DIMACS, or clauses such as `(x1 | ~x2 | x3) & (x2 | x3)`; a new line also parts two clauses."""
    check_limit(len(text), MAX_CHARACTERS, "characters in a formula")
    text = "\n".join(text.splitlines())
    numbers = _COMMENT.sub("", text)
    if _HEADER.search(text) or (numbers.strip() and not re.search(r"[^-+\d\s,;%]", numbers)):
        return _read_dimacs(text)
    return _read_typed(text)


def _numbered(count: int) -> tuple[str, ...]:
    check_limit(count, MAX_VARIABLES, "variables")
    return tuple(f"x{number}" for number in range(1, count + 1))


def _read_dimacs(text: str) -> Formula:
    header = _HEADER.search(text)
    first_line = text.count("\n", 0, header.end()) + 1 if header else 1
    # Whatever stands above the header is a title, and SATLIB's files end at a per cent sign.
    body = _COMMENT.sub("", text[header.end() :] if header else text).partition("%")[0]
    lines = [re.findall(r"[^\s,;]+", line) for line in body.split("\n")]
    for number, line in enumerate(lines, first_line):
        if wrong := next((item for item in line if not _INTEGER.fullmatch(item)), None):
            raise InputError(f"Line {number}: {quote(wrong)} is not a variable's number.")
    rows = [list(map(int, line)) for line in lines if line]
    if all(map(all, rows)):  # no clause ends with 0, so each line is one
        rows = [[*row, 0] for row in rows]
    clauses: list[list[int]] = [[]]
    for literal in (literal for row in rows for literal in row):
        if literal:
            clauses[-1].append(literal)
        else:
            clauses.append([])
    clauses = clauses if clauses[-1] else clauses[:-1]
    variables = max((abs(literal) for clause in clauses for literal in clause), default=0)
    if header:
        if not (sizes := re.fullmatch(r"[\s,;]*([0-9]{1,9})[\s,;]+([0-9]{1,9})[\s,;]*", header[1])):
            raise InputError(f"Line {first_line} must read 'p cnf VARIABLES CLAUSES'.")
        variables, promised = map(int, sizes.groups())
        if len(clauses) == promised + 1 and not clauses[-1]:  # a last 0 on its own
            clauses.pop()
        if len(clauses) != promised:
            raise InputError(f"The header promises {promised:,} clauses, and the file has {len(clauses):,}.")
    return Formula(_numbered(variables), tuple(map(tuple, clauses)))


def _read_typed(text: str) -> Formula:
    for sign, spellings in _SIGNS.items():
        text = re.sub(spellings, sign, text, flags=re.IGNORECASE)
    text = re.sub(r"\([^()]*\)", lambda clause: clause[0].replace("\n", " "), text)
    clauses = []
    for line in text.split("\n"):
        parts = [part.strip() for part in re.sub(r"\)\s*\(", ")&(", line).split("&") if part.strip()]
        clauses += [_typed_clause(part, needs_brackets=len(parts) > 1) for part in parts]
    names = tuple(dict.fromkeys(name for clause in clauses for name, _ in clause))
    if names and all(re.fullmatch(r"[xX][1-9][0-9]*", name) for name in names):
        place = {name: int(name[1:]) for name in names}
        names = _numbered(max(place.values()))
    else:
        names = tuple(sorted(names, key=lambda name: (len(name), name)))
        place = {name: number for number, name in enumerate(names, 1)}
    return Formula(names, tuple(tuple(sign * place[name] for name, sign in clause) for clause in clauses))


def _typed_clause(text: str, needs_brackets: bool) -> list[tuple[str, int]]:
    is_bracketed = text.startswith("(") and text.endswith(")")
    literals = [
        _LITERAL.fullmatch(part.strip()) for part in (text[1:-1] if is_bracketed else text).split("|")
    ]
    if not all(literals) or (needs_brackets and len(literals) > 1 and not is_bracketed):
        raise InputError(
            f"{quote(text)} is not a clause. Write each in brackets, as in (x1 | ~x2 | x3) & (x2 | x3)."
        )
    return [(literal[2], (-1) ** literal[1].count("~")) for literal in literals if literal]
