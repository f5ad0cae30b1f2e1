"""The diagram for slides and papers: SVG and PNG drawn by Graphviz, and TikZ."""

import html
from functools import cache

import graphviz

from nfa_relu.automata.nfa import Draft
from nfa_relu.errors import InputError
from nfa_relu.views.graphviz_process import run_graphviz
from nfa_relu.views.layout import MAX_DRAWN_ARROWS, MAX_DRAWN_STATES, is_drawable
from nfa_relu.views.scene import Node, Scene, build_scene

_AS_PLACED = "nop2"  # the Graphviz engine that moves nothing
_ENTRY_LENGTH = 32
_ARROW_HEAD = 9
_LARGEST_TIKZ = 700  # points; TeX cannot measure much beyond 16,000, and a page is far smaller


def _scene(draft: Draft) -> Scene:
    if not is_drawable(draft):
        raise InputError(
            f"This automaton is too large to draw: the limit is {MAX_DRAWN_STATES} states and "
            f"{MAX_DRAWN_ARROWS} arrows. It can be saved as DOT."
        )
    return build_scene(draft)


def _entry_curve(node: Node, direction: complex) -> tuple[complex, ...]:
    return tuple(node.centre + direction * (node.radius + _ENTRY_LENGTH * k / 3) for k in (3, 2, 1, 0))


def _font_size(node: Node) -> float:
    return min(15, 3.1 * node.radius / len(node.name))


def _pinned_dot(scene: Scene) -> str:
    """DOT in which every node, curve and label has its place already."""

    def at(point: complex) -> str:
        return f"{point.real:.1f},{-point.imag:.1f}"

    def spline(curve: tuple[complex, ...]) -> str:
        approach = curve[3] - curve[2]
        neck = curve[3] - _ARROW_HEAD * approach / (abs(approach) or 1)
        return f"e,{at(curve[3])} " + " ".join(map(at, (*curve[:3], neck)))

    def text(label: str) -> str:
        return graphviz.escape(label.replace("&", html.escape("&")))  # type: ignore[no-any-return]

    graph = graphviz.Digraph(
        "automaton",
        graph_attr={"pad": "0.15"},
        node_attr={"shape": "circle", "fixedsize": "true", "fontname": "Helvetica"},
        edge_attr={"fontname": "Helvetica", "fontsize": "15", "arrowsize": "0.8"},
    )
    for number, node in enumerate(scene.nodes):
        graph.node(
            str(number),
            text(node.name),
            pos=at(node.centre),
            width=f"{(node.radius - 4 * node.accepting) / 36:.3f}",
            shape="doublecircle" if node.accepting else "circle",
            fontsize=f"{max(1, _font_size(node)):.1f}",
        )
        if node.entry:
            curve = _entry_curve(node, node.entry)
            graph.node(f"start{number}", "", shape="none", width="0.02", height="0.02", pos=at(curve[0]))
            graph.edge(f"start{number}", str(number), pos=spline(curve))
    for arrow in scene.arrows:
        ends = str(arrow.source), str(arrow.target)
        graph.edge(*ends, text(arrow.label), pos=spline(arrow.curve), lp=at(arrow.label_at))
    return str(graph.source)


def to_svg(draft: Draft) -> str:
    return run_graphviz(_pinned_dot(_scene(draft)), _AS_PLACED, "svg").decode()


def to_png(draft: Draft) -> bytes:
    return run_graphviz(_pinned_dot(_scene(draft)), _AS_PLACED, "png", "-Gdpi=192 -Gsize=20,20", seconds=20)


def notebook_svg(draft: Draft) -> str | None:
    """None makes a notebook fall back on the text form."""
    return to_svg(draft) if is_drawable(draft) else None


def to_tikz(draft: Draft) -> str:
    """A whole document, whose `tikzpicture` needs only the tikz package."""
    scene = _scene(draft)
    origin = scene.nodes[0].centre if scene.nodes else 0j
    extent = max((abs(node.centre - origin) for node in scene.nodes), default=0)
    scale = min(0.66, _LARGEST_TIKZ / (extent or 1))

    def at(point: complex) -> str:
        moved = (point - origin) * scale
        return f"({moved.real:.1f}pt,{-moved.imag + 0:.1f}pt)"

    def path(curve: tuple[complex, ...]) -> str:
        return "  \\draw[->] {} .. controls {} and {} .. {};".format(*map(at, curve))

    lines = []
    for node in scene.nodes:
        rings = [node.radius, node.radius - 4] if node.accepting else [node.radius]
        lines.append(
            "  \\draw " + " ".join(f"{at(node.centre)} circle ({r * scale:.1f}pt)" for r in rings) + ";"
        )
        size = _font_size(node) / 15 * scale / 0.66
        lines.append(f"  \\node[scale={max(size, 0.05):.2f}] at {at(node.centre)} {{{_tex(node.name)}}};")
        if node.entry:
            lines.append(path(_entry_curve(node, node.entry)))
    for arrow in scene.arrows:
        lines += [path(arrow.curve), f"  \\node at {at(arrow.label_at)} {{{_tex(arrow.label)}}};"]
    return "\n".join(
        [
            "\\documentclass{article}",
            "\\usepackage{tikz}",
            "\\pagestyle{empty}",
            "\\begin{document}",
            "\\noindent\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%",
            "\\begin{tikzpicture}[>=stealth, semithick]",
            *lines,
            "\\end{tikzpicture}}",
            "\\end{document}\n",
        ]
    )


def _tex(text: str) -> str:
    return "".join(map(_tex_character, text))


@cache
def _tex_character(sign: str) -> str:
    """Text that plain pdfLaTeX sets, and never runs. What it has no glyph for shows as its code point."""
    if sign.isascii() and (sign.isalnum() or sign in " .,:;()[]+=*/@?!'"):
        return sign
    if sign.isascii() and sign.isprintable():
        return f"\\texttt{{\\char{ord(sign)}}}"
    return _TEX_NAMES.get(sign) or (sign if sign in _TEX_ACCENTED else f"[U+{ord(sign):04X}]")


_GREEK = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi"
_TEX_NAMES = {chr(ord("α") + i): f"$\\{name}$" for i, name in enumerate(_GREEK.split())}
_TEX_NAMES |= {"π": "$\\pi$", "σ": "$\\sigma$", "∅": "$\\emptyset$", "–": "--", "…": "\\dots{}"}
_TEX_ACCENTED = "àáâãäåæçèéêëìíîïñòóôõöøùúûüýÿßÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝ"
