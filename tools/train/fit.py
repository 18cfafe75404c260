"""The loss, the optimiser and the training loop."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from crops import SPAN, example
from network import Network
from pictures import Picture
from torch import Tensor
from torch.nn import functional

BATCH = 8
POOL = 4096  # Crops kept for reuse, since making one costs about as much as learning from it.
FRESH = 2  # Crops replaced at each step.
KERNEL_RATE = 0.008
BIAS_RATE = 0.002
WEIGHT_DECAY = 0.06
MOMENTUM = 0.95
SPAN_WEIGHT = 0.7
ROUNDED_SHARE = 0.15  # Of the fading steps, the last see weights and outputs as they are stored.
REPORT_STEPS = 1000

Mix = list[tuple[float, list[Picture]]]  # Sets of pictures, each with its share of the crops.


@dataclass
class Schedule:
    steps: int
    fading: int  # Over so many last steps, the learning rates fall to 0.


def batches(mix: Mix, seed: int) -> Iterator[list[Tensor]]:
    random = np.random.default_rng(seed)
    shares, sets = zip(*mix, strict=True)

    def fresh() -> list[Tensor]:
        pictures = sets[random.choice(len(sets), p=shares)]
        parts = example(pictures[random.integers(len(pictures))], random)
        return [torch.from_numpy(part).bfloat16() for part in parts]

    pool = [fresh() for _ in range(16 * BATCH)]
    while True:
        pool = pool[FRESH - POOL :] + [fresh() for _ in range(FRESH)]
        chosen = [pool[index] for index in random.integers(len(pool), size=BATCH)]
        yield [torch.stack(parts) for parts in zip(*chosen, strict=True)]


def descend(logits: Tensor, pairs: Tensor, spans: Tensor) -> float:
    """Back-propagate the cross-entropy of each pair, and of the likeliest pair in each span.

    People place a boundary a pixel or two apart, so the first term alone gives low, wide ridges.
    The second lifts one pair across the ridge to the chance that there is a boundary at all.
    Returns the spans' squared error, which is much cheaper than the entropy itself.
    """
    # Pooling is vectorised over channels only, so the batch stands in for them.
    right, down = (
        part[None].contiguous(memory_format=torch.channels_last) for part in logits.unbind(1)
    )
    right = functional.max_pool2d(right, (1, SPAN), 1, (0, SPAN // 2))
    down = functional.max_pool2d(down, (SPAN, 1), 1, (SPAN // 2, 0))
    peaks = torch.stack([right[0], down[0]], dim=1)
    known = pairs.clamp(max=0) + 1
    pair_errors = (logits.detach().sigmoid() - pairs).mul_(known)
    span_errors = (peaks.detach().sigmoid() - spans).mul_(known)
    gradients = [pair_errors / pairs.numel(), span_errors * (SPAN_WEIGHT / spans.numel())]
    torch.autograd.backward([logits, peaks], gradients)
    return span_errors.square().mean().item()


def orthogonalise(update: Tensor) -> Tensor:
    """Bring a kernel's singular values near 1 by Newton-Schulz steps: the Muon optimiser."""
    matrix = update.flatten(1)
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        gram = matrix @ matrix.T
        polynomial = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrix = torch.addmm(matrix, polynomial, matrix, beta=3.4445)
    return matrix.view_as(update)


def fit(network: Network, mix: Mix, schedule: Schedule, seed: int, precision: torch.dtype) -> None:
    bias_optimiser = torch.optim.Adam(network.biases.parameters(), fused=True)
    velocities = [torch.zeros_like(weight) for weight in network.weights]
    started, recent = time.process_time(), []
    for step, (cells, pairs, spans) in enumerate(batches(mix, seed)):
        left = (schedule.steps - step) / schedule.fading
        if left <= 0:
            return
        network.rounded = left <= ROUNDED_SHARE
        network.zero_grad()
        recent.append(descend(network(cells.to(precision)), pairs, spans))

        pace = min((step + 1) / 50, 1, left)
        bias_optimiser.param_groups[0]["lr"] = pace * BIAS_RATE
        bias_optimiser.step()
        with torch.no_grad():
            for weight, velocity in zip(network.weights, velocities, strict=True):
                velocity.mul_(MOMENTUM).add_(weight.grad)
                update = orthogonalise(weight.grad + MOMENTUM * velocity)
                weight -= pace * KERNEL_RATE * (update + WEIGHT_DECAY * weight)

        if len(recent) == REPORT_STEPS:
            seconds = time.process_time() - started
            print(f"step {step + 1}: error {np.mean(recent):.5f}, {seconds:.0f} s", flush=True)
            recent.clear()
