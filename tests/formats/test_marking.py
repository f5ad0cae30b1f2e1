import csv
import io
import zipfile

import pytest

from nfa_relu import NFA, InputError, formats
from nfa_relu.automata.transform import determinise
from nfa_relu.formats import submissions
from nfa_relu.formats.submissions import Submission, unpacked
from nfa_relu.marking import mark_files, report_csv, summary
from tests.formats.samples import PATTERN, SAMPLES, jff, zipped


def marks_of(files, reference=PATTERN, **options):
    archive = Submission("class.zip", zipped(files))
    marks = mark_files(NFA.from_regex(reference), [archive], **options)
    return {mark.name.removeprefix("class.zip/"): mark for mark in marks}


def saved(pattern):
    return formats.write(NFA.from_regex(pattern), ".json")


def test_a_class_of_mixed_formats():
    wrong = {"x.jff": jff("a,b"), "y.json": saved("b|a"), "z.json": saved("(a|b)*b|a{30}"), "bad.jff": "<"}
    litter = {"__MACOSX/._x.jff": "?", "folder/": "", "folder/.DS_Store": "?"}
    marks = marks_of(SAMPLES | wrong | litter)
    assert {(marks[name].verdict, marks[name].group) for name in SAMPLES} == {("equal", 1)}
    x = marks["x.jff"]
    assert (x.wrongly_accepted, len(x.wrongly_rejected), x.states, x.deterministic) == (("a",), 2, 2, True)
    assert "'a,b'" in x.notes[0]
    assert x.group == marks["y.json"].group != marks["z.json"].group
    assert summary(list(marks.values())) == "18 files: 14 equal, 3 different (2 languages), 1 unreadable."


def test_languages_that_differ_only_on_long_words_are_not_grouped():
    marks = marks_of({"a.json": saved("a{40}"), "b.json": saved("a{41}"), "c.json": saved("a{20}a{20}|∅")})
    assert [mark.group for mark in marks.values()] == [2, 3, 2]


def test_a_spent_budget_is_undecided():
    pattern = "[ab]*a[ab]{8}"
    [mark] = marks_of(
        {"a.json": formats.write(determinise(NFA.from_regex(pattern)), ".json")}, pattern, budget=99
    ).values()
    assert (mark.verdict, mark.group) == ("undecided", None)


def test_the_report_holds_no_formula():
    files = [Submission("=1+1.jff", jff("=", "").encode()), Submission("@x.jff", jff("-").encode())]
    rows = list(
        csv.DictReader(io.StringIO(report_csv(mark_files(NFA.from_regex("a"), files)).decode("utf-8-sig")))
    )
    assert [(row["file"], row["wrongly accepted"]) for row in rows] == [("'=1+1.jff", "ε"), ("'@x.jff", "'-")]


def test_member_names_never_become_paths(tmp_path, monkeypatch):
    (tmp_path / "inside").mkdir()
    monkeypatch.chdir(tmp_path / "inside")
    marks = marks_of({"../out.jff": jff("a"), str(tmp_path / "absolute.jff"): jff("a")})
    assert [mark.verdict for mark in marks.values()] == ["different"] * 2
    assert [path.name for path in tmp_path.rglob("*")] == ["inside"]


def test_archives_in_archives():
    inner = zipped({"a.jff": jff("a")})
    marks = marks_of(
        {"s.zip": inner, "t.zip": zipped({"u.zip": zipped({"v.zip": inner})}), "w.zip": inner[:40]}
    )
    assert marks["s.zip/a.jff"].verdict == "different"
    assert "nested" in marks["t.zip/u.zip/v.zip"].notes[0] and "damaged" in marks["w.zip"].notes[0]


def test_bombs_are_refused_before_they_are_unpacked(monkeypatch):
    [member] = unpacked([Submission("a.zip", zipped({"big.jff": bytes(33 * 2**20)}))])
    assert "too large" in member.problem
    monkeypatch.setattr(submissions, "MAX_TOTAL_BYTES", 2**20)
    with pytest.raises(InputError, match="together they unpack to over 1 MB"):
        marks_of({f"{n}.jff": bytes(2**19) for n in range(3)})
    with pytest.raises(InputError, match="Too many files"):
        marks_of({f"{n}.jff": "" for n in range(submissions.MAX_FILES + 1)})


def test_a_member_that_lies_about_its_size_or_cannot_be_bounded():
    honest = zipped({"a.jff": bytes(70_000)})
    lying = honest.replace((70_000).to_bytes(4, "little"), (10).to_bytes(4, "little"))
    files = [Submission("a.zip", lying), Submission("b.zip", zipped({"a.jff": "x"}, zipfile.ZIP_BZIP2))]
    first, second = unpacked(files)
    assert "damaged" in first.problem and "unusual method" in second.problem
