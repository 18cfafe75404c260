"""Which axis of a picture holds its channels."""

from typing import Any

Shape = tuple[int, ...]

_MOST_COLOURS = 4


def find_channel_axis(shape: Shape, settings: dict[str, Any]) -> int | None:
    """For an array of 3 or more axes, where the caller has not said. It refuses to guess."""
    if shape[-1] <= _MOST_COLOURS:
        return -1
    if len(shape) > 3 and min(shape[:2]) > _MOST_COLOURS:
        # A volume of many bands: no earlier axis is short enough to be colour.
        return -1
    readings: dict[int | None, tuple[Shape, int]] = {
        None: (shape, 1),
        0: (shape[1:], shape[0]),
        -1: (shape[:-1], shape[-1]),
    }
    if len(shape) > 3:
        del readings[None]
    fitting = [axis for axis, reading in readings.items() if _fits(*reading, settings)]
    if len(fitting) == 1:
        return fitting[0]
    choices = (
        f"channel_axis={axis} for {channels} channel{'s' * (channels != 1)} of {sides}"
        if axis is not None
        else "channel_axis=None for a grey volume"
        for axis, (sides, channels) in readings.items()
    )
    raise ValueError(f"an image of shape {shape} is ambiguous; pass {', or '.join(choices)}")


def _fits(sides: Shape, channels: int, settings: dict[str, Any]) -> bool:
    """Whether the other arrays of the call agree with a reading of the picture."""
    wanted = dict.fromkeys(("mask", "depth_map", "markers"), sides)
    wanted |= {"spacing": (len(sides),), "weights": (channels,)}
    return all(settings.get(key) is None or settings[key].shape == wanted[key] for key in wanted)
