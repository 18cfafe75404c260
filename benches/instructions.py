"""Counts each method's instructions for each pixel under QEMU, in all and by source file.

Usage: benches/run instructions.py PHOTO
It needs the tools of `.ci/run install_debian install_qemu install_rust_source`.

QEMU logs the instructions of each block that it translates, and each block that it runs.
"""

import argparse
import os
import re
import subprocess
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from common import ROOT, Array, read_rgb, table

TOOLS = Path(os.environ.get("SUPERPIX_CI_DIR", ROOT / "target" / "ci"))
METHODS = ("fast", "accurate", "ergc", "cuts")
# The board has the memory for no more.
WIDTH, HEIGHT, COUNT = 240, 150, 100
# Their code counts for the file that calls it.
HELPERS = ("simd/", "floats.rs", "regions/scan.rs", "workspace.rs")


class Processor(NamedTuple):
    name: str
    options: list[str]
    """For CMake."""
    emulator: str
    methods: int = len(METHODS)
    """How many of the methods are counted."""


PROCESSORS = (
    Processor("SSE4.2", [], "qemu-x86_64-static -cpu Nehalem"),
    Processor(
        "NEON",
        [f"--toolchain={ROOT}/tests/portable/aarch64.cmake", "-DSUPERPIX_BUILD_CORE=ON"],
        "qemu-aarch64-static -cpu cortex-a72",
    ),
    Processor(
        "Cortex-M4",
        [f"--toolchain={ROOT}/examples/firmware/cortex-m4.cmake", "-DSUPERPIX_BUILD_CORE=ON"],
        f"{TOOLS}/qemu/usr/bin/qemu-system-arm -M mps2-an386 -nographic -semihosting -kernel",
        # The others run too many instructions to log.
        methods=1,
    ),
)


def build(processor: Processor, photo: Array) -> Path:
    folder = ROOT / "target" / "instructions" / processor.name
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "photo.h").write_text(
        f"enum {{ WIDTH = {WIDTH}, HEIGHT = {HEIGHT}, COUNT = {COUNT} }};\n"
        f"static const uint8_t photo[] = {{{','.join(map(str, photo.flat))}}};\n"
    )
    environment = os.environ | {
        "CARGO_PROFILE_CAPI_DEBUG": "line-tables-only",
        # The levels above SSE4.2 would only slow the build.
        "RUSTFLAGS": "--cfg disable_dispatch_avx2 --cfg disable_dispatch_avx512",
        # As for the cross builds, so that all share the derive macros.
        "RUSTC_BOOTSTRAP": "1",
    }
    cargo = f"-DSUPERPIX_CARGO={TOOLS}/rust/bin/cargo"
    shared = f"-DSUPERPIX_CARGO_TARGET_DIR={folder.parent}/cargo"
    configure = "-Sbenches/instructions", f"-B{folder}", cargo, shared, *processor.options
    for arguments in (configure, ("--build", str(folder))):
        command = "cmake", *arguments
        subprocess.run(command, check=True, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL)
    return folder / "methods"


def read_log(lines: Iterable[bytes], methods: int) -> list[Counter[int]]:
    """For each of the first methods, how often the instruction at each address ran."""
    blocks: dict[bytes, list[int]] = {}
    runs: list[Counter[bytes]] = [Counter()]
    translated: list[int] = []
    last = b""
    for line in lines:
        if line.startswith(b"Trace"):
            if translated:
                blocks[line], translated = translated, []
            if line.endswith(b" mark\n"):
                runs.append(Counter())
                if len(runs) == methods + 2:
                    break
            runs[-1][line] += 1
            last = line
        elif line.startswith(b"Stopped execution"):
            runs[-1][last] -= 1
        # The bytes of a long instruction run on to a line with no mnemonic.
        elif found := re.match(rb"0x(\w+):  (\w+ )+ +\w", line):
            translated.append(int(found[1], 16))
    counts: list[Counter[int]] = []
    for method in runs[1:-1]:
        counts.append(Counter())
        for block, times in method.items():
            counts[-1].update(dict.fromkeys(blocks[block], times))
    return counts


def count(processor: Processor, program: Path) -> list[Counter[int]]:
    emulator, *options = processor.emulator.split()
    command = emulator, "-d", "in_asm,exec,nochain", *options, str(program)
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE) as qemu:
        assert qemu.stderr
        counts = read_log(qemu.stderr, processor.methods)
        qemu.kill()
    if len(counts) != processor.methods:
        raise RuntimeError(f"the program failed on {processor.name}")
    return counts


def by_file(program: Path, counts: Counter[int]) -> Counter[str]:
    """An instruction counts for the library's innermost file, or else for its own function."""
    addresses = "".join(f"{address:#x}\n" for address in counts)
    command = "llvm-symbolizer", f"--obj={program}"
    answers = subprocess.check_output(command, input=addresses, text=True).strip().split("\n\n")
    files: Counter[str] = Counter()
    for frames, times in zip(answers, counts.values(), strict=True):
        own = re.findall(rf"{re.escape(str(ROOT))}/src/([^:]+)", frames)
        function = frames.partition("\n")[0]
        files[next((name for name in own if not name.startswith(HELPERS)), function)] += times
    return files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", type=Path, help=f"it is resized to {WIDTH}x{HEIGHT}")
    photo = read_rgb(parser.parse_args().photo, (WIDTH, HEIGHT))
    columns = []
    for processor in PROCESSORS:
        program = build(processor, photo)
        columns.append([by_file(program, counts) for counts in count(processor, program)])

    def row(name: str, counts: Iterable[int]) -> list[str]:
        return [f"`{name}`", *(f"{each / (WIDTH * HEIGHT):.0f}" for each in counts)]

    names = [processor.name for processor in PROCESSORS]
    methods = {
        method: [column[index] for column in columns if index < len(column)]
        for index, method in enumerate(METHODS)
    }
    totals = (row(method, (files.total() for files in each)) for method, each in methods.items())
    padded = (cells + ["-"] * (1 + len(names) - len(cells)) for cells in totals)
    print(table(["Instructions a pixel", *names], padded))
    for method, each in methods.items():
        common = {name for files in each for name, _ in files.most_common(12)}
        order = sorted(common, key=lambda name: -each[0][name])
        rows = (row(name, (files[name] for files in each)) for name in order)
        print(table([f"`{method}`", *names[: len(each)]], rows))


if __name__ == "__main__":
    main()
