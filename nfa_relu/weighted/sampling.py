"""Drawing words, all at once, a symbol at a time."""

from collections.abc import Callable, Sequence

import numpy as np

from nfa_relu.errors import InputError, check_limit, quote
from nfa_relu.extraction.settings import check_range
from nfa_relu.extraction.tables import Floats, Ints
from nfa_relu.weighted.forward import arrays_of
from nfa_relu.weighted.machine import PFA, Spelt, reachable

MAX_SAMPLES = 1_000_000
MAX_SAMPLED_SYMBOLS = 20_000_000
MAX_SAMPLE_LENGTH = 100_000


def seeded(count: int, seed: int) -> np.random.Generator:
    check_range(count, 0, MAX_SAMPLES, "number of words to draw")
    check_range(seed, 0, 2**64, "seed")
    return np.random.default_rng(seed)


def draw(
    count: int, alphabet: Sequence[str], rng: np.random.Generator, advance: Callable[[Floats], Ints]
) -> list[Spelt]:
    """`advance` turns a uniform number for each unfinished word into its symbol; `len(alphabet)` ends it."""
    active, owners, symbols, total = np.arange(count), [np.arange(0)], [np.arange(0)], 0
    while len(active):
        chosen = advance(rng.random(len(active)))
        going = chosen < len(alphabet)
        owners.append(active := active[going])
        symbols.append(chosen[going])
        check_limit(total := total + len(active), MAX_SAMPLED_SYMBOLS, "symbols in one sample")
        if len(symbols) > MAX_SAMPLE_LENGTH:
            raise InputError(f"A drawn word had not ended after {MAX_SAMPLE_LENGTH:,} symbols.")
    owner = np.concatenate(owners)
    flat = np.array(alphabet, object)[np.concatenate(symbols)[np.argsort(owner, kind="stable")]].tolist()
    ends = np.bincount(owner, minlength=count).cumsum().tolist()
    return [tuple(flat[first:end]) for first, end in zip([0, *ends], ends, strict=False)]


def check_ends(pfa: PFA) -> None:
    if endless := reachable(pfa.support) - reachable(pfa.support, backwards=True):
        state = min(endless, key=pfa.support.state_index.__getitem__)
        raise InputError(f"Words cannot be drawn: one that reaches state {quote(state)} never ends.")


def sample_paths(pfa: PFA, count: int, seed: int) -> list[Spelt]:
    rng, arrays = seeded(count, seed), arrays_of(pfa)
    check_ends(pfa)
    # Stopping is one more move. Each state's choices then share a stretch of one running total.
    stops = np.flatnonzero(arrays.stop)
    source = np.append(arrays.source, stops)
    order = np.argsort(source, kind="stable")
    symbol = np.append(arrays.symbol, np.full(len(stops), len(pfa.alphabet)))[order]
    target = np.append(arrays.target, stops)[order]
    running = np.append(0, np.append(arrays.weight, arrays.stop[stops])[order].cumsum())
    firsts = np.searchsorted(source[order], np.arange(len(pfa.states) + 1))
    states = rng.choice(len(pfa.states), count, p=arrays.start / arrays.start.sum())

    def advance(uniform: Floats) -> Ints:
        nonlocal states
        first, end = firsts[states], firsts[states + 1]
        spot = running[first] + uniform * (running[end] - running[first])
        move = np.minimum(np.searchsorted(running, spot, "right"), end) - 1
        states = target[move[symbol[move] < len(pfa.alphabet)]]
        return np.asarray(symbol[move])

    return draw(count, pfa.alphabet, rng, advance)
