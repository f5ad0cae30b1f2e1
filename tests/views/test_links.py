import base64
import zlib
from urllib.parse import parse_qsl

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nfa_relu import NFA, InputError, example, random_nfa
from nfa_relu.views.links import link_query, pack, read_link, unpack
from tests.strategies import nfas

VERSION_1 = (
    "1.eJw9jNEOwiAMRf_lPqPZfORXCA91YUqCgFB9Wfbva51b0jbp7elZMJf2IoZFnunSQvrA4BtajyXDjgadiUOHdahy"
    "ecMbUKpPugfWkDTgRrlHlhcFd5L-tJNpIFXhBY1ZOEq7T13TFCrH_NDkZ6_lVC3CWDdcByPt1WfdeDv2dd0ABGM49A"
)


def packed(data):
    return "1." + base64.urlsafe_b64encode(zlib.compress(data)).decode()


@given(nfas(), st.text(max_size=5))
def test_a_link_carries_everything(nfa, word):
    nfa = nfa.replace(positions={"q0": (1.5, -2)})
    link = read_link(dict(parse_qsl(link_query(pack(nfa), word) + "&step=2", keep_blank_values=True)))
    assert (link.draft, link.draft.positions, link.word, link.step) == (nfa, nfa.positions, word, 2)


def test_a_version_1_link_still_opens():
    draft = unpack(VERSION_1)
    assert draft == NFA(["p", "q"], ["a"], [("p", "a", "q"), ("q", "", "p")], ["p"], ["q"])
    assert draft.positions == {"p": (0, 0), "q": (120, 0)}


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"a": pack(example("tomita3"))[:-9]}, "damaged"),
        ({"a": "é"}, "damaged"),
        ({"a": packed(b"[" * 100_000)}, "damaged"),
        ({"a": packed(b" " * 9_000_000)}, "too large"),
        ({"a": "2.abc"}, "version '2'"),
        ({"word": "a" * 40_000}, "characters in this link"),
        ({"step": "-1"}, "whole number"),
        ({"example": "nope"}, "no example named 'nope'"),
    ],
)
def test_bad_links_are_named(query, cause):
    with pytest.raises(InputError, match=cause):
        read_link(query)


def test_no_link_is_made_that_would_not_open():
    with pytest.raises(InputError, match="too large for a link"):
        link_query(pack(random_nfa(3000, allow_trivial=True)), "")
