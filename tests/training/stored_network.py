"""Writes tests/unit/stored/network.model, a small random network with every kind of layer, and
network.expected, with which the unit tests hold the engine to this recipe without PyTorch."""

from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from export import export, run_integers
from model_file import serialise
from network import PICTURE, Layer, Network, to_input

STORED = Path(__file__).resolve().parents[1] / "unit/stored"
WIDTH, HEIGHT = 56, 24


def build_network() -> Network:
    network = Network()
    half = network.append(Layer("convolution", PICTURE, 16, 3, 2, relu=True))
    quarter = network.append(Layer("convolution", half, 16, 3, 2))
    eighth = network.convolve(network.depthwise(quarter, 5, stride=2), 32)
    network.outputs["features"] = network.convolve(network.depthwise(eighth, 3), 16)
    quarter = network.convolve(quarter, 16, add=network.upsample(network.outputs["features"]))
    network.outputs["planes"] = network.append(Layer("convolution", quarter, 16, addend=quarter))
    return network


@torch.no_grad()
def main() -> None:
    torch.manual_seed(0)
    network = build_network()
    for name, parameter in network.named_parameters():
        if name.endswith("bias"):
            parameter.normal_(0, 0.3)
    smooth = functional.interpolate(torch.rand(40, 3, 6, 14), (HEIGHT, WIDTH), mode="bilinear")
    pictures = (smooth * 215 + torch.rand_like(smooth) * 40).byte().permute(0, 2, 3, 1).numpy()
    path = STORED / "network.model"
    layers = export(
        network, pictures[1:], path, ["none"], "", "", purpose="test", logits=["planes"]
    )

    # For each output: its name, the engine's bytes, and the float network's values in 256ths.
    integers = run_integers(layers, pictures[0])
    floats = network(to_input(torch.from_numpy(pictures[:1])))
    outputs = [
        (name, integers[i].numpy(), np.rint(floats[i][0].numpy() * 256))
        for name, i in network.outputs.items()
    ]
    expected = WIDTH, HEIGHT, pictures[0], outputs
    path.with_suffix(".expected").write_bytes(serialise("(uuaya(sayai))", expected))


if __name__ == "__main__":
    main()
