"""The three ways to draw words for a language.

Rare words are never found by trial. A word that must end in a given set of states is drawn symbol by
symbol, each weighted by the chance that random symbols will still get there.
"""

import numpy as np
from numpy.random import Generator

from nfa_relu.extraction.settings import MAX_LENGTH, MAX_TARGET_STATES
from nfa_relu.extraction.tables import Bools, Floats, Ints, Table, Words


def uniform_words(symbols: int, count: int, shortest: int, longest: int, rng: Generator) -> Words:
    """Uniform length, then uniform symbols."""
    return Words(rng.integers(symbols, size=(count, longest)), rng.integers(shortest, longest + 1, count))


def sample(table: Table, strategy: str, count: int, shortest: int, longest: int, rng: Generator) -> Words:
    """`count` words of `shortest` to `longest` symbols, by one of `SAMPLINGS`."""
    words = uniform_words(table.moves.shape[1], count, shortest, longest, rng)
    lengths, start = np.arange(longest + 1), np.zeros(count, dtype=np.int64)
    if strategy == "upsampled":
        # Half the words end in each class, as far as the class has words of these lengths.
        by_class = _Router(table, np.stack([~table.accepting, table.accepting]), longest, rng)
        by_class.write(words, start, start, np.arange(count) % 2, lengths[None] >= shortest)
    elif strategy == "quota":
        each_state = np.eye(len(table.moves), dtype=bool)[:MAX_TARGET_STATES]
        by_state = _Router(table, each_state, min(longest, MAX_LENGTH) * 2 // 3, rng)
        reachable = np.flatnonzero(by_state.chance[:, :, 0].any(0))
        whole = words.lengths.copy()
        by_state.write(words, start, start, np.resize(rng.permutation(reachable), count), np.True_)
        cut = np.minimum(words.lengths + rng.integers(2, size=count), longest)
        words.lengths[:] = np.maximum(whole, cut)
        # Half the suffixes are uniform. The others are words that some state, rarely the one reached,
        # accepts: such near misses are what tells states apart where few words are accepted.
        accepted = _Router(table, table.accepting[None], longest, rng)
        total = cut[:, None] + lengths
        allowed = (shortest <= total) & (total <= longest) & (rng.random((count, 1)) < 0.5)
        accepted.write(words, cut, rng.choice(reachable, count), start, allowed)
    return words


def lean(words: Words, symbols: int, rng: Generator) -> None:
    """Give about half the words a favourite symbol, each in a share of its places that is its own.

    Uniform symbols cancel out on a counter that goes up and down, and seldom take it right round.
    """
    count = len(words.lengths)
    is_replaced = rng.random(words.symbols.shape) < rng.uniform(-1, 1, (count, 1))
    words.symbols[:] = np.where(is_replaced, rng.integers(symbols, size=(count, 1)), words.symbols)


def _choose(weights: Floats | Bools, rng: Generator) -> Ints:
    """A column for each row, in proportion to the weights."""
    totals = weights.cumsum(1)
    chosen: Ints = (totals >= (1 - rng.random((len(weights), 1))) * totals[:, -1:]).argmax(1)
    return chosen


class _Router:
    """Draws uniformly among the words of one length that lead from a state into a goal, a set of states."""

    def __init__(self, table: Table, goals: Bools, longest: int, rng: Generator) -> None:
        self.moves, self.rng = table.moves, rng
        self.chance = np.empty((longest + 1, *goals.shape))  # by symbols left, goal and state
        self.chance[0] = goals
        for left in range(longest):
            # Only ratios within a goal matter, and rescaling keeps the rarest words from underflowing.
            ways = self.chance[left][:, table.moves].sum(2)
            self.chance[left + 1] = ways / np.maximum(ways.max(1, keepdims=True), 1e-300)

    def write(self, words: Words, at: Ints, states: Ints, goals: Ints, allowed: Bools | np.bool_) -> None:
        """Replace each word from position `at` on, wherever a route of an allowed length exists."""
        possible = (self.chance[:, goals, states].T > 0) & allowed
        rows = np.flatnonzero(possible.any(1))
        lengths, at, states, goals = _choose(possible[rows], self.rng), at[rows], states[rows], goals[rows]
        words.lengths[rows] = at + lengths
        for position in range(lengths.max(initial=0)):
            going = np.flatnonzero(lengths > position)
            following = self.moves[states[going]]
            left = lengths[going, None] - position - 1
            symbols = _choose(self.chance[left, goals[going, None], following], self.rng)
            words.symbols[rows[going], at[going] + position] = symbols
            states[going] = self.moves[states[going], symbols]
