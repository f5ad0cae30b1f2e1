"""The DOT language, by Graphviz's published grammar, as nodes and edges with their attributes.

Graphviz's own parser is the judge in the tests but is not let near a user's file: it prints its errors
instead of raising them, and holds the interpreter for seconds on a few thousand attribute names.
"""

import re
from collections.abc import Collection
from itertools import pairwise

from nfa_relu.automata.nfa import MAX_STATES, MAX_TRANSITIONS
from nfa_relu.errors import InputError, check_limit, quote
from nfa_relu.formats.builder import MAX_DEPTH

Attributes = dict[str, str]

_TOKEN = re.compile(
    r"""(?:[ \t\r\n\xa0]++ | (?://|\#)[^\r\n]*+ | /\*.*?(?:\*/|\Z))*+
    (?: (?P<bare> -?(?:\.[0-9]++|[0-9]++\.[0-9]*+) | (?:-(?=[0-9]))?[\w\x80-\U0010ffff]++ )
      | "(?P<quoted> (?:[^"\\]++|\\.)*+ )"
      | <(?P<html> (?:[^<>]++|<(?:[^<>]++|<[^<>]*+>)*+>)*+ )>
      | (?P<sign> ->|--|.|\Z ) )""",
    re.VERBOSE | re.DOTALL,
)
_KEYWORDS = frozenset({"strict", "graph", "digraph", "subgraph", "node", "edge"})
_NAME, _END = "a name", ""


class Html(str):
    """A value that was written between angle brackets."""


class Graph:
    """A parsed file. Only the attributes in `wanted` are kept."""

    def __init__(self, text: str, wanted: Collection[str]) -> None:
        self.nodes: dict[str, Attributes] = {}
        self.edges: list[tuple[str, str, Attributes]] = []
        self.attributes: Attributes = {}
        self._text, self._wanted, self._tokens = text, wanted, _TOKEN.finditer(text)
        self._kind = self._value = ""
        if "}" not in text[-100_000:]:  # spares parsing a large file to learn that it was cut short
            raise InputError("The DOT file is damaged or cut short: its closing '}' is missing.")
        self._advance()
        self.strict = self._take("strict")
        self.directed = not self._take("graph")
        if self.directed:
            self._expect("digraph")
        self._take(_NAME)
        self._block({"node": {}, "edge": {}, "graph": self.attributes}, 0)
        self._take(";")
        if self._kind in ("strict", "digraph", "graph"):
            raise InputError("The DOT file holds more than one graph; save each in a file of its own.")
        if self._kind != _END:
            raise self._error("the end of the file")

    def _advance(self) -> str:
        """Move to the next token, and return the value of the one passed."""
        passed = self._value
        self._token = token = next(self._tokens)
        group = token.lastgroup or "sign"
        self._kind, self._value = _NAME, token[group]
        if group == "sign" or (group == "bare" and self._value.lower() in _KEYWORDS):
            self._kind = self._value.lower()
        elif group == "html":
            self._value = Html(self._value)
        elif "\\" in self._value:
            self._value = re.sub(r'\\(?:(")|\r\n?|\n)|(\\\\)', r"\1\2", self._value)
        return passed

    def _take(self, kind: str) -> bool:
        found = self._kind == kind
        if found:
            self._advance()
        return found

    def _expect(self, kind: str) -> str:
        if self._kind != kind:
            raise self._error(kind if kind == _NAME else quote(kind))
        return self._advance()

    def _error(self, expected: str) -> InputError:
        line = self._text.count("\n", 0, self._token.end()) + 1
        found = {_END: "the file ends", '"': "a quotation is never closed"}.get(
            self._kind, f"found {quote(self._value)}"
        )
        return InputError(f"The DOT syntax is wrong at line {line}: expected {expected}, but {found}.")

    def _name(self) -> str:
        parts = [self._expect(_NAME)]
        while self._take("+"):
            parts.append(self._expect(_NAME))
        return parts[0] if len(parts) == 1 else "".join(parts)

    def _block(self, defaults: dict[str, Attributes], depth: int) -> dict[str, None]:
        """`{ statements }`. Returns the nodes that they mention."""
        check_limit(depth, MAX_DEPTH, "levels of nesting in the DOT file")
        self._expect("{")
        members: dict[str, None] = {}
        while not self._take("}"):
            if self._kind in defaults:
                kind = self._advance().lower()
                defaults[kind].update(self._attribute_lists())
            elif self._kind != ";":
                self._statement(defaults, depth, members)
            self._take(";")
        return members

    def _statement(self, defaults: dict[str, Attributes], depth: int, members: dict[str, None]) -> None:
        first = self._name() if self._kind == _NAME else None
        if first is not None and self._take("="):
            defaults["graph"][first] = self._name()
            return
        groups = [self._group(first, defaults, depth)]
        while self._take("->" if self.directed else "--"):
            groups.append(self._group(None, defaults, depth))
        attributes = self._attribute_lists()
        for group in groups:
            members.update(group)
        if len(groups) == 1 and first is not None:
            for node in groups[0]:
                self.nodes[node].update(attributes)
        attributes = defaults["edge"] | attributes
        for tails, heads in pairwise(groups):
            check_limit(len(self.edges) + len(tails) * len(heads), MAX_TRANSITIONS, "transitions")
            self.edges += [(tail, head, attributes) for tail in tails for head in heads]

    def _group(self, first: str | None, defaults: dict[str, Attributes], depth: int) -> dict[str, None]:
        """A subgraph, or nodes parted by commas, the first of which may have been read already."""
        if first is None and self._kind in ("subgraph", "{"):
            if self._take("subgraph"):
                self._take(_NAME)
            inner = {"node": dict(defaults["node"]), "edge": dict(defaults["edge"]), "graph": {}}
            return self._block(inner, depth + 1)
        group: dict[str, None] = {}
        while not group or self._take(","):
            node = self._name() if first is None or group else first
            group[node] = None
            if node not in self.nodes:
                self.nodes[node] = dict(defaults["node"])
                check_limit(len(self.nodes), MAX_STATES, "nodes")
            while self._take(":"):  # a port
                self._name()
        return group

    def _attribute_lists(self) -> Attributes:
        attributes = {}
        while self._take("["):
            while not self._take("]"):
                key = self._name()
                self._expect("=")
                value = self._name()
                if key in self._wanted:
                    attributes[key] = value
                if self._kind in (",", ";"):
                    self._advance()
        return attributes
