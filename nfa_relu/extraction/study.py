"""Extract and judge: the run behind the Extract page and `nfa-relu extract`.

The records hold no tensors, so that they can pass between processes.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nfa_relu.extraction.extractors import Extraction, Round, extracting
from nfa_relu.extraction.judging import Assessment, Judge, Mistake
from nfa_relu.extraction.recogniser import Recogniser
from nfa_relu.extraction.settings import Extracting


class Mistakes(NamedTuple):
    """The shortest words on which the network itself was found wrong, and where they were sought."""

    words: list[Mistake]
    searched: str

    def summary(self) -> str:
        if self.words:
            return "The network itself is wrong on some words. The shortest found:"
        return f"The network was right on {self.searched}. It may still be wrong on others."


def examine(network: Recogniser, methods: Sequence[Extracting]) -> Iterator[Round | Assessment | Mistakes]:
    """Each method's progress and judged result, and last the network's own mistakes."""
    judge, assessments = Judge(network, methods[0].seed), []
    for settings in methods:
        for record in extracting(network, settings):
            if isinstance(record, Extraction):
                assessments.append(judge.assess(record))
                yield assessments[-1]
            else:
                yield record
    yield Mistakes(judge.network_mistakes(assessments), judge.searched())
