"""Labelled words drawn from a known automaton."""

import random
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from nfa_relu.automata.generator import random_words
from nfa_relu.automata.nfa import NFA

Labelled = tuple[tuple[str, ...], bool]

HELD_OUT_SHARE = 0.2


class Split(NamedTuple):
    training: list[Labelled]
    held_out: list[Labelled]


def labelled(nfa: NFA, words: Sequence[tuple[str, ...]]) -> list[Labelled]:
    verdicts = {word: nfa.accepts(word) for word in set(words)}
    return [(word, verdicts[word]) for word in words]


def telling_words(nfa: NFA, count: int, longest: int, rng: random.Random) -> list[Labelled]:
    """A third each of uniform words, accepted words and near misses, so that rare verdicts occur too."""
    accepted_word = _walker(nfa, rng)
    words = random_words(nfa.alphabet, count, 0, longest, rng)
    for number, word in enumerate(words):
        if number % 3 and (walk := accepted_word(len(word))) is not None:
            words[number] = walk if number % 3 == 1 else edited(walk, nfa.alphabet, rng)
    return labelled(nfa, words)


def edited(word: tuple[str, ...], alphabet: Sequence[str], rng: random.Random) -> tuple[str, ...]:
    """The word with one symbol inserted, replaced or deleted."""
    added, removed = rng.choice([(1, 0), (1, 1), (0, 1)]) if word else (1, 0)
    place = rng.randint(0, len(word) - removed)
    return (*word[:place], *rng.choices(alphabet, k=added), *word[place + removed :])


def split(examples: list[Labelled], rng: random.Random) -> Split:
    """Hold some words out, with all their repeats. The shortest tenth say the most, and stay for training."""
    distinct = sorted(dict.fromkeys(word for word, _ in examples), key=len)
    longer = distinct[-(-len(distinct) // 10) :]
    hidden = set(rng.sample(longer, int(len(distinct) * HELD_OUT_SHARE)))
    return Split(
        [example for example in examples if example[0] not in hidden],
        list(dict.fromkeys(example for example in examples if example[0] in hidden)),
    )


def with_wrong_labels(examples: list[Labelled], share: float, rng: random.Random) -> list[Labelled]:
    flipped = set(rng.sample(range(len(examples)), round(share * len(examples))))
    return [(word, label != (number in flipped)) for number, (word, label) in enumerate(examples)]


def constant_accuracy(examples: Sequence[Labelled]) -> float:
    """The score of always giving the commoner verdict."""
    share = sum(label for _, label in examples) / len(examples)
    return max(share, 1 - share)


def _walker(nfa: NFA, rng: random.Random) -> Callable[[int], tuple[str, ...] | None]:
    """Random paths to an accepting state, of about a given length; None if the language is empty."""
    leaving, sources = defaultdict(list), defaultdict(list)
    for source, symbol, target in nfa.transitions:
        leaving[source].append((symbol, target))
        sources[target].append(source)
    distance = dict.fromkeys(nfa.accepting, 0)
    queue = deque(nfa.accepting)
    while queue:
        state = queue.popleft()
        for source in sources[state]:
            if source not in distance:
                distance[source] = distance[state] + 1
                queue.append(source)
    starts = [state for state in nfa.initial if state in distance]

    def walk(length: int) -> tuple[str, ...] | None:
        if not starts:
            return None
        state, word = rng.choice(starts), []
        for left in range(max(length, distance[state]), 0, -1):
            moves = [move for move in leaving[state] if distance.get(move[1], left) < left]
            if not moves:
                break
            symbol, state = rng.choice(moves)
            word.append(symbol)
        return tuple(filter(None, word))

    return walk
