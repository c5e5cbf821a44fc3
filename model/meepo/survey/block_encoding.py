"""A block as a LAZ file, for a server. It has only the fields that the model reads."""

from pathlib import Path

import laspy
import numpy as np

from meepo.survey.segmenter import Block
from meepo.utils.arrays import Array
from meepo.utils.spill import iterate_chunks

CHUNK_POINTS = 1 << 20
MAX_ROUNDING_ERROR_METRES = 1e-7
FALLBACK_SCALE_METRES = 1e-5  # for coordinates that lie on no common lattice; 32 bits then span 42 km
MAX_INTEGER = 2**31 - 1


def write_block(block: Block, path: Path) -> None:
    """Write `block.cloud`, at the resolution of its files if that preserves the coordinates."""
    cloud = block.cloud
    header = laspy.LasHeader(point_format=6 if cloud.colour is None else 7)
    header.offsets = offsets = cloud.xyz[len(cloud) // 2]
    header.scales = scales = (
        block.scales if _is_on_lattice(cloud.xyz, offsets, block.scales) else np.full(3, FALLBACK_SCALE_METRES)
    )
    with laspy.open(path, "w", header=header) as writer:
        for rows in iterate_chunks(len(cloud), CHUNK_POINTS):
            points = laspy.PackedPointRecord.zeros(rows.stop - rows.start, header.point_format)
            integers = np.rint((cloud.xyz[rows] - offsets) / scales).clip(-MAX_INTEGER, MAX_INTEGER)
            points["X"], points["Y"], points["Z"] = integers.astype(np.int32).T
            for name in ("return_number", "number_of_returns", "classification", "withheld", "intensity"):
                if (values := getattr(cloud, name)) is not None:
                    points[name] = values[rows].astype(np.uint16 if name == "intensity" else np.uint8)
            if cloud.colour is not None:
                points["red"], points["green"], points["blue"] = cloud.colour[rows].T
            writer.write_points(points)


def _is_on_lattice(xyz: Array, offsets: Array, scales: Array) -> bool:
    for rows in iterate_chunks(len(xyz), CHUNK_POINTS):
        steps = (xyz[rows] - offsets) / scales
        if (np.abs(steps - np.rint(steps).clip(-MAX_INTEGER, MAX_INTEGER)) * scales).max() > MAX_ROUNDING_ERROR_METRES:
            return False
    return True
