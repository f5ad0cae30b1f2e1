import pytest
import torch
from hypothesis import HealthCheck, settings

from nfa_relu.network.device import choose_device

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")
torch.set_num_threads(1)  # the tensors here are tiny, and more threads only wait for each other


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and choose_device("auto").type == "cpu":
        pytest.skip("no GPU")


@pytest.fixture
def stray_tensors_fail():
    """A tensor made without naming a device lands on `meta`, where it cannot be used."""
    with torch.device("meta"):
        yield
