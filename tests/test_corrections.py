"""Each printed formula's failure is real."""

import re

import pytest

from nfa_relu import ReluNetwork
from nfa_relu.experiments import corrections


@pytest.mark.parametrize(
    ("compute", "accepted", "story"),
    [
        (corrections.backwards_matrix, True, "abb is accepted, but as printed f·s = 0"),
        (corrections.overflowing_counts, True, "f·s = nan"),
        (corrections.forgetful_closure, True, r"\{q0\} → \{q1\} → \{q2\} → ∅"),
        (corrections.sigmoid_output, False, "= 0.5"),
        (corrections.growing_depth, True, "6 symbol layers and 8 closure rounds"),
        (corrections.crossing_zero, True, r"to -0\.\d\d"),
    ],
)
def test_the_printed_form_fails_where_ours_is_right(compute, accepted, story):
    failure = compute()
    assert re.search(story, failure.story)
    assert (
        failure.nfa.accepts(failure.word) == ReluNetwork(failure.nfa).trace(failure.word).accepted == accepted
    )


def test_epsilon_moves_per_pair_make_languages_trivial():
    per_state, per_pair = map(int, re.findall(r"(\d+)%", corrections.trivial_languages().story))
    assert per_state < 80 < per_pair
