"""What each set of weights learns from, and for how long."""

from dataclasses import dataclass
from pathlib import Path

from fit import Mix, Schedule
from generated import generate
from pictures import read_bsds500, read_scenes


@dataclass(frozen=True)
class Recipe:
    name: str
    schedule: Schedule
    generated_scenes: int
    shares: dict[str, float]  # Of the crops, for each set of pictures.


# Only generated and CC0 pictures may be in this one.
OPEN = Recipe(
    "open",
    Schedule(steps=14_000, fading=14_000),
    2000,
    {"generated": 0.68, "aerial": 0.1, "nuclei": 0.08, "dim-nuclei": 0.04, "stained": 0.1},
)
# This one goes on from a fitted network, so its learning rates start low.
WIDE = Recipe(
    "wide",
    Schedule(steps=5000, fading=40_000),
    500,
    {
        "BSDS500": 0.8,
        "generated": 0.03,
        "indoor": 0.04,
        "aerial": 0.03,
        "nuclei": 0.02,
        "dim-nuclei": 0.02,
        "stained": 0.04,
        "hippocampus": 0.02,
    },
)


def read_mix(recipe: Recipe, bsds500: Path, scenes: Path, seed: int) -> Mix:
    readers = {
        "BSDS500": lambda: read_bsds500(bsds500, "train"),
        "generated": lambda: generate(recipe.generated_scenes, seed),
    }
    return [
        (share, readers[name]() if name in readers else read_scenes(scenes / name))
        for name, share in recipe.shares.items()
    ]
