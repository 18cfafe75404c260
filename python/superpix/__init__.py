"""Fast, accurate superpixels and supervoxels.

    labels = superpix.segment(image, 400)

Every method makes exactly the regions asked for, each connected, with the same labels on every
platform and for any number of threads. Axes are in NumPy's order: (z,) y, x. Bad input raises a
`ValueError`.
"""

from . import analysis, cuts, ergc, graph, hierarchy, label_map, metrics, video
from ._arrays import Array, Labels
from ._batch import segment_batch
from ._chunks import merge_scales, resegment, survey
from ._errors import Error
from ._native import VERSION
from ._segment import edge_map, most_regions, objects, segment
from ._settings import Settings

__version__ = VERSION
__all__ = [
    "Array",
    "Error",
    "Labels",
    "Settings",
    "analysis",
    "cuts",
    "edge_map",
    "ergc",
    "graph",
    "hierarchy",
    "label_map",
    "merge_scales",
    "metrics",
    "most_regions",
    "objects",
    "resegment",
    "segment",
    "segment_batch",
    "survey",
    "video",
]
