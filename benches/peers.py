"""Other superpixel libraries, and superpix's methods, as functions of one form, on one thread.

Each takes an RGB image and a count, and returns the labels and the milliseconds they took.
"""

import json
import time
from collections.abc import Callable, Sequence
from typing import Any

import cv2
import numpy as np
import SimpleITK as sitk
from common import Array, Figures, Sample, mean_figures, score
from fast_slic.avx2 import SlicAvx2
from skimage import segmentation

import superpix

Method = Callable[[Array, int], tuple[Array, float]]

cv2.setNumThreads(1)
sitk.ProcessObject.SetGlobalDefaultNumberOfThreads(1)  # type: ignore[no-untyped-call]


def timed(segment: Callable[[], Array]) -> tuple[Array, float]:
    start = time.perf_counter()
    labels = segment()
    return labels, 1000 * (time.perf_counter() - start)


def ours(**settings: Any) -> Method:
    """The whole call through the Python binding."""
    return lambda image, count: timed(lambda: superpix.segment(image, count, **settings))


def fast_slic(image: Array, count: int) -> tuple[Array, float]:
    """Its own native time, which includes its Lab conversion but not its slow Python wrapper."""
    slic = SlicAvx2(num_components=count, compactness=10, num_threads=1)
    labels = slic.iterate(np.ascontiguousarray(image))
    return labels, json.loads(slic.slic_model.last_timing_report)["duration"] / 1000


def opencv_slic(image: Array, count: int) -> tuple[Array, float]:
    def segment() -> Array:
        step = max(round(np.sqrt(image.shape[0] * image.shape[1] / count)), 1)
        lab = cv2.cvtColor(image, cv2.COLOR_RGB2Lab) if image.shape[-1] == 3 else image
        slic = cv2.ximgproc.createSuperpixelSLIC(lab, cv2.ximgproc.SLIC, step, 10)
        slic.iterate(10)
        slic.enforceLabelConnectivity()
        return slic.getLabels()

    return timed(segment)


def skimage_slic(image: Array, count: int, **settings: Any) -> tuple[Array, float]:
    slic: Any = segmentation.slic
    return timed(lambda: slic(image, count, **settings))


def itk_slic(volume: Array, count: int) -> tuple[Array, float]:
    """For a grey volume. A spatial weight of 50 is its best on CT."""
    itk: Any = sitk
    image, step = itk.GetImageFromArray(volume), round(np.cbrt(volume.size / count))
    labels, elapsed = timed(lambda: itk.SLIC(image, [step] * 3, 50))
    return itk.GetArrayFromImage(labels), elapsed


PEERS: dict[str, Method] = {
    "fast-slic": fast_slic,
    "OpenCV SLIC": opencv_slic,
    "scikit-image SLIC": skimage_slic,
}


def measure(method: Method, samples: Sequence[Sample], count: int) -> Figures:
    """The mean scores, and the median time as "ms"."""
    results = [method(sample.image, count) for sample in samples]
    scores = [score(labels, s.truths) for (labels, _), s in zip(results, samples, strict=True)]
    return mean_figures(scores) | {"ms": float(np.median([ms for _, ms in results]))}


def measure_at(method: Method, samples: Sequence[Sample], count: int) -> Figures:
    """As `measure`, for a peer that misses the count: its scores are interpolated in log count."""
    first = measure(method, samples, count)
    if first["count"] == count:
        return first
    ratio = count / first["count"]
    second = measure(method, samples, round(count * ratio * (1.15 if ratio > 1 else 0.87)))
    share = np.log(ratio) / np.log(second["count"] / first["count"])
    between = {name: first[name] + share * (second[name] - first[name]) for name in first}
    return between | {"ms": first["ms"]}
