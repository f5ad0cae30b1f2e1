import pygraphviz
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nfa_relu import NFA, InputError, formats
from nfa_relu.automata.nfa import UnfinishedError
from nfa_relu.formats.dot_syntax import Graph
from tests.formats.samples import read, same
from tests.strategies import HOSTILE_NAMES

CROWD = "{" + " ".join(map(str, range(2000))) + "}"
NODE = st.sampled_from(["a", "b", "010", "10", "-1.5", '"a"', '"x \\"y\\""', '"c" + "d"', "é", "b:n", "<h>"])
ATTRIBUTES = st.sampled_from(
    ["[label=x]", '[label="y\\\nz" shape=box]', "[shape=point; k=1][label=2]", "[label=<<b>u</b>>]", "[]"]
)


def statements(blocks):
    end = NODE | blocks | st.builds("{}, {}".format, NODE, NODE)
    statement = st.one_of(
        st.builds("{} {}".format, NODE | st.sampled_from(["node", "EDGE", "graph"]), ATTRIBUTES),
        st.builds("{} {}".format, st.lists(end, min_size=2, max_size=3).map("->".join), ATTRIBUTES),
        blocks,
        st.sampled_from(["label=title", "/* a -> b */ k=1", "k=2 // }\n"]),
    )
    return st.builds(
        "{}{{{}}}".format, st.sampled_from(["", "subgraph "]), st.lists(statement, max_size=4).map(";\n".join)
    )


@given(st.recursive(st.just("{a b}"), statements, max_leaves=4))
def test_the_parser_agrees_with_graphviz(body):
    text = f"digraph {{ {body} }}"
    ours, theirs = Graph(text, {"label", "shape"}), pygraphviz.AGraph(string=text)

    def shown(attributes, key):
        return (attributes.get(key) or "").replace("\\N", "")

    assert list(ours.nodes) == theirs.nodes()
    for node in theirs.nodes():
        assert shown(ours.nodes[node], "shape") == shown(node.attr, "shape")
    edges = {(tail, head, shown(attributes, "label")) for tail, head, attributes in ours.edges}
    assert edges == {(*edge, shown(edge.attr, "label")) for edge in theirs.edges()}


def graph(body):
    return f"digraph {{ q [peripheries=2]; {body} }}"


@pytest.mark.parametrize(
    "start",
    [
        "null [shape=point]; null -> p",
        '"" [shape=none]; "" -> p',
        'x [style=invis]; x -> p [label="start"]',
        'x [label="Start"]; x -> p',
        "__start0 -> p",
        'x [label="", width=0.01]; x -> p',
        "node [shape=plaintext]; x -> p",
        'p [label="start"]',
        "x [shape=plaintext]; p -> x [dir=back]",
    ],
)
def test_start_markers(start):
    nfa, notes = read(graph(f"{start}; p -> q [label=a]"))
    assert len(nfa.states) == 2 and same(nfa, "a") and not notes


def test_a_visible_state_called_start_may_read_the_symbol_start():
    assert read(graph("start -> q [label=start]")).nfa.accepts(["start"])


@pytest.mark.parametrize(
    ("label", "symbols", "noted"),
    [
        ('"a, b"', ["a", "b"], False),
        (r'"a\nb"', ["a", "b"], False),
        ('"10c,gum"', ["10c", "gum"], False),
        ('"&epsilon;"', [""], False),
        (r'"\epsilon,a"', ["a", ""], False),
        ("<<i>&#949;</i>>", [""], False),
        (r'"\lambda"', [""], True),
        ('" "', [""], True),
        ("Ep", [""], True),
        ('"a | b"', ["a", "b"], True),
        ('"0-2"', ["0", "1", "2"], True),
        ('"[a-b]"', ["a", "b"], True),
        ('"f(x)"', ["f(x)"], True),
    ],
)
def test_labels(label, symbols, noted):
    nfa, notes = read(graph(f"__start0 -> p; p -> q [label={label}]"))
    assert [symbol for _, symbol, _ in nfa.transitions] == symbols and bool(notes) == noted


def test_a_strict_graph_says_what_it_dropped():
    nfa, notes = read("strict " + graph("__start0 -> p; p -> q [label=a]; p -> q [label=b]"))
    assert same(nfa, "b") and "'a'" in notes[0]


def test_positions_are_turned_the_right_way_up():
    nfa, _ = read(graph('__start0 -> p; p [pos="0,100"]; q [pos="200,0"]'))
    assert nfa.positions == {"p": (50, 50), "q": (250, 150)}


def test_no_start_marker_leaves_a_draft():
    with pytest.raises(UnfinishedError, match="shape=point"):
        read(graph("p -> q [label=a]"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('digraph { p -> p [label="coin / beep"] }', "Mealy"),
        ('digraph { p -> p [label="a, Z -> AZ"] }', "pushdown"),
        ('digraph { p [shape=record, label="p|0"] }', "Moore"),
        ("graph { a -- b }", "undirected"),
        ("digraph {\n a -> }", "line 2: expected a name"),
        ('digraph { a -> "b }', "never closed"),
        ("digraph {} digraph {}", "more than one graph"),
        (graph(f"{CROWD} -> {CROWD}"), "Too many transitions"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text, "a.dot")


def test_graphviz_finds_only_our_nodes_among_hostile_names():
    moves = [(name, name, HOSTILE_NAMES[0]) for name in HOSTILE_NAMES]
    nfa = NFA(HOSTILE_NAMES, HOSTILE_NAMES, moves, HOSTILE_NAMES[:1], HOSTILE_NAMES[1:2])
    parsed = pygraphviz.AGraph(string=formats.write(nfa, ".dot").decode())
    assert (len(parsed.nodes()), len(parsed.edges())) == (len(moves) + 1, len(moves) + 1)
    assert read(parsed.to_string()).nfa.accepting == nfa.accepting
