import math
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nfa_relu import NFA, InputError, example
from nfa_relu.automata.transform import minimise
from nfa_relu.extraction.extractors import Extraction
from nfa_relu.extraction.languages import Language
from nfa_relu.extraction.limits import Clock
from nfa_relu.extraction.queries import PrefixTree
from nfa_relu.extraction.settings import LEARNERS, REFERENCES, Guiding
from nfa_relu.weighted import DPFA, PFA, LanguageModel
from nfa_relu.weighted.guided import Point, guided
from nfa_relu.weighted.guided_learners import by_most_probable, by_plain_lstar, by_sampling, fit, size_penalty
from nfa_relu.weighted.oracles import Oracles, built_in_reference
from tests.extraction.networks import Counter, OneHot, dfas

COIN = DPFA("q", "ab", [("q", "a", "q", "1/2"), ("q", "b", "q", "1/4")], {"q": 1}, {"q": "1/4"})
SHORT = PFA.from_nfa(NFA.from_regex("(a|b)?" * 6))  # finitely many words, so errors can be summed exactly


def exact_error(dfa):
    words = [word for length in range(7) for word in product("ab", repeat=length)]
    return sum(SHORT.weight(w) for w in words if dfa.accepts(w) != (w.count("a") == w.count("b")))


def test_the_oracles_answer_for_the_network_and_the_model():
    oracles = Oracles(Counter(), COIN)
    assert oracles.membership(["", "ab", "aab"]) == [True, True, False]
    assert oracles.sample(20) != oracles.sample(20)
    assert Oracles(Counter(), COIN, 5).sample(20) == Oracles(Counter(), COIN, 5).sample(20)
    assert oracles.sample(4000).count(()) == pytest.approx(1000, abs=100)
    for word, chance in oracles.sample_with_probability(20):
        assert chance == pytest.approx(0.5 ** word.count("a") * 0.25 ** (word.count("b") + 1))
    given_out = oracles.most_probable_unseen() + oracles.most_probable_unseen(3)
    assert ["".join(word) for word, _ in given_out] == ["", "a", "b", "aa"]


@pytest.mark.parametrize("pattern", ["(a|b)*", "(ab|ba)*", "a"])
def test_the_test_oracle_brackets_the_exact_error(pattern):
    oracles, dfa = Oracles(Counter(), SHORT), NFA.from_regex(pattern)
    error = float(exact_error(dfa))
    result = oracles.test(dfa, error)
    assert result.low < error < result.high
    verdicts = [oracles.test(dfa, error + shift).verdict for shift in (-0.02, 0, 0.02)]
    assert verdicts == ["outside", "undecided", "within"]


def test_no_error_seen_is_not_called_no_error():
    dfa = minimise(example("ends-with-abb"))
    result = Oracles(OneHot(dfa).eval(), COIN).test(dfa, 0)
    assert (result.error, result.verdict) == (0, "undecided")


@given(st.dictionaries(st.lists(st.integers(0, 2), max_size=6).map(tuple), st.booleans(), min_size=1))
def test_a_fit_gives_every_word_its_label(labelled):
    table = fit(labelled, 3, Clock(math.inf))
    assert {word: table.verdicts_after(word)[0] for word in labelled} == labelled


def test_the_error_of_the_most_probable_learner_is_at_most_the_unseen_mass():
    learnt = list(
        by_most_probable(Oracles(Counter(), SHORT), [3, 10, 40, 500, 900], Guiding(), Clock(math.inf))
    )
    assert [each.queries for each in learnt] == [3, 10, 40, 127]  # then the model has no more words
    assert all(exact_error(each.dfa) <= each.unseen_mass + 1e-12 for each in learnt)
    assert exact_error(learnt[0].dfa) > exact_error(learnt[-1].dfa) == 0


def test_the_penalty_is_the_stated_one_and_keeps_the_dfa_small():
    assert size_penalty(3, 2, 100, 0.5) == pytest.approx(0.5 * math.sqrt(math.log(3**6 * 2**3 * 20) / 100))
    free, taxed = (
        next(by_sampling(Oracles(Counter(), SHORT), [2000], Guiding(penalty=penalty), Clock(math.inf))).dfa
        for penalty in (0, 50)
    )
    assert len(taxed.states) == 1 < len(free.states)
    assert exact_error(free) < Fraction(1, 100) < exact_error(taxed)


def test_plain_lstar_reads_no_more_verdicts_than_its_budget(monkeypatch):
    read, verdict = set(), PrefixTree.verdict
    monkeypatch.setattr(PrefixTree, "verdict", lambda tree, node: read.add(node) or verdict(tree, node))

    def learn(*budgets):
        read.clear()
        return list(by_plain_lstar(Oracles(Counter(), COIN), budgets, Guiding(), Clock(math.inf)))

    [alone] = learn(60)
    assert len(read) == 60
    small, large = learn(60, 600)
    assert small == alone
    assert len(small.dfa.states) < len(large.dfa.states)


@pytest.mark.parametrize("reference", [COIN, LanguageModel("ba", units=4, device="cpu")], ids=["PFA", "RNN"])
def test_all_three_learners_find_a_regular_network(reference):
    dfa = minimise(NFA.from_regex("(a|b)*ab"))
    records = list(guided(OneHot(dfa).eval(), reference, Guiding(queries=500)))
    results = {record.method: record.dfa for record in records if isinstance(record, Extraction)}
    last = {record.learner: record.test.verdict for record in records if isinstance(record, Point)}
    assert last == dict.fromkeys(LEARNERS, "within")
    assert results["lstar"] == results["probable"] == dfa


def test_each_learner_says_when_time_ran_out():
    records = guided(Counter(), COIN, Guiding(seconds=0))
    assert [record.cut_short for record in records if isinstance(record, Extraction)] == ["time"] * 3


@settings(max_examples=25)
@given(dfas(), st.sampled_from(list(REFERENCES)))
def test_a_built_in_model_gives_every_word_a_chance(dfa, name):
    model = built_in_reference(name, Language.of(dfa))
    assert all(model.weight(word) > 0 for length in range(3) for word in product(dfa.alphabet, repeat=length))


def test_a_model_of_very_long_words_is_refused():
    model = PFA.from_nfa(NFA.from_regex("a*"), stop=0.001)
    with pytest.raises(InputError, match="symbols in an average word"):
        next(guided(Counter(), model, Guiding()))
