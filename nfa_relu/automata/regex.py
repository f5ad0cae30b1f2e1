"""From a regular expression to a small NFA: `(a|b)*abb` gives the four states a textbook would draw."""

import re
from collections import Counter
from collections.abc import Iterable

from nfa_relu.automata.nfa import EPSILON, NFA
from nfa_relu.automata.regex_syntax import Chain, Choice, Node, Parser, Repeat, Symbols
from nfa_relu.errors import InputError, check_limit

MAX_EXPANDED_SIZE = 100_000

_START, _END = 0, 1
_Edge = tuple[int, str, int]


def compile_regex(pattern: str, alphabet: Iterable[str] = ()) -> NFA:
    parser = Parser(pattern)
    tree = parser.parse()
    builder = _Builder(sorted(parser.mentioned.union(alphabet)))
    check_limit(builder.size(tree), MAX_EXPANDED_SIZE, "moves once the repeats are written out")
    builder.connect(tree, _START, _END)
    edges, merged = _contract(builder.edges, builder.states)
    used = [merged[_START], *(state for i, _, j in edges for state in (i, j)), merged[_END]]
    name = {state: f"q{number}" for number, state in enumerate(dict.fromkeys(used))}
    return NFA(
        states=name.values(),
        alphabet=builder.alphabet,
        transitions=[(name[i], symbol, name[j]) for i, symbol, j in edges],
        initial=[name[merged[_START]]],
        accepting=[name[merged[_END]]],
    )


def reading_notes(pattern: str) -> list[str]:
    """Many textbooks write "or" as +, which here, as in programming languages, is a repeat."""
    could_be_or = "|" not in pattern and re.search(r"(?<![\\\[])\+\s*[\w(]", pattern)
    return ["+ was read as 'one or more'. For 'or', write |."] if could_be_or else []


class _Builder:
    def __init__(self, alphabet: list[str]) -> None:
        self.alphabet = alphabet
        self.edges: list[_Edge] = []
        self.states = 2

    def size(self, node: Node) -> int:
        match node:
            case Symbols(listed, negated):
                return max(1, len(self.alphabet) if negated else len(listed))
            case Chain(children) | Choice(children):
                return max(1, sum(map(self.size, children)))
            case Repeat(body, least, most):
                return 1 + self.size(body) * max(1, least, most or 0)

    def _new_state(self) -> int:
        self.states += 1
        return self.states - 1

    def connect(self, node: Node, source: int, target: int) -> None:
        """Add paths that spell `node`. None of them enters `source` or leaves `target`."""
        match node:
            case Symbols(listed, negated):
                symbols = sorted(set(self.alphabet).difference(listed)) if negated else listed
                if negated and not symbols:
                    raise InputError(
                        "'.' and [^…] choose among the symbols that the regular expression names, "
                        "and none is left; list the symbols instead, as in [abc]."
                    )
                self.edges += [(source, symbol, target) for symbol in symbols]
            case Choice(options):
                for option in options:
                    self.connect(option, source, target)
            case Chain(()):
                self.edges.append((source, EPSILON, target))
            case Chain(parts):
                for part in parts[:-1]:
                    source = self._follow(part, source)
                self.connect(parts[-1], source, target)
            case Repeat(body, least, None):
                for _ in range(least - 1):
                    source = self._follow(body, source)
                loop = self._new_state()
                self.edges.append((source, EPSILON, loop))
                end = self._follow(body, loop)
                self.edges += [(end, EPSILON, loop), (end if least else loop, EPSILON, target)]
            case Repeat(body, least, int(most)):
                for count in range(most):
                    if count >= least:
                        self.edges.append((source, EPSILON, target))
                    source = self._follow(body, source)
                self.edges.append((source, EPSILON, target))

    def _follow(self, node: Node, source: int) -> int:
        target = self._new_state()
        self.connect(node, source, target)
        return target


def _contract(edges: list[_Edge], states: int) -> tuple[list[_Edge], list[int]]:
    """Merge the ends of each ε-move that is the only way out of its source or into its target."""
    ways_out = Counter([_END, *(i for i, _, _ in edges)])
    ways_in = Counter([_START, *(j for _, _, j in edges)])
    parent = list(range(states))

    def root(state: int) -> int:
        while parent[state] != state:
            parent[state] = state = parent[parent[state]]
        return state

    for source, symbol, target in edges:
        i, j = root(source), root(target)
        if symbol == EPSILON and i != j and (ways_out[i] == 1 or ways_in[j] == 1):
            parent[j] = i
            ways_out[i] += ways_out[j] - 1
            ways_in[i] += ways_in[j] - 1
    merged = [root(state) for state in range(states)]
    kept = [(merged[i], a, merged[j]) for i, a, j in edges if a != EPSILON or merged[i] != merged[j]]
    return kept, merged
