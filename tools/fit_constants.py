"""Fits the constants in src/ whose comments say "Fitted.", one after another.

    benches/run ../tools/fit_constants.py BSDS500 --scenes SCENES/train --method fast FAST_FLOOR

Each trial changes one constant in a copy of the source, builds the Python package from it, and
scores that on BSDS500 train and on any scenes. The score is the geometric mean of 1 - ASA over the
sets. A constant steps up or down for as long as the score falls. The time is printed too, since
some constants buy accuracy with it.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
COPY = ROOT / "target" / "fit"
STEP = 1.3
"""The factor between two trials."""
LEAST_GAIN = 0.002
"""A smaller fall of the score is chance."""
FITTED = re.compile(r"Fitted\.\n *(?:pub\S* )?const (\w+): f32 = ([\d._]+);")


class Constant(NamedTuple):
    name: str
    file: Path
    value: float


def fitted_constants() -> list[Constant]:
    return [
        Constant(name, path.relative_to(ROOT), float(value))
        for path in sorted((ROOT / "src").rglob("*.rs"))
        for name, value in FITTED.findall(path.read_text())
    ]


def write(root: Path, constant: Constant, value: float) -> None:
    path = root / constant.file
    pattern = rf"(const {constant.name}: f32 = )[\d._]+"
    path.write_text(re.sub(pattern, rf"\g<1>{value}", path.read_text()))


def measure(arguments: argparse.Namespace) -> None:
    """Runs in a process of its own, which imports the trial's package."""
    sys.path.append(str(ROOT / "benches"))
    import numpy as np
    import scenes
    from common import load_bsds, score

    import superpix

    errors, seconds = [], 0.0
    for photo, truths in load_bsds(arguments.bsds, "train")[: arguments.photos]:
        start = time.perf_counter()
        labels = superpix.segment(photo, 400, method=arguments.method)
        seconds += time.perf_counter() - start
        errors.append(1 - score(labels, truths)["asa"])
    means = [np.mean(errors)]
    for kind in scenes.load_scenes(arguments.scenes).values() if arguments.scenes else ():
        found = [scenes.accuracy(scenes.segment(s, arguments.method), s) for s in kind]
        means.append(1 - np.mean(found))
    print(json.dumps([float(np.exp(np.log(means).mean())), 1000 * seconds / len(errors)]))


def trial(label: str) -> float:
    """Builds and scores the copy as it is now."""
    package = COPY / "package"
    install = ["-m", "pip", "install", "--quiet", "--upgrade", "--no-deps", "--no-build-isolation"]
    subprocess.run([sys.executable, *install, "--target", package, COPY], check=True)
    command = [sys.executable, __file__, *sys.argv[1:], "--measure"]
    environment = os.environ | {"PYTHONPATH": str(package)}
    error, milliseconds = json.loads(subprocess.check_output(command, env=environment))
    print(f"{label}: error {error:.5f}, {milliseconds:.2f} ms a photo", flush=True)
    return float(error)


def descend(constant: Constant, error: float) -> tuple[float, float]:
    """The best value and its score. It is left in the copy."""
    best = constant.value
    for factor in (STEP, 1 / STEP):
        while True:
            value = float(f"{best * factor:.2g}")
            write(COPY, constant, value)
            found = trial(f"{constant.name} = {value}")
            if found > error * (1 - LEAST_GAIN):
                break
            best, error = value, found
        if best != constant.value:
            break
    write(COPY, constant, best)
    return best, error


def main() -> None:
    constants = fitted_constants()
    names = ", ".join(constant.name for constant in constants)
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"The constants: {names}.")
    parser.add_argument("bsds", type=Path, help="the folder with images/ and groundTruth/")
    parser.add_argument("names", nargs="*", help="the constants to fit; by default all")
    parser.add_argument("--scenes", type=Path, help="a folder as benches/scenes.py takes it")
    parser.add_argument("--method", default="fast", choices=("fast", "accurate", "ergc", "cuts"))
    parser.add_argument("--photos", type=int, default=200, help="how many of BSDS500 train")
    parser.add_argument("--write", action="store_true", help="put the best values into src/")
    parser.add_argument("--measure", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_intermixed_args()
    if arguments.measure:
        return measure(arguments)
    if unknown := set(arguments.names) - {constant.name for constant in constants}:
        parser.error(f"not a fitted constant: {', '.join(unknown)}")

    skipped = shutil.ignore_patterns("target", "build", ".*")
    shutil.copytree(ROOT, COPY, ignore=skipped, dirs_exist_ok=True, copy_function=shutil.copy)
    error = trial("As it is")
    for constant in constants:
        if constant.name in arguments.names or not arguments.names:
            best, error = descend(constant, error)
            print(f"{constant.file}: {constant.name} is best at {best}")
            if arguments.write:
                write(ROOT, constant, best)


if __name__ == "__main__":
    main()
