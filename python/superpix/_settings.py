"""The keywords of the calls that take a picture. `src/problem.rs` applies them."""

from collections.abc import Callable
from typing import TypedDict

from numpy.typing import ArrayLike

Progress = Callable[[float], bool | None] | None


class Common(TypedDict, total=False):
    """The keywords that every method takes. Axes are in NumPy's order: (z,) y, x."""

    channel_axis: int | None
    """The axis of the channels, or None for a grey volume. A 2-D array needs none, and nor does a
    last axis of up to 4 channels."""
    format: str
    """What the channels mean, such as bgr, lab or nv12. By default rgb for 3 channels, rgb_extra
    for 4, or else plain. NV12, NV21, I420 and P010 come as in OpenCV, one 2-D array of 3/2 the
    height."""
    mask: ArrayLike | None
    """0, NaN or masked where a pixel is left out."""
    nodata: float | None
    """Leaves out each pixel whose channels all have this value, or that has NaN in any."""
    region_size: float | None
    """The side of a mean region in pixels, in place of a count."""
    min_area: float | None
    """The fewest pixels in a region, up to half the mean area. By default a tenth of the mean."""
    min_island_area: float
    """Islands of the mask with fewer pixels are left out too."""
    spacing: ArrayLike | None
    """The size of a pixel along each axis, in any unit."""
    weights: ArrayLike | None
    """How much each channel counts. They make the default format plain."""
    range: ArrayLike | None
    """The lowest and highest value, instead of taking them from the data."""
    scale: ArrayLike | None
    """For a chunk of a larger picture: what `survey` has seen of all the chunks."""
    depth_map: ArrayLike | None
    """A distance for each pixel. Zero, negative, NaN and masked readings are missing."""
    depth_weight: float
    """How much the depth map counts, from 0 to 100; 1 by default."""
    compactness: float
    """From 0, which hugs contours, to 1, which gives near squares."""
    boundaries: str | ArrayLike
    """default, model or contrast; or an edge map of the image's shape, which may have a last
    axis with the chances along x, y (and z)."""
    threads: int
    """The most threads to use; 1 by default. They change no label."""
    progress: Progress
    """Gets the share done, and returns False to cancel. An exception cancels too, and is raised."""
    vectors: str
    """The widest instructions to use on x86: best, avx2, sse4 or baseline."""


class SeededSettings(Common, total=False):
    """Those of `ergc` from the caller's seeds."""

    potential: str
    """What it costs a region to grow: colour, gradient or edges. By default edges from markers,
    and otherwise colour."""


class ErgcSettings(SeededSettings, total=False):
    """Those of `ergc`."""

    perturb_seeds: bool
    """Whether each seed of the grid steps to the least variance next to it; True by default."""
    add_seeds: bool
    """Whether a tenth of the seeds are held back, for the greatest distances; True by default."""
    move_seeds: bool
    """Whether weak regions move while the sum of the distances falls; True by default."""
    iterations: int
    """How often to grow again from each region's most typical pixel; 0 by default."""


class CutsSettings(Common, total=False):
    """Those of `cuts`."""

    terminal_pairs: int | None
    """The pairs of terminals that compete for each split, from 1 to 64; 8 by default."""
    random_seed: int
    """Seeds the generator that draws them. Only its low 32 bits count."""
    colour_weight: float | None
    """The weight of the colour term, from 0 to 100; 1 by default."""
    normalise_width: bool
    """Whether capacities are divided by the width of the segment; True by default."""


class Settings(ErgcSettings, CutsSettings, total=False):
    """All the keywords. Those of `ergc` and `cuts` need that method."""


KEYWORDS = Settings.__optional_keys__
MAPS = ("mask", "depth_map", "boundaries")
"""The keywords that may hold a value for each pixel."""
