"""Binds the C ABI with ctypes, as a model for other languages. From Python, use the package.

usage: ctypes_binding.py PATH/TO/libsuperpix.so
"""

import sys
from ctypes import CDLL, Structure, byref, c_double, c_float, c_int32, c_size_t, c_void_p, sizeof
from ctypes import create_string_buffer as new_bytes

SPX_FORMAT_RGB = 1


# The structs of superpix.h, with like fields as arrays. A later library still takes these sizes.
class View(Structure):
    _fields_ = (("data", c_void_p), ("sample", c_int32), ("strides", c_size_t * 4))


class Image(Structure):
    _fields_ = [("sizes", c_size_t * 5), ("format", c_int32), ("views", View * 5)]
    _fields_ += [("scales", c_float * 4), ("weights", c_void_p), ("range", c_double * 2)]


class Options(Structure):
    _fields_ = [("sizes", c_size_t * 2), ("method", c_int32), ("compactness", c_float)]
    _fields_ += [("min_island_area", c_size_t), ("choices", c_int32 * 2), ("edge_map", View)]
    _fields_ += [("per_method", c_void_p * 2), ("threads", c_size_t), ("callbacks", c_void_p * 4)]


def segment(library: CDLL, rgb: bytes, width: int, height: int, count: int) -> list[int]:
    """The label of each pixel, row after row."""
    amount = c_size_t()

    def check(status: int) -> None:
        if status:
            text = new_bytes(256)
            library.spx_status_describe(status, amount, text, c_size_t(len(text)))
            raise ValueError(text.value.decode())

    assert len(rgb) == 3 * width * height
    image, options = Image(), Options()
    layout = c_size_t(width), c_size_t(height), c_size_t(3 * width), SPX_FORMAT_RGB
    check(library.spx_image_init(byref(image), c_size_t(sizeof(image)), rgb, *layout))
    check(library.spx_options_init(byref(options), c_size_t(sizeof(options)), c_size_t(count)))

    # The library never allocates: ask how much it needs, and bring that.
    check(library.spx_workspace_size(byref(image), byref(options), byref(amount)))
    workspace, labels = new_bytes(amount.value), (c_int32 * (width * height))()
    buffers = workspace, c_size_t(len(workspace)), labels, c_size_t(len(labels))
    check(library.spx_segment(byref(image), byref(options), *buffers, byref(amount)))
    return list(labels)


if __name__ == "__main__":
    ramp = bytes(value for y in range(48) for x in range(64) for value in (4 * x, 5 * y, 0))
    print(len(set(segment(CDLL(sys.argv[1]), ramp, 64, 48, 12))), "regions")
