"""State merging: a second opinion beside gradient descent, and the better one on large DFAs.

The prefix tree is folded red-blue, busiest node first. Labels alone forbid few wrong merges when near
misses are rare, so merges are also weighed by which symbols follow each node in the accepted words.
"""

import math
import time
from functools import lru_cache

from nfa_relu.training.evidence import Evidence, Sketch
from nfa_relu.training.simplify import minimal_dfa

_END = -1
_VETO = -8.0  # log odds at which one pair of nodes rules a merge out
_MOST_STATES = 300


class _Node:
    __slots__ = ("children", "follows", "rejects")

    def __init__(self) -> None:
        self.children: dict[int, _Node] = {}
        self.follows: dict[int, int] = {}  # accepted words through here, by next symbol or _END
        self.rejects = False


_Saved = tuple[_Node, dict[int, _Node], dict[int, int], bool]


def merge_states(evidence: Evidence, most_symbols: int, keep_share: float, deadline: float) -> Sketch | None:
    """A DFA that fits the shortest words, up to `most_symbols` in all; None if time or states run out.

    Nodes that carry over `keep_share` of the accepted words are never merged, which puts the first
    decisions off until there is something to weigh them against.
    """
    root = _prefix_tree(evidence, most_symbols)
    busy = keep_share * sum(root.follows.values())
    red = {root: 0}
    while blue := [(p, a) for p in red for a, node in p.children.items() if node.follows and node not in red]:
        parent, symbol = max(blue, key=lambda edge: sum(edge[0].children[edge[1]].follows.values()))
        node = parent.children[symbol]
        best, highest = None, -math.inf
        for other in red if sum(node.follows.values()) <= busy else ():
            if time.monotonic() > deadline:
                return None
            score, saved = _fold(parent, symbol, other, evidence.symbols)
            for changed, children, follows, rejects in reversed(saved):
                changed.children, changed.follows, changed.rejects = children, follows, rejects
            if score > highest:
                best, highest = other, score
        if best is not None:
            _fold(parent, symbol, best, evidence.symbols)
        elif len(red) == _MOST_STATES:
            return None
        else:
            red[node] = len(red)
    return minimal_dfa(
        Sketch(
            frozenset((red[p], a, red[q]) for p in red for a, q in p.children.items() if q in red),
            frozenset([0]),
            frozenset(number for node, number in red.items() if _END in node.follows),
        ),
        evidence.symbols,
    )


def _prefix_tree(evidence: Evidence, most_symbols: int) -> _Node:
    root = _Node()
    for word, label, repeats in zip(evidence.words, evidence.labels, evidence.repeats, strict=True):
        if (most_symbols := most_symbols - len(word)) < 0:
            break
        node = root
        for symbol in word:
            if label:
                node.follows[symbol] = node.follows.get(symbol, 0) + repeats
            if symbol not in node.children:
                node.children[symbol] = _Node()
            node = node.children[symbol]
        if label:
            node.follows[_END] = repeats
        node.rejects = not label
    return root


def _fold(parent: _Node, symbol: int, target: _Node, symbols: int) -> tuple[float, list[_Saved]]:
    """Lead an edge to `target` and fold its subtree in. Returns the score, and what would undo it."""
    saved = [(parent, parent.children, parent.follows, parent.rejects)]
    pairs = [(target, parent.children[symbol])]
    parent.children = parent.children | {symbol: target}
    score = 0.0
    for kept, folded in pairs:
        ours, theirs = kept.follows, folded.follows
        if (kept.rejects and _END in theirs) or (folded.rejects and _END in ours):
            return -math.inf, saved
        saved.append((kept, kept.children, ours, kept.rejects))
        score += kept.rejects and folded.rejects
        kept.rejects |= folded.rejects
        if theirs:
            kept.follows = both = ours | {a: ours.get(a, 0) + count for a, count in theirs.items()}
            if ours:
                odds = _likelihood(both, symbols) - _likelihood(ours, symbols) - _likelihood(theirs, symbols)
                if odds < _VETO and ours.keys() != theirs.keys():
                    return -math.inf, saved
                score += odds
        for a, child in folded.children.items():
            if a in kept.children:
                pairs.append((kept.children[a], child))
            else:
                kept.children = kept.children | {a: child}
    return score, saved


def _likelihood(follows: dict[int, int], symbols: int) -> float:
    return _log_likelihood(tuple(follows.values()), symbols + 1)


@lru_cache(maxsize=2**16)
def _log_likelihood(counts: tuple[int, ...], choices: int) -> float:
    """Of a node's continuations, if it allows an unknown set of them, with unknown frequencies."""
    seen, total = len(counts), sum(counts)
    terms = [
        math.log(math.comb(allowed, seen)) + math.lgamma(allowed) - math.lgamma(total + allowed)
        for allowed in range(seen, choices + 1)
    ]
    top = max(terms)
    mixture = top + math.log(sum(math.exp(term - top) for term in terms) / choices / math.comb(choices, seen))
    return mixture + sum(math.lgamma(count + 1) for count in counts)
