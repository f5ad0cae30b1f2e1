"""A cell with a linear head, and its file: what a recogniser and a language model share."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Self

import safetensors.torch
import torch
from torch import Tensor, nn

from nfa_relu.automata.nfa import Draft, Word
from nfa_relu.errors import InputError, quote
from nfa_relu.extraction.cells import make_cell, random_weights
from nfa_relu.extraction.tables import Words
from nfa_relu.formats.files import FilePath, read_file, write_file
from nfa_relu.network.device import DeviceChoice, choose_device

VERSION = 1


class RecurrentNetwork(nn.Module):
    """Subclasses set `FORMAT` and `head_size`, and keep this constructor, which `from_bytes` calls."""

    FORMAT: ClassVar[str]

    def __init__(
        self,
        alphabet: Iterable[str],
        cell: str = "gru",
        units: int = 50,
        *,
        seed: int = 0,
        device: DeviceChoice = None,
    ) -> None:
        super().__init__()
        symbols = Draft([], alphabet, [], [], [])
        self.alphabet, self.symbol_index, self.cell_name = symbols.alphabet, symbols.symbol_index, cell
        generator = torch.Generator().manual_seed(seed)
        self.cell = make_cell(cell, len(self.alphabet), units, generator)
        self.head_weight = random_weights((self.head_size(), units), units**-0.5, generator)
        self.head_bias = random_weights((self.head_size(),), 0, generator)
        self.notes: dict[str, Any] = {}  # saved with the weights, as JSON
        self.to(choose_device(device))

    def head_size(self) -> int:
        raise NotImplementedError

    @property
    def device(self) -> torch.device:
        return self.head_bias.device

    def head(self, states: Tensor) -> Tensor:
        """(..., state size) to logits, (..., head size)."""
        return nn.functional.linear(states[..., : self.cell.units], self.head_weight, self.head_bias)

    def forward(self, words: Tensor) -> Tensor:
        """(words, length) to the logits after every prefix, (words, length + 1, head size)."""
        return self.head(self.cell(words))

    def encode(self, words: Sequence[Word]) -> tuple[Tensor, Tensor]:
        """Symbol numbers, (words, longest) and padded with zeros, and each word's length."""
        symbols, lengths = Words.spelt(words, self.symbol_index)
        return torch.as_tensor(symbols, device=self.device), torch.as_tensor(lengths, device=self.device)

    def to_bytes(self) -> bytes:
        """The safetensors file. This is also how a network passes between processes."""
        about = {"alphabet": self.alphabet, "cell": self.cell_name, "units": self.cell.units, **self.notes}
        return safetensors.torch.save(
            {name: weight.detach().cpu().clone() for name, weight in self.state_dict().items()},
            {"format": self.FORMAT, "version": str(VERSION), "network": json.dumps(about)},
        )

    @classmethod
    def from_bytes(cls, data: bytes, device: DeviceChoice = None) -> Self:
        try:
            weights = safetensors.torch.load(data)
        except (safetensors.SafetensorError, KeyError):
            raise InputError("This is not a safetensors file, or it is damaged.") from None
        metadata = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")]).get("__metadata__") or {}
        if (kind := metadata.get("format")) != cls.FORMAT:
            raise InputError(f"The format of these weights is {quote(kind)}, and must be {cls.FORMAT!r}.")
        if (version := metadata.get("version")) != str(VERSION):
            raise InputError(
                f"These weights have format version {quote(version)}, and this release reads version "
                f"{VERSION}. Update nfa-relu to open them."
            )
        try:
            about = json.loads(metadata["network"])
            parts = [about.pop(key) for key in ("alphabet", "cell", "units")]
        except (KeyError, ValueError, TypeError, AttributeError, RecursionError):
            raise InputError("The file does not state the network's alphabet, cell and units.") from None
        network = cls(*parts, device=device)
        wanted = {name: weight.shape for name, weight in network.state_dict().items()}
        if {name: weight.shape for name, weight in weights.items()} != wanted:
            raise InputError("The weights do not fit the alphabet, cell and units that the file states.")
        network.load_state_dict(weights)
        if not all(weight.isfinite().all() for weight in network.parameters()):
            raise InputError("Some of the weights are infinite or NaN.")
        network.notes = about
        return network

    def save(self, path: FilePath) -> None:
        write_file(path, self.to_bytes())

    @classmethod
    def load(cls, path: FilePath, device: DeviceChoice = None) -> Self:
        return cls.from_bytes(read_file(path), device)
