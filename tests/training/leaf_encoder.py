"""The encoder behind disease-svm's "leaf-602" features: ImageNet's weights as they are, and a
linear probe that tells leaves from other things.

Stored classifiers rely on the bundled file, so it is never replaced. Other weights need another
file and another feature recipe.
"""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

import drawing
from export import export
from fruit_scenes import drawn_fruit, in_bytes, orchard_scene, trimmed
from fruit_windows import LEAF_WEIGHTS, in_colour
from network import CREDIT, LICENCE, Layer, Network, Weights, add_encoder, to_input
from sets import ORCHARD_SETS, Array, list_pictures, resize, size_for_area
from teacher import LEAF, Example

# These follow core/methods/disease-svm.
LEAF_AREA = 42000
EARLY_TENSOR = 9


def as_shown(sprite: Array) -> tuple[Array, Array]:
    """The picture that the product makes of a cut-out, and the weight of each cell."""
    share = max(float(sprite[..., 3].mean()) / 255, 0.25)
    sprite = resize(sprite, size_for_area(sprite, LEAF_AREA / share, 16))
    inside = cv2.erode((sprite[..., 3] > 200).astype(np.uint8), np.ones((5, 5)), borderValue=(0,))
    gain = (115 / (np.mean(cv2.mean(sprite, inside)[:3]) + 1)) ** 0.8
    image = cv2.convertScaleAbs(sprite[..., :3], alpha=gain)
    image[inside == 0] = cv2.mean(image, inside)[:3]
    cover = resize(inside.astype(np.float32), (image.shape[1] // 16, image.shape[0] // 16))
    down, across = ((np.arange(count) + 0.5) / count * 2 - 1 for count in cover.shape)
    weights = cover * np.exp(-2 * (down[:, None] ** 2 + across**2))
    return image, (weights / (weights.sum() + 1e-6)).astype(np.float32)


def leaves(examples: list[Example], random: Generator) -> Iterator[Array]:
    """Half are made small, as the cut-out fruit is, so that blur tells nothing."""
    for example in [e for e in examples if e.picture.set_name in LEAF_WEIGHTS][::2]:
        inside = example.labels[..., LEAF] > 127
        if inside.mean() > 0.1:
            leaf = trimmed(np.dstack([example.image, inside.astype(np.uint8) * 255]))
            side = random.uniform(45, 130) if random.random() < 0.5 else 400
            yield resize(leaf, size_for_area(leaf, side**2))


def other_things(data: Path, random: Generator) -> Iterator[Array]:
    things: list[Array] = []
    for name in ORCHARD_SETS:
        for picture in list_pictures(data, name)[::2]:
            orchard_scene(picture, things)
    things += [drawn_fruit(random) for _ in range(200)]
    makers = drawing.flower, drawing.equipment, drawing.winged_insect, drawing.crawling_insect
    things += [in_bytes(make(random)) for make in makers for _ in range(30)]
    for thing in things:
        leaf_colour = drawing.colour(random, (30, 110), (0.3, 0.8), (0.3, 0.7))
        yield in_colour(thing, leaf_colour) if random.random() < 0.4 else thing


def fit_probe(rows: Tensor, is_leaf: Tensor) -> tuple[Tensor, Tensor]:
    """Logistic regression. Returns the weights and the bias."""
    mean, deviation = rows.mean(0), rows.std(0)
    weights, bias = torch.zeros(rows.shape[1], requires_grad=True), torch.zeros(
        1, requires_grad=True
    )
    optimiser = torch.optim.Adam([weights, bias], 0.03)
    for _ in range(600):
        logits = (rows - mean) / deviation @ weights + bias
        loss = functional.binary_cross_entropy_with_logits(logits, is_leaf, reduction="sum")
        optimiser.zero_grad()
        (loss + 5 * weights.square().sum()).backward()  # type: ignore[no-untyped-call]
        optimiser.step()
    return (weights / deviation).detach(), (bias - weights @ (mean / deviation)).detach()


def make(examples: list[Example], data: Path, path: Path, seed: int) -> None:
    random, network = np.random.default_rng(seed), Network()
    late = add_encoder(network)[16]
    positives = [as_shown(leaf) for leaf in leaves(examples, random)]
    shown = positives + [as_shown(thing) for thing in other_things(data, random)]
    with torch.no_grad():
        rows = [
            (
                network(to_input(torch.from_numpy(image)[None]))[late][0]
                * torch.from_numpy(weights)
            ).sum((1, 2))
            for image, weights in shown
        ]
    weights, bias = fit_probe(
        torch.stack(rows), (torch.arange(len(shown)) < len(positives)).float()
    )
    probe = Weights(weights[None, :, None, None].repeat(16, 1, 1, 1), bias.repeat(16), False)
    leafness = network.append(Layer("convolution", late, 16), probe)
    network.outputs = {"early": EARLY_TENSOR, "late": late, "leafness": leafness}
    pictures = [image for image, _ in shown[::12]]
    export(network, pictures, path, ["leaf"], CREDIT, LICENCE, purpose="leaf-encoder")
