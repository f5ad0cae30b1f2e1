import pytest
import torch

from nfa_relu import InputError
from nfa_relu.training.descent import Adam, DivergedError, descend


@pytest.mark.parametrize("clipping", [{}, {"clip_entries": 0.1}, {"clip_norm": 0.5}])
def test_steps_match_torch_optim(clipping):
    targets = torch.randn(6, 4, generator=torch.Generator().manual_seed(0))
    ours, theirs = torch.zeros(4, requires_grad=True), torch.zeros(4, requires_grad=True)
    adam = Adam(0.1, (0.8, 0.9), **clipping)
    losses = list(descend([ours], lambda target: (ours - target).square().sum(), [targets] * 3, adam))
    optimiser, seen = torch.optim.Adam([theirs], 0.1, (0.8, 0.9)), []
    for target in [*targets] * 3:
        optimiser.zero_grad()
        seen.append((theirs - target).square().sum())
        seen[-1].backward()
        torch.nn.utils.clip_grad_value_([theirs], adam.clip_entries or 1e9)
        torch.nn.utils.clip_grad_norm_([theirs], adam.clip_norm or 1e9)
        optimiser.step()
    assert torch.allclose(ours, theirs, atol=1e-5)
    assert losses == pytest.approx(torch.stack(seen).view(3, 6).mean(1).tolist(), rel=1e-4)


def test_projection_follows_each_step():
    weight = torch.ones(1, requires_grad=True)
    list(descend([weight], lambda _: weight.sum(), [range(9)], Adam(1), lambda: weight.clamp_(min=0.25)))
    assert weight.item() == 0.25


def test_weights_never_turn_nan_without_a_word():
    weight = torch.ones(1, requires_grad=True)
    run = descend([weight], lambda _: weight.sqrt().sum(), [range(2)] * 9, Adam(0.4))
    next(run)
    last_finite = weight.item()
    with pytest.raises(DivergedError, match="diverged in epoch 2"):
        next(run)
    assert weight.item() == last_finite


@pytest.mark.parametrize("rate", [0, -1, float("nan"), float("inf")])
def test_a_senseless_rate_is_refused(rate):
    with pytest.raises(InputError, match="learning rate"):
        Adam(rate)
