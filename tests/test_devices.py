import pytest
import torch

from benchmarks.device_checks import CHECKS
from nfa_relu.network.device import choose_device


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("device", ["cpu", pytest.param("auto", marks=pytest.mark.gpu)])
def test_on_each_device_with_tf32(check, device, monkeypatch):
    monkeypatch.setattr(torch.backends.cuda.matmul, "allow_tf32", True)
    check(choose_device(device))
