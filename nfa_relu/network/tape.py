"""Many words as one array of symbol numbers."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nfa_relu.automata.nfa import Word, checked_word
from nfa_relu.errors import InputError
from nfa_relu.network.wiring import Ints


class Tape(NamedTuple):
    """Word w is `symbols[starts[w]:][:lengths[w]]`. A symbol outside the alphabet is `len(alphabet)`."""

    symbols: NDArray[np.integer]
    starts: Ints
    lengths: Ints

    def select(self, words: NDArray[Any] | slice) -> "Tape":
        return Tape(self.symbols, self.starts[words], self.lengths[words])


def word_lengths(words: Sequence[Word]) -> Ints:
    if isinstance(words, str):
        raise InputError('Pass a list of words; for one word, write ["ab"] rather than "ab".')
    try:
        return np.fromiter(map(len, words), np.int64, len(words))
    except TypeError:
        raise InputError("Each word must be a string or a sequence of strings.") from None


def encode(words: Sequence[Word], lengths: Ints, symbol_index: Mapping[str, int]) -> Tape:
    try:
        text = "".join(words)  # type: ignore[arg-type]
    except TypeError:
        symbols = _encode_sequences(words, symbol_index)
    else:
        symbols = _encode_text(text, symbol_index)
    return Tape(symbols, lengths.cumsum() - lengths, lengths)


def _encode_text(text: str, symbol_index: Mapping[str, int]) -> NDArray[np.integer]:
    unknown = len(symbol_index)
    if text.isascii() and unknown < 256:
        table = bytes(symbol_index.get(chr(code), unknown) for code in range(128)).ljust(256)
        return np.frombuffer(bytearray(text, "ascii").translate(table), np.uint8)
    letters = {ord(symbol): number for symbol, number in symbol_index.items() if len(symbol) == 1}
    numbers = np.full(max(letters, default=0) + 2, unknown, np.int16)
    numbers[list(letters)] = list(letters.values())
    return numbers.take(np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32), mode="clip")


def _encode_sequences(words: Sequence[Word], symbol_index: Mapping[str, int]) -> NDArray[np.integer]:
    unknown = len(symbol_index)
    try:
        numbers = map(defaultdict(lambda: unknown, symbol_index).__getitem__, chain.from_iterable(words))
        is_small = unknown < 256  # then a bytearray takes the numbers in half the time
        symbols = np.frombuffer(bytearray(numbers), np.uint8) if is_small else np.fromiter(numbers, np.int16)
    except TypeError:
        raise InputError("Each word must be a string or a sequence of strings.") from None
    if (symbols == unknown).any():  # [0, 1] for ["0", "1"] is a mistake, not a rejected word
        for word in words:
            checked_word(word)
    return symbols
