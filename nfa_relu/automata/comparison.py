"""Do two automata accept the same words? Decided exactly, or not at all.

Two exact searches take turns, since each is quick where the other is slow. Hopcroft and Karp's test is
linear in the size of the subset DFAs. The search in `inclusion` often avoids building those DFAs at all,
and is the one that finds the shortest words.
"""

from collections import deque
from collections.abc import Callable, Generator
from functools import partial
from itertools import count
from typing import Any, Literal, NamedTuple

from nfa_relu.automata.inclusion import STEP_COST, word_only_in
from nfa_relu.automata.nfa import NFA
from nfa_relu.automata.subset_dfa import fits_a_mask, subset_dfa
from nfa_relu.errors import InputError, quote

DEFAULT_BUDGET = 10_000_000
_TURN = 2_000
# After so many even turns, the share of the search for words dwindles. Simulation makes it worth more.
_EVEN_TURNS, _EVEN_TURNS_WITH_SIMULATION = 0.5, 8
_LEAST_SHARE = 0.015

Verdict = Literal["equal", "different", "undecided"]
_Word = tuple[str, ...]


class Words(NamedTuple):
    only_first: _Word | None = None
    only_second: _Word | None = None
    complete: bool = True


class Comparison:
    """`only_first` is a shortest word that only the first automaton accepts, and the other way round.

    With `complete` false the budget ran out, so None means "not found" rather than "there is none".
    The words are sought when first read: to show that one way has none can take far longer than the verdict.
    """

    def __init__(self, verdict: Verdict, words: Words | Callable[[], Words] = Words) -> None:
        self.verdict, self._words = verdict, words

    @property
    def words(self) -> Words:
        if callable(words := self._words):
            words = self._words = words()
        return words

    @property
    def only_first(self) -> _Word | None:
        return self.words.only_first

    @property
    def only_second(self) -> _Word | None:
        return self.words.only_second

    @property
    def complete(self) -> bool:
        return self.words.complete

    @property
    def counterexample(self) -> _Word | None:
        """A shortest word on which the two differ."""
        return min((word for word in self.words[:2] if word is not None), key=len, default=None)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Comparison) and (self.verdict, self.words) == (other.verdict, other.words)

    def __hash__(self) -> int:
        return hash((self.verdict, self.words))

    def __reduce__(self) -> tuple[type["Comparison"], tuple[Verdict, Words]]:
        return Comparison, (self.verdict, self.words)

    def __repr__(self) -> str:
        words = ", ".join(f"{name}={value!r}" for name, value in self.words._asdict().items())
        return f"Comparison(verdict={self.verdict!r}, {words})"


class _Search:
    """A generator that yields the cost of each step, run for so much at a time."""

    def __init__(self, steps: Generator[int, None, Any]) -> None:
        self._steps = steps
        self.done = False
        self.result: Any = None

    def run(self, allowance: float) -> int:
        spent = 0
        try:
            while spent < allowance and not self.done:
                spent += next(self._steps)
        except StopIteration as end:
            self.done, self.result = True, end.value
        return spent


def compare(first: NFA, second: NFA, budget: int = DEFAULT_BUDGET) -> Comparison:
    """Compare two languages. `budget` bounds the states visited: for the verdict, and again for the words."""
    for automaton in (first, second):
        if not isinstance(automaton, NFA):
            raise InputError(f"compare takes two NFAs, not {quote(automaton)}.")
    if _same_diagram(first, second):
        return Comparison("equal")
    different = Comparison("different", partial(_shortest_words, first, second, budget))
    equality, ways, left = _Search(_same_language(first, second)), _both_ways(first, second), budget
    are_small = all(fits_a_mask(nfa, nfa.alphabet) for nfa in (first, second))
    even_turns = _EVEN_TURNS_WITH_SIMULATION if are_small else _EVEN_TURNS
    for turn in count(1):
        left -= equality.run(min(_TURN, left / 2))
        if equality.done:
            return Comparison("equal") if equality.result else different
        for way in ways:
            left -= way.run(min(_TURN, left) * max(_LEAST_SHARE, min(1, even_turns / turn)))
            if way.result is not None:
                return different
        if all(way.done for way in ways):
            return Comparison("equal")
        if left <= 0:
            break
    return Comparison("undecided", Words(complete=False))


def _same_diagram(first: NFA, second: NFA) -> bool:
    """Alike but for the order of states and symbols, as after a round trip through another format."""
    parts = (
        (getattr(first, part), getattr(second, part)) for part in ("initial", "accepting", "transitions")
    )
    return all(len(ours) == len(theirs) and set(ours) == set(theirs) for ours, theirs in parts)


def _both_ways(first: NFA, second: NFA) -> tuple[_Search, _Search]:
    return _Search(word_only_in(first, second)), _Search(word_only_in(second, first))


def _shortest_words(first: NFA, second: NFA, budget: int) -> Words:
    ways = _both_ways(first, second)
    while budget > 0 and not all(way.done for way in ways):
        budget -= sum(way.run(min(_TURN, budget / 2)) for way in ways)
    return Words(ways[0].result, ways[1].result, all(way.done for way in ways))


def _same_language(first: NFA, second: NFA) -> Generator[int, None, bool]:
    """Hopcroft and Karp's test: merge the subsets that must agree, so that few pairs are visited.

    Depth first, since long words meet most differences early. How early depends much on which symbol is
    preferred, so the two ends of one queue take turns: one prefers the first symbol, the other the last.
    """
    alphabet = tuple(dict.fromkeys(first.alphabet + second.alphabet))
    left_start, left_row, left_rejects, left_cost = subset_dfa(first, alphabet)
    right_start, right_row, right_rejects, right_cost = subset_dfa(second, alphabet)
    left_class: dict[Any, int] = {}
    right_class: dict[Any, int] = {}
    parent: list[int] = []
    symbols = len(alphabet)

    def root(node: int) -> int:
        while parent[node] != node:
            parent[node] = node = parent[parent[node]]
        return node

    lefts, rights = deque([left_start]), deque([right_start])
    while lefts:
        new = len(parent)
        left, right = (lefts.pop(), rights.pop()) if new & 1 else (lefts.popleft(), rights.popleft())
        i, j = left_class.setdefault(left, new), right_class.setdefault(right, new)
        if i == new:  # a subset not met before joins the class of the other
            parent.append(j)
        elif j == new:
            parent.append(i)
        elif i == j or (i := root(i)) == (j := root(j)):
            continue
        else:
            parent[j] = i
        if left_rejects(left) != right_rejects(right):
            return False
        if new & 1:
            lefts += left_row(left)
            rights += right_row(right)
        else:
            lefts.extendleft(reversed(left_row(left)))
            rights.extendleft(reversed(right_row(right)))
        yield STEP_COST + symbols * ((left_cost or len(left)) + (right_cost or len(right)) + 2)
    return True
