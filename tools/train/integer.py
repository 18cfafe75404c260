"""The network in integers: the weights file, and the reference that the library must equal.

For each layer in turn, the file holds:

    1 byte               the shift from a sum to an output
    4 bytes an output    biases, little-endian, with the shift's rounding added
    1 byte a weight      as [output block][row][input block][column][pair][output][input]

A block is 16 channels or 8 pairs of them, padded with zeros.
After the layers comes the curve: the output byte for each step of the logit.
"""

from dataclasses import dataclass

import numpy as np
from features import CONTRASTS, Array, cells
from network import GAIN_BITS, INPUT_BITS, LAYERS, Network, weight_bits
from numpy.lib.stride_tricks import sliding_window_view

VALUE_BITS = 7  # Fractional bits of every layer's output.
VALUE_LIMITS = (-(2**15), 2**15 - 1)
BLOCK = 16
CURVE_STEPS = 256
CURVE_ZERO = 176  # The step of a logit of zero.
CURVE_BITS = 4  # A step is 1/16 of a logit.


def calibrate(logits: Array) -> Array:
    """255 times the square root of the probability, which keeps faint boundaries apart."""
    return np.asarray(255 / np.sqrt(1 + np.exp(-logits)))


CURVE = calibrate((np.arange(CURVE_STEPS) + 0.5 - CURVE_ZERO) / 2**CURVE_BITS).round()


@dataclass
class IntegerLayer:
    shift: int
    biases: Array
    weights: Array  # (outputs, inputs, 3, 3)

    def to_bytes(self) -> bytes:
        outputs, inputs = self.weights.shape[:2]
        padded = np.pad(self.weights, ((0, 0), (0, -inputs % BLOCK), (0, 0), (0, 0)))
        blocks = padded.reshape(outputs // BLOCK, BLOCK, -1, BLOCK // 2, 2, 3, 3)
        weights = blocks.transpose(0, 5, 2, 6, 3, 1, 4).astype(np.int8).tobytes()
        return bytes([self.shift]) + self.biases.astype("<i4").tobytes() + weights

    def convolve(self, padded: Array, stride: int) -> Array:
        windows = sliding_window_view(padded, (3, 3), axis=(0, 1))[::stride, ::stride]
        # Doubles hold these sums exactly, and multiply much faster than integers.
        sums = np.tensordot(windows.astype(float), self.weights, axes=((2, 3, 4), (1, 2, 3)))
        return np.asarray(((sums.astype(int) + self.biases) >> self.shift).clip(*VALUE_LIMITS))


def quantise(network: Network) -> list[IntegerLayer]:
    layers = []
    for index, bias in enumerate(network.biases):
        kernel = network.kernel(index).detach()
        sum_bits = weight_bits(kernel) + (VALUE_BITS if index else INPUT_BITS)
        shift = sum_bits - VALUE_BITS
        weights = (kernel.double().numpy() * 2 ** weight_bits(kernel)).round()
        biases = (bias.detach().numpy() * 2**sum_bits).round().astype(int) + 2**shift // 2
        if shift < 0 or (np.abs(weights).sum(axis=(1, 2, 3)) * 2**15 + abs(biases)).max() >= 2**31:
            raise OverflowError(f"the sums of layer {index} do not fit in 32 bits")
        layers.append(IntegerLayer(shift, biases, weights))
    return layers


def serialise(layers: list[IntegerLayer]) -> bytes:
    return b"".join(layer.to_bytes() for layer in layers) + CURVE.astype(np.uint8).tobytes()


def predict(layers: list[IntegerLayer], planes: Array) -> Array:
    """The library's output for feature planes: (2, height, width) bytes, right and then down."""
    values = described = cells(planes).astype(int)
    outputs: list[Array] = []
    for index, (layer, plan) in enumerate(zip(layers, LAYERS, strict=True)):
        padded = np.pad(values, ((1, 1), (1, 1), (0, 0))) if index else values
        values = layer.convolve(padded, plan.stride)
        if plan.skip is not None:
            skip = outputs[plan.skip]
            enlarged = values.repeat(2, axis=0).repeat(2, axis=1)
            values = (skip + enlarged[: skip.shape[0], : skip.shape[1]]).clip(*VALUE_LIMITS)
        if index < len(LAYERS) - 1:
            values = values.clip(min=0)
        outputs.append(values)

    offsets, gains = np.split(values, 2, axis=-1)
    logits = offsets + (gains * described[1:-1, 1:-1, CONTRASTS] >> GAIN_BITS)
    steps = ((logits >> (VALUE_BITS - CURVE_BITS)) + CURVE_ZERO).clip(0, CURVE_STEPS - 1)
    rows, columns, _ = steps.shape
    pairs = CURVE[steps].reshape(rows, columns, 2, 2, 2).transpose(2, 0, 3, 1, 4)
    edges = pairs.reshape(2, 2 * rows, 2 * columns)[:, : planes.shape[1], : planes.shape[2]]
    edges[0, :, -1] = edges[1, -1] = 0
    return np.asarray(edges, np.uint8)
