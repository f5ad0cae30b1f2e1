import json

import pytest
from typer.testing import CliRunner

from nfa_relu import NFA, InputError, InputWarning, compare, example, load
from nfa_relu.cli import build_app
from nfa_relu.experiments.paper import estimate
from tests.strategies import all_words


def run(*arguments):
    return CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False).stdout


def test_train_reports_three_things_and_saves_three_files(tmp_path):
    found, weights, history = (tmp_path / name for name in ("a.jff", "w.safetensors", "h.csv"))
    printed = run("train", "tomita4", "--epochs", 3, "-o", found, "--weights", weights, "--history", history)
    assert all(part in printed for part in ("Soft network", "Read-off automaton", "Exactly the same"))
    assert compare(load(found), example("tomita4")).verdict == "equal"
    with pytest.warns(InputWarning, match="positive"):
        assert load(weights) == example("tomita4")
    assert len(history.read_text().splitlines()) == 5


def test_train_gives_a_counterexample_as_json():
    result = json.loads(run("train", "tomita4", "--mask", "none", "--epochs", 1, "--json"))
    assert result["verdict"] == "different" and not example("tomita4").accepts(result["counterexample"])


def test_learn_reads_a_table_and_never_replaces_it(tmp_path):
    table, output = tmp_path / "words.csv", tmp_path / "out.json"
    text = "word;label\n" + "".join(f"{' '.join(w)};{w[-1:] == ('b',)}\n" for w in all_words("ab", 4))
    table.write_text(text)
    assert json.loads(run("learn", table, "-o", output, "--json"))["fits"]
    assert compare(load(output), NFA.from_regex("(a|b)*b")).verdict == "equal"
    with pytest.raises(InputError, match="being read"):
        run("learn", table, "-o", table)
    assert table.read_text() == text


def test_the_papers_experiments():
    rows = json.loads(run("reproduce", "paper", "--json"))
    expected = [(f"5.{number}", states, 1) for number in range(2, 8) for states in (6, 10)]
    assert [(row["section"], row["states"], row["mean"]) for row in rows] == expected
    for row in rows:
        assert row["equal"] == (5 if row["section"] >= "5.5" else None)
        if row["section"] == "5.6":
            assert row["unmasked"]["mean"] < 1 and row["unmasked"]["equal"] < 5
        else:
            assert row["constant"] < 0.9


def test_the_interval_is_the_papers():
    assert estimate([1, 1, 1, 1, 0.98]) == pytest.approx((0.996, 0.0089, 0.9849, 1.0071), abs=1e-4)
