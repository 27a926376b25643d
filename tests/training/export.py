"""Quantises a trained network to 8 bits, and writes the model file that core/learn/network reads.

Each channel of each tensor has its own scale and zero, which its readers' weights take in."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

import model_file
from network import PICTURE, Layer, Network, to_input

# These follow core/learn/network/network.h and layer.h.
OPERATIONS = ("convolution", "depthwise", "upsample")
NETWORK_TYPE = "(sa(su)a(uuuuuayaiadadaday))"
LOGIT_ZERO, LOGIT_STEPS = 128, 16
WEIGHT_GROUP, MAX_WEIGHT_SUM = 16, 128
PICTURE_ZEROS = (128, 128, 128, 0)

HEADROOM = 1.1  # for pictures beyond the calibration's
PATCHES_PER_PICTURE = 400


def nothing() -> Tensor:
    return torch.zeros(0)


@dataclass
class Quantised:
    """A layer as it is stored. Weights are by channel, row, column and source channel."""

    layer: Layer
    scales: Tensor
    zeros: Tensor
    weights: Tensor = field(default_factory=nothing)
    biases: Tensor = field(default_factory=nothing)
    multipliers: Tensor = field(default_factory=nothing)
    addend_multipliers: Tensor = field(default_factory=nothing)


class Statistics:
    """The range of a layer's result, and the moments of the windows that it reads."""

    def __init__(self, layer: Layer) -> None:
        self.layer = layer
        self.low, self.high = torch.zeros(layer.channels), torch.zeros(layer.channels)
        self.count = 0
        self.sum = self.products = torch.zeros(1, dtype=torch.float64)

    def add(self, source: Tensor, result: Tensor) -> None:
        """Each is channels by rows by columns."""
        self.low = self.low.minimum(result.amin((1, 2)))
        self.high = self.high.maximum(result.amax((1, 2)))
        if self.layer.kind == "upsample":
            return
        kernel, stride = self.layer.kernel, self.layer.stride
        padded = functional.pad(source, [kernel // 2] * 4)
        windows = padded.unfold(1, kernel, stride).unfold(2, kernel, stride).permute(1, 2, 3, 4, 0)
        rows, columns = windows.shape[:2]
        chosen = torch.randperm(rows * columns)[:PATCHES_PER_PICTURE]
        patches = windows[chosen // columns, chosen % columns].flatten(1)
        self.count += len(patches)
        self.sum = self.sum + patches.sum(0)
        if self.layer.kind == "convolution":
            self.products = self.products + patches.T @ patches

    def mean(self) -> Tensor:
        return self.sum / self.count

    def covariance(self) -> Tensor:
        return self.products / self.count - self.mean().outer(self.mean())

    def scales_and_zeros(self) -> tuple[Tensor, Tensor]:
        """After a ReLU the zero is 0, so that clamping to a byte is the ReLU."""
        spans = (self.high - self.low).double()
        scales = spans.clamp(min=0.02 * float(spans.mean()) + 1e-6) * HEADROOM / 255
        return scales, (-self.low * HEADROOM / scales).round().clamp(0, 255)


def with_fourth_channel(colours: Tensor) -> Tensor:
    """The engine's picture has one, for alignment. Channels are the third axis from the end."""
    return functional.pad(colours, (0, 0, 0, 0, 0, 1))


def calibrate(network: Network, pictures: Iterable[NDArray[np.uint8]]) -> list[Statistics]:
    statistics = [Statistics(layer) for layer in network.layers]
    for picture in pictures:
        tensors = network(to_input(torch.from_numpy(picture)[None]))
        tensors[PICTURE] = with_fourth_channel(tensors[PICTURE])
        for gathered, result in zip(statistics, tensors[1:]):
            gathered.add(tensors[gathered.layer.source][0], result[0])
    return statistics


def halves_of(size: int, kernel: int) -> Tensor:
    """For each weight of a filter, the number of the half group whose sums are limited."""
    index = torch.arange(size)
    return index // min(size // kernel, WEIGHT_GROUP) * 2 + index // 2 % 2


def round_within_limits(filters: Tensor, covariance: Tensor, halves: Tensor) -> Tensor:
    """Rounds one weight at a time, and moves its error into the weights that are left, as far as
    their inputs are correlated (Frantar et al., GPTQ, 2023)."""
    order = covariance.diag().argsort(descending=True)
    inverse = covariance[order][:, order].inverse()
    spread = torch.linalg.cholesky(inverse, upper=True).float().numpy()
    left = filters[:, order].T.float().contiguous().numpy()
    room = np.full((int(halves.max()) + 1, 2, len(filters)), MAX_WEIGHT_SUM, np.float32)
    for i, half in enumerate(halves[order].tolist()):
        rounded = left[i].round().clip(-room[half, 0], room[half, 1].clip(max=127))
        room[half] -= np.stack([-rounded, rounded]).clip(min=0)
        left[i + 1 :] -= np.outer(spread[i, i + 1 :] / spread[i, i], left[i] - rounded)
        left[i] = rounded
    return torch.from_numpy(left).T[:, order.argsort()].double()


def quantise_dense(
    filters: Tensor, covariance: Tensor, kernel: int, least: Tensor
) -> tuple[Tensor, Tensor]:
    """Returns whole weights and each filter's step: of a few steps, the one with least error."""
    channels, size = filters.shape
    halves = halves_of(size, kernel)
    members = functional.one_hot(halves).double()
    sums = (filters.abs() @ members + (filters @ members).abs()) / 2
    steps = torch.tensor([1.02, 0.9, 0.78]).outer(sums.amax(1) / MAX_WEIGHT_SUM).maximum(least)
    covariance = covariance + torch.eye(size) * (0.001 * covariance.diag().mean() + 1)
    scaled = filters / steps[..., None]
    weights = round_within_limits(scaled.flatten(0, 1), covariance, halves).view_as(scaled)
    errors = (weights - scaled) * steps[..., None]
    best = (errors @ covariance * errors).sum(2).argmin(0), torch.arange(channels)
    return weights[best], steps[best]


def quantise_filters(
    result: Quantised, earlier: list[Quantised], network: Network, statistics: Statistics
) -> None:
    layer, source = result.layer, earlier[result.layer.source]
    trained = network.weights_of(len(earlier))
    filters = trained.filters().double()
    if layer.source == PICTURE:
        filters = with_fourth_channel(filters)
    filters = filters.permute(0, 2, 3, 1).flatten(1) / result.scales[:, None]
    offsets = trained.bias / result.scales + result.zeros
    if layer.addend is not None:
        result.addend_multipliers = earlier[layer.addend].scales / result.scales
        offsets -= result.addend_multipliers * earlier[layer.addend].zeros

    # From here on, filters turn the source's bytes into the result's.
    scales, zeros = (part.repeat(layer.kernel**2) for part in (source.scales, source.zeros))
    mean = statistics.mean() / scales
    least = (offsets.abs() + 1) / 2**28  # keeps the bias within its limit
    if layer.kind == "depthwise":
        scales, zeros, mean = (part.view(-1, layer.channels).T for part in (scales, zeros, mean))
        steps = ((filters * scales).abs().amax(1) / 127).maximum(least)
        weights = (filters * scales / steps[:, None]).round()
    else:
        covariance = statistics.covariance() / scales.outer(scales)
        weights, steps = quantise_dense(filters * scales, covariance, layer.kernel, least)

    mean_error = ((weights * steps[:, None] - filters * scales) * mean).sum(1)
    result.biases = ((offsets - mean_error) / steps).round() - (weights * zeros).sum(1)
    result.weights = weights.view(layer.channels, layer.kernel, layer.kernel, -1)
    result.multipliers = steps


@torch.no_grad()
def quantise(
    network: Network, pictures: Iterable[NDArray[np.uint8]], logits: Collection[str]
) -> list[Quantised]:
    """Returns an entry for each tensor, with the picture first."""
    with torch.random.fork_rng():
        torch.manual_seed(0)
        statistics = calibrate(network, pictures)
    zeros = torch.tensor(PICTURE_ZEROS).double()
    layers = [Quantised(Layer("picture", PICTURE, 4), torch.full_like(zeros, 1 / 64), zeros)]
    for layer, gathered in zip(network.layers, statistics):
        is_logits = any(network.outputs[name] == len(layers) for name in logits)
        if layer.channels % 16:
            raise ValueError(f"{layer}: the channels must be a multiple of 16")
        if layer.kind == "upsample":
            if layer.relu or layer.addend is not None or is_logits:
                raise ValueError(
                    f"{layer}: an upsampling takes no ReLU or addend, and no new scale"
                )
            layers.append(Quantised(layer, layers[layer.source].scales, layers[layer.source].zeros))
            continue
        result = Quantised(layer, *gathered.scales_and_zeros())
        if is_logits:
            if layer.relu:
                raise ValueError(f"{layer}: logits take no ReLU")
            result.scales.fill_(1 / LOGIT_STEPS)
            result.zeros.fill_(LOGIT_ZERO)
        quantise_filters(result, layers, network, gathered)
        layers.append(result)
    return layers


def run_integers(layers: list[Quantised], picture: NDArray[np.uint8]) -> list[Tensor]:
    """The engine's bytes exactly, for each tensor, as channels by rows by columns. The picture's
    sides are multiples of the coarsest stride."""
    tensors = [with_fourth_channel(torch.from_numpy(picture).permute(2, 0, 1).double())]
    for stored in layers[1:]:
        layer, source = stored.layer, tensors[stored.layer.source]
        if layer.kind == "upsample":
            blend = functional.interpolate(source[None], scale_factor=2, mode="bilinear")[0]
            tensors.append((blend + 0.5).floor())
            continue
        zeros = layers[layer.source].zeros[:, None, None]
        padded = functional.pad(source - zeros, [layer.kernel // 2] * 4) + zeros
        groups = layer.channels if layer.kind == "depthwise" else 1
        filters = stored.weights.permute(0, 3, 1, 2)
        sums = functional.conv2d(padded, filters, stored.biases, layer.stride, groups=groups)
        result = sums.float() * stored.multipliers.float()[:, None, None]
        if layer.addend is not None:
            multipliers = stored.addend_multipliers.float()[:, None, None]
            result += tensors[layer.addend].float() * multipliers
        tensors.append(result.round().clamp(0, 255).double())
    return [tensor.byte() for tensor in tensors]


def stored_form(stored: Quantised) -> tuple[object, ...]:
    layer = stored.layer
    shape = (
        OPERATIONS.index(layer.kind),
        layer.source,
        layer.addend or 0,
        layer.kernel,
        layer.stride,
    )
    factors = stored.multipliers, stored.addend_multipliers, stored.scales
    arrays = stored.weights.char(), stored.biases.int(), *(part.float() for part in factors)
    return *shape, *(array.numpy() for array in (*arrays, stored.zeros.byte()))


def export(
    network: Network,
    pictures: Iterable[NDArray[np.uint8]],
    path: Path,
    classes: Sequence[str],
    credit: str,
    licence: str,
    *,
    purpose: str,
    logits: Collection[str] = (),
) -> list[Quantised]:
    """Writes `network`, with every tensor in its `outputs`, for the stage that asks for `purpose`.

    `pictures` are about a hundred that it will meet, as rows by columns by R, G and B. The outputs
    in `logits` get the fixed scale, which ends at 8 either way; others get the range they show."""
    layers = quantise(network, pictures, logits)
    payload = purpose, list(network.outputs.items()), [stored_form(part) for part in layers[1:]]
    model_file.write(path, "network", classes, credit, licence, (NETWORK_TYPE, payload))
    return layers
