"""Runs the blocks of docs/gallery.md, and saves the picture that each makes where the page says."""

import re
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(r"```python\n(.*?)```\n(?:\n!\[[^\]]*\]\((.*?)\))?", re.S)


def main() -> None:
    photo = Image.open(ROOT / "src/bin/superpix/coffee.png").convert("RGB")
    names: dict[str, Any] = {"image": np.array(photo)}
    for code, path in BLOCK.findall((ROOT / "docs/gallery.md").read_text()):
        exec(code, names)
        if path:
            picture = Image.fromarray(names["picture"])
            picture.thumbnail((1080, 240), Image.Resampling.LANCZOS)
            picture.save(ROOT / "docs" / path, quality=85)


if __name__ == "__main__":
    main()
