"""The network that the wide weights start from: that of release 0.1.0, fitted to BSDS500 train.

Its file has pairs of inputs where `integer.py` has quads, and is made for activations of 16 bits.
"""

from pathlib import Path

import numpy as np
import torch
from features import CONTRASTS, INPUT_CHANNELS
from integer import BLOCK
from network import INPUT_BITS, MIDDLE_LOGIT, Network

FILE_VALUE_BITS = 7
# Factors on each layer's output, so that it fills a byte. The last gives half logits.
GAINS = (1, 1, 1, 2, 2, 2, 4, 4, 2, 2, 1, 1, 0.5)


def read_start(path: Path) -> Network:
    network, data, at = Network(), path.read_bytes(), 0
    for index, (weight, bias) in enumerate(zip(network.weights, network.biases, strict=True)):
        outputs, inputs = weight.shape[:2]
        blocks = (outputs // BLOCK, 3, -(-inputs // BLOCK), 3, BLOCK // 2, BLOCK, 2)
        shift, biases = data[at], np.frombuffer(data, "<i4", outputs, at + 1)
        stored = np.frombuffer(data, np.int8, int(np.prod(blocks)), at + 1 + biases.nbytes)
        at += 1 + biases.nbytes + stored.nbytes
        kernel = stored.reshape(blocks).transpose(0, 5, 2, 4, 6, 1, 3).reshape(outputs, -1, 3, 3)
        unit = GAINS[index] / 2 ** (shift + FILE_VALUE_BITS)
        input_unit = GAINS[index - 1] / 2**FILE_VALUE_BITS if index else 1 / 2**INPUT_BITS
        weight.data = torch.tensor(kernel[:, :inputs] * (unit / input_unit)).float().contiguous()
        bias.data = torch.tensor((biases - 2**shift // 2) * unit).float()
    # Undo what `Network.kernel` does to the first layer.
    *colours, contrasts = network.weights[0].data.split(
        [4, 1, 1, INPUT_CHANNELS - CONTRASTS.start], dim=1
    )
    plain = [(c + 5 * c.mean(dim=(1, 2, 3), keepdim=True)) / 3 for c in colours]
    network.weights[0].data = torch.cat([*plain, 2 * contrasts], dim=1)
    network.biases[-1].data[:8] -= MIDDLE_LOGIT / 2
    return network
