"""The inputs on which slow corners are sought: every size, count and kind of data."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import SimpleITK
from common import Array, read_rgb

import superpix

METHODS = ("fast", "accurate", "ergc", "cuts")
SMALLEST_AREA = 16


class Case(NamedTuple):
    name: str
    image: Array
    """With a last axis of channels."""
    count_asked: int
    mask: Array | None = None

    @property
    def title(self) -> str:
        return f"{self.name}, K = {self.count_asked}"

    @property
    def is_volume(self) -> bool:
        return self.image.ndim == 4

    @property
    def methods(self) -> tuple[str, ...]:
        return METHODS[:-1] if self.is_volume else METHODS

    def segment(self, method: str = "fast") -> Array:
        return superpix.segment(
            self.image, self.count_asked, method=method, channel_axis=-1, mask=self.mask
        )


def _counts(name: str, image: Array, usual: int) -> Iterator[Case]:
    for count in sorted({10, usual, image[..., 0].size // SMALLEST_AREA}):
        yield Case(name, image, count)


def from_arguments(description: str | None) -> list[Case]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("photo", type=Path, help="a large photo")
    parser.add_argument("volume", type=Path, help="a grey volume that SimpleITK reads")
    parser.add_argument("--only", default="", help="a part of the titles of the cases to run")
    arguments = parser.parse_args()

    cases: list[Case] = []
    for width, height, usual in (
        (32, 32, 10),
        (160, 120, 100),
        (640, 480, 400),
        (1920, 1080, 2000),
        (5472, 3648, 20000),
    ):
        cases += _counts(f"{width}x{height}", read_rgb(arguments.photo, (width, height)), usual)
    image, (y, x) = read_rgb(arguments.photo, (640, 480)), np.ogrid[:480, :640]
    cases.append(Case("640x480, masked", image, 400, np.hypot(x - 320, y - 240) < 220))
    for channels in (1, 8, 200):
        mixture = np.random.default_rng(0).random((3, channels), np.float32)
        cases.append(Case(f"640x480, {channels} x f32", image.astype(np.float32) @ mixture, 400))
    itk: Any = SimpleITK
    volume = itk.GetArrayFromImage(itk.ReadImage(arguments.volume)).astype(np.float32)
    cases += _counts("x".join(map(str, volume.shape[::-1])), volume[..., None], 2000)
    return [case for case in cases if arguments.only in case.title]
