"""What a recogniser was trained on. It is kept in the network's notes, and so in its file."""

from typing import NamedTuple

from numpy.random import Generator

from nfa_relu.errors import InputError
from nfa_relu.extraction.languages import Language
from nfa_relu.extraction.recogniser import Recogniser
from nfa_relu.extraction.sampling import sample
from nfa_relu.extraction.settings import MAX_LENGTH, SAMPLINGS, check_choice, check_range
from nfa_relu.extraction.tables import Words


class Origin(NamedTuple):
    language: Language
    sampling: str
    longest: int

    @staticmethod
    def of(network: Recogniser) -> "Origin":
        try:
            note, sampling, longest = (network.notes[key] for key in Origin._fields)
        except KeyError:
            raise InputError("The network does not say which language it was trained on.") from None
        check_choice(sampling, SAMPLINGS, "sampling strategy")
        check_range(longest, 1, MAX_LENGTH, "length of the longest training word")
        language = Language.from_note(note)
        if language.alphabet != network.alphabet:
            raise InputError("The network and its language have different alphabets.")
        return Origin(language, sampling, longest)

    def note_in(self, network: Recogniser) -> None:
        network.notes.update(self._asdict(), language=self.language.to_note())

    def words(self, count: int, rng: Generator) -> Words:
        """Words like the training words."""
        return sample(self.language.table(self.longest), self.sampling, count, 0, self.longest, rng)

    def longer_words(self, count: int, rng: Generator) -> Words:
        """Longer than any training word, up to twice as long, and half of them accepted where that can be."""
        table = self.language.table(2 * self.longest)
        return sample(table, "upsampled", count, self.longest + 1, 2 * self.longest, rng)
