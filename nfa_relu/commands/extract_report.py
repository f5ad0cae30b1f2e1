"""What `nfa-relu extract` prints. `cli` imports this at every start, so heavy imports wait."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from nfa_relu.automata.text import show_word
from nfa_relu.commands.inputs import printable
from nfa_relu.extraction.settings import CELLS, LEARNERS, METHODS
from nfa_relu.formats.native import to_document

if TYPE_CHECKING:
    from nfa_relu.extraction.judging import Assessment
    from nfa_relu.extraction.recogniser import Recogniser
    from nfa_relu.extraction.study import Mistakes
    from nfa_relu.extraction.training import Epoch
    from nfa_relu.weighted.guided import OracleAnswer, Point


@dataclass
class Report:
    """`points` and `answers` stay empty unless a reference model guides the extraction."""

    network: Recogniser
    epoch: Epoch | None
    tolerance: float
    results: list[Assessment] = field(default_factory=list)
    mistakes: Mistakes = field(init=False)
    points: list[Point] = field(default_factory=list)
    answers: list[OracleAnswer] = field(default_factory=list)

    def add(self, record: Any) -> None:
        from nfa_relu.extraction.extractors import Round
        from nfa_relu.extraction.judging import Assessment
        from nfa_relu.extraction.study import Mistakes

        if isinstance(record, Assessment):
            self.results.append(record)
        elif isinstance(record, Mistakes):
            self.mistakes = record
        elif not isinstance(record, Round):
            from nfa_relu.weighted.guided import Point

            (self.points if isinstance(record, Point) else self.answers).append(record)

    def title(self, result: Assessment) -> str:
        return (LEARNERS if self.answers else METHODS)[result.extraction.method]

    def _points_of(self, result: Assessment) -> list[Point]:
        return [point for point in self.points if point.learner == result.extraction.method]

    def chosen(self, method: str) -> Assessment:
        """Of "all", the closest to the network: the target is unknown in real use, so it has no say."""

        def error(result: Assessment) -> float:
            own = self._points_of(result)
            return own[-1].test.error if own else 1 if self.answers else 1 - result.agreement

        wanted = [result for result in self.results if method in (result.extraction.method, "all")]
        return min(wanted, key=lambda result: (error(result), len(result.extraction.dfa.states)))

    def to_json(self, chosen: Assessment) -> dict[str, Any]:
        document = chosen.to_json() | {
            "dfa": to_document(chosen.extraction.dfa),
            "methods": [result.to_json() for result in self.results],
            "network": {
                "cell": self.network.cell_name,
                "units": self.network.cell.units,
                "spectral_norm": self.network.cell.spectral_norm(),
                "training": self.epoch and self.epoch._asdict(),
                "wrong_on": [mistake._asdict() for mistake in self.mistakes.words],
            },
        }
        if self.answers:
            document["errors"] = [
                {"learner": learner, "queries": queries, "states": len(dfa.states), "unseen_mass": unseen}
                | test._asdict()
                for learner, queries, dfa, test, unseen in self.points
            ]
        return document

    def to_text(self) -> str:
        network, cell = self.network, self.network.cell
        lines = [f"{CELLS[network.cell_name]}, {cell.units} units, spectral norm {cell.spectral_norm():.2f}."]
        lines += [self.epoch.summary()] if self.epoch else []
        lines.append(self.mistakes.summary())
        for word, accepts in self.mistakes.words[:3]:
            lines.append(f"  it {'accepts' if accepts else 'rejects'} {show_word(word, network.alphabet)}")
        if self.answers:
            lines += ["", "The five oracles, and some of their answers"]
            lines += [f"  {oracle}: {answer}" for oracle, answer in self.answers]
            lines += ["", *self._error_table()]
        for result in self.results:
            lines += ["", f"{self.title(result)}: {result.about_run()} {result.about_limit() or ''}".strip()]
            if own := self._points_of(result):
                lines.append(f"  {own[-1].note}")
                lines.append(f"  Is its error within the tolerance? {own[-1].about_test(self.tolerance)}")
            lines.append(f"  Does it agree with the network? On {result.about_network()}")
            lines.append(f"  Is it the target? {result.about_target()}")
        return "\n".join(map(printable, lines))

    def _error_table(self) -> list[str]:
        cells = {(p.queries, p.learner): f"{p.test.error:.2%} ({len(p.dfa.states)})" for p in self.points}
        unseen = {p.queries: f"{p.unseen_mass:.2%}" for p in self.points if p.unseen_mass is not None}
        rows = [["Queries", *LEARNERS.values(), "Unseen mass"]] + [
            [f"{queries:,}", *(cells.get((queries, name), "") for name in LEARNERS), unseen.get(queries, "")]
            for queries in sorted({point.queries for point in self.points})
        ]
        widths = [max(map(len, column)) + 2 for column in zip(*rows, strict=True)]
        return [
            "Error under the reference model (states)",
            *("".join(map(str.rjust, row, widths)) for row in rows),
        ]
