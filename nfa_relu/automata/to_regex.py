"""From an automaton to a regular expression that `NFA.from_regex` reads back, by eliminating states.

The state whose removal adds the least text goes first (the heuristic of Delgado and Morais). The result
is tidied as it grows but is not the shortest possible.
"""

import heapq
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from nfa_relu.automata.nfa import NFA
from nfa_relu.automata.regex_syntax import MAX_PATTERN_LENGTH
from nfa_relu.automata.transform import minimise
from nfa_relu.errors import InputError, quote

_SPECIAL = frozenset("\\|∪*+?(){}[].^$ελϵ∅")
_MOST_STATES_TO_MINIMISE = 12  # so that the subset DFA stays small
_START, _END = -1, -2


class _Term(NamedTuple):
    """An expression as text, with its `options` if it is a choice or its `parts` if it is a chain."""

    text: str
    options: tuple["_Term", ...] = ()
    parts: tuple["_Term", ...] = ()
    starred: "_Term | None" = None


_EMPTY_WORD = _Term("ε")


def to_regex(nfa: NFA) -> str:
    """The shorter of the expressions for `nfa` and, if it is small, for its minimal DFA."""
    if long := sorted({symbol for _, symbol, _ in nfa.transitions if len(symbol) > 1}):
        raise InputError(
            f"A regular expression has symbols of one character, and {quote(long[0])} is longer."
        )
    patterns = []
    for automaton in [nfa, minimise(nfa)] if len(nfa.states) <= _MOST_STATES_TO_MINIMISE else [nfa]:
        with suppress(_TooLongError):
            patterns.append(_eliminate(automaton))
    if not patterns:
        raise InputError(f"The regular expression would be longer than {MAX_PATTERN_LENGTH:,} characters.")
    pattern = min(patterns, key=len)
    try:
        NFA.from_regex(pattern)
    except InputError as error:
        raise InputError(f"The regular expression would be too large to read back. {error}") from None
    return pattern


class _TooLongError(Exception):
    pass


def _eliminate(nfa: NFA) -> str:
    out: dict[int, dict[int, _Term]] = defaultdict(dict)
    into: dict[int, dict[int, _Term]] = defaultdict(dict)
    size = 0

    def connect(source: int, term: _Term, target: int) -> None:
        nonlocal size
        old = out[source].get(target)
        out[source][target] = into[target][source] = new = _choice(old, term) if old else term
        size += len(new.text) - len(old.text if old else "")
        if len(new.text) > MAX_PATTERN_LENGTH or size > 3 * MAX_PATTERN_LENGTH:
            raise _TooLongError

    def cost(state: int) -> int:
        before, after = ([len(t.text) for s, t in side[state].items() if s != state] for side in (into, out))
        loop = len(out[state][state].text) if state in out[state] else 0
        growth = sum(before) * (len(after) - 1) + sum(after) * (len(before) - 1)
        return growth + loop * (len(before) * len(after) - 1)

    symbols = [*map(_symbol, nfa.alphabet), _EMPTY_WORD]
    for source, symbol, target in _useful_edges(nfa):
        connect(source, symbols[symbol], target)
    # Equal costs go to the shorter text, so that a long chain is joined in halves, not letter by letter.
    queue = [(cost(state), 0, state) for state in list(out) if state != _START]
    heapq.heapify(queue)
    while queue:
        *expected, state = heapq.heappop(queue)
        current = [cost(state), sum(len(term.text) for term in into[state].values())]
        if current > expected:
            heapq.heappush(queue, (current[0], current[1], state))
            continue
        loop = out[state].pop(state, _EMPTY_WORD)
        into[state].pop(state, None)
        before, after, repeat = into.pop(state), out.pop(state), _star(loop)
        size -= sum(len(out[source].pop(state).text) for source in before)
        size -= sum(len(into[target].pop(state).text) for target in after)
        for source, first in before.items():
            for target, last in after.items():
                connect(source, _chain(first, repeat, last), target)
    return out[_START][_END].text if _END in out[_START] else "∅"


def _useful_edges(nfa: NFA) -> list[tuple[int, int, int]]:
    """The moves on some path from start to acceptance, with ε-moves from one new start and to one new end."""
    import networkx as nx

    edges = list(zip(*nfa.edges, strict=True))
    edges += [(_START, len(nfa.alphabet), nfa.state_index[state]) for state in nfa.initial]
    edges += [(nfa.state_index[state], len(nfa.alphabet), _END) for state in nfa.accepting]
    graph = nx.DiGraph((source, target) for source, _, target in edges)
    graph.add_node(_END)
    useful = nx.descendants(graph, _START) & nx.ancestors(graph, _END) | {_START, _END}
    return [edge for edge in edges if edge[0] in useful and edge[2] in useful]


def _symbol(sign: str) -> _Term:
    escapes = {"\t": "\\t", "\n": "\\n", " ": "[ ]"}
    return _Term(escapes.get(sign) or ("\\" + sign if sign in _SPECIAL or sign.isspace() else sign))


def _parts(term: _Term) -> tuple[_Term, ...]:
    return term.parts or (() if term == _EMPTY_WORD else (term,))


def _operand(term: _Term) -> str:
    return f"({term.text})" if term.options or term.parts else term.text


def _chain(*terms: _Term) -> _Term:
    parts: list[_Term] = []
    for term in terms:
        for part in _parts(term):
            if not (part.starred and parts and parts[-1].text == part.text):  # a*a* is a*
                parts.append(part)
    if len(parts) < 2:
        return parts[0] if parts else _EMPTY_WORD
    return _Term("".join(map(_operand, parts)), parts=tuple(parts))


def _choice(*terms: _Term) -> _Term:
    options = {option.text: option for term in terms for option in term.options or [term]}
    for option in list(options.values()):
        if _EMPTY_WORD.text in options and (star := _as_star(option)):  # ε|aa* is a*
            del options[_EMPTY_WORD.text], options[option.text]
            options[star.text] = star
    if len(options) == 1:
        return options.popitem()[1]
    return _Term("|".join(options), options=tuple(options.values()))


def _as_star(term: _Term) -> _Term | None:
    """`x*` if `term` is `x*`, `xx*` or `x*x`."""
    parts = _parts(term)
    for star, rest in ((parts[-1], parts[:-1]), (parts[0], parts[1:])) if parts else ():
        if star.starred and (not rest or _chain(*rest).text == star.starred.text):
            return star
    return None


def _star(term: _Term) -> _Term:
    options = [option.starred or option for option in term.options or [term] if option != _EMPTY_WORD]
    if not options:
        return _EMPTY_WORD
    body = _choice(*options)
    return _Term(_operand(body) + "*", starred=body)
