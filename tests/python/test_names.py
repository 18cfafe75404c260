"""Each call of the C header has the same name in Rust, C++ and Python."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent.parent
EXPORTED = re.findall(r"^spx_status spx_(\w+)\(", (ROOT / "include/superpix.h").read_text(), re.M)
# The wrappers size and set up by themselves, and take extra outputs as optional arguments.
CALLS = [name for name in EXPORTED if not re.search("_(sizes?|init|init_array|with)$", name)]
LANGUAGES = {
    "rust": ("src/**/*.rs", r"pub fn {}[(<]"),
    "cpp": ("include/superpix/*.hpp", r"Result {}\("),
    "python": ("examples/python/superpix*.py", r"def {}\("),
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_call_is_defined_under_its_name(language):
    files, definition = LANGUAGES[language]
    source = "".join(path.read_text() for path in ROOT.glob(files))
    # Rust and Python have those of a hierarchy as its methods.
    names = CALLS if language == "cpp" else [name.removeprefix("hierarchy_") for name in CALLS]
    assert len(names) > 15
    assert [name for name in names if not re.search(definition.format(name), source)] == []
