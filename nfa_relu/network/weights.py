"""Saving and loading a network as safetensors. Nothing is ever pickled."""

import torch

from nfa_relu.formats import weights_file
from nfa_relu.formats.files import FilePath, read_file, write_file
from nfa_relu.network.device import DeviceChoice
from nfa_relu.network.relu import ReluNetwork


def weights_to_bytes(network: ReluNetwork) -> bytes:
    arrays = (values.float().numpy(force=True) for values in (network.weight, network.start, network.accept))
    return weights_file.pack(weights_file.Weights(network.nfa, *arrays))


def weights_from_bytes(data: bytes, device: DeviceChoice = None) -> ReluNetwork:
    nfa, *arrays = weights_file.unpack(data)
    network = ReluNetwork(nfa, device)
    with torch.no_grad():
        for tensor, values in zip((network.weight, network.start, network.accept), arrays, strict=True):
            tensor.copy_(torch.as_tensor(values, device=network.device))
    return network


def save_weights(network: ReluNetwork, path: FilePath) -> None:
    write_file(path, weights_to_bytes(network))


def load_weights(path: FilePath, device: DeviceChoice = None) -> ReluNetwork:
    return weights_from_bytes(read_file(path, weights_file.MAX_BYTES), device)
