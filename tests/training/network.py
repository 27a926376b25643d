"""A network as the flat list of layers that the C engine runs, on a MobileNetV4 encoder."""

from dataclasses import dataclass

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

ENCODER = "mobilenetv4_conv_small.e2400_r224_in1k"
CREDIT = "MobileNetV4 weights from timm, and the public sets that docs/networks.md credits"
LICENCE = "Weights Apache 2.0; pictures CC BY 4.0, CC BY-SA 3.0 and MIT"
PICTURE = 0  # the tensor that holds (R, G, B - 128) / 64; layer i writes tensor i + 1


@dataclass(frozen=True)
class Layer:
    """relu(operation(source) + addend). An upsampling is bilinear, by two, and has no weights."""

    kind: str  # "convolution", "depthwise" or "upsample"
    source: int
    channels: int
    kernel: int = 1
    stride: int = 1
    relu: bool = False
    addend: int | None = None


class Weights(nn.Module):
    """Each filter is kept at unit size beside a fixed gain, so one learning rate suits them all."""

    gain: Tensor

    def __init__(self, filters: Tensor, bias: Tensor, pretrained: bool) -> None:
        super().__init__()
        gain = filters.square().mean((1, 2, 3), keepdim=True).sqrt().clamp(min=1e-6)
        self.register_buffer("gain", gain)
        self.unit = nn.Parameter(filters / gain)
        self.bias = nn.Parameter(bias)
        self.pretrained = pretrained

    def filters(self) -> Tensor:
        return self.unit * self.gain


class Network(nn.Module):
    """Sides of the input must be multiples of its coarsest stride."""

    def __init__(self) -> None:
        super().__init__()
        self.layers: list[Layer] = []
        self.weights = nn.ModuleDict()
        self.outputs: dict[str, int] = {}

    def channels_of(self, tensor: int) -> int:
        return 3 if tensor == PICTURE else self.layers[tensor - 1].channels

    def weights_of(self, tensor: int) -> Weights:
        weights = self.weights[str(tensor)]
        assert isinstance(weights, Weights)
        return weights

    def append(self, layer: Layer, weights: Weights | None = None) -> int:
        """Returns the layer's tensor. Without weights, it starts from random ones."""
        self.layers.append(layer)
        if layer.kind != "upsample":
            self.weights[str(len(self.layers))] = weights or self.random_weights(layer)
        return len(self.layers)

    def random_weights(self, layer: Layer) -> Weights:
        inputs = 1 if layer.kind == "depthwise" else self.channels_of(layer.source)
        filters = torch.randn(layer.channels, inputs, layer.kernel, layer.kernel)
        variance = (2 if layer.relu else 1) / (1 if layer.addend is None else 4)
        filters *= (variance / filters[0].numel()) ** 0.5
        return Weights(filters, torch.zeros(layer.channels), pretrained=False)

    def convolve(self, source: int, channels: int, kernel: int = 1, add: int | None = None) -> int:
        return self.append(Layer("convolution", source, channels, kernel, relu=True, addend=add))

    def depthwise(self, source: int, kernel: int, stride: int = 1) -> int:
        return self.append(Layer("depthwise", source, self.channels_of(source), kernel, stride))

    def upsample(self, source: int) -> int:
        return self.append(Layer("upsample", source, self.channels_of(source)))

    def forward(self, picture: Tensor) -> list[Tensor]:
        tensors = [picture]
        for index, layer in enumerate(self.layers, 1):
            source = tensors[layer.source]
            if layer.kind == "upsample":
                result = functional.interpolate(source, scale_factor=2, mode="bilinear")
            else:
                weights = self.weights_of(index)
                groups = layer.channels if layer.kind == "depthwise" else 1
                result = functional.conv2d(
                    source,
                    weights.filters(),
                    weights.bias,
                    layer.stride,
                    layer.kernel // 2,
                    1,
                    groups,
                )
            if layer.addend is not None:
                result += tensors[layer.addend]
            tensors.append(result.relu_() if layer.relu else result)
        return tensors


def to_input(pictures: Tensor) -> Tensor:
    """From bytes, as pictures by rows by columns by R, G and B."""
    return (pictures.permute(0, 3, 1, 2).float() - 128) / 64


def fold_batch_norm(convolution: nn.Module, norm: nn.Module) -> tuple[Tensor, Tensor]:
    state = norm.state_dict()
    scale = state["weight"] / (state["running_var"] + 1e-5).sqrt()
    filters = convolution.state_dict()["weight"] * scale[:, None, None, None]
    return filters, state["bias"] - state["running_mean"] * scale


def add_encoder(network: Network) -> dict[int, int]:
    """Adds the pretrained layers down to a stride of 16, and returns the tensor of each stride.
    Those get names too, since the forests that users train read them."""
    model = timm.create_model(ENCODER, pretrained=True)
    mean, deviation = (
        torch.tensor(model.get_submodule("").pretrained_cfg[name])[:, None, None]  # type: ignore
        for name in ("mean", "std")
    )
    filters, bias = fold_batch_norm(model.get_submodule("conv_stem"), model.get_submodule("bn1"))
    bias = bias + (filters * (128 / 255 - mean) / deviation).sum((1, 2, 3))
    stem = Weights(filters * 64 / 255 / deviation, bias, pretrained=True)
    tensor = network.append(Layer("convolution", PICTURE, 32, 3, 2, relu=True), stem)
    by_stride = {2: tensor}

    for stage in range(3):
        for block in model.get_submodule(f"blocks.{stage}").children():
            convolutions = [part for part in block.modules() if isinstance(part, nn.Conv2d)]
            norms = [part for part in block.modules() if isinstance(part, nn.BatchNorm2d)]
            block_input = tensor
            for convolution, norm in zip(convolutions, norms):
                layer = Layer(
                    "depthwise" if convolution.groups > 1 else "convolution",
                    tensor,
                    convolution.out_channels,
                    convolution.kernel_size[0],
                    convolution.stride[0],
                    isinstance(norm.act, nn.ReLU),
                    block_input if block.has_skip and norm is norms[-1] else None,
                )
                tensor = network.append(layer, Weights(*fold_batch_norm(convolution, norm), True))
        by_stride[4 << stage] = network.outputs[f"encoded-{4 << stage}"] = tensor
    return by_stride


@torch.no_grad()
def scale_new_layers(network: Network, pictures: Tensor) -> None:
    """Brings what each random layer adds to a deviation of about one, on real pictures."""
    for index, layer in enumerate(network.layers, 1):
        if layer.kind != "upsample" and not network.weights_of(index).pretrained:
            network.weights_of(index).gain /= network(pictures)[layer.source].square().mean().sqrt()
