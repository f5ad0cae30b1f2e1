"""The manual's example runs, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from nfa_relu.automata.examples import EXAMPLES

ROOT = Path(__file__).parents[1]
PYTHON_PAGE = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")


def test_the_python_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", PYTHON_PAGE, re.DOTALL)[1], {})
    assert (tmp_path / "machine.jff").exists()


def test_every_example_is_listed():
    assert [name for name in EXAMPLES if name.rstrip("1234567") not in PYTHON_PAGE] == []


@pytest.mark.parametrize("page", [ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", page.read_text(encoding="utf-8"))
    assert [
        link for link in re.findall(r"\]\(([\w/.-]+)[#)]", prose) if not (page.parent / link).exists()
    ] == []
