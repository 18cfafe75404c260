"""Each method's time through each interface, on one thread. Needs OpenCV's C++ headers."""

import argparse
import os
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from common import ROOT, Array, best_time, read_rgb, table
from corners import METHODS

import superpix


def run(*command: object) -> str:
    words, environment = [str(word) for word in command], os.environ | {"RAYON_NUM_THREADS": "1"}
    return subprocess.check_output(words, text=True, cwd=ROOT, env=environment)


def python(image: Array, method: str, count: int) -> float:
    """The best of half a second's runs, as for the other interfaces."""
    call = partial(superpix.segment, image, count, method=method)
    return best_time(call, round(500 / best_time(call)) + 1)


def main(photo: Path, folder: Path) -> None:
    library, program = Path(os.environ["SUPERPIX_LIBRARY"]), folder / "interfaces"
    opencv = run("pkg-config", "--cflags", "opencv4").split()
    links = library, f"-Wl,-rpath,{library.parent}", "-lopencv_core", "-pthread"
    run(
        "c++",
        "-O2",
        "-std=c++17",
        "-Iinclude",
        *opencv,
        "benches/interfaces.cpp",
        *links,
        "-o",
        program,
    )
    run("cargo", "build", "--quiet", "--release", "--features=cli", "--bins", "--example=time")
    release, raw, array = ROOT / "target" / "release", folder / "rgb", folder / "photo.npy"

    def tool(method: str, count: int) -> float:
        options = "-m", method, "-k", count, "-w", "labels", "-o", folder / "out"
        return best_time(lambda: run(release / "superpix", array, *options))

    rows = []
    for width, height, count in ((32, 32, 10), (640, 480, 400)):
        image = read_rgb(photo, (width, height))
        image.tofile(raw)
        np.save(array, image)
        native = run(program, raw, width, height, count).splitlines()
        times = {
            "Rust": run(release / "examples" / "time", raw, width, height, count).split(),
            **dict(zip(("C", "C++", "OpenCV"), map(str.split, native), strict=True)),
            "Python": [str(python(image, method, count)) for method in METHODS],
            "The tool, .npy to .npy": [str(tool(method, count)) for method in METHODS],
        }
        size = f"{width}x{height}, K = {count}"
        rows += [[size, name, *(f"{float(ms):.3g}" for ms in row)] for name, row in times.items()]
    print(table(["Input", "Interface", *(f"`{method}`" for method in METHODS)], rows))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", type=Path, help="a photo")
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args().photo, Path(scratch))
