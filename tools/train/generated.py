"""Scenes painted from random shapes and textures. Their labels are exact, and nobody owns them."""

import cv2
import numpy as np
import skimage.data
from features import Array
from numpy.random import Generator
from pictures import Picture

SIDE = 192
TEXTURE_SIDE = 384
TEXTURES = 160
FINE = 2  # Outlines are drawn this many times larger, so that they cover parts of pixels.


def log_uniform(random: Generator, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def field(random: Generator, side: int, grain: float, stretch: float = 1) -> Array:
    """Smooth noise of about unit spread, whose features are `grain` pixels wide."""
    shape = (int(side / grain / stretch) + 2, int(side / grain) + 2)
    noise = random.standard_normal(shape, np.float32)
    return cv2.resize(noise, (side, side), interpolation=cv2.INTER_CUBIC)


def texture(random: Generator, photos: list[Array]) -> Array:
    """Clouds, fibres, spots, stripes, litter or a photographed surface, of unit spread."""
    side, kind, grain = TEXTURE_SIDE, random.integers(8), log_uniform(random, 1.2, 7)
    if kind < 3:
        stretch = log_uniform(random, 2, 10) if kind == 0 else 1
        slope = random.uniform(-0.5, 0.5)
        octaves = [field(random, side, 1.2 * 2**n, stretch) * 2 ** (slope * n) for n in range(5)]
        values = np.sum(octaves, axis=0)
    elif kind == 3:
        values = np.tanh(3 * (field(random, side, grain) - random.uniform(0, 1.5)))
    elif kind == 4:
        phase = np.arange(side) * 2 / (grain + 0.3) + random.uniform(0, 3) * field(random, side, 30)
        values = np.tanh(2 * np.sin(phase) + random.normal(0, 0.7))
    elif kind == 5:
        values = np.zeros((side, side), np.uint8)
        for start in random.integers(side, size=(2500, 2)):
            end = (start + random.normal(0, 2 * grain, 2)).astype(int)
            width = int(random.integers(1, int(2 + grain / 2)))
            cv2.line(
                values, start.tolist(), end.tolist(), random.uniform(0, 255), width, cv2.LINE_AA
            )
    else:
        photo = np.tile(photos[random.integers(len(photos))], (3, 3))
        size = int(side * log_uniform(random, 1, 4))
        values = cv2.resize(photo[:size, :size], (side, side), interpolation=cv2.INTER_AREA)
    values = values * (1 + 0.25 * field(random, side, 40)) if kind < 3 else values
    return np.asarray((values - values.mean()) / values.std() * random.choice([-1, 1]), np.float32)


def outline(random: Generator, radius: float, kind: int) -> Array:
    """The corners of a blob, a ragged blob, a polygon, a box or a bent stroke, around 0."""
    if kind < 2:
        angles, waves = np.linspace(0, 2 * np.pi, 96), np.arange(2, 30)[:, None]
        heights = random.normal(0, 0.4, waves.shape) / waves ** (1.1 if kind else 2.0)
        swell = (heights * np.cos(waves * angles + random.uniform(0, 7, waves.shape))).sum(axis=0)
        points = np.exp(swell + 1j * angles)
    elif kind == 2:
        angles = np.sort(random.uniform(0, 2 * np.pi, random.integers(3, 9)))
        points = np.exp(1j * angles) * random.uniform(0.6, 1.4, angles.shape)
    elif kind == 3:
        points = np.array([1 + 1j, 1 - 1j, -1 - 1j, -1 + 1j]) * 0.8
    else:
        heading = np.exp(1j * random.normal(0, random.uniform(0, 0.25), 24).cumsum())
        spine = heading.cumsum() / 6 - 2
        across = 1j * heading * log_uniform(random, 1, 7) / radius
        points = np.concatenate([spine + across, (spine - across)[::-1]])
    points = points.real + 1j * points.imag * (1 if kind == 4 else log_uniform(random, 0.4, 1))
    upright = kind == 3 and random.random() < 0.5
    points = radius * points * (1 if upright else np.exp(1j * random.uniform(0, 7)))
    return np.column_stack([points.real, points.imag])


class Canvas:
    """A scene, whose surfaces share a style: how much they differ, and how rough they are."""

    def __init__(self, random: Generator, textures: list[Array]) -> None:
        self.random, self.textures = random, textures
        self.pixels = np.zeros((SIDE, SIDE, 3), np.float32)
        self.objects = np.zeros((SIDE, SIDE), np.uint8)
        self.parts = np.zeros((SIDE, SIDE), np.uint8)
        self.roughness = log_uniform(random, 1.5, 28)
        tint = random.normal(125, 25) + random.normal(0, 14, 3)
        lightness, chroma = log_uniform(random, 15, 60), log_uniform(random, 4, 30)
        count = random.integers(3, 14)
        shades = random.normal(0, lightness, (count, 1)) + random.normal(0, chroma, (count, 3))
        self.palette = (tint + shades).clip(12, 243)

    def pattern(self, height: int, width: int) -> Array:
        source = self.textures[self.random.integers(len(self.textures))]
        turn = cv2.getRotationMatrix2D((0, 0), self.random.uniform(0, 360), 1)
        turn[:, 2] = self.random.uniform(0.3, 0.7, 2) * TEXTURE_SIDE
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(
            source, turn, (width, height), flags=flags, borderMode=cv2.BORDER_REFLECT
        )

    def surface(self, height: int, width: int) -> Array:
        """A colour with two textures and uneven light."""
        random = self.random
        colour = self.palette[random.integers(len(self.palette))]
        colour = colour * random.normal(1, 0.1) + random.normal(0, 3, 3)
        lamps = random.standard_normal((height // 40 + 2, width // 40 + 2), np.float32)
        light = cv2.resize(lamps, (width, height), interpolation=cv2.INTER_CUBIC)
        layers = cv2.merge([self.pattern(height, width), self.pattern(height, width), light])
        roughness = min(self.roughness * np.exp(random.normal(0, 0.7)), 45)
        strengths = [roughness, roughness * random.uniform(0, 0.5), log_uniform(random, 2, 22)]
        hues = (colour[:, None] + 40) / 165 + random.normal(0, [0.1, 0.4, 0.15], (3, 3))
        return cv2.transform(layers, np.column_stack([hues * strengths, colour]))

    def paint(self, corners: Array, label: int, within: int | None = None) -> None:
        """Lays a shape over the scene, or a part over the object labelled `within`."""
        random = self.random
        left, top = (corners.min(axis=0) - 6).clip(0, SIDE - 2).astype(int)
        right, bottom = (corners.max(axis=0) + 6).clip(2, SIDE).astype(int)
        height, width, box = bottom - top, right - left, np.s_[top:bottom, left:right]
        fine = np.zeros((FINE * height, FINE * width), np.uint8)
        cv2.fillPoly(fine, [((corners - [left, top]) * FINE).astype(np.int32)], 255)
        cover: Array = cv2.resize(fine, (width, height), interpolation=cv2.INTER_AREA) / np.float32(
            255
        )
        if within is not None:
            cover *= self.objects[box] == within
        inside = cover > random.uniform(0.4, 0.6)
        self.parts[box][inside] = label
        surface, below = self.surface(height, width), self.pixels[box]
        if within is None:
            self.objects[box][inside] = label
            if random.random() < 0.45:  # A rounded object darkens or shines toward its rim.
                rim = 1 - cv2.GaussianBlur(cover, (0, 0), random.uniform(1, 4))
                surface *= cv2.merge([1 + rim * random.normal(-0.3, 0.4)] * 3)
            if random.random() < 0.25:  # It casts a soft shadow.
                shift = np.column_stack([np.eye(2), random.normal(0, 2, 2)])
                shadow = cv2.blur(cv2.warpAffine(cover, shift, (width, height)), (5, 5))
                below *= cv2.merge([1 - shadow * random.uniform(0.2, 0.7)] * 3)
        else:
            cover *= random.uniform(0.2, 1)
        if random.random() < 0.25:
            cover = cv2.GaussianBlur(cover, (0, 0), log_uniform(random, 0.5, 2))
        below += (surface - below) * cv2.merge([cover] * 3)


def scene(random: Generator, textures: list[Array]) -> Picture:
    """A few large objects with parts or, less often, a crowd of small ones."""
    canvas = Canvas(random, textures)
    canvas.pixels[:] = canvas.surface(SIDE, SIDE)
    crowded = random.random() < 0.2
    count, radii = (
        (random.integers(30, 70), (4, 30)) if crowded else (random.integers(5, 14), (9, 110))
    )
    if crowded:
        canvas.roughness /= 2
    shares = random.dirichlet([2, 2, 0.7, 0.7, 1])
    for index, radius in enumerate(sorted(log_uniform(random, *radii) for _ in range(count))[::-1]):
        centre, label = random.uniform(0, SIDE, 2), 3 * index + 1
        canvas.paint(centre + outline(random, radius, random.choice(5, p=shares)), label)
        for part in range(random.integers(3) if radius > 30 else 0):
            corners = outline(
                random, radius * random.uniform(0.15, 0.6), random.choice(5, p=shares)
            )
            canvas.paint(
                centre + random.normal(0, radius / 2, 2) + corners, label + part + 1, label
            )
    pixels: Array = cv2.GaussianBlur(canvas.pixels, (0, 0), random.uniform(0.3, 0.8))
    if random.random() < 0.4:  # Cameras sharpen.
        pixels += random.uniform(0.3, 1.2) * (pixels - cv2.GaussianBlur(pixels, (0, 0), 1.2))
    return Picture(pixels.round().clip(0, 255).astype(np.uint8), [canvas.objects, canvas.parts])


def generate(count: int, seed: int) -> list[Picture]:
    random = np.random.default_rng(seed)
    photos = [getattr(skimage.data, name)() for name in ("brick", "grass", "gravel")]  # All CC0.
    textures = [texture(random, photos) for _ in range(TEXTURES)]
    return [scene(random, textures) for _ in range(count)]
