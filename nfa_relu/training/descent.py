"""The one gradient-descent loop.

Adam is spelt out here because the first use of `torch.optim` imports the compiler, which takes longer
than most of these runs do.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import torch
from torch import Tensor

from nfa_relu.errors import InputError

Batch = TypeVar("Batch")

_TINY = 1e-8


@dataclass(frozen=True)
class Adam:
    rate: float
    betas: tuple[float, float] = (0.9, 0.999)
    clip_entries: float | None = None  # the largest size of each gradient entry
    clip_norm: float | None = None  # the largest length of all gradients together

    def __post_init__(self) -> None:
        if not 0 < self.rate < 1e30:
            raise InputError(f"The learning rate must lie above 0 and below 1e30, and {self.rate} does not.")


class DivergedError(InputError):
    """The loss or a weight stopped being finite. The parameters are back at the end of the last epoch."""


def descend(
    parameters: Iterable[Tensor],
    loss: Callable[[Batch], Tensor],
    epochs: Iterable[Iterable[Batch]],
    adam: Adam,
    project: Callable[[], object] | None = None,
) -> Iterator[float]:
    """Take one step on each batch, changing `parameters` in place, and yield each epoch's mean loss.

    `project` runs after each step, without gradients, to put the parameters back within their bounds.
    The host waits for the device once an epoch, so an "epoch" is any run of steps between two reports.
    """
    weights = [parameter for parameter in parameters if parameter.requires_grad]
    means = [torch.zeros_like(weight) for weight in weights]
    squares = [torch.zeros_like(weight) for weight in weights]
    step = 0
    for number, batches in enumerate(epochs, 1):
        before = [weight.detach().clone() for weight in weights]
        total, first_step = weights[0].new_zeros(()), step
        for batch in batches:
            step += 1
            with torch.enable_grad():
                value = loss(batch)
                gradients = torch.autograd.grad(value, weights, materialize_grads=True)
            with torch.no_grad():
                total += value
                for state in zip(weights, _clipped(gradients, adam), means, squares, strict=True):
                    _adam_step(*state, adam, step)
                if project is not None:
                    project()
        with torch.no_grad():
            mean_loss, *sizes = torch.stack([total, *(weight.abs().sum() for weight in weights)]).tolist()
            if not all(map(math.isfinite, [mean_loss, *sizes])):
                for weight, saved in zip(weights, before, strict=True):
                    weight.copy_(saved)
                culprit = "a weight" if math.isfinite(mean_loss) else "the loss"
                raise DivergedError(
                    f"Training diverged in epoch {number}: {culprit} overflowed or became NaN. "
                    "Try a lower learning rate."
                )
        yield mean_loss / max(1, step - first_step)


def _clipped(gradients: tuple[Tensor, ...], adam: Adam) -> tuple[Tensor, ...]:
    if (limit := adam.clip_entries) is not None:
        gradients = tuple(gradient.clamp(-limit, limit) for gradient in gradients)
    if adam.clip_norm is not None:
        length = torch.stack([gradient.norm() for gradient in gradients]).norm()
        scale = (adam.clip_norm / (length + _TINY)).clamp(max=1)
        gradients = tuple(gradient * scale for gradient in gradients)
    return gradients


def _adam_step(weight: Tensor, gradient: Tensor, mean: Tensor, square: Tensor, adam: Adam, step: int) -> None:
    first, second = adam.betas
    mean.lerp_(gradient, 1 - first)
    square.mul_(second).addcmul_(gradient, gradient, value=1 - second)
    spread = (square / (1 - second**step)).sqrt_().add_(_TINY)
    weight.addcdiv_(mean, spread, value=-adam.rate / (1 - first**step))
