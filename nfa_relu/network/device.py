"""The one choice of device for all network work."""

import os

import torch

from nfa_relu.errors import InputError, quote

DEVICE_VARIABLE = "NFA_RELU_DEVICE"

DeviceChoice = str | torch.device | None


def choose_device(override: DeviceChoice = None) -> torch.device:
    """`override`, else the device that NFA_RELU_DEVICE names, else CUDA, MPS or the CPU, in that order."""
    available = {"cuda": torch.cuda.device_count(), "mps": int(torch.backends.mps.is_available()), "cpu": 1}
    name = str(override or os.environ.get(DEVICE_VARIABLE) or "auto").lower()
    if name == "auto":
        return torch.device(next(kind for kind, count in available.items() if count))
    kind, _, number = name.partition(":")
    if kind not in available or (number and not number.isdecimal()):
        raise InputError(f"{quote(name)} is not a device. Choose auto, cpu, cuda, cuda:N or mps.")
    if int(number or 0) >= available[kind]:
        raise InputError(f"The device {quote(name)} is not available on this machine.")
    return torch.device(kind, int(number)) if number and kind == "cuda" else torch.device(kind)


def describe_device(device: torch.device) -> str:
    if device.type == "cuda":
        return f"GPU ({torch.cuda.get_device_name(device)})"
    return "GPU (Apple MPS)" if device.type == "mps" else "CPU"
