"""The network in integers: the weights file, and the reference that the library must equal.

For each layer in turn, the file holds:

    1 byte               the shift from a sum to an output
    4 bytes an output    biases, little-endian, with the rounding and the output's zero added
    1 byte a weight      as [output block][row][input block][quad][column][output][input]

A block is 16 channels or 4 quads of them, padded with zeros.
After the layers comes the curve: the output byte for each step of the logit.
"""

from dataclasses import dataclass

import numpy as np
from features import CONTRASTS, INPUT_CHANNELS, Array, cells
from network import (
    GAIN_BITS,
    INPUT_BITS,
    LAYERS,
    MIDDLE,
    MIDDLE_LOGIT,
    VALUE_BITS,
    Network,
    weight_bits,
    zero_level,
)
from numpy.lib.stride_tricks import sliding_window_view

BLOCK = 16
STEP_LOGITS = 2 / 2**VALUE_BITS  # From one byte of an offset to the next.
INPUT_ZEROS = np.where(np.arange(INPUT_CHANNELS) < CONTRASTS.start, 128, 0)


def calibrate(logits: Array) -> Array:
    """255 times the square root of the probability, which keeps faint boundaries apart."""
    return np.asarray(255 / np.sqrt(1 + np.exp(-logits)))


CURVE = calibrate((np.arange(256) + 0.5 - MIDDLE) * STEP_LOGITS + MIDDLE_LOGIT).round()


@dataclass
class IntegerLayer:
    shift: int
    biases: Array
    weights: Array  # (outputs, inputs, 3, 3)

    def to_bytes(self) -> bytes:
        outputs, inputs = self.weights.shape[:2]
        padded = np.pad(self.weights, ((0, 0), (0, -inputs % BLOCK), (0, 0), (0, 0)))
        blocks = padded.reshape(outputs // BLOCK, BLOCK, -1, BLOCK // 4, 4, 3, 3)
        weights = blocks.transpose(0, 5, 2, 3, 6, 1, 4).astype(np.int8).tobytes()
        return bytes([self.shift]) + self.biases.astype("<i4").tobytes() + weights

    def convolve(self, padded: Array, stride: int) -> Array:
        windows = sliding_window_view(padded, (3, 3), axis=(0, 1))[::stride, ::stride]
        # Doubles hold these sums exactly, and multiply much faster than integers.
        sums = np.tensordot(windows.astype(float), self.weights, axes=((2, 3, 4), (1, 2, 3)))
        return np.asarray(((sums.astype(int) + self.biases) >> self.shift).clip(0, 255))


def quantise(network: Network) -> list[IntegerLayer]:
    layers = []
    for index, bias in enumerate(network.biases):
        kernel = network.kernel(index).detach()
        sum_bits = weight_bits(kernel) + (VALUE_BITS if index else INPUT_BITS)
        shift = sum_bits - VALUE_BITS
        weights = (kernel.double().numpy() * 2 ** weight_bits(kernel)).round()
        biases = (bias.detach().numpy() * 2**sum_bits).round().astype(int) + 2**shift // 2
        biases += zero_level(index) << shift
        if index == 0:
            biases -= (weights.sum(axis=(2, 3)) @ INPUT_ZEROS).astype(int)
        layers.append(IntegerLayer(shift, biases, weights))
    return layers


def serialise(layers: list[IntegerLayer]) -> bytes:
    return b"".join(layer.to_bytes() for layer in layers) + CURVE.astype(np.uint8).tobytes()


def predict(layers: list[IntegerLayer], planes: Array) -> Array:
    """The library's output for feature planes: (2, height, width) bytes, right and then down."""
    values = described = cells(planes) + INPUT_ZEROS
    outputs: list[Array] = []
    for index, (layer, plan) in enumerate(zip(layers, LAYERS, strict=True)):
        padded = np.pad(values, ((1, 1), (1, 1), (0, 0))) if index else values
        values = layer.convolve(padded, plan.stride)
        if plan.skip is not None:
            skip = outputs[plan.skip]
            enlarged = values.repeat(2, axis=0).repeat(2, axis=1)
            values = (skip + enlarged[: skip.shape[0], : skip.shape[1]] - MIDDLE).clip(0, 255)
        outputs.append(values)

    offsets, gains = np.split(values, 2, axis=-1)
    slopes = (gains - MIDDLE) * described[1:-1, 1:-1, CONTRASTS] >> GAIN_BITS
    steps = (offsets + slopes).clip(0, 255)
    rows, columns, _ = steps.shape
    pairs = CURVE[steps].reshape(rows, columns, 2, 2, 2).transpose(2, 0, 3, 1, 4)
    edges = pairs.reshape(2, 2 * rows, 2 * columns)[:, : planes.shape[1], : planes.shape[2]]
    edges[0, :, -1] = edges[1, -1] = 0
    return np.asarray(edges, np.uint8)
