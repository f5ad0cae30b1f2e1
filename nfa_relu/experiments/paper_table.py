"""The figures that the paper reports, and the table that sets ours beside them. No torch."""

from typing import NamedTuple

SEEDS = 5
LEGEND = (
    f"Mean ± deviation [95% Student interval] over {SEEDS} seeds. Constant: the score of always giving the "
    "commonest answer. Equal: automata read off the weights whose language is exactly the target's."
)


class Estimate(NamedTuple):
    mean: float
    deviation: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.mean:.4f} ± {self.deviation:.4f} [{self.low:.4f}, {self.high:.4f}]"


class Section(NamedTuple):
    title: str
    measure: str
    reported: dict[int, Estimate]  # by the number of states


_PERFECT = dict.fromkeys((6, 10), Estimate(1.0, 0.0, 1.0, 1.0))

SECTIONS = {
    "5.2": Section("Paths", "words after which the active neurons are the reachable states", _PERFECT),
    "5.3": Section("Subsets", "words on which every layer is the subset DFA's state", _PERFECT),
    "5.4": Section("ε-closure", "states whose closure the network finds", _PERFECT),
    "5.5": Section(
        "Acceptance",
        "words with the right verdict",
        {6: Estimate(0.996, 0.0089, 0.9849, 1.0071), 10: Estimate(0.954, 0.0451, 0.8981, 1.0099)},
    ),
    "5.6": Section("Structure", "zero weights that are still zero after training", _PERFECT),
    "5.7": Section(
        "Equivalence",
        "words on which network and automaton agree",
        {6: Estimate(0.992, 0.0179, 0.9698, 1.0142), 10: Estimate(0.958, 0.046, 0.9008, 1.0152)},
    ),
}


class Row(NamedTuple):
    section: str
    states: int
    ours: Estimate
    paper: Estimate
    constant: float | None
    equal: int | None  # seeds, of SEEDS, with the exact verdict "equal"
    unmasked: Estimate | None  # the control of 5.6
    unmasked_equal: int | None

    def as_json(self) -> dict[str, object]:
        section = SECTIONS[self.section]
        return {
            "section": self.section,
            "experiment": section.title,
            "measure": f"share of {section.measure}",
            "states": self.states,
            "seeds": SEEDS,
            **self.ours._asdict(),
            "paper": self.paper._asdict(),
            "constant": self.constant,
            "equal": self.equal,
            "unmasked": self.unmasked and self.unmasked._asdict() | {"equal": self.unmasked_equal},
        }


def table(rows: list[Row]) -> list[dict[str, str]]:
    """The rows as text, with each control on a line of its own."""
    lines = []
    for row in rows:
        line = {
            "Experiment": f"{row.section} {SECTIONS[row.section].title}",
            "States": str(row.states),
            "Ours": str(row.ours),
            "Paper": str(row.paper),
            "Constant": "" if row.constant is None else f"{row.constant:.4f}",
            "Equal": "" if row.equal is None else f"{row.equal} of {SEEDS}",
        }
        lines.append(line)
        if row.unmasked:
            control = {"Ours": str(row.unmasked), "Paper": "", "Equal": f"{row.unmasked_equal} of {SEEDS}"}
            lines.append(line | control | {"Experiment": f"{row.section} No mask"})
    return lines
