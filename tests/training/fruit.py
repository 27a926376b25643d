"""The fruit network: its shape, its loss and its training."""

from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from export import export
from fitting import fit
from fruit_windows import LARGEST, LEAF_WEIGHTS, SMALLEST, FruitWindow, FruitWindows
from network import CREDIT, LICENCE, Layer, Network, add_encoder, scale_new_layers, to_input
from sets import ORCHARD_SETS, Array, list_pictures, resize, size_for_area
from teacher import Example


STEPS = 9000
LATE_SHARE = 0.5  # of the steps, after which false alarms are pressed down
CELL = 4  # pixels
UNIT_DISTANCE = 12  # pixels
SCORE, DISTANCES, MASK = 0, slice(1, 5), slice(5, 9)

# The side of a window and their number, taken in turn.
BATCHES = ((160, 16),) * 6 + ((64, 48),)


def build_network() -> Network:
    """Each cell of its `fruit` output has the logit that a fruit's centre is there; the logarithms
    of the distances to that fruit's left, top, right and bottom; and the mask's logits for the
    cell's four quarters."""
    network = Network()
    encoded = add_encoder(network)
    deep = network.convolve(network.depthwise(encoded[16], 5), 96)
    deep = network.convolve(deep, 48)
    eighth = network.convolve(encoded[8], 48, add=network.upsample(deep))
    eighth = network.convolve(eighth, 32, 3)
    quarter = network.convolve(encoded[4], 32, add=network.upsample(eighth))
    quarter = network.convolve(network.depthwise(quarter, 3), 32)
    network.outputs["fruit"] = network.append(Layer("convolution", quarter, 16))
    return network


def targets(window: FruitWindow) -> Array:
    """For each cell: how central it is, the distances, its score's weight, and its box's."""
    side = len(window.pixels)
    places = np.arange(CELL / 2, side, CELL, np.float32)
    cells = np.zeros((len(places), len(places), 7), np.float32)
    cells[..., 1:6] = 1
    for whole in window.boxes:
        x0, y0, x1, y1 = np.clip(whole, 0, side).tolist()
        if x1 - x0 < 1 or y1 - y0 < 1:
            continue
        rows, columns = (slice(int(a // CELL), int(b // CELL) + 1) for a, b in ((y0, y1), (x0, x1)))
        part, x, y = cells[rows, columns], places[None, columns], places[rows, None]
        area = (x1 - x0) * (y1 - y0)
        cut_off = area < 0.3 * np.prod(whole[2:] - whole[:2]) or min(x1 - x0, y1 - y0) < CELL
        if cut_off or not SMALLEST <= area**0.5 <= LARGEST:
            part[..., 5] *= part[..., 0] > 0.1
            continue
        across = (x - (x0 + x1) / 2) / max(0.17 * (x1 - x0), 2.2)
        down = (y - (y0 + y1) / 2) / max(0.17 * (y1 - y0), 2.2)
        bell = np.exp(-(across**2 + down**2) / 2)
        central = np.minimum(1.3 * bell / bell.max(), 1)
        # A small fruit has few cells, and must count nearly as much as a large one.
        weight = 1 + (np.clip(28 / area**0.5, 0.4, 2.5) ** 1.3 - 1) * np.minimum(3 * central, 1)
        planes = central, x - x0, y - y0, x1 - x, y1 - y, weight, bell / bell.sum()
        nearer = central > part[..., 0]
        part[nearer] = np.stack(np.broadcast_arrays(*planes), 2)[nearer]
    return cells


def overlaps(found: Tensor, truth: Tensor) -> tuple[Tensor, Tensor]:
    """IoU and generalised IoU (Rezatofighi et al. 2019) of boxes given as four distances."""

    def area(distances: Tensor) -> Tensor:
        return (distances[:, :2] + distances[:, 2:]).clamp(min=0).prod(1)

    shared, hull = area(torch.minimum(found, truth)), area(torch.maximum(found, truth))
    union = area(found) + area(truth) - shared
    return shared / union, shared / union - (hull - union) / hull


def fruit_loss(output: Tensor, cells: Tensor, masks: Tensor) -> Tensor:
    """The score has the quality focal loss of Li et al. 2020, so it also rates the box."""
    near = cells[..., 6] > 1e-4
    found = output[near][:, DISTANCES].clamp(-4, 3).exp() * UNIT_DISTANCE
    overlap, generalised = overlaps(found, cells[near][:, 1:5])
    wanted = cells[..., 0].clone()
    wanted[near] *= (overlap.detach() * 1.4).clamp(0.3, 1)
    logits = output[..., SCORE]
    entropy = functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none")
    score = (entropy * (logits.sigmoid() - wanted).square() * cells[..., 5]).sum()
    box = ((1 - generalised) * cells[near][:, 6]).sum()

    # The product reads the mask only inside a box.
    matters = 0.03 + functional.max_pool2d((cells[..., 0] > 0).float(), 3, 1, 1)
    mask = functional.binary_cross_entropy_with_logits(
        output[..., MASK], masks, matters[..., None], reduction="sum"
    )
    return (0.6 * score + 1.5 * box + 0.003 * mask) / 40


def false_alarm_loss(output: Tensor, cells: Tensor) -> Tensor:
    """On the highest score away from any fruit in each window, since one false find spoils it."""
    empty = (cells[..., 0] == 0) & (cells[..., 5] > 0)
    highest = output[..., SCORE].masked_fill(~empty, -20).flatten(1).topk(3).values
    return (functional.softplus(highest) * highest.sigmoid().square()).sum() / 12


def train(
    examples: list[Example], data: Path, work: Path, steps: int, seed: int, left_out: str = ""
) -> Network:
    """`left_out` names an orchard set to do without, to see how an unseen kind of fruit fares."""
    torch.manual_seed(seed)
    sets = [name for name in ORCHARD_SETS if name != left_out]
    windows, network = FruitWindows(examples, data, sets, seed), build_network()

    def batch_at(step: int) -> list[Tensor]:
        windows.random = np.random.default_rng([seed, step])
        side, count = BATCHES[step % len(BATCHES)]
        drawn = [windows.draw(side, step >= LATE_SHARE * steps) for _ in range(count)]
        halves = [cv2.resize(window.pixels, (side // 2,) * 2)[..., 3] for window in drawn]
        images = [window.pixels[..., :3] for window in drawn]
        parts = images, [targets(window) for window in drawn], halves, [w.complete for w in drawn]
        return [torch.from_numpy(np.stack(part)) for part in parts]

    def loss_at(step: int) -> Tensor:
        images, cells, halves, complete = batch_at(step)
        output = network(to_input(images))[network.outputs["fruit"]].permute(0, 2, 3, 1)
        masks = functional.pixel_unshuffle(halves[:, None] / 255, 2).permute(0, 2, 3, 1)
        loss = fruit_loss(output, cells, masks)
        if step >= LATE_SHARE * steps:
            loss = loss + false_alarm_loss(output[complete], cells[complete])
        return loss

    scale_new_layers(network, to_input(batch_at(0)[0]))
    with torch.no_grad():
        head = network.weights_of(network.outputs["fruit"])
        head.unit *= 0.1
        head.unit[MASK.stop :] = 0
        head.bias[SCORE], head.bias[MASK] = -3.5, -1
    name = f"fruit-without-{left_out}" if left_out else "fruit"
    return fit(network, loss_at, steps, work / f"{name}.checkpoint")


def save(network: Network, data: Path, path: Path) -> None:
    """Sets the 8-bit ranges on orchards and leaves at the product's usual scale."""
    pictures = [picture for name in ORCHARD_SETS for picture in list_pictures(data, name)[::10]]
    pictures += [picture for name in LEAF_WEIGHTS for picture in list_pictures(data, name)[::90]]
    images = (picture.read() for picture in pictures)
    scaled = (resize(image, size_for_area(image, 400**2, 16)) for image in images)
    export(network, scaled, path, ["fruit"], CREDIT, LICENCE, purpose="fruit", logits=["fruit"])
