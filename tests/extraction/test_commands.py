import json

import pytest
from typer.testing import CliRunner

from nfa_relu import InputError, compare, example, load, save
from nfa_relu.cli import build_app
from nfa_relu.experiments import thesis
from nfa_relu.experiments.thesis_log import RunLog
from nfa_relu.experiments.thesis_report import report
from nfa_relu.weighted import save_model
from nfa_relu.weighted.examples import weighted_example

SMALL = ["--units", "20", "--words", "1000"]


def run(*arguments):
    return CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False).stdout


def test_extract_saves_the_dfa_and_a_network_that_gives_it_again(tmp_path):
    source, out, weights = (tmp_path / name for name in ("in.jff", "out.json", "rnn.safetensors"))
    save(example("ends-with-abb"), source)
    text = run("extract", source, *SMALL, "-o", out, "--save-network", weights)
    assert "Is it the target? Yes, exactly." in text
    assert "no proof" in text
    assert compare(load(out), example("ends-with-abb")).verdict == "equal"

    found = json.loads(run("extract", weights, "--method", "all", "--clusters", 1, "--json"))
    assert (found["method"], found["verdict"], found["states"]) == ("lstar", "equal", 4)
    kmeans = found["methods"][1]
    assert (kmeans["states"], kmeans["verdict"], kmeans["counterexample"]) == (1, "different", list("abb"))
    with pytest.raises(InputError, match="already trained"):
        run("extract", weights, "--cell", "lstm")


def test_extract_says_when_it_was_cut_short():
    text = run("extract", "tomita3", *SMALL, "--epochs", 1, "--max-states", 1, "--method", "quantize")
    assert "Cut short at the limit on states" in text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tomita8"], "not an example"),
        (["tomita1", "--cell", "rnn"], "no cell named 'rnn'"),
        (["tomita1", "--units", 0], "units must be a whole number from 1 to 512"),
        (["tomita1", "--seconds", "nan"], "extraction time"),
        (["tomita1", "-o", "out.png"], "must end in"),
        (["tomita1", "--save-network", "missing/net.safetensors"], "no such folder"),
        (["tomita1", "--reference", "weather"], "has the symbol 'w'"),
        (["tomita1", "--reference", "binary-value"], "not probabilities"),
        (["tomita1", "--reference", "typical", "--method", "kmeans"], "no method named 'kmeans'"),
        (["tomita1", "--queries", 5], "need --reference"),
    ],
)
def test_extract_refuses_bad_input_before_training(arguments, message):
    with pytest.raises(InputError, match=message):
        run("extract", *arguments)


def test_the_grid_resumes_after_an_interruption(tmp_path, monkeypatch):
    path, started, real = tmp_path / "runs.jsonl", [], thesis._run
    monkeypatch.setattr(
        thesis, "_run", lambda setup, device: started.append(setup["language"]) or real(setup, device)
    )
    grid = ["reproduce", "thesis", "--cell", "second-tanh", "--units", 20, "--results", path]
    grid += ["--language", "tomita1", "--language", "tomita4"]
    first = json.loads(run(*grid, "--json"))
    assert first["networks"] == 2
    path.write_bytes(path.read_bytes()[:-40])
    assert "Spectral norm against success" in run(*grid)
    assert started == ["tomita1", "tomita4", "tomita4"]
    assert RunLog(path).runs[0] == first["runs"][0]


def test_another_file_is_never_taken_for_the_log(tmp_path):
    (path := tmp_path / "notes.txt").write_text("my notes\n")
    with pytest.raises(InputError, match="left as it is"):
        RunLog(path)
    assert path.read_text() == "my notes\n"


def made_up(norm, lstar, quantisation):
    results = {
        name: {"verdict": "equal" if exact else "different", "agreement": 0.5 + exact / 2,
               "constant_agreement": 0.5, "states": 4, "seconds": 1, "cut_short": None}
        for name, exact in (("L*", lstar), ("quantisation", quantisation))
    }  # fmt: skip
    setup = {
        "language": "tomita1",
        "methods": list(results),
        "training": {"cell": "gru", "units": 5, "sampling": "quota"},
    }
    return {"setup": setup, "counts": True, "spectral_norm": norm, "extractions": results}


def test_the_report_follows_the_runs_and_not_the_thesis():
    found = report([made_up(norm, True, norm < 5) for norm in range(10)])
    assert [(row["success"], row["agreement"]) for row in found["methods"]] == [(1, 1), (0.5, 0.75)]
    assert "These runs agree" in found["findings"][0]
    assert "which agrees" in found["findings"][1]

    found = report([made_up(norm, norm > 4, True) for norm in range(10)])
    assert "These runs differ" in found["findings"][0]
    assert "the other way" in found["findings"][1]
    assert found["spectral_norm"]["families"] == [
        {
            "cell": "gru",
            "units": 5,
            "lower_norm": 2,
            "lower_success": 0.5,
            "upper_norm": 7,
            "upper_success": 1,
        }
    ]


def test_extract_under_a_reference_model_from_a_file(tmp_path):
    model, out, plot = (tmp_path / name for name in ("model.json", "out.json", "errors.html"))
    save_model(weighted_example("sticky-coin"), model)
    options = ["--reference", model, "--method", "probable", "--queries", 200, "-o", out, "--plot", plot]
    found = json.loads(run("extract", "tomita4", *SMALL, *options, "--json"))
    last = {row["learner"]: row for row in found["errors"]}
    assert {name: row["queries"] for name, row in last.items()} == {
        "sampling": 200,
        "probable": 200,
        "lstar": 200,
    }
    assert (found["method"], last["probable"]["verdict"]) == ("probable", "within")
    assert compare(load(out), example("tomita4")).verdict == "equal"
    assert "Most probable words" in plot.read_text(encoding="utf-8")


def test_a_guided_method_has_a_model_by_default_and_says_what_it_cannot_promise():
    text = run("extract", "brackets", *SMALL, "--epochs", 3, "--method", "sampling", "--queries", 50)
    for phrase in ("NP-hard", "Plain L*", "Most probable unseen: ε", "Is it the target? No."):
        assert phrase in text
