"""JFLAP: `.jff` from versions 4 to 7, `.jflap` from version 8, and their regular expressions."""

import re
from typing import Any
from xml.etree.ElementTree import Element, ParseError, SubElement, TreeBuilder, indent, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import XMLParser

from nfa_relu.automata.nfa import EPSILON, NFA, Draft
from nfa_relu.automata.regex_syntax import MAX_PATTERN_LENGTH
from nfa_relu.automata.text import EPSILON_SPELLINGS
from nfa_relu.errors import InputError, check_limit, quote
from nfa_relu.formats.builder import MAX_DEPTH, Builder, Loaded, Written, other_machine, some_of, unused_name
from nfa_relu.formats.labels import Edge, add_spelt_edges

MAX_ELEMENTS = 500_000

_GRID_STEP = 120
_JFLAP_8_WRAPPERS = ("editor_panel", "transition_graph", "block_graph")


class _ShallowTreeBuilder(TreeBuilder):
    depth = 0

    def start(self, *arguments: Any) -> Element:
        self.depth += 1
        check_limit(self.depth, MAX_DEPTH, "levels of nesting in the XML")
        return super().start(*arguments)

    def end(self, tag: str) -> Element:
        self.depth -= 1
        return super().end(tag)


def read(text: str) -> Loaded:
    root = _parse(text)
    if root.tag != "structure":
        raise InputError(f"This XML is not from JFLAP: it starts with {quote(root.tag)}, not 'structure'.")
    if "type" in root.attrib:
        return _read_version_8(root)
    kind = _text(root, "type")
    if kind.lower() == "re":
        return _read_regex(root.findtext("expression"))
    if kind.lower() != "fa":
        raise other_machine(kind) if kind else InputError("The JFLAP file has no <type>.")
    machine = next(root.iterfind("automaton"), root)  # JFLAP 4 has no wrapper
    builder = Builder()
    for state in machine:
        if state.tag in ("state", "block"):
            key = state.get("id", "").strip()
            if not key:
                raise InputError(f"State number {len(builder.names) + 1} has no id.")
            initial, final = (state.find(tag) is not None for tag in ("initial", "final"))
            builder.add_state(key, state.get("name") or f"q{key}", initial, final)
            builder.place(key, state.findtext("x"), state.findtext("y"))
    if len(builder.initial) > 1:
        builder.note("Every state marked <initial> was read as a start state, although JFLAP keeps only one")
    add_spelt_edges(builder, [_edge(move, "from", "read", "to") for move in machine.iterfind("transition")])
    return builder.finish()


def _parse(text: str) -> Element:
    check_limit(text.count("<") - text.count("</"), MAX_ELEMENTS, "XML elements")
    parser = XMLParser(target=_ShallowTreeBuilder())
    document = text.lstrip()
    try:
        parser.feed(document)
        root: Element = parser.close()
    except DefusedXmlException:
        raise InputError("The XML declares entities, which JFLAP never does and which are unsafe.") from None
    except ParseError as error:
        line = error.position[0] + text.count("\n", 0, len(text) - len(document))
        problem = str(error).partition(":")[0]
        raise InputError(f"The XML is damaged or cut short: {problem} at line {line}.") from None
    return root


def _text(element: Element, path: str) -> str:
    return element.findtext(path, "").strip()


def _edge(move: Element, source: str, label: str, target: str) -> Edge:
    for end in (source, target):
        if not _text(move, end):
            raise InputError(f"A transition has no <{end.partition('/')[0]}> state.")
    text = move.findtext(label, "")
    # A line break around a label comes from reformatting the XML; a space was typed.
    return _text(move, source), text.strip() if "\n" in text else text, _text(move, target)


def _read_version_8(root: Element) -> Loaded:
    structures = (part for part in root.iter("structure") if part.get("type") not in _JFLAP_8_WRAPPERS)
    machine = next(structures, root)
    kind = machine.get("type", "")
    if kind.lower() in ("regex", "re"):
        return _read_regex(machine.findtext(".//expression"))
    if kind.lower() != "fsa":
        raise other_machine(kind)

    def part(name: str, path: str) -> list[Element]:
        return machine.findall(f"structure[@type='{name}']/{path}")

    builder = Builder()
    for state in part("state_set", "state"):
        builder.add_state(_text(state, "id"), _text(state, "name") or f"q{_text(state, 'id')}")
    builder.initial += [_text(state, "id") for state in part("start_state", "state")]
    builder.accepting += [_text(state, "id") for state in part("final_states", "state")]
    symbols = [symbol.text or "" for symbol in part("input_alph", "symbol")]
    for point in root.iter("state_point"):
        builder.place(_text(point, "state"), point.findtext("point/x"), point.findtext("point/y"))
    edges = [_edge(move, "from/id", "input", "to/id") for move in part("transition_set", "fsa_trans")]
    if any(len(symbol) > 1 for symbol in symbols):  # a custom alphabet, whose symbols spaces part
        builder.alphabet += symbols
        for source, label, target in edges:
            builder.add_path(source, label.split() or [EPSILON], target)
    else:
        listing = {sign for _, label, _ in edges if len(label) > 1 for sign in label if not sign.isalnum()}
        builder.alphabet += [s for s in symbols if s and s not in listing | EPSILON_SPELLINGS]
        add_spelt_edges(builder, edges)
    return builder.finish()


def _read_regex(expression: str | None) -> Loaded:
    """JFLAP's syntax has only `+` for union, `*`, brackets and `!` for ε. All else is a symbol."""
    if expression is None:
        raise InputError("The JFLAP regular expression has no <expression>.")
    expression = expression.strip()
    check_limit(len(expression), MAX_PATTERN_LENGTH, "characters in the regular expression")
    notes = []
    if odd := dict.fromkeys(re.findall(r"[|?\[\]{}.,^\\]", expression)):
        notes.append(f"Read as symbols, as JFLAP does, and not as operators: {some_of(odd)}.")
    if re.search(r"\s", expression):
        notes.append("Spaces in the expression were ignored, although JFLAP would read them as input.")
    if not expression:
        notes.append("The expression is blank, and was read as the empty word.")
    if re.search(r"(^|[(+])\s*\+|\+\s*([)*]|$)", expression):
        raise InputError("In a JFLAP regular expression '+' means 'or', and needs something on both sides.")
    signs = {"+": "|", "!": "ε", "ɛ": "ε"} | {sign: "\\" + sign for sign in "|?[]{}.^$\\∪"}
    pattern = re.sub(r"\*[\s*]+", "*", expression).translate(str.maketrans(signs))
    return Loaded(NFA.from_regex(pattern), tuple(notes))


def write(draft: Draft) -> Written:
    used = {symbol for _, symbol, _ in draft.transitions}
    symbols = [symbol for symbol in draft.alphabet if symbol in used]
    if unfit := [s for s in symbols if len(s) > 1 or s in EPSILON_SPELLINGS or s in "\r\n"]:
        raise InputError(
            f"JFLAP cannot hold {some_of(unfit)}: its symbols are single characters other than ε, λ and "
            "line breaks. Save as .json instead."
        )
    notes = []
    if unused := [symbol for symbol in draft.alphabet if symbol not in used]:
        notes.append(f"JFLAP lists no alphabet, so symbols on no move are left out: {some_of(unused)}.")
    if len(draft.initial) > 1:
        start = unused_name("start", draft.states)
        notes.append(
            f"JFLAP has one start state, so {quote(start)} was added, with an ε-move to each of ours."
        )
        draft = draft.replace(
            states=[*draft.states, start],
            transitions=[*draft.transitions, *((start, EPSILON, state) for state in draft.initial)],
            initial=[start],
        )
    root = Element("structure")
    SubElement(root, "type").text = "fa"
    machine = SubElement(root, "automaton")
    accepting = set(draft.accepting)
    for number, (name, point) in enumerate(_positions(draft).items()):
        state = _element(machine, "state", {"x": point[0], "y": point[1]})
        state.attrib = {"id": str(number), "name": name}
        state.extend(
            [Element("initial")] * (name in draft.initial) + [Element("final")] * (name in accepting)
        )
    for source, symbol, target in draft.transitions:
        ends = {"from": draft.state_index[source], "to": draft.state_index[target]}
        _element(machine, "transition", ends | {"read": symbol})
    if (elements := sum(1 for _ in root.iter())) > MAX_ELEMENTS - 1:
        notes.append(f"With {elements:,} XML elements the file is too large to be read back here.")
    indent(root, "\t")
    return Written(tostring(root, "UTF-8", xml_declaration=True) + b"\n", tuple(notes))


def _element(parent: Element, tag: str, children: dict[str, Any]) -> Element:
    element = SubElement(parent, tag)
    for name, value in children.items():
        SubElement(element, name).text = str(value)
    return element


def _positions(draft: Draft) -> dict[str, tuple[float, float]]:
    """JFLAP needs a place for every state. Those without one go on a grid, below the others."""
    unplaced = [state for state in draft.states if state not in draft.positions]
    top = max((y for _, y in draft.positions.values()), default=0.0)
    width = max(5, round(len(unplaced) ** 0.5))
    placed = dict(draft.positions)
    for number, state in enumerate(unplaced):
        row, column = divmod(number, width)
        # Every other state sits lower, so that an edge along a row does not run through its neighbours.
        placed[state] = (column + 1.0) * _GRID_STEP, top + (1 + 1.5 * row + column % 2 / 2) * _GRID_STEP
    return {state: placed[state] for state in draft.states}
