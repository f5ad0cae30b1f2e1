"""Do two automata accept the same words? Decided exactly, or not at all."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from nfa_relu.automata.nfa import NFA
from nfa_relu.automata.subsets import Subset
from nfa_relu.errors import InputError, quote

DEFAULT_BUDGET = 10_000_000
_STEP_COST = 10  # a step on two small subsets takes about as long as ten active states do

Verdict = Literal["equal", "different", "undecided"]
_Pair = tuple[Subset, Subset]


@dataclass(frozen=True)
class Comparison:
    """`only_first` is a shortest word that only the first automaton accepts, and the other way round.

    With `complete` false the budget ran out, so None means "not found" rather than "there is none".
    """

    verdict: Verdict
    only_first: tuple[str, ...] | None = None
    only_second: tuple[str, ...] | None = None
    complete: bool = True

    @property
    def counterexample(self) -> tuple[str, ...] | None:
        """A shortest word on which the two differ."""
        words = [word for word in (self.only_first, self.only_second) if word is not None]
        return min(words, key=len, default=None)


class _OutOfBudgetError(Exception):
    pass


class _Product:
    """Both automata stepped together over the symbols of either, paying for each step."""

    def __init__(self, first: NFA, second: NFA, budget: int) -> None:
        self.alphabet = tuple(dict.fromkeys(first.alphabet + second.alphabet))
        self.start = (first.moves.start, second.moves.start)
        self.accepts = (first.moves.is_accepting, second.moves.is_accepting)
        self._successors = (self._stepper(first), self._stepper(second))
        self._budget = budget

    def _stepper(self, nfa: NFA) -> Callable[[Subset], list[Subset]]:
        step, numbers = nfa.moves.step, [nfa.symbol_index.get(symbol) for symbol in self.alphabet]
        return lambda active: [frozenset() if a is None else step(active, a) for a in numbers]

    def successors(self, left: Subset, right: Subset) -> "zip[_Pair]":
        lefts, rights = self._successors[0](left), self._successors[1](right)
        self._budget -= _STEP_COST * len(lefts) + sum(map(len, lefts)) + sum(map(len, rights))
        if self._budget < 0:
            raise _OutOfBudgetError
        return zip(lefts, rights, strict=True)


def compare(first: NFA, second: NFA, budget: int = DEFAULT_BUDGET) -> Comparison:
    """Compare two languages. `budget` bounds the states visited, and with them time and memory."""
    for automaton in (first, second):
        if not isinstance(automaton, NFA):
            raise InputError(f"compare takes two NFAs, not {quote(automaton)}.")
    try:
        if first == second or _same_language(_Product(first, second, budget)):
            return Comparison("equal")
    except _OutOfBudgetError:
        return Comparison("undecided", complete=False)
    return _shortest_differences(_Product(first, second, budget))


def _same_language(product: _Product) -> bool:
    """Hopcroft and Karp's test: merge the subsets that must agree, so that few pairs are visited."""
    first_accepts, second_accepts = product.accepts
    left_class: dict[Subset, int] = {}
    right_class: dict[Subset, int] = {}
    parent: list[int] = []

    def root(classes: dict[Subset, int], subset: Subset) -> int:
        node = classes.setdefault(subset, len(parent))
        if node == len(parent):
            parent.append(node)
        while parent[node] != node:
            parent[node] = node = parent[parent[node]]
        return node

    queue = [product.start]
    for left, right in queue:
        left_root, right_root = root(left_class, left), root(right_class, right)
        if left_root != right_root:
            if first_accepts(left) != second_accepts(right):
                return False
            parent[right_root] = left_root
            queue.extend(product.successors(left, right))
    return True


def _shortest_differences(product: _Product) -> Comparison:
    """Breadth first over pairs of subsets, for two languages that are known to differ."""
    first_accepts, second_accepts = product.accepts
    came_from: dict[_Pair, tuple[_Pair, str] | None] = {product.start: None}
    words: dict[bool, tuple[str, ...]] = {}  # keyed by whether it is the first that accepts
    queue, complete = [product.start], True
    for pair in queue:
        left, right = pair
        in_first = first_accepts(left)
        if in_first != second_accepts(right) and in_first not in words:
            words[in_first] = _word_to(pair, came_from)
            if len(words) == 2:
                complete = True
                break
        # Past the budget the pairs already queued are still looked at, but nothing is added.
        if complete and ((left and True not in words) or (right and False not in words)):
            try:
                for symbol, following in zip(product.alphabet, product.successors(*pair), strict=True):
                    if following not in came_from:
                        came_from[following] = (pair, symbol)
                        queue.append(following)
            except _OutOfBudgetError:
                complete = False
    return Comparison("different" if words else "undecided", words.get(True), words.get(False), complete)


def _word_to(pair: _Pair, came_from: dict[_Pair, tuple[_Pair, str] | None]) -> tuple[str, ...]:
    symbols = []
    while (link := came_from[pair]) is not None:
        pair, symbol = link
        symbols.append(symbol)
    return tuple(reversed(symbols))
