"""Marking: many files against one reference, each with an exact verdict or the reason for having none."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from nfa_relu import formats
from nfa_relu.automata.comparison import DEFAULT_BUDGET, Verdict, compare
from nfa_relu.automata.nfa import NFA
from nfa_relu.automata.text import show_word
from nfa_relu.errors import InputError, counted
from nfa_relu.formats.builder import some_of
from nfa_relu.formats.rows import write_rows
from nfa_relu.formats.submissions import Submission, unpacked

VERDICTS = ("equal", "different", "undecided", "unreadable")
COLUMNS = (
    "file",
    "verdict",
    "group",
    "states",
    "deterministic",
    "wrongly accepted",
    "wrongly rejected",
    "notes",
)

_PROBES = 48


@dataclass(frozen=True)
class Mark:
    """One file's row. The words are shortest ones. Files of one `group` have the same language."""

    submission: Submission = field(repr=False)
    total: int  # how many files the whole job has
    verdict: Verdict | Literal["unreadable"]
    notes: tuple[str, ...] = ()
    group: int | None = None
    states: int | None = None
    deterministic: bool | None = None
    wrongly_accepted: tuple[str, ...] | None = None
    wrongly_rejected: tuple[str, ...] | None = None
    alphabet: tuple[str, ...] = ()  # of the file and the reference together

    @property
    def name(self) -> str:
        return self.submission.name

    def row(self) -> dict[str, Any]:
        """The value for each of `COLUMNS`, as a person reads it."""
        words = [
            "" if word is None else show_word(word, self.alphabet)
            for word in (self.wrongly_accepted, self.wrongly_rejected)
        ]
        deterministic = {True: "yes", False: "no", None: ""}[self.deterministic]
        values = (
            self.name,
            self.verdict,
            self.group,
            self.states,
            deterministic,
            *words,
            " ".join(self.notes),
        )
        return dict(zip(COLUMNS, values, strict=True))


def mark_files(reference: NFA, files: Iterable[Submission], budget: int = DEFAULT_BUDGET) -> Iterator[Mark]:
    """A mark for each file, and for each member of a ZIP archive. A broken file fails only its own row."""
    submissions = unpacked(files)
    if not submissions:
        raise InputError("There are no files to compare.")
    groups = _Groups(reference, budget // 10)
    for submission in submissions:
        try:
            if submission.problem:
                raise InputError(submission.problem)
            nfa, notes = formats.read(submission.data, submission.name)
        except InputError as error:
            yield Mark(Submission(submission.name), len(submissions), "unreadable", (str(error),))
            continue
        result = compare(nfa, reference, budget)
        if result.verdict == "different" and (foreign := reference.unknown_symbols(nfa.alphabet)):
            notes += (f"Has symbols that the reference lacks: {some_of(foreign)}.",)
        if result.verdict == "undecided":
            notes += ("The budget ran out before the comparison ended.",)
        elif not result.complete:
            notes += ("The budget ran out while looking for the shortest words.",)
        yield Mark(
            submission,
            len(submissions),
            result.verdict,
            notes,
            group=groups.number(nfa) if result.verdict == "different" else {"equal": 1}.get(result.verdict),
            states=len(nfa.states),
            deterministic=nfa.is_deterministic,
            wrongly_accepted=result.only_first,
            wrongly_rejected=result.only_second,
            alphabet=tuple(dict.fromkeys(reference.alphabet + nfa.alphabet)),
        )


class _Groups:
    """Numbers the wrong languages from 2, as they appear; 1 is the reference's.

    Verdicts on a few fixed words keep most languages apart, so a file is compared with few others.
    """

    def __init__(self, reference: NFA, budget: int) -> None:
        rng, alphabet = random.Random(0), reference.alphabet or ("",)
        self._probes = [rng.choices(alphabet, k=number // 4) for number in range(3, _PROBES)]
        self._alike: dict[tuple[bool, ...], list[tuple[int, NFA]]] = defaultdict(list)
        self._count, self._budget = 1, budget

    def number(self, nfa: NFA) -> int:
        alike = self._alike[tuple(map(nfa.accepts, self._probes))]
        for number, other in alike:
            if compare(nfa, other, self._budget).verdict == "equal":
                return number
        self._count += 1
        alike.append((self._count, nfa))
        return self._count


def grouped(marks: Iterable[Mark]) -> list[Mark]:
    """The marks with each language's files together, and those without a verdict last."""
    return sorted(marks, key=lambda mark: (VERDICTS.index(mark.verdict), mark.group or 0))


def summary(marks: Sequence[Mark]) -> str:
    counts = {verdict: sum(mark.verdict == verdict for mark in marks) for verdict in VERDICTS}
    languages = len({mark.group for mark in marks if mark.verdict == "different"})
    parts = {verdict: f"{count:,} {verdict}" for verdict, count in counts.items() if count}
    if counts["different"] > 1:
        parts["different"] += f" ({counted(languages, 'language')})"
    return f"{counted(len(marks), 'file')}: {', '.join(parts.values())}."


def report_csv(marks: Iterable[Mark]) -> bytes:
    return write_rows([COLUMNS, *(list(mark.row().values()) for mark in grouped(marks))])
