"""Graphviz DOT, read by the conventions of automaton diagrams. A user's file is never laid out."""

import html
import re
from collections import defaultdict

from nfa_relu.automata.nfa import Draft, UnfinishedError
from nfa_relu.automata.text import read_label, read_list, write_label, write_list
from nfa_relu.errors import InputError, check_limit, quote
from nfa_relu.formats.builder import Builder, Loaded, Written, other_machine
from nfa_relu.formats.dot_syntax import Attributes, Graph, Html
from nfa_relu.formats.labels import add_drawn_edges

_WANTED = {
    "label",
    "xlabel",
    "shape",
    "style",
    "peripheries",
    "width",
    "color",
    "pos",
    "dir",
    "bb",
    "alphabet",
    "nfa_relu",
}
_HIDDEN_SHAPES = ("point", "none", "plaintext", "plain")
_NO_COLOURS = ("white", "transparent", "none")
_START_WORD = re.compile(r"[\W_]*(start|initial|init|begin|entry)[\W_\d]*", re.IGNORECASE)
_POINTS_AN_INCH = 72
_MARGIN = 50
_MOST_CHARACTERS = 10_000_000


def read(text: str) -> Loaded:
    graph = Graph(text, _WANTED)
    if not graph.directed:
        raise InputError("This DOT graph is undirected, so it is not an automaton; write 'digraph' and '->'.")
    # One long default label would otherwise be worked through again for every node and edge.
    parts = [*graph.nodes.values(), *(attributes for _, _, attributes in graph.edges)]
    check_limit(
        sum(sum(map(len, part.values())) for part in parts), _MOST_CHARACTERS, "characters in attributes"
    )
    builder = Builder()
    edges = _edges(graph, builder)
    arrows = _read_arrows(graph, edges, builder)
    for node, attributes in graph.nodes.items():
        if node not in arrows:
            name = _shown(attributes.get("label", ""), node)
            builder.add_state(node, name if name.strip() else node, accepting=_is_doubled(attributes))
    if not builder.initial:
        builder.initial += [node for node, name in builder.names.items() if name.strip().lower() == "start"]
    if not builder.accepting:
        if any(
            "record" in node.get("shape", "") and "|" in node.get("label", "")
            for node in graph.nodes.values()
        ):
            raise other_machine("moore", "its states carry outputs, and none accepts")
        if "nfa_relu" not in graph.attributes:
            builder.note("No node is a double circle, so no word is accepted")
    _place(graph, builder)
    moves = [edge for edge in edges if edge[0] not in arrows and edge[2] not in arrows]
    if "nfa_relu" in graph.attributes:  # written here, so the labels are exact and need no interpreting
        builder.alphabet += read_list(_shown(graph.attributes.get("alphabet", "")))
        for source, label, target in moves:
            builder.add_moves(source, read_label(label), target)
    else:
        add_drawn_edges(builder, moves)
    try:
        return builder.finish()
    except UnfinishedError as error:
        if builder.names:
            error.args = (f"{error} In DOT, an arrow from a node with shape=point marks it.",)
        raise


def _shown(value: str, node: str = "") -> str:
    """A label as Graphviz would show it."""
    if isinstance(value, Html):
        value = re.sub("<[^<>]*>", "", re.sub("(?i)<br[^<>]*>", "\n", value)).strip()
    elif "\\" in value:
        escapes = {"\\": "\\", "N": node, "n": "\n", "l": "\n", "r": "\n"}
        value = re.sub(r"\\(?!lambda)([\\Nnlr])", lambda found: escapes[found[1]], value)
    return re.sub(r"&#?\w{1,12};", lambda found: html.unescape(found[0]), value) if "&" in value else value


def _is_doubled(node: Attributes) -> bool:
    return node.get("shape", "").lower().startswith("double") or node.get("peripheries") in ("2", "3")


def _is_invisible(attributes: Attributes) -> bool:
    return "invis" in attributes.get("style", "")


def _is_hidden(node: Attributes) -> bool:
    """Drawn without an outline, or as next to nothing."""
    is_blank = not node.get("label", "N").strip() and (
        re.fullmatch(r"0|0?\.0\d*", node.get("width", "")) or node.get("color") in _NO_COLOURS
    )
    has_no_outline = node.get("shape", "").lower() in _HIDDEN_SHAPES or node.get("peripheries") == "0"
    return bool(is_blank or has_no_outline or _is_invisible(node)) and not _is_doubled(node)


def _edges(graph: Graph, builder: Builder) -> list[tuple[str, str, str]]:
    """Source, label and target of each edge that the drawing would show."""
    drawn = graph.edges
    if graph.strict:
        merged: dict[tuple[str, str], Attributes] = {}
        for tail, head, attributes in drawn:
            earlier = merged.get((tail, head), {})
            merged[tail, head] = earlier | attributes
            if earlier.get("label") not in (None, merged[tail, head].get("label")):
                text = "A strict graph keeps only the last label between two nodes, so these were dropped"
                builder.note(text, earlier["label"])
        drawn = [(*ends, attributes) for ends, attributes in merged.items()]
    edges = []
    for tail, head, attributes in drawn:
        label = _shown(attributes.get("label") or attributes.get("xlabel", ""))
        if _is_invisible(attributes):
            builder.note("Invisible edges only arrange the drawing, and were left out")
            continue
        if attributes.get("dir") != "back":
            edges.append((tail, label, head))
        if attributes.get("dir") in ("back", "both"):
            edges.append((head, label, tail))
    return edges


def _read_arrows(graph: Graph, edges: list[tuple[str, str, str]], builder: Builder) -> set[str]:
    """Mark what the start arrows point at. Returns the nodes that are only the loose ends of arrows."""
    inner = {source for source, _, _ in edges} & {target for _, _, target in edges}
    leaving, entering = defaultdict(list), defaultdict(list)
    for source, label, target in edges:
        if source not in inner:
            leaving[source].append((label.strip(), target))
        if target not in inner:
            entering[target].append((label.strip(), source))
    # Where states themselves are drawn without an outline, that alone marks no arrow.
    hidden_nodes = {node for node, attributes in graph.nodes.items() if _is_hidden(attributes)}
    bare_states = any(label.strip() and target in hidden_nodes for _, label, target in edges)
    arrows = set()
    for node, attributes in graph.nodes.items():
        if node in inner:
            continue
        name = _shown(attributes.get("label", node), node)
        hidden = node in hidden_nodes
        if not entering[node] and not _is_doubled(attributes):
            labels = [
                text for text, _ in leaving[node] if text and not (hidden and _START_WORD.fullmatch(text))
            ]
            called_start = node in ("", "null") or _START_WORD.fullmatch(name) or _START_WORD.fullmatch(node)
            if labels and hidden and not bare_states:
                builder.note("Read as a start arrow, whose label is no symbol", labels[0])
            elif labels or not (hidden or (called_start and leaving[node])):
                continue
            arrows.add(node)
            builder.initial += [target for _, target in leaving[node]]
        elif (
            hidden and not bare_states and not leaving[node] and not any(label for label, _ in entering[node])
        ):
            builder.note("An arrow that leads to no state was read as marking an accepting state")
            arrows.add(node)
            builder.accepting += [source for _, source in entering[node]]
    return arrows


def _place(graph: Graph, builder: Builder) -> None:
    """DOT's y grows upwards. Graphviz writes points, beside a bounding box; people write inches."""
    points = {}
    for node in map(str, builder.names):
        if found := re.match(r"\s*(-?[\d.]{1,30}),\s*(-?[\d.]{1,30})", graph.nodes[node].get("pos", "")):
            try:
                points[node] = float(found[1]), float(found[2])
            except ValueError:
                raise InputError(f"The position of {quote(node)} is not two numbers.") from None
    if "nfa_relu" in graph.attributes:
        scale, left, top = 1, 0.0, 0.0
    else:
        in_inches = "bb" not in graph.attributes and all(abs(x) + abs(y) < 40 for x, y in points.values())
        scale = _POINTS_AN_INCH if in_inches else 1
        left = min((x for x, _ in points.values()), default=0) * scale - _MARGIN
        top = max((y for _, y in points.values()), default=0) * scale + _MARGIN
    for node, (x, y) in points.items():
        builder.place(node, round(x * scale - left, 3), round(top - y * scale, 3))


def _string(text: str) -> str:
    for sign, escaped in (("&", "&amp;"), ("\\", "\\\\"), ('"', '\\"'), ("\n", "&#10;"), ("\r", "&#13;")):
        text = text.replace(sign, escaped)
    return f'"{text}"'


def write(draft: Draft) -> Written:
    """Nodes are numbered and carry their names as labels, so no name can be taken for syntax."""
    node = {state: f"s{number}" for number, state in enumerate(draft.states)}
    lines = [
        f"graph [rankdir=LR, nfa_relu=1, alphabet={_string(write_list(draft.alphabet))}]",
        "node [shape=circle]",
    ]
    accepting = set(draft.accepting)
    for state in draft.states:
        attributes = [f"label={_string(state)}"] + ["shape=doublecircle"] * (state in accepting)
        if point := draft.positions.get(state):
            attributes.append(f'pos="{point[0]:.3f},{0 - point[1]:.3f}"')
        lines.append(f"{node[state]} [{', '.join(attributes)}]")
    for number, state in enumerate(draft.initial):
        lines += [f'__start{number} [shape=none, label="", width=0]', f"__start{number} -> {node[state]}"]
    symbols = defaultdict(list)
    for source, symbol, target in draft.transitions:
        symbols[node[source], node[target]].append(symbol)
    lines += [f"{i} -> {j} [label={_string(write_label(label))}]" for (i, j), label in symbols.items()]
    return Written(("digraph automaton {\n" + "".join(f"  {line};\n" for line in lines) + "}\n").encode())
