"""Regular expressions as trees, with errors that say where.

automata-lib's parser is not used: it lets `a{0}` match "a", and cannot say how large a pattern will
grow before it builds it.
"""

import re
import string
from dataclasses import dataclass

from nfa_relu.automata.nfa import MAX_SYMBOLS
from nfa_relu.errors import InputError, check_limit, quote

MAX_PATTERN_LENGTH = 100_000
MAX_NESTING = 100

_BOUNDS = re.compile(r"\{(?=[0-9,])([0-9]{0,9})(,?)([0-9]{0,9})\}")
_POSTFIX: dict[str, tuple[int, int | None]] = {"*": (0, None), "+": (1, None), "?": (0, 1)}
_ESCAPES = {"d": string.digits, "w": string.ascii_letters + string.digits + "_", "t": "\t", "n": "\n"}


@dataclass(frozen=True)
class Symbols:
    """One of `listed` or, when negated, one of the alphabet's other symbols."""

    listed: tuple[str, ...]
    negated: bool = False


@dataclass(frozen=True)
class Chain:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Choice:
    options: tuple["Node", ...]


@dataclass(frozen=True)
class Repeat:
    body: "Node"
    least: int
    most: int | None


Node = Symbols | Chain | Choice | Repeat


class Parser:
    """Recursive descent. After `parse`, `mentioned` holds every symbol that the pattern names."""

    def __init__(self, pattern: str) -> None:
        if not isinstance(pattern, str):
            raise InputError(f"A regular expression must be text, not {quote(pattern)}.")
        check_limit(len(pattern), MAX_PATTERN_LENGTH, "characters in the regular expression")
        self.mentioned: set[str] = set()
        self._text, self._at = pattern, 0
        self._class_symbols = 0

    def parse(self) -> Node:
        tree = self._choice(0)
        if self._peek():
            raise self._error("')' closes nothing", self._at)
        return tree

    def _error(self, problem: str, at: int) -> InputError:
        return InputError(f"In the regular expression, at character {at + 1}: {problem}.")

    def _peek(self) -> str:
        """The next character that is not white space, or "" at the end."""
        while self._text[self._at : self._at + 1].isspace():
            self._at += 1
        return self._text[self._at : self._at + 1]

    def _take(self, expected: str) -> bool:
        found = self._text.startswith(expected, self._at)
        self._at += len(expected) * found
        return found

    def _choice(self, depth: int) -> Node:
        check_limit(depth, MAX_NESTING, "levels of brackets in the regular expression")
        options: list[Node] = []
        while not options or self._take("|") or self._take("∪"):
            parts = []
            while self._peek() not in ("", "|", "∪", ")"):
                parts.append(self._repeated(self._atom(depth)))
            options.append(parts[0] if len(parts) == 1 else Chain(tuple(parts)))
        return options[0] if len(options) == 1 else Choice(tuple(options))

    def _repeated(self, node: Node) -> Node:
        sign, at = self._peek(), self._at
        if sign in _POSTFIX:
            least, most = _POSTFIX[sign]
            self._at += 1
        elif sign == "{":
            if not (bounds := _BOUNDS.match(self._text, at)):
                raise self._error("a repeat is written {2}, {2,} or {2,5}, with at most nine digits", at)
            least = int(bounds[1] or 0)
            most = int(bounds[3]) if bounds[3] else None if bounds[2] else least
            if most is not None and most < least:
                raise self._error(f"the repeat {bounds[0]} runs backwards", at)
            self._at = bounds.end()
        else:
            return node
        if self._peek() in (*_POSTFIX, "{"):
            raise self._error("two repeats in a row; bracket the first, and write | for 'or'", self._at)
        return Repeat(node, least, most)

    def _atom(self, depth: int) -> Node:
        at, sign = self._at, self._text[self._at]
        if sign in _POSTFIX or sign == "{":
            raise self._error(f"'{sign}' has nothing to repeat; \\{sign} is the character itself", at)
        if self._take("("):
            self._take("?:")
            inner = self._choice(depth + 1)
            if not self._take(")"):
                raise self._error("'(' is never closed", at)
            return inner
        if self._take("["):
            return self._character_class(at)
        if sign in "^$" and at != (0 if sign == "^" else len(self._text.rstrip()) - 1):
            raise self._error(f"'{sign}' stands inside the pattern; \\{sign} is the character itself", at)
        if sign in "ελϵ^$∅.":
            self._at += 1
            return Symbols((), negated=sign == ".") if sign in "∅." else Chain(())
        return self._symbols(set(self._characters()))

    def _characters(self) -> str:
        """One character, or those that an escape stands for."""
        at = self._at
        escaped = self._take("\\")
        sign = self._text[self._at : self._at + 1]
        self._at += 1
        if escaped and (not sign or (sign.isascii() and sign.isalnum() and sign not in _ESCAPES)):
            raise self._error(f"'\\{sign}' is not a known escape", at)
        return _ESCAPES.get(sign, sign) if escaped else sign

    def _character_class(self, opened: int) -> Node:
        negated = self._take("^")
        listed: set[str] = set()
        while not self._take("]"):
            if self._at >= len(self._text):
                raise self._error("'[' is never closed", opened)
            at, low = self._at, self._characters()
            members = list(low)
            if self._text[self._at + 1 : self._at + 2] not in ("", "]") and self._take("-"):
                high = self._characters()
                if len(low + high) != 2 or high < low:
                    raise self._error(f"{quote(self._text[at : self._at])} is not a rising range", at)
                check_limit(ord(high) - ord(low) + 1, MAX_SYMBOLS, "symbols in a range")
                members = list(map(chr, range(ord(low), ord(high) + 1)))
            self._class_symbols += len(members)
            check_limit(self._class_symbols, 10 * MAX_PATTERN_LENGTH, "symbols in character classes")
            listed.update(members)
        return self._symbols(listed, negated)

    def _symbols(self, listed: set[str], negated: bool = False) -> Symbols:
        self.mentioned |= listed
        check_limit(len(self.mentioned), MAX_SYMBOLS, "symbols")
        return Symbols(tuple(sorted(listed)), negated)
