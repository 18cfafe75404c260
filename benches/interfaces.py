"""Each call's time through each interface, on one thread. Needs OpenCV's C++ headers.

The programs for the compiled interfaces take SAMPLES MASK WIDTH HEIGHT DEPTH CHANNELS COUNT. The
files are packed: three channels of bytes are RGB, other samples are floats, and an empty mask is
none. They print a line for each call: the interface, the call and its least milliseconds.
"""

import os
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from calls import CLASSES, Regions, own_calls, picture_calls
from cases import Case, from_arguments
from common import ROOT, least_time, milliseconds, table

RELEASE = ROOT / "target" / "release"
INTERFACES = ("C", "Rust", "C++", "OpenCV", "Python")
# The tool's arguments for each call that it makes beyond segmenting.
TOOL_CALLS = {"statistics": "stats", "paint": "mean", "overlay": "overlay", "strength": "strength"}
MOST_OBJECTS = 400
# It is timed several times over, and printed in full, as is a case that is run alone.
USUAL = "640x480, K = 400"

Timing = tuple[str, str, float]
Times = dict[str, dict[str, float]]


def run(*command: object) -> str:
    words, environment = [str(word) for word in command], os.environ | {"RAYON_NUM_THREADS": "1"}
    return subprocess.check_output(words, text=True, cwd=ROOT, env=environment)


def build(folder: Path) -> list[Path]:
    library, program = Path(os.environ["SUPERPIX_LIBRARY"]), folder / "interfaces"
    flags = "-O2", "-std=c++17", "-Iinclude", *run("pkg-config", "--cflags", "opencv4").split()
    links = library, f"-Wl,-rpath,{library.parent}", "-lopencv_core", "-pthread"
    run("c++", *flags, "benches/interfaces.cpp", *links, "-o", program)
    run("cargo", "build", "-q", "--release", "--features=cli", "--bins", "--example=interfaces")
    return [program, RELEASE / "examples" / "interfaces"]


def time_programs(programs: Sequence[Path], case: Case, folder: Path) -> Iterator[Timing]:
    files = folder / "samples", folder / "mask"
    case.image.tofile(files[0])
    files[1].write_bytes(b"" if case.mask is None else case.mask.tobytes())
    sides = (*case.image.shape[-2::-1], 1)[:3]
    numbers = *sides, case.image.shape[-1], case.count_asked
    for program in programs:
        for interface, name, time in map(str.split, run(program, *files, *numbers).splitlines()):
            yield interface, name, float(time)


def time_python(case: Case, regions: Regions) -> Iterator[Timing]:
    for name, call in (picture_calls(case) | own_calls(regions)).items():
        yield "Python", name, least_time(call)


def time_tool(case: Case, regions: Regions, folder: Path) -> Iterator[Timing]:
    """Whole runs from .npy files. Those of the calls on label maps include `fast`."""
    arrays = {"image": case.image, "labels": regions.tree.labels, "truth": regions.classes}
    for name, array in (arrays if case.mask is None else arrays | {"mask": case.mask}).items():
        np.save(folder / name, array)
    image = folder / "image.npy", "--channel-axis=-1"
    mask = () if case.mask is None else ("--mask", folder / "mask.npy")
    segment = *image, *mask, "-o", folder / "out", "-k", case.count_asked
    evaluate = "evaluate", folder / "labels.npy"
    commands = {method: (*segment, "-wlabels", "-m", method) for method in case.methods}
    commands |= {name: (*segment, "-w", kind) for name, kind in TOOL_CALLS.items()}
    commands |= {} if case.is_volume else {"polygons": (*segment, "-wpolygons")}
    commands |= {
        "cut": (*segment, "-wlabels", "-k", CLASSES),
        "objects": (*segment[:-1], MOST_OBJECTS, "-wlabels", "--detail=0.5"),
        "regularity": evaluate,
        "agreement": (*evaluate, folder / "truth.npy"),
        "explained_variation": (*evaluate, "--image", *image),
    }
    for name, command in commands.items():
        yield "The tool", name, least_time(partial(run, RELEASE / "superpix", *command), 30)


def full_table(case: Case, times: Times) -> str:
    rows = []
    for name, base in times["C"].items():
        excess = [f"{times[interface][name] / base - 1:+.0%}" for interface in INTERFACES[1:]]
        tool = milliseconds(times["The tool"][name]) if name in times["The tool"] else "-"
        rows.append([f"`{name}`", milliseconds(base), *excess, tool])
    return table([case.title, "C, ms", *INTERFACES[1:], "The tool, ms"], rows)


def summary_row(case: Case, times: Times) -> list[str]:
    """Each interface's time over C's: for `fast`, the other calls on pictures and the rest."""
    on_pictures = list(picture_calls(case))
    rest = [name for name in times["C"] if name not in on_pictures]
    groups = on_pictures[:1], on_pictures[1:], rest
    base, *others = (
        np.array([sum(times[interface][name] for name in group) for group in groups])
        for interface in INTERFACES
    )
    ratios = [", ".join(f"{ratio:.2f}" for ratio in sums / base) for sums in others]
    tool = milliseconds(times["The tool"]["fast"])
    return [case.title, ", ".join(map(milliseconds, base)), *ratios, tool]


def main(folder: Path) -> None:
    cases, programs, rows = from_arguments(__doc__), build(folder), []
    for case in cases:
        regions = Regions.of(case)
        times: Times = defaultdict(dict)
        for _ in range(5 if case.title == USUAL else 1):
            native, python = time_programs(programs, case, folder), time_python(case, regions)
            for interface, name, time in (*native, *python, *time_tool(case, regions, folder)):
                times[interface][name] = min(time, times[interface].get(name, time))
        rows.append(summary_row(case, times))
        if case.title == USUAL or len(cases) == 1:
            print(full_table(case, times), flush=True)
    header = [
        "`fast`, other calls on pictures, the rest",
        "C, ms",
        *INTERFACES[1:],
        "The tool's `fast`, ms",
    ]
    print(table(header, rows))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
