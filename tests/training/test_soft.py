import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from nfa_relu import InputError
from nfa_relu.training.history import true_edges
from nfa_relu.training.masked import SoftNetwork
from nfa_relu.training.soft import CAP, memory_explained, pack, scores, soft_verdicts
from tests.strategies import all_words, judge, nfas

CPU = torch.device("cpu")


def word_by_word(moves, start, final, word):
    active = start
    for symbol in word:
        active = (moves[:, symbol] @ active[..., None])[..., 0].clamp(max=CAP)
    return (active * final).sum(1)


@given(st.lists(st.lists(st.integers(0, 2), max_size=9), min_size=1, max_size=7), st.sampled_from([0.5, 6]))
def test_scores_and_gradients_match_autograd_on_a_plain_loop(words, scale):
    generator = torch.Generator().manual_seed(0)
    shapes = [(2, 3, 4, 4), (2, 4), (2, 4)]
    parts = [(scale * torch.rand(shape, generator=generator)).requires_grad_() for shape in shapes]
    mix = torch.rand(2, len(words), generator=generator)
    ours = scores(*parts, pack(words, [True] * len(words), 3, CPU))
    plain = torch.stack([word_by_word(*parts, word) for word in words], dim=1)
    torch.testing.assert_close(ours, plain)
    gradients = [torch.autograd.grad((x * mix).sum(), parts, materialize_grads=True) for x in (ours, plain)]
    torch.testing.assert_close(*gradients, rtol=1e-4, atol=1e-5)


@given(nfas(alphabets=("a", "ab", ("5c", "10c", "gum"))))
def test_with_exact_weights_the_soft_network_is_the_automaton(nfa):
    network, accepts = SoftNetwork(nfa, true_edges(nfa).astype("float32"), CPU), judge(nfa)
    for batch in network.batches([(word, accepts(word)) for word in all_words(nfa.alphabet, 3)]):
        assert soft_verdicts(network(batch)).tolist() == batch.labels.tolist()


def test_long_words_cannot_overflow():
    ones = [torch.ones(shape, requires_grad=True) for shape in ((1, 1, 9, 9), (1, 9), (1, 9))]
    score = scores(*ones, pack([[0] * 500], [True], 1, CPU))
    assert all(x.isfinite().all() for x in (score, *torch.autograd.grad(score.sum(), ones)))


def test_a_full_gpu_is_explained():
    with pytest.raises(InputError, match="GPU ran out of memory"), memory_explained("Use fewer"):
        raise torch.OutOfMemoryError
