"""Links that carry an automaton, a word and a step, with nothing stored on the server."""

import base64
import json
import zlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from nfa_relu.automata.examples import EXAMPLES, example
from nfa_relu.automata.nfa import NFA, Draft
from nfa_relu.automata.regex import reading_notes
from nfa_relu.errors import InputError, check_limit, quote
from nfa_relu.formats.native import from_document, to_document

LINK_VERSION = "1"
MAX_LINK_LENGTH = 30_000
LINK_KEYS = ("a", "regex", "example", "word", "step", "show")

_MAX_UNPACKED_LINK = 4_000_000


class Link(NamedTuple):
    """What a link names. None leaves the current automaton, or its word, as it is."""

    draft: Draft | None
    title: str
    word: str | None
    step: int
    notes: Sequence[str] = ()


def pack(draft: Draft) -> str:
    text = json.dumps(to_document(draft), separators=(",", ":"), ensure_ascii=False)
    return f"{LINK_VERSION}." + base64.urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=")


def unpack(packed: str, most_bytes: int = _MAX_UNPACKED_LINK) -> Draft:
    version, _, body = packed.partition(".")
    if version != LINK_VERSION and version.isdecimal():
        raise InputError(f"This link has version {quote(version)}, and this release reads {LINK_VERSION}.")
    inflater, text = zlib.decompressobj(), b""
    try:
        text = inflater.decompress(base64.urlsafe_b64decode(body + "=="), most_bytes)
        document = json.loads(text) if inflater.eof else None
    except (ValueError, zlib.error, RecursionError):
        document = None
    if len(text) >= most_bytes:
        raise InputError(f"The automaton in this link is too large: over {most_bytes:,} bytes.")
    if document is None:
        raise InputError("This link is damaged; part of it may have been cut off when it was copied.")
    return from_document(document)


def link_query(packed: str, word: str) -> str:
    """The part of a link after "?", to which a step and views can be added."""
    query = urlencode({"a": packed, "word": word})
    if len(query) > MAX_LINK_LENGTH - 100:
        raise InputError(
            f"This automaton and word are too large for a link ({len(query):,} characters, and the limit "
            f"is {MAX_LINK_LENGTH:,}). Export the automaton or the run as a file instead."
        )
    return query


def read_link(query: Mapping[str, str]) -> Link:
    check_limit(sum(map(len, query.values())), MAX_LINK_LENGTH, "characters in this link")
    step, word = query.get("step", "0"), query.get("word")
    if not (step.isdecimal() and len(step) < 10):
        raise InputError(f"The step in this link must be a whole number, not {quote(step)}.")
    if "a" in query:
        return Link(unpack(query["a"]), "Shared automaton", word, int(step))
    if "regex" in query:
        pattern = query["regex"]
        notes = reading_notes(pattern)
        if " " in pattern:
            notes.append("Spaces in the link's regular expression were skipped. In a link, write + as %2B.")
        return Link(NFA.from_regex(pattern), pattern or "ε", word, int(step), notes)
    if "example" in query:
        nfa, entry = example(query["example"]), EXAMPLES[query["example"].lower()]
        return Link(nfa, entry.title, entry.word if word is None else word, int(step))
    return Link(None, "", word, int(step))
