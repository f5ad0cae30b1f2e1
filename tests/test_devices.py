import pytest
import torch

from benchmarks.device_checks import CHECKS
from nfa_relu.network.device import choose_device


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("device", ["cpu", pytest.param("auto", marks=pytest.mark.gpu)])
def test_on_each_device_with_tf32(check, device, request):
    request.addfinalizer(lambda: torch.set_float32_matmul_precision("highest"))
    torch.set_float32_matmul_precision("high")
    check(choose_device(device))
