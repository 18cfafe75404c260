"""Each call of the C header has the same name in Rust, C++ and Python."""

import re
import subprocess
from pathlib import Path

import superpix

ROOT = Path(__file__).parent.parent.parent
EXPORTED = re.findall(r"spx_status spx_(\w+)\(", (ROOT / "include/superpix.h").read_text())
# The wrappers size and set up by themselves, and take extra outputs as optional arguments.
CALLS = [name for name in EXPORTED if not re.search("_(sizes?|init|init_array|with|packed)$", name)]
# Rust and Python have those of a hierarchy as its methods.
NAMES = {name.replace("hierarchy_", "Hierarchy.") for name in CALLS}


def test_the_header_s_calls_are_found():
    assert {"segment", "paint", "survey", "resegment", "Hierarchy.cut"} < NAMES


def test_cpp_has_every_call():
    source = "".join(path.read_text() for path in ROOT.glob("include/superpix/*.hpp"))
    assert [name for name in CALLS if f"Result {name}(" not in source] == []


def test_python_has_every_call():
    public = set(superpix.__all__)
    for module in (getattr(superpix, name) for name in superpix.__all__):
        public.update(getattr(module, "__all__", ()))
    public.update(f"Hierarchy.{name}" for name in vars(superpix.hierarchy.Hierarchy))
    public.update(vars(superpix.video.Video))
    assert NAMES - public == set()


def test_rust_has_every_call():
    """rustdoc has a page for what a user can reach, and at most a redirection for anything else."""
    target = ROOT / "target" / "names"
    for command in (["clean", "--doc"], ["doc", "--no-deps"]):
        subprocess.run(["cargo", *command, "--quiet", "--target-dir", target], cwd=ROOT, check=True)
    pages = target / "doc" / "superpix"
    public = set(re.findall(r'href="(?:\w+/)*fn\.(\w+)\.html"', (pages / "all.html").read_text()))
    hierarchy = (pages / "hierarchy" / "struct.Hierarchy.html").read_text()
    public.update(f"Hierarchy.{name}" for name in re.findall(r'id="method\.(\w+)"', hierarchy))
    assert NAMES - public == set()
