"""The lesion network: its shape, its loss and its training."""

import functools
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from export import export
from fitting import fit
from network import CREDIT, LICENCE, Layer, Network, add_encoder, scale_new_layers, to_input
from teacher import REDUCED_FEATURES, Example
from windows import LESION, PEST, Window, Windows

BATCH = 16
STEPS = 15600
REUSE_AFTER = 20  # steps; making a scene costs a third of learning from it, so each serves twice
PLANE_NAMES = ("lesion", "leaf", "fruit", "pest")
PLANES = len(PLANE_NAMES)


def build_network() -> Network:
    """Its `planes` are logits at half size: channel 4 p + 2 y + x is plane p at pixel (x, y) of
    each square of four. Its `features` are at a sixteenth. Users' forests read the other outputs.
    """
    network = Network()
    encoded = add_encoder(network)
    context = network.convolve(network.depthwise(encoded[16], 5, stride=2), 96)
    context = network.convolve(network.depthwise(context, 5), 96)
    context = network.convolve(network.depthwise(context, 5), 96)
    deep = network.convolve(encoded[16], 96, add=network.upsample(context))
    network.outputs["features"] = network.append(Layer("convolution", deep, REDUCED_FEATURES))

    eighth = network.convolve(encoded[8], 32, add=network.upsample(network.convolve(deep, 32)))
    network.outputs["eighth"] = network.convolve(eighth, 32, 3)
    eighth = network.convolve(network.outputs["eighth"], 16)
    quarter = network.convolve(
        network.convolve(encoded[4], 16, add=network.upsample(eighth)), 16, 3
    )
    half = network.convolve(encoded[2], 16, add=network.upsample(quarter))
    network.outputs |= {"quarter": quarter, "half": half}
    network.outputs["planes"] = network.append(Layer("convolution", half, 4 * PLANES))
    return network


def overlap_loss(logits: Tensor, truth: Tensor) -> Tensor:
    """One less the soft IoU of each window. The constant keeps an empty window's loss mild."""
    found = logits.sigmoid()
    shared = (found * truth).sum((1, 2, 3))
    return 1 - (shared + 15) / (found.sum((1, 2, 3)) + truth.sum((1, 2, 3)) - shared + 15)


def planes_loss(planes: Tensor, labels: Tensor, exact: Tensor) -> Tensor:
    """Both are windows by rows by columns by 16 channels."""
    entropy = functional.binary_cross_entropy_with_logits(planes, labels, reduction="none")
    entropy = entropy.mean((1, 2)).unflatten(1, (PLANES, 4)).mean(2)
    loss = entropy[:, 1] * 2.5 + entropy[:, 2] * 1.2
    # The last of each is the weight of silence in windows without any.
    for plane, trust, quiet in (LESION, exact * 0.5 + 0.5, 4.5), (PEST, exact * 0 + 0.8, 2.0):
        logits, truth = (part[..., 4 * plane : 4 * plane + 4] for part in (planes, labels))
        area = truth.sum((1, 2, 3))
        marked = overlap_loss(logits, truth) * torch.where(area < 2, quiet / 20, 1.0)
        # Overlap alone has no slope at a spot that is missed for certain.
        emphasis = torch.where(area < 2, quiet, 1.2 + 0.4 * truth[0].numel() / (area + 700))
        loss = loss + trust * (marked + entropy[:, plane] * emphasis)
    return loss.mean()


def train(examples: list[Example], work: Path, steps: int, seed: int) -> Network:
    torch.manual_seed(seed)
    windows = Windows([example for example in examples if not example.picture.held_out], seed)
    network = build_network()

    @functools.lru_cache(2 * REUSE_AFTER)
    def scenes_at(step: int) -> list[Window]:
        windows.random = np.random.default_rng([seed, step])
        return [windows.scene() for _ in range(BATCH // 2)]

    def batch_at(step: int) -> list[Tensor]:
        scenes = scenes_at(step) + scenes_at(step + REUSE_AFTER)
        windows.random = np.random.default_rng([seed, step, 1])
        drawn = [windows.view(scene) for scene in scenes]
        return [torch.from_numpy(np.stack(part)) for part in zip(*drawn)]

    def loss_at(step: int) -> Tensor:
        images, labels, features, exact = batch_at(step)
        tensors = network(to_input(images))
        planes, guess = (
            tensors[network.outputs[name]].permute(0, 2, 3, 1) for name in ("planes", "features")
        )
        squares = functional.pixel_unshuffle(labels.permute(0, 3, 1, 2), 2).permute(0, 2, 3, 1)
        imitation = ((guess - features.nan_to_num()).square() * features.isfinite()).mean()
        return planes_loss(planes, squares, exact.float()) + 0.6 * imitation

    scale_new_layers(network, to_input(batch_at(0)[0]))
    with torch.no_grad():
        head = network.weights_of(network.outputs["planes"])
        head.bias.copy_(torch.tensor([-3.0, 0.0, -4.0, -4.0]).repeat_interleave(4))
        head.unit.copy_(head.unit[::4].repeat_interleave(4, 0) * 0.3)
        head.gain.fill_(head.gain.mean() * 2)
        # Fine detail comes in through these, and must grow to count beside the coarse layers.
        for tensor in (
            network.outputs["half"],
            network.layers[network.outputs["quarter"] - 1].source,
        ):
            network.weights_of(tensor).gain *= 4
            network.weights_of(tensor).unit /= 4
    return fit(network, loss_at, steps, work / "lesions.checkpoint")


def save(network: Network, examples: list[Example], path: Path) -> None:
    """Sets the 8-bit ranges on training windows."""
    windows = Windows([example for example in examples if not example.picture.held_out], seed=99)
    pictures = [np.ascontiguousarray(windows.draw()[0]) for _ in range(200)]
    export(
        network,
        pictures,
        path,
        list(PLANE_NAMES),
        CREDIT,
        LICENCE,
        purpose="lesion",
        logits=["planes"],
    )
