"""Verdicts on many words: cut them into chunks, and give each to the faster of the two strategies."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor

from nfa_relu.automata.nfa import Word
from nfa_relu.errors import InputError
from nfa_relu.network.packed import estimated_seconds, packed_accepts
from nfa_relu.network.patterns import PatternTable, TooManyPatternsError
from nfa_relu.network.tape import Tape, encode, word_lengths
from nfa_relu.network.wiring import Wiring

_CPU_WORDS, _GPU_WORDS = 2**14, 2**20
_CHUNK_SYMBOLS = 2**26
_CHUNK_BITS = 2**33  # neurons (or edges into one neuron) × words: a gigabyte
_LONG_WORD, _FEW_LONG_WORDS = 2_000, 64


def batch_accepts(
    wiring: Wiring, words: Sequence[Word], symbol_index: Mapping[str, int], device: torch.device
) -> Tensor:
    lengths = word_lengths(words)
    ends = lengths.cumsum()
    rows = wiring.states + len(wiring.source)
    most_words = min(_CPU_WORDS if device.type == "cpu" else _GPU_WORDS, _CHUNK_BITS // rows)
    evaluator = _Evaluator(wiring, device)
    verdicts = torch.empty(len(words), dtype=torch.bool, device=device)
    first = 0
    while first < len(words):
        fitting = int(ends.searchsorted(ends[first] + _CHUNK_SYMBOLS))
        chunk = slice(first, min(first + most_words, fitting))
        tape = encode(words[chunk], lengths[chunk], symbol_index)
        try:
            verdicts[chunk] = evaluator.accepts(tape)
        except torch.OutOfMemoryError:
            if len(tape.lengths) <= 64:
                raise InputError(f"{device} is out of memory; free some, or use the device 'cpu'.") from None
            most_words = len(tape.lengths) // 2
        else:
            first = chunk.stop
    return verdicts


class _Evaluator:
    def __init__(self, wiring: Wiring, device: torch.device) -> None:
        self._wiring, self._device = wiring, device
        self._table: PatternTable | None = None

    def accepts(self, tape: Tape) -> Tensor:
        # A few very long words would leave the other lanes, or a whole GPU, idle for most of the steps.
        long = tape.lengths > _LONG_WORD
        if not 0 < np.count_nonzero(long) <= _FEW_LONG_WORDS:
            return self._either(tape, try_table=self._device.type == "cpu")
        if long.all():
            return self._either(tape, try_table=True)
        verdicts = torch.empty(len(long), dtype=torch.bool, device=self._device)
        for part in (long, ~long):
            verdicts[torch.as_tensor(part, device=self._device)] = self.accepts(tape.select(part))
        return verdicts

    def _either(self, tape: Tape, try_table: bool) -> Tensor:
        if try_table:
            try:
                self._table = self._table or PatternTable(self._wiring)
                verdicts = self._table.accepts(tape, estimated_seconds(self._wiring, tape.lengths))
                return torch.as_tensor(verdicts, device=self._device)
            except TooManyPatternsError:
                pass
        return packed_accepts(self._wiring, tape, self._device)
