"""The augmented crops that the network learns from."""

import cv2
import numpy as np
from features import Array, cells, colour_planes, grey_planes
from numpy.random import Generator
from pictures import UNKNOWN, Picture

CROP = 128
SPAN = 3  # Pairs in a row that the span targets cover.


def separation(segmentations: list[Array], span: int = 1) -> Array:
    """The share of people who drew a boundary within `span` pairs around each pair.

    The result is (2, height, width): pairs to the right, then downward.
    """
    labels = np.stack(segmentations)
    apart = np.zeros((2, *labels.shape), np.uint8)
    apart[0, :, :, :-1] = labels[:, :, :-1] != labels[:, :, 1:]
    apart[1, :, :-1] = labels[:, :-1] != labels[:, 1:]
    if span > 1:
        for maps, window in zip(apart, ((1, span), (span, 1)), strict=True):
            for drawn in maps:
                drawn[:] = cv2.dilate(drawn, np.ones(window, np.uint8))
    return np.asarray(apart.sum(axis=1, dtype=np.uint8) / np.float32(len(labels)))


def random_view(picture: Picture, random: Generator) -> Picture:
    """A square of CROP + 1 pixels, mirrored, and often scaled and turned."""
    side = CROP + 1
    height, width = picture.pixels.shape[:2]
    scale, angle = 1.0, 0.0
    if random.random() < 0.6:
        low, high = (1.5, 4.0) if random.random() < 0.2 else (0.55, 1.5)
        scale = np.exp(random.uniform(np.log(low), np.log(high)))
        angle = random.uniform(-np.pi, np.pi) if random.random() < 0.3 else random.normal(0, 0.15)
    cos, sin = np.cos(angle), np.sin(angle)
    linear = np.array([[cos, -sin], [sin, cos]]) / scale * [random.choice([-1, 1]), 1]
    if random.random() < 0.15:
        linear = linear[:, ::-1]
    # Centres near the frame are moved inward, so that its surroundings are seen often enough.
    reach = min(CROP / 2 / scale, min(height, width) / 2 - 1)
    size = np.array([width, height]) - 1
    centre = random.uniform(reach / 2, size - reach / 2).clip(reach, size - reach).round()
    to_source = np.column_stack([linear, centre - linear @ [CROP / 2, CROP / 2]])

    def warp(plane: Array, interpolation: int) -> Array:
        flags = interpolation | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(
            plane, to_source, (side, side), flags=flags, borderMode=cv2.BORDER_REFLECT
        )

    segmentations = [warp(labels, cv2.INTER_NEAREST) for labels in picture.segmentations]
    if scale > 1.5:  # Enlarged labels have staircases that the picture lacks.
        segmentations = [cv2.medianBlur(labels, 5) for labels in segmentations]
    smooth = cv2.INTER_CUBIC if scale > 1 else cv2.INTER_LINEAR
    return Picture(warp(picture.pixels, smooth), segmentations)


def recolour(rgb: Array, random: Generator) -> Array:
    """Change saturation, white balance, contrast, gamma and sometimes hue."""
    saturation = np.exp(random.normal(0, 0.25))
    mix = saturation * np.eye(3) + (1 - saturation) / 3
    if random.random() < 0.2:
        mix = mix[random.permutation(3)]
    gain = np.exp(random.normal(-0.05, 0.2) + random.normal(0, 0.05, (3, 1)))
    offset = 110 * (1 - gain) + random.normal(0, 10)
    mixed = cv2.transform(rgb, np.hstack([gain * mix, offset]))
    curve = 255 * np.linspace(0, 1, 256) ** np.exp(random.normal(0, 0.2))
    return cv2.LUT(mixed, curve.round().astype(np.uint8))


def degrade(rgb: Array, random: Generator) -> Array:
    """Sometimes add what a cheap camera adds: blur, noise and JPEG artefacts."""
    if random.random() < 0.1:
        rgb = cv2.GaussianBlur(rgb, (0, 0), random.uniform(0.4, 1.6))
    if random.random() < 0.2:
        shape = (*rgb.shape[:2], random.choice([1, 3, 3]))
        noise = random.standard_normal(shape, np.float32) * 2 ** random.uniform(1, 4.6)
        rgb = (rgb + noise).round().clip(0, 255).astype(np.uint8)
    if random.random() < 0.12:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(20, 90))]
        rgb = np.asarray(cv2.imdecode(cv2.imencode(".jpg", rgb, quality)[1], cv2.IMREAD_COLOR))
    return rgb


def plain_planes(rgb: Array, random: Generator) -> Array:
    """Three mixtures of the channels, as the library makes of an image with many."""
    axes = np.linalg.qr(np.column_stack([np.ones(3), random.normal(size=(3, 2))]))[0].T
    axes *= np.exp(random.normal([[-0.5], [0.2], [0.0]], 0.3)) * random.choice([-1, 1], (3, 1))
    offsets = 128 - axes @ cv2.mean(rgb)[:3] + random.normal(0, 15, 3)
    return cv2.transform(rgb, np.column_stack([axes, offsets])).transpose(2, 0, 1)


def feature_planes(pixels: Array, random: Generator) -> Array:
    """What the library might make of a crop, after its own choice of curve and white point."""
    is_grey = pixels.ndim == 2
    rgb = cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB) if is_grey else pixels
    rgb = degrade(recolour(rgb, random) if random.random() < 0.75 else rgb, random)
    kind = random.random()
    if is_grey or kind < 0.13:
        grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
        if random.random() < 0.5:
            levels = np.exp(random.normal(0, 0.35, 7)).cumsum()
            levels = np.interp(np.arange(256), np.linspace(0, 255, 7), levels - levels[0])
            grey = cv2.LUT(grey, (255 * levels / levels[-1]).round().astype(np.uint8))
        return grey_planes(255 - grey if random.random() < 0.15 else grey)
    if kind < 0.18:
        return plain_planes(rgb, random)
    planes = colour_planes(rgb)
    if kind < 0.28:
        for plane, gain in zip(planes, random.uniform(1, 1.6, 3), strict=True):
            plane[:] = (128 + gain * (plane - plane.mean())).clip(0, 255)
    return planes


def example(picture: Picture, random: Generator) -> tuple[Array, Array, Array]:
    """The network's input for a random crop, with its pair and span targets, -1 where unknown."""
    view = random_view(picture, random)
    planes = feature_planes(view.pixels[:CROP, :CROP], random)
    pairs, spans = (separation(view.segmentations, n)[:, :CROP, :CROP] for n in (1, SPAN))
    unknown = view.segmentations[0] == UNKNOWN
    if unknown.any():
        near = cv2.dilate(unknown.astype(np.uint8), np.ones((5, 5), np.uint8))[:CROP, :CROP] > 0
        pairs[:, near] = spans[:, near] = -1
    return cells(planes), pairs, spans
