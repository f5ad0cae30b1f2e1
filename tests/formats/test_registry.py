import csv
import io
import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nfa_relu import NFA, InputError, InputWarning, compare, example, formats, load, save
from nfa_relu.formats.files import MAX_FILE_BYTES
from tests.formats.samples import PATTERN, SAMPLES, jff, read, same, zipped
from tests.strategies import HOSTILE_NAMES, nfas

AS_SAVED = {
    "clean": lambda text: text.encode(),
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "blank lines": lambda text: ("\n \n" + text.replace("\n", "\n\n", 2) + "\n\n").encode(),
}
AWKWARD_NAMES = [*HOSTILE_NAMES, "ε", "eps", "&", "~", ">q", "*", "{q0}", "q0", "-", "∅", " ", "a;b", "start"]
NAMES = st.sampled_from(AWKWARD_NAMES) | st.text("ab01,;\"'\\{}[]<>&#%@!|/=+ \t\nε", min_size=1, max_size=4)


@st.composite
def awkward_nfas(draw):
    states = draw(st.lists(NAMES, min_size=1, max_size=4, unique=True))
    alphabet = draw(st.lists(NAMES, max_size=3, unique=True))
    state = st.sampled_from(states)
    moves = draw(st.lists(st.tuples(state, st.sampled_from([*alphabet, ""]), state), max_size=8))
    return NFA(states, alphabet, moves, draw(st.lists(state, min_size=1)), draw(st.lists(state)))


@pytest.mark.parametrize("saved", AS_SAVED)
@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_reads_however_it_was_saved(name, saved):
    assert same(formats.read(AS_SAVED[saved](SAMPLES[name]), name.upper()).nfa, PATTERN)


@pytest.mark.parametrize("name", [name for name in SAMPLES if not name.endswith(".csv")])
def test_the_content_counts_more_than_the_extension(name):
    assert same(read(SAMPLES[name], "renamed.txt").nfa, PATTERN)


@pytest.mark.parametrize("extension", formats.WRITE_FORMATS)
@settings(max_examples=200)
@given(nfa=nfas() | awkward_nfas())
def test_a_round_trip_keeps_the_automaton_or_says_why_not(extension, nfa):
    try:
        data, notes = formats.render(nfa, extension)
    except InputError as error:
        assert extension in (".jff", ".mata") and "cannot hold" in str(error)
        return
    back = formats.read(data, "file" + extension).nfa
    assert compare(nfa, back).verdict == "equal"
    if extension != ".jff":
        assert back.alphabet == nfa.alphabet
    if extension == ".jff" and not notes:
        assert set(back.transitions) == set(nfa.transitions)
    elif extension != ".jff" and all(state.strip() for state in nfa.states):
        assert back == nfa


@pytest.mark.parametrize("extension", formats.WRITE_FORMATS)
def test_positions_survive_or_are_said_to_be_lost(extension):
    nfa = example("tomita2")
    nfa = nfa.replace(positions={state: (12.5 * i, -3 + i) for i, state in enumerate(nfa.states)})
    data, notes = formats.render(nfa, extension)
    kept = formats.read(data, "file" + extension).nfa.positions == nfa.positions
    assert kept == (extension in (".json", ".jff", ".dot")) == (not notes)


def test_no_cell_of_a_table_is_a_formula():
    names = ["=1+1", "+1", "-1", "@SUM(A1)"]
    nfa = NFA(names, names, [(name, name, name) for name in names], names[:1], names[1:2])
    rows = csv.reader(io.StringIO(formats.write(nfa, ".csv").decode("utf-8-sig")))
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)


def test_load_and_save_warn_of_their_choices(tmp_path):
    (tmp_path / "odd.jff").write_text(jff("0,1"))
    with pytest.warns(InputWarning, match="'0,1'"):
        nfa = load(tmp_path / "odd.jff")
    with pytest.warns(InputWarning, match="one start state"):
        save(nfa.replace(initial=nfa.states), tmp_path / "two.jff")
    assert same(load(tmp_path / "two.jff"), "0|1|ε")


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "work.jff"
    path.write_text("precious")
    with pytest.raises(InputError, match="JFLAP cannot hold 'gum'"):
        save(NFA(["p"], ["gum"], [("p", "gum", "p")], ["p"], []), path)

    def full_disk(self, data):
        self.write_text("half")
        raise OSError(28, os.strerror(28))

    monkeypatch.setattr(type(path), "write_bytes", full_disk)
    with pytest.raises(InputError, match="No space left"):
        save(example("tomita2"), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["precious"]


ENTITIES = '<!DOCTYPE s [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><structure>&b;</structure>'
BAD_FILES = {
    "empty": (b" \n", "a.jff"),
    "binary": (b"\x89PNG\r\n\x1a\n\0\0", "a.dot"),
    "not UTF-8": (",a\n>é,é".encode("cp1252"), "a.csv"),
    "ZIP archive": (zipped({"sheet.xml": "x"}), "a.xlsx"),
    "none of the formats": (b"Dear marker", "a.doc"),
    "entities": (ENTITIES.encode(), "a.jff"),
    "nesting in the XML": (b"<structure>" * 10_000, "a.jff"),
    "nested too deeply": (b"[" * 200_000, "a.json"),
    "nesting in the DOT": (b"digraph" + b"{" * 10_000 + b"}" * 10_000, "a.dot"),
    "symbols in a range": (jff("[ -\U0010fffd]").encode(), "a.jff"),
    "XML is damaged or cut short": (jff("a").encode()[:-20], "a.jff"),
    "JSON is damaged or cut short": (SAMPLES["ours.json"].encode()[:-9], "a.json"),
    "DOT file is damaged or cut short": (SAMPLES["plain.dot"].encode()[:-1], "a.dot"),
    "too many digits": (b'{"start": ' + b"1" * 5000 + b"}", "a.json"),
    "version 2": (SAMPLES["ours.json"].replace('"version": 1', '"version": 2').encode(), "a.json"),
    "weighted automaton": (b'{"format": "nfa-relu", "version": 2, "kind": "PFA"}', "a.json"),
    "limit is 4 MB": (b"digraph {" + b" " * 2**22 + b"}", "a.dot"),
    "characters in attributes": (b"digraph { edge [label=%s] %s }" % (b"a" * 9000, b"p->q;" * 2000), "a.dot"),
    "not a transition table": (b"name,age\nAda,36\n", "a.csv"),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_is_refused_by_its_cause(cause):
    with pytest.raises(InputError, match=cause):
        formats.read(*BAD_FILES[cause])


def test_size_and_missing_files(tmp_path):
    with pytest.raises(InputError, match="limit is 32 MB"):
        formats.read(bytes(MAX_FILE_BYTES + 1), "a.mata")
    with pytest.raises(InputError, match="No such file"):
        load(tmp_path / "absent.jff")


def nfa_or_input_error(data, name):
    try:
        assert isinstance(formats.read(data, name).nfa, NFA)
    except InputError as error:
        assert len(str(error).splitlines()) == 1


PIECES = st.sampled_from(
    [*"{}[]<>\"',;=\\\n\t*@%!-0a ", "->", "null", "ε", "[^a]", "1e999", "&#0;", "\ud800"]
)


@settings(max_examples=1000)
@given(
    st.sampled_from(list(SAMPLES)),
    st.lists(st.tuples(st.integers(0), st.integers(0, 12), PIECES), max_size=4),
)
def test_fuzz_damaged_text(name, edits):
    text = SAMPLES[name]
    for place, length, piece in edits:
        place %= len(text)
        text = text[:place] + piece + text[place + length :]
    nfa_or_input_error(text.encode(errors="surrogatepass"), name)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "p0", "a,b", "q"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["a", "id", "to"]), inner),
    max_leaves=5,
)


@settings(max_examples=500)
@given(st.sampled_from([name for name in SAMPLES if name.endswith((".json", ".ao"))]), VALUES, st.data())
def test_fuzz_json_of_the_wrong_shape(name, value, data):
    holder = part = json.loads(SAMPLES[name])
    document, key = holder, None
    while isinstance(part, dict | list) and part and (key is None or data.draw(st.booleans())):
        holder, key = (
            part,
            data.draw(st.sampled_from(list(part) if isinstance(part, dict) else range(len(part)))),
        )
        part = holder[key]
    holder[key] = value
    nfa_or_input_error(json.dumps(document).encode(), name)


@settings(max_examples=300)
@given(st.binary() | st.lists(PIECES).map("".join).map(lambda text: text.encode(errors="ignore")))
def test_fuzz_any_bytes(data):
    for extension in (*formats.WRITE_FORMATS, ".safetensors"):
        nfa_or_input_error(data, "file" + extension)
