import shutil
import subprocess
from itertools import combinations, pairwise
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nfa_relu import NFA, InputError, example, random_nfa
from nfa_relu.automata.examples import EXAMPLES
from nfa_relu.views import export, layout
from nfa_relu.views.graphviz_process import GraphvizError, run_graphviz
from nfa_relu.views.scene import build_scene, short_label
from nfa_relu.views.scene_cache import drawing
from tests.strategies import HOSTILE_NAMES, nfas

NAMES = [*HOSTILE_NAMES, "a&amp;b", "<b>", "back\\", "%#_^~", "日本"]
HOSTILE = NFA(NAMES, NAMES, [(p, p, q) for p, q in pairwise(NAMES)], NAMES[:1], NAMES[-1:])


def middle(arrow):
    a, b, c, d = arrow.curve
    return (a + 3 * b + 3 * c + d) / 8


@settings(max_examples=40)
@given(nfas(5), st.permutations(range(9)))
def test_opposite_arrows_never_overlap_and_parallel_ones_merge(nfa, cells):
    places = {
        state: (cell % 3 * 110, cell // 3 * 110) for state, cell in zip(nfa.states, cells, strict=False)
    }
    scene = build_scene(nfa.replace(positions=places))
    arrows = {(arrow.source, arrow.target): arrow for arrow in scene.arrows}
    assert len(arrows) == len(scene.arrows)
    assert sum(len(arrow.symbols) for arrow in scene.arrows) == len(nfa.transitions)
    for (i, j), arrow in arrows.items():
        assert i == j or (j, i) not in arrows or abs(middle(arrow) - middle(arrows[j, i])) > 20


@pytest.mark.parametrize("name", list(EXAMPLES)[::3])
def test_laid_out_states_keep_apart_and_arrows_miss_them(name):
    scene = build_scene(example(name))
    assert all(abs(a.centre - b.centre) > 70 for a, b in combinations(scene.nodes, 2))
    assert all(
        abs(middle(arrow) - node.centre) > node.radius for arrow in scene.arrows for node in scene.nodes
    )


def test_drawn_positions_are_kept_and_missing_ones_added():
    nfa = example("a-b-c").replace(positions={"q0": (5, 7), "q1": (300, 9)})
    assert layout.positions_of(nfa) == {"q0": (5, 7), "q1": (300, 9), "q2": (5, 129)}


def test_long_labels_use_ranges():
    assert short_label([*"0123456789", "a", "b", ""]) == "0–9,a,b,ε"


def test_a_stuck_layout_is_one_message(monkeypatch):
    dense = "digraph {" + "".join(f"{i}->{j};" for i in range(60) for j in range(60)) + "}"
    with pytest.raises(GraphvizError, match="did not finish"):
        run_graphviz(dense, "dot", "plain", seconds=0.3)
    monkeypatch.setattr(layout, "run_graphviz", lambda *_: run_graphviz("", "no-such-engine", "plain"))
    scene, problem = drawing(random_nfa(13, seed=99))
    assert len(scene["nodes"]) == 13
    assert "ring" in problem


def test_names_stay_text_in_svg():
    picture = ElementTree.fromstring(HOSTILE._repr_svg_())
    assert set(NAMES) <= {text.text for text in picture.iter("{http://www.w3.org/2000/svg}text")}
    assert export.to_png(HOSTILE).startswith(b"\x89PNG")


def test_svg_keeps_drawn_positions():
    nfa = example("many-paths").replace(positions={"q0": (300, 0), "q1": (0, 200)})
    circles = ElementTree.fromstring(export.to_svg(nfa)).iter("{http://www.w3.org/2000/svg}ellipse")
    first, second, _ring = (complex(float(circle.get("cx")), float(circle.get("cy"))) for circle in circles)
    assert second - first == pytest.approx(-300 + 200j)


def test_too_large_to_draw_is_said():
    nfa = random_nfa(200, allow_trivial=True)
    assert nfa._repr_svg_() is None
    with pytest.raises(InputError, match="too large to draw"):
        export.to_tikz(nfa)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="no pdflatex")
@pytest.mark.parametrize("nfa", [example("epsilon-cycle"), HOSTILE])
def test_tikz_compiles_and_runs_nothing(nfa, tmp_path):
    source = export.to_tikz(nfa)
    assert "\\input" not in source
    (tmp_path / "picture.tex").write_text(source, encoding="utf-8")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "picture"], cwd=tmp_path, capture_output=True, input=b""
    )
    assert done.returncode == 0, done.stdout[-600:]
