"""Mata's `@NFA-explicit` format: `%Key values` lines, then one `source symbol target` a line."""

import re
from collections import defaultdict
from collections.abc import Iterator

from nfa_relu.automata.nfa import EPSILON, MAX_STATES, MAX_TRANSITIONS, Draft
from nfa_relu.automata.text import EPSILON_SPELLINGS
from nfa_relu.errors import InputError, check_limit, quote
from nfa_relu.formats.builder import Builder, Loaded, Written, some_of, unused_name

_TOKEN = re.compile(r'"((?:[^"\\]|\\.)*+)"|(\S+)')
_OTHER_SECTIONS = {
    "nfa-bits": "its moves are Boolean formulas, not symbols",
    "nfa-intervals": "its moves are intervals, not symbols",
    "afa": "it is an alternating automaton",
    "nft": "it is a transducer",
}


def _tokens(line: str) -> list[str]:
    if '"' not in line:
        return line.split()
    return [bare or re.sub(r"\\(.)", r"\1", quoted) for quoted, bare in _TOKEN.findall(line)]


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line that says something, with its number. A backslash at the end joins the next line on."""
    check_limit(max(text.count("\n"), text.count("\r")), MAX_TRANSITIONS + 1000, "lines")
    parts: list[str] = []
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        line = line.strip()
        if line.endswith("\\"):
            parts.append(line[:-1])
            continue
        if parts:
            line, parts = " ".join([*parts, line]).strip(), []
        if line and line[0] != "#":
            yield number, line
    if parts:
        raise InputError("The Mata file is cut short: its last line ends in a backslash.")


def read(text: str) -> Loaded:
    lines, builder = _lines(text), Builder()
    _check_section(next((line for _, line in lines if line.startswith("@")), ""))
    values: dict[str, list[str]] = defaultdict(list)
    states: dict[str, None] = {}
    rows = []
    for number, line in lines:
        if line[0] == "%":
            key, *rest = line.split(maxsplit=1)
            values[key[1:].lower()] += rest
        elif line[0] == "@":
            raise InputError(f"Line {number} starts a second automaton; save each in a file of its own.")
        elif len(row := _tokens(line)) == 3:
            rows.append(row)
            states[row[0]] = states[row[2]] = None
            check_limit(len(states), MAX_STATES, "states")
        else:
            raise InputError(f"Line {number} must be a source, a symbol and a target, not {quote(line)}.")

    def listed(key: str) -> list[str]:
        return _tokens(" ".join(values[key]))

    formulas = [_formula(" ".join(values[key]), key) for key in ("initial", "final")]
    builder.add_states(listed("states-enum") or [*formulas[0][0], *states, *formulas[1][0]])
    builder.initial, builder.accepting = (
        list(builder.names.keys() - names if negated else names) for names, negated in formulas
    )
    epsilons, declared = set(listed("epsilon")), listed("alphabet-enum")
    builder.alphabet += [symbol for symbol in declared if symbol not in epsilons]
    for symbol in sorted({row[1] for row in rows} - epsilons - set(declared)):
        if symbol in EPSILON_SPELLINGS:
            builder.note("Read as an ε-move, although Mata would read it as a symbol", symbol)
            epsilons.add(symbol)
        elif declared:
            raise InputError(f"A transition reads {quote(symbol)}, which %Alphabet-enum does not list.")
    builder.moves += [
        (source, EPSILON if symbol in epsilons else symbol, target) for source, symbol, target in rows
    ]
    return builder.finish()


def _check_section(line: str) -> None:
    if not line:
        raise InputError("A Mata file needs the line @NFA-explicit before its transitions.")
    section = line.split()[0]
    kind = section[1:].lower()
    if kind not in ("nfa-explicit", "dfa-explicit"):
        why = _OTHER_SECTIONS.get(kind) or _OTHER_SECTIONS.get(kind[:3], "it is another kind of section")
        raise InputError(f"{quote(section)} cannot be read: {why}. Only @NFA-explicit can.")


def _formula(text: str, key: str) -> tuple[list[str], bool]:
    """The states named, and whether all others are meant: `p q`, `p | q`, `!p & !q` or a constant."""
    if text in ("\\true", "\\false"):
        return [], text == "\\true"
    signs = set(re.sub(r'"(?:[^"\\]|\\.)*+"?', "", text)) & set("&|!")
    if not signs:
        return _tokens(text), False
    names = re.findall(r"[^\s&|!()]+", text)
    negated = signs == {"!", "&"} or (signs == {"!"} and len(names) == 1)
    if '"' in text or not (signs == {"|"} or (negated and len(re.findall(r"!\s*\w", text)) == len(names))):
        raise InputError(f"%{key.title()} must list states, not give the formula {quote(text)}.")
    return names, negated


def _token(name: str) -> str:
    return name if re.fullmatch(r"\w+", name) else '"' + re.sub(r'["\\]', r"\\\g<0>", name) + '"'


def write(draft: Draft) -> Written:
    if broken := [name for name in draft.states + draft.alphabet if "\n" in name or "\r" in name]:
        raise InputError(
            f"Mata cannot hold a line break in a name: {some_of(broken)}. Save as .json instead."
        )
    notes = ["Mata holds no positions, so the layout is left out."] if draft.positions else []
    token = {name: _token(name) for name in draft.states + draft.alphabet}
    keys = {"States-enum": draft.states, "Alphabet-enum": draft.alphabet}
    if draft.has_epsilon:
        token[EPSILON] = unused_name("eps", token)
        keys = {**keys, "Alphabet-enum": (*draft.alphabet, EPSILON), "Epsilon": (EPSILON,)}
        notes.append(
            f"ε-moves are written as {quote(token[EPSILON])} and declared with %Epsilon; "
            "a tool that ignores that line will take them for a symbol."
        )
    keys |= {"Initial": draft.initial, "Final": draft.accepting}
    lines = ["@NFA-explicit"]
    lines += [" ".join([f"%{key}", *map(token.__getitem__, names)]) for key, names in keys.items()]
    lines += [
        f"{token[source]} {token[symbol]} {token[target]}" for source, symbol, target in draft.transitions
    ]
    return Written(("\n".join(lines) + "\n").encode(), tuple(notes))
