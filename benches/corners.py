"""Looks for slow corners: unusual sizes, counts and inputs beside a peer, and hard pictures."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from cases import METHODS, Case, from_arguments
from common import Array, least, least_time, milliseconds, table
from peers import Method, fast_slic, itk_slic, opencv_slic, ours, skimage_slic
from PIL import Image

# The most regions of the one, and the most channels of the other.
FAST_SLIC_MOST, OPENCV_MOST = 65533, 128


def peers_for(case: Case) -> dict[str, Method]:
    """Those that take the input, without any that is always far slower than another."""
    if case.is_volume:
        return {"ITK": lambda volume, count: itk_slic(volume[..., 0], count)}
    if case.mask is not None:
        return {"scikit-image": partial(skimage_slic, mask=case.mask)}
    if case.image.dtype != np.uint8:
        peers: dict[str, Method] = {"scikit-image": partial(skimage_slic, compactness=0.1)}
        return peers | {"OpenCV": opencv_slic} if case.image.shape[-1] <= OPENCV_MOST else peers
    return (
        {"OpenCV": opencv_slic} if case.count_asked > FAST_SLIC_MOST else {"fast-slic": fast_slic}
    )


def peers_table(cases: Sequence[Case]) -> str:
    def row(case: Case) -> list[str]:
        def time_peer(peer: Method) -> float:
            return least(lambda: peer(case.image, case.count_asked)[1])

        times = [least_time(partial(case.segment, method)) for method in case.methods]
        theirs, peer = min((time_peer(run), name) for name, run in peers_for(case).items())
        own = [*map(milliseconds, times), "-"][: len(METHODS)]
        beside = f"{peer} {milliseconds(theirs)}", f"{theirs / times[0]:.1f}x"
        return [case.name, str(case.count_asked), *own, *beside]

    header = ["Input", "K", *(f"`{method}`" for method in METHODS), "Peer", "Peer over `fast`"]
    return table(header, map(row, cases))


def hard_table(photo: Array) -> str:
    """The slowest hard picture for each method and count, against the photo."""
    image, (y, x) = np.array(Image.fromarray(photo).resize((256, 192))), np.mgrid[:192, :256]
    patterns = {
        "flat": x < 0,
        "checkerboard": (x + y) % 2 == 0,
        "stripes": x % 4 < 2,
        "spiral": np.sin(np.hypot(x - 128, y - 96) + np.arctan2(y - 96, x - 128)) > 0,
        "bright pixel": (x == 70) & (y == 50),
    }
    pictures = {name: np.dstack([on.astype(np.uint8) * 255] * 3) for name, on in patterns.items()}
    pictures["noise"] = np.random.default_rng(0).integers(0, 256, image.shape, np.uint8)
    pictures["one row"] = image.reshape(1, -1, 3)
    rows = []
    for method in METHODS:
        run, cells = ours(method=method), []
        for count in (1, 2, 100, x.size // 2, x.size):
            best = {
                name: min(run(picture, count)[1] for _ in range(2))
                for name, picture in (pictures | {"photo": image}).items()
            }
            slowest = max(best, key=best.__getitem__)
            cells.append(f"{best[slowest] / best['photo']:.1f}x, {slowest}")
        rows.append([f"`{method}`", *cells])
    return table(["Method", "K = 1", "2", "100", "N/2", "N"], rows)


def main() -> None:
    cases = from_arguments(__doc__)
    print(peers_table(cases), flush=True)
    photos = [case.image for case in cases if case.name == "640x480"]
    print(hard_table(photos[0]) if photos else "")


if __name__ == "__main__":
    main()
