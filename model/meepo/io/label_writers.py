"""Writers of the outputs that contain labels but no points."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from meepo.utils.spill import iterate_chunks

if TYPE_CHECKING:
    from meepo.result import Result


def write_json(result: "Result", path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(result.stream_json())


def write_npy(result: "Result", path: Path) -> None:
    """Write the labels as an array or, with a confidence or a height, as records of `label` and those."""
    labels, columns = result.labels, result.optional_columns
    dtype = np.dtype([("label", labels.dtype), *((name, "<f4") for name in columns)])
    header = np.lib.format.header_data_from_array_1_0(np.empty(0, dtype if columns else labels.dtype))
    with path.open("wb") as file:  # unlike np.save, `file.write` reports the cause of a failure, such as a full disk
        np.lib.format.write_array_header_1_0(file, header | {"shape": labels.shape})
        for rows in iterate_chunks(len(labels)):
            file.write(np.rec.fromarrays([values[rows] for values in (labels, *columns.values())], dtype).tobytes())


def write_uint32(result: "Result", path: Path) -> None:
    """Write the labels as little-endian uint32 without a header, like SemanticKITTI's `.label` files."""
    with path.open("wb") as file:
        file.writelines(result.labels[rows].astype("<u4").data for rows in iterate_chunks(len(result.labels)))
