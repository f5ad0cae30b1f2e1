"""Small files in each format, and helpers for reading them."""

import io
import json
import zipfile

from nfa_relu import NFA, compare, formats


def read(text, name=""):
    return formats.read((text if isinstance(text, str) else json.dumps(text)).encode(), name)


def same(nfa, pattern):
    return compare(nfa, NFA.from_regex(pattern)).verdict == "equal"


def jff(*labels, kind="fa"):
    """Two states, with an edge from the start to the accepting one for each label."""
    moves = "".join(
        f"<transition><from>0</from><to>1</to><read>{text}</read></transition>\n" for text in labels
    )
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<structure><type>{kind}</type><automaton>
<state id="0" name="p"><x>10</x><y>20</y><initial/><label>a comment</label></state>
<state id="1" name="q"><x>110</x><y>20</y><final/></state>
{moves}<note><text>another</text></note></automaton></structure>"""


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _state8(number):
    return f"<name>s{number}</name><id>{number}</id>"


def _move8(source, label, target):
    ends = f"<from>{_state8(source)}</from><to>{_state8(target)}</to>"
    return f"<fsa_trans><input>{label}</input>{ends}</fsa_trans>"


PATTERN = "(a|b)*b"

# Every one of these accepts PATTERN.
SAMPLES = {
    "seven.jff": jff("b").replace(
        "<note>", "<transition><from>0</from><to>0</to><read>a, b</read></transition>\n<note>"
    ),
    "four.jff": """<structure><type>fa</type>
<state id="7"><initial/></state><state id="3"><final/></state>
<transition><from>7</from><to>7</to><read>[a-b]</read></transition>
<transition><from>7</from><to>3</to><read>b</read></transition></structure>""",
    "regex.jff": "<structure><type>re</type>\n<expression>(a+b+!)*b</expression></structure>",
    "eight.jflap": f"""<structure type="editor_panel"><structure type="transition_graph">
<structure type="fsa">
<structure type="transition_set">{_move8(0, "a", 0)}{_move8(0, "b", 1)}{_move8(1, "", 0)}</structure>
<structure type="state_set"><state>{_state8(0)}</state><state>{_state8(1)}</state></structure>
<structure type="start_state"><state>{_state8(0)}</state></structure>
<structure type="final_states"><state>{_state8(1)}</state></structure></structure>
<state_point_map><state_point><state>1</state><point><x>5</x><y>6</y></point></state_point></state_point_map>
</structure></structure>""",
    "plain.dot": """// ends in b
digraph { node [shape=doublecircle]; q
node [shape=circle]; "" [shape=none]
"" -> p; p -> p [label="a, b"]; p -> q [label=b] }""",
    "grid.csv": ',a,b,ε\n>p,p,"{p,q}",\n*q,-,∅,\n',
    "moves.csv": "Ends in b,,\np,*q,\na,b,\np,,\n*q,,\np,a,p\np,b,*q\n*q,~,p\n",
    "named.csv": "states,p,q\nalphabet,a,b\nstart,p\naccepting,q\nfrom,to,symbol\np,p,a\np,p,b\np,q,b\n",
    "explicit.mata": "@NFA-explicit\n# ends in b\n%Initial p\n%Final q\np a p\np b \\\np\np b q\n",
    "ours.json": formats.write(NFA.from_regex(PATTERN), ".json").decode(),
    "tuple.json": json.dumps(
        {"start": "p0", "final_states": ["q"], "delta": {"p0": {"a": "p0", "b": ["p0", "q"]}}}, indent=1
    ),
    "automatarium.ao": json.dumps(
        {
            "projectType": "FSA",
            "initialState": 4,
            "states": [{"id": 2, "isFinal": True, "x": 1, "y": 2}, {"id": 4, "isFinal": False}],
            "transitions": [{"from": 4, "to": 4, "read": "ab"}, {"from": 4, "to": 2, "read": "!a"}],
        }
    ),
    "simulator.json": json.dumps(
        {
            "type": "NFA",
            "nfa": {
                "transitions": {"start": {"a": ["start"], "b": ["s0"]}, "s0": {"": ["start"]}},
                "startState": "start",
                "acceptStates": ["s0"],
            },
            "states": {"start": {}, "s0": {"top": 9, "left": 8}},
        }
    ),
    "designer.json": json.dumps(
        {
            "nodes": [{"x": 1, "y": 2, "text": ""}, {"x": 3, "y": 4, "text": "q", "isAcceptState": True}],
            "links": [
                {"type": "StartLink", "node": 0, "text": "start"},
                {"type": "SelfLink", "node": 0, "text": "a"},
                {"type": "Link", "nodeA": 0, "nodeB": 1, "text": "b"},
                {"type": "Link", "nodeA": 1, "nodeB": 0, "text": "\\epsilon"},
            ],
        }
    ),
}
