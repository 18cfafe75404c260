"""The network in floating point. src/boundary/model/network.rs lists the same stages."""

import math
from dataclasses import dataclass

import torch
from features import CONTRASTS, INPUT_CHANNELS
from torch import Tensor, nn
from torch.nn import functional

INPUT_BITS = 6  # Fractional bits of the integer input.
VALUE_BITS = 5  # Fractional bits of every layer's output, which is a byte.
MIDDLE = 128  # The byte for 0 in an output that may be negative.
MIDDLE_LOGIT = -3  # What an offset of 0 stands for.
GAIN_BITS = 7  # Fractional bits of a contrast when the head's gain multiplies it.


@dataclass(frozen=True)
class Layer:
    """A 3x3 convolution of the previous layer.

    With `skip`, its output is enlarged twice and added to that of the earlier layer so numbered.
    Such an output, and the last, may be negative; all others are rectified.
    """

    outputs: int
    stride: int = 1
    skip: int | None = None


LAYERS = (
    Layer(16),
    Layer(16),
    Layer(32, stride=2),
    Layer(32),
    Layer(32, stride=2),
    Layer(48),
    Layer(48, stride=2),
    Layer(48),
    Layer(48, skip=5),
    Layer(32, skip=3),
    Layer(16, skip=1),
    Layer(16),
    Layer(16),
)


def zero_level(index: int) -> int:
    """The byte that stands for 0 in the output of a layer's convolution."""
    return MIDDLE if LAYERS[index].skip is not None or index == len(LAYERS) - 1 else 0


def weight_bits(kernel: Tensor) -> int:
    """The most fractional bits with which each weight, and the sum of each pair, fits a byte.

    Processors without a four-way dot product add a pair's products in 16 bits.
    """
    kernel = kernel.detach()
    largest = max(kernel.abs().max(), (kernel[:, ::2] + kernel[:, 1::2]).abs().max())
    return min(math.floor(math.log2(127 / largest.item())), 12)


class Network(nn.Module):
    """From `features.cells`, (batch, rows, columns, 14), to logits, (batch, 2, height, width)."""

    def __init__(self) -> None:
        super().__init__()
        self.weights = nn.ParameterList()
        self.biases = nn.ParameterList()
        self.rounded = False
        inputs = INPUT_CHANNELS
        for layer in LAYERS:
            spread = math.sqrt((2 if layer.skip is None else 0.5) / (9 * inputs))
            self.weights.append(spread * torch.randn(layer.outputs, inputs, 3, 3))
            self.biases.append(torch.zeros(layer.outputs))
            inputs = layer.outputs
        self.weights[-1].data *= 0.05
        self.biases[-1].data[:8] = -0.75
        self.biases[-1].data[8:] = 0.5

    def kernel(self, index: int) -> Tensor:
        """A layer's weights as applied, on the grid of signed bytes once `rounded` is set."""
        kernel: Tensor = self.weights[index]
        if index == 0:
            # Differences of colour are small beside colour itself, and matter more.
            colours = torch.split(kernel[:, : CONTRASTS.start], [4, 1, 1], dim=1)
            boosted = [3 * c - 2.5 * c.mean(dim=(1, 2, 3), keepdim=True) for c in colours]
            kernel = torch.cat([*boosted, 0.5 * kernel[:, CONTRASTS]], dim=1)
        if self.rounded:
            scale = 2 ** weight_bits(kernel)
            kernel = kernel + ((kernel * scale).round() / scale - kernel).detach()
        return kernel

    def as_byte(self, values: Tensor, zero: int) -> Tensor:
        """Rectifies a value that may not be negative. With `rounded`, makes it fit a byte."""
        values = values if zero else values.relu_()
        if self.rounded:  # The gradient passes straight through.
            scale = 2**VALUE_BITS
            values.data.mul_(scale).round_().clamp_(-zero, 255 - zero).div_(scale)
        return values

    def forward(self, cells: Tensor) -> Tensor:
        cells = cells.permute(0, 3, 1, 2)
        values = cells / 2**INPUT_BITS
        outputs: list[Tensor] = []
        for index, layer in enumerate(LAYERS):
            kernel = self.kernel(index).to(values.dtype, memory_format=torch.channels_last)
            bias = self.biases[index].to(values.dtype)
            values = functional.conv2d(values, kernel, bias, layer.stride, padding=min(index, 1))
            values = self.as_byte(values, zero_level(index))
            if layer.skip is not None:
                skip = outputs[layer.skip]
                values = functional.interpolate(values, scale_factor=2)
                if values.shape != skip.shape:
                    values = values[:, :, : skip.shape[2], : skip.shape[3]]
                values = self.as_byte(values + skip, 0)
            outputs.append(values)
        # Each pair's logit is linear in its own contrast, which puts the peak on the right pair.
        offsets, gains = values.contiguous().chunk(2, dim=1)
        contrasts = cells[:, CONTRASTS, 1:-1, 1:-1].contiguous() / 2**GAIN_BITS
        halves = offsets.float() + (gains * contrasts).float()
        return functional.pixel_shuffle(2 * halves + MIDDLE_LOGIT, 2)
