"""Time and quality of `fast` across formats, types, sizes, threads and volumes."""

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import SimpleITK
from common import Array, Sample, best_time, load_bsds, read_rgb, score, table
from peers import itk_slic, measure, ours

import superpix
from superpix import _native
from superpix._problem import describe


def to_nv12(image: Array) -> Array:
    planes, height = cv2.cvtColor(image, cv2.COLOR_RGB2YUV_I420), len(image)
    return np.vstack([planes[:height], planes[height:].reshape(2, -1).T.reshape(height // 2, -1)])


FORMS: dict[str, tuple[Callable[[Array], Array], dict[str, Any]]] = {
    "RGB, u8": (np.copy, {}),
    "NV12": (to_nv12, {"format": "nv12"}),
    "Planar u8": (lambda image: image.transpose(2, 0, 1).copy(), {"channel_axis": 0}),
    "Mirrored view": (lambda image: image[:, ::-1].copy()[:, ::-1], {}),
    "Column-major u8": (np.asfortranarray, {}),
    "12 bits in u16": (lambda image: image.astype(np.uint16) * 16, {}),
    "i16 from -1000": (lambda image: image.astype(np.int16) * 8 - 1000, {}),
    "f32 from 0 to 1": (lambda image: image.astype(np.float32) / 255, {}),
    "f32 from -1e6 to 1e6": (lambda image: (image.astype(np.float32) / 127.5 - 1) * 1e6, {}),
    "f64 from 0 to 255": (lambda image: image.astype(np.float64), {}),
}


def forms_table(samples: Sequence[Sample], frame: Array) -> str:
    even = [Sample(s.image[:-1, :-1], [t[:-1, :-1].copy() for t in s.truths]) for s in samples]
    calls = [
        partial(superpix.segment, form(frame), 2000, **given) for form, given in FORMS.values()
    ]
    times = np.min([[best_time(call, 2) for call in calls] for _ in range(8)], axis=0)
    rows = []
    for (name, (form, given)), ms in zip(FORMS.items(), times, strict=True):
        asa = measure(ours(**given), [Sample(form(s.image), s.truths) for s in even], 400)["asa"]
        rows.append([name, f"{asa:.4f}", f"{ms:.1f}", f"{ms / times[0]:.2f}"])
    return table(["Form", "ASA at 400", "ms at 1080p", "Over RGB"], rows)


def memory_table() -> str:
    rows = []
    for shape, count in (
        ((480, 640, 3), 2048),
        ((1080, 1920, 3), 2000),
        ((30, 101, 122, 1), 1700),
        ((300, 512, 512, 1), 20000),
    ):
        image, cells = np.broadcast_to(np.uint8(0), shape), []
        mask = image[..., 0]
        for method, masked in (("fast", None), ("fast", mask), ("accurate", None)):
            size = _native.workspace_size(describe(image, count, method, {"mask": masked}))
            cells.append(f"{size / mask.size:.1f}")
        name = "x".join(map(str, shape[-2::-1])) + (" colour" if shape[-1] == 3 else " grey")
        rows.append([name, count, *cells])
    return table(["Bytes a pixel", "K", "`fast`", "with a mask", "`accurate`"], rows)


def sizes_table(frame: Array) -> str:
    """One frame tiled, so that the detail and the region size stay the same."""
    rows = []
    for across, down in ((1, 1), (2, 2), (2, 5), (8, 12)):
        image = np.tile(frame, (down, across, 1))
        pixels, repeats = image.size // 3, max(3, 100 // (across * down))
        count = 2000 * across * down
        one, two = (
            best_time(partial(superpix.segment, image, count, threads=n), repeats) for n in (1, 2)
        )
        figures = f"{one:.1f}", f"{1e6 * one / pixels:.2f}", f"{one / two:.2f}x"
        rows.append([f"{pixels / 1e6:.0f}", *figures])
    return table(["Megapixels", "ms", "ns a pixel", "Gain from two threads"], rows)


def volumes_table(volume_path: Path, truth_path: Path) -> str:
    itk: Any = SimpleITK
    volume, truth = (itk.GetArrayFromImage(itk.ReadImage(p)) for p in (volume_path, truth_path))
    methods = {f"`{name}`": ours(method=name, channel_axis=None) for name in ("fast", "accurate")}
    rows = []
    for name, method in (methods | {"ITK SLIC": itk_slic}).items():
        figures = score(method(volume, 1700)[0], [truth.astype(np.int32)])
        ms = method(np.tile(volume, (4, 2, 2)), 16 * 1700)[1]
        rows.append([name, figures["count"], f"{figures['asa']:.4f}", f"{ms:.0f}"])
    return table(["Method", "Regions", "ASA", f"ms on {16 * volume.size / 1e6:.1f} Mvoxels"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bsds", type=Path, help="the BSDS500 folder")
    parser.add_argument("photo", type=Path, help="a photo of 1080p or more")
    parser.add_argument("volume", type=Path, help="a grey volume that SimpleITK reads")
    parser.add_argument("truth", type=Path, help="its labels")
    arguments = parser.parse_args()
    frame = read_rgb(arguments.photo, (1920, 1080))
    print(forms_table(load_bsds(arguments.bsds), frame), flush=True)
    print(memory_table())
    print(sizes_table(frame), volumes_table(arguments.volume, arguments.truth), sep="\n")


if __name__ == "__main__":
    main()
