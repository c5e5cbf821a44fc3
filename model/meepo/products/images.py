"""Small images of rasters and points, as (rows, columns, 4) RGBA arrays whose row 0 is the bottom one."""

import base64
import re
from collections.abc import Sequence

import numpy as np

from meepo.utils.arrays import Array

MAP_PIXELS = 800  # the maximum length of a map's longer side
SUN_DIRECTION = (-0.5, 0.5, 0.5**0.5)  # from the north-west, 45 degrees above the horizon
FALLBACK_COLOUR = "#808080"


def compute_hillshade(elevations: Array, cell_size: float) -> Array:
    """Return the brightness of each cell, from 0 to 1. Both arguments have the same unit, and row 0 is south."""
    slope_y, slope_x = (slope[1:-1, 1:-1] for slope in np.gradient(np.pad(elevations, 1, "edge"), cell_size))
    sun_x, sun_y, sun_z = SUN_DIRECTION
    return ((sun_z - sun_x * slope_x - sun_y * slope_y) / np.sqrt(1 + slope_x**2 + slope_y**2)).clip(0, 1)


def parse_colour(colour: str) -> list[int]:
    """Return the RGBA values of `#rrggbb`. Any other text, which a model card may contain, gives grey."""
    return [*bytes.fromhex((colour if re.fullmatch(r"#[0-9a-fA-F]{6}", colour) else FALLBACK_COLOUR)[1:]), 255]


def apply_colour_ramp(values: Array, colours: Sequence[str]) -> Array:
    """Return the image of `values` from 0 to 1 on a ramp through `colours`. NaN is transparent."""
    stops, channels = np.linspace(0, 1, len(colours)), np.transpose([parse_colour(colour) for colour in colours])
    return (
        np.nan_to_num(np.dstack([np.interp(values, stops, channel) for channel in channels])).round().astype(np.uint8)
    )


def draw_hillshade(elevations: Array, cell_size: float) -> Array:
    return apply_colour_ramp(compute_hillshade(elevations, cell_size), ["#000000", "#ffffff"])


def draw_points(pixels: Array, colours: Array, shape: tuple[int, int], point_size: int = 1) -> Array:
    """Return an image with a square of each of `colours` at its (x, y) in `pixels`. Later points cover earlier ones."""
    image = np.zeros((shape[0] + point_size, shape[1] + point_size, 4), np.uint8)
    is_inside = ((pixels >= 0) & (pixels < shape[::-1])).all(axis=1)
    x, y = pixels[is_inside].astype(int).T
    for row_offset, column_offset in np.ndindex(point_size, point_size):
        image[y + row_offset, x + column_offset] = colours[is_inside]
    return image[: shape[0], : shape[1]]


def encode_data_uri(image: Array) -> str:
    """Return `image` as a PNG in a data URI."""
    import rasterio  # slow to import, and the viewer needs only the hillshade

    profile = {"height": image.shape[0], "width": image.shape[1], "count": 4, "dtype": "uint8"}
    with rasterio.MemoryFile() as memory_file:
        with memory_file.open(
            driver="PNG", transform=rasterio.Affine.scale(2), **profile
        ) as dataset:  # avoids a warning
            dataset.write(image[::-1].transpose(2, 0, 1))
        return f"data:image/png;base64,{base64.b64encode(memory_file.getbuffer()).decode()}"
