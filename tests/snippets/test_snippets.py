"""Compiles and runs the C, C++, Rust and Python blocks of the README and the docs.

A page's blocks in one language run in order, inside the frame of that language in this folder,
which gives them a picture to work on. A block with its own `main`, and any in Rust, runs alone.
SUPERPIX_LIBRARY names the shared library, and the Python package must be installed.
"""

import json
import os
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from PIL import Image

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
PAGES = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])


def programs(language):
    """The lists of blocks that run together."""
    found = []
    for page in PAGES:
        blocks = re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.M | re.S)
        alone = [block for block in blocks if language == "rust" or " main(" in block]
        together = [block for block in blocks if block not in alone]
        groups = [together, *([block] for block in alone)]
        found += [pytest.param(group, id=page.stem) for group in groups if group]
    return found


def run(*command, **options):
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, text=True, stdout=subprocess.PIPE, **options).stdout


def framed(frame, blocks):
    """A source file with the blocks in nested scopes, so that each may reuse a name."""
    if " main(" in blocks[0]:
        source = blocks[0]
    else:
        body = "".join("{\n" + block for block in blocks) + "}" * len(blocks)
        include = re.compile(r"^#include.*\n", re.M)
        source = (
            (HERE / frame).read_text().replace("/* INCLUDES */", "".join(include.findall(body)))
        )
        source = source.replace("/* BLOCKS */", include.sub("", body))
    Path(frame).write_text(source)
    return frame


def compile_and_run(compiler, standard, source, *libraries):
    library = Path(os.environ["SUPERPIX_LIBRARY"])
    warnings = ["-Wall", "-Wextra", "-Werror", "-Wno-unused"]
    paths = [f"-I{ROOT}/include", f"-I{ROOT}/tests/c", "-I.", f"-Wl,-rpath,{library.parent}"]
    run(compiler, standard, *warnings, *paths, source, library, *libraries, "-pthread", "-lm")
    run("./a.out")


@cache
def rust_library():
    output = run("cargo", "test", "--no-run", "--features=cli", "--message-format=json", cwd=ROOT)
    files = [name for line in output.splitlines() for name in json.loads(line).get("filenames", [])]
    return next(Path(name) for name in files if re.search(r"/libsuperpix[^/]*\.rlib$", name))


@pytest.fixture(autouse=True)
def folder_with_a_photo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    photo = Image.open(ROOT / "src/bin/superpix/coffee.png").convert("RGB")
    photo.save("photo.png")
    photo.save("photo.jpg")


@pytest.mark.parametrize("blocks", programs("c"))
def test_c(blocks):
    calls = re.findall(
        r"^(?:SPX_API )?spx_status (\w+)\(", (ROOT / "include/superpix.h").read_text(), re.M
    )
    macros = (f"#define {name}(...) succeeded({name}(__VA_ARGS__), __LINE__)\n" for name in calls)
    Path("checked_calls.h").write_text("".join(macros))
    compile_and_run("cc", "-std=c11", framed("frame.c", blocks))


@pytest.mark.parametrize("blocks", programs("cpp"))
def test_cpp(blocks):
    opencv = run("pkg-config", "--cflags", "opencv4").replace("-I", "-isystem").split()
    opencv += [f"-lopencv_{name}" for name in ("core", "imgcodecs", "imgproc", "ximgproc")]
    uses_opencv = any("cv::" in block for block in blocks)
    compile_and_run("c++", "-std=c++17", framed("frame.cpp", blocks), *opencv * uses_opencv)


@pytest.mark.parametrize("blocks", programs("rust"))
def test_rust(blocks):
    library = rust_library()
    paths = [f"-L{library.parent}", f"-L{library.parent}/deps", f"--extern=superpix={library}"]
    run("rustc", "--edition=2024", "-Aunused", *paths, framed("frame.rs", blocks))
    run("./frame")


@pytest.mark.parametrize("blocks", programs("python"))
def test_python(blocks):
    frame = "import numpy as np, superpix, PIL.Image\nimage = np.array(PIL.Image.open('photo.png'))"
    run(sys.executable, "-c", "\n".join([frame, *blocks]))
