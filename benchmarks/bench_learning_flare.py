"""FLaRe's regular languages (Butoi et al., ICLR 2025): `learn` with its defaults, beside RPNI and EDSM.

Each NAME.train.tsv under --data is learned, and must get all of NAME.test.tsv right. Four more of FLaRe's
languages are rebuilt from their definitions and sampled in its manner (10,000 words of up to 40 symbols);
these must be learned exactly. The peers are given the 45 s of the target.
"""

from collections.abc import Iterator

from benchmarks.harness import Row, data_files
from benchmarks.learners import Problem, equals, listed, ours, peers
from benchmarks.samples import flare_languages, flare_sample
from nfa_relu import NFA, ReluNetwork
from nfa_relu.formats.words import read_labelled

LIMIT = 45


def _row(work: str, problem: Problem) -> Row:
    tally = ours([problem])
    met = tally.right == 1 and tally.seconds[0] <= LIMIT
    return Row(work, str(tally), listed(peers([problem], LIMIT)), f"right, within {LIMIT} s", met)


def rows() -> Iterator[Row]:
    for path in data_files("*.train.tsv"):
        test = read_labelled(path.with_name(path.name.replace(".train.", ".test.")).read_bytes())

        def passes(nfa: NFA, test=test) -> bool:
            return ReluNetwork(nfa).accepts([word for word, _ in test]).tolist() == [y for _, y in test]

        name = path.name.removesuffix(".train.tsv")
        yield _row(
            f"{name}: all {len(test)} test words", Problem(read_labelled(path.read_bytes()), 0, passes)
        )
    for name, dfa in flare_languages().items():
        yield _row(f"{name}, rebuilt: exact", Problem(flare_sample(dfa, 10_000, 40, 4000), 0, equals(dfa)))
