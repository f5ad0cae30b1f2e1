import csv
import json
import subprocess
import sys

import pytest

from nfa_relu import load
from nfa_relu.cli import main
from tests.formats.samples import PATTERN, SAMPLES, jff, same, zipped


@pytest.fixture
def call(capsys, monkeypatch, tmp_path):
    """Runs the command in a folder of samples, and gives its exit status, output and errors."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "class").mkdir()
    for name, text in SAMPLES.items():
        (tmp_path / "class" / name).write_text(text, encoding="utf-8")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["nfa-relu", *arguments])
        with pytest.raises(SystemExit) as exit_:
            main()
        return exit_.value.code, *capsys.readouterr()

    return run


def test_run_gives_verdicts_and_names_unknown_symbols(call):
    status, output, errors = call("run", "class/seven.jff", "ab", "", "xb")
    assert output == "accepted  ab\nrejected  ε\nrejected  xb  (not in the alphabet: 'x')\n"
    assert status == 0 and errors.startswith("note: class/seven.jff: Read as a choice")


def test_run_traces_a_file_of_words(call, tmp_path):
    (tmp_path / "words.txt").write_text("word\nab\n")
    _, output, _ = call("run", "class/grid.csv", "--words", "words.txt", "--trace", "--json")
    active = [["p"], ["p"], ["p", "q"]]
    assert json.loads(output) == [
        {"word": ["a", "b"], "accepted": True, "unknown_symbols": [], "active": active}
    ]
    assert "  2  b      [1 1]  {p, q}\n" in call("run", "class/grid.csv", "ab", "--trace")[1]
    assert "states: 2" in call("run", "class/grid.csv")[1]


@pytest.mark.parametrize("extension", ["json", "jff", "dot", "csv", "mata", "safetensors"])
def test_convert(call, extension):
    assert call("convert", "class/grid.csv", f"out.{extension}", "--to", "minimal")[0] == 0
    nfa = load(f"out.{extension}")
    assert same(nfa, PATTERN) and nfa.is_deterministic


@pytest.mark.parametrize(
    ("name", "sign"), [("a.svg", b"<svg"), ("a.tex", b"tikzpicture"), ("a.onnx", b"Relu")]
)
def test_convert_exports(call, tmp_path, name, sign):
    assert call("convert", "tomita3", name)[0] == 0 and sign in (tmp_path / name).read_bytes()


def test_compare_marks_folders_and_archives(call, tmp_path):
    (tmp_path / "late.zip").write_bytes(zipped({"wrong.jff": jff("a"), "\x1b[2Jbroken.jff": "<"}))
    for _ in range(2):  # the second run must not mark the first one's report
        status, output, _ = call(
            "compare", f"regex:{PATTERN}", "class", "late.zip", "--csv", "class/marks.csv"
        )
        assert status == 1 and output.endswith("16 files: 14 equal, 1 different, 1 unreadable.\n")
        assert "\x1b" not in output
    with (tmp_path / "class/marks.csv").open(encoding="utf-8-sig") as file:
        wrong = list(csv.DictReader(file))[-2]
    assert (wrong["file"], wrong["wrongly accepted"], wrong["wrongly rejected"]) == (
        "late.zip/wrong.jff",
        "a",
        "b",
    )


def test_compare_exit_status(call):
    assert call("compare", "class/plain.dot", "class")[0] == 0
    assert call("compare", "class/plain.dot", "class", "absent.jff")[0] == 2
    assert call("compare", "class/plain.dot", "class/moves.csv", "--budget", "1")[0] == 3
    status, output, _ = call("compare", "tomita1", "regex:11*", "--json")
    [row] = json.loads(output)
    assert (status, row["wrongly_accepted"], row["wrongly_rejected"]) == (1, None, [])


def test_a_textbook_plus_is_remarked_on(call):
    assert "For 'or', write |" in call("compare", "regex:(a+b)*abb", "ends-with-abb")[2]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "absent.jff", "a"], "No such file"),
        (["run", "tomita1", "--trac"], "--trace"),
        (["convert", "tomita1"], "Missing argument"),
        (["run", "tomita9", "a"], "not an example"),
        (["run", "regex:(a", "a"], "never closed"),
        (["convert", "tomita1", "out.pdf"], "must end in"),
        (["convert", "tomita1", "nowhere/out.jff"], "no such folder"),
        (["convert", "class/seven.jff", "class/seven.jff"], "being read"),
        (["compare", "tomita1", "absent.jff"], "No such file"),
        (["compare", "tomita1", "class", "--csv", "class/grid.csv"], "not an earlier table"),
        (["compare", "tomita1", "--csv", "class/seven.jff", "class/plain.dot"], "not an earlier table"),
        (["run", "(a|b)*", "a"], "Put regex: before"),
    ],
)
def test_bad_input_is_one_line_and_loses_nothing(call, tmp_path, arguments, cause):
    status, output, errors = call(*arguments)
    assert (status, output, errors.count("\n")) == (2, "", 1) and cause in errors
    assert {file.name: file.read_text(encoding="utf-8") for file in (tmp_path / "class").iterdir()} == SAMPLES


@pytest.mark.parametrize("name", ["run", "convert", "compare", "train", "learn", "extract", "distance"])
def test_help_has_examples(call, name):
    assert f"  nfa-relu {name} " in call(name, "--help")[1]


def test_convert_compare_and_help_leave_torch_alone(call):
    script = """
import sys
from nfa_relu.cli import build_app
for arguments in ("--help", "convert tomita1 a.safetensors", "compare class/plain.dot class"):
    build_app()(arguments.split(), standalone_mode=False)
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
