"""A result without its cloud, in a file, from which any output can be built later without running the network."""

import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from meepo.errors import InvalidOptionError
from meepo.models.card import ModelCard
from meepo.options import Options
from meepo.point_cloud import PointCloud
from meepo.result import Result
from meepo.utils.arrays import Array
from meepo.utils.spill import allocate_array, iterate_chunks

# The options that do not affect the labels, and may therefore differ between the outputs of one segmentation.
OUTPUT_OPTION_NAMES = ("keep", "remap", "min_confidence", "confidence", "height", "resolution", "vegetation_heights")
_JSON_FIELDS = ("assumed", "sources", "warnings", "timings_ms", "frame_record", "source_name", "has_labels")


def store_labels(result: Result, path: Path) -> None:
    """Write everything in `result` except its cloud to `path`, as an uncompressed `.npz` archive."""
    metadata = {name: getattr(result, name) for name in _JSON_FIELDS} | {
        "card": result.card.to_dict(with_version=True),
        "options": result.options.model_dump(include=set(Options.model_fields)),
        "transform": result.transform.tolist(),
        "origin": result.origin.tolist(),
    }
    with path.open("wb") as file:
        np.savez(file, metadata=json.dumps(metadata).encode())
    with zipfile.ZipFile(path, "a") as archive:
        _write_array(archive, "labels", result.network_labels)
        if result.confidence is not None:
            _write_array(archive, "confidence", result.confidence)


def restore_result(path: Path, cloud: PointCloud, **output_options: Any) -> Result:
    """Return the result that `store_labels` wrote to `path`.

    Args:
        path: The stored labels.
        cloud: The input of the segmentation, read again with the same `format` and `layout`.
        output_options: New values for options in OUTPUT_OPTION_NAMES.
    """
    if other_names := output_options.keys() - OUTPUT_OPTION_NAMES:
        raise InvalidOptionError(
            f"{min(other_names)} cannot be changed after labelling. These can: {', '.join(OUTPUT_OPTION_NAMES)}."
        )
    with np.load(path) as archive:
        metadata, labels = json.loads(archive["metadata"].item()), _read_array(archive.zip, "labels")
        confidence = _read_array(archive.zip, "confidence") if "confidence" in archive else None
    if len(labels) != len(cloud):
        raise InvalidOptionError(f"The stored labels are for {len(labels):,} points, but the cloud has {len(cloud):,}.")
    options = Options.parse(**metadata["options"] | output_options)
    if options.needs_confidence and confidence is None:
        raise InvalidOptionError("The labels were stored without a confidence. Label again with confidence=true.")
    del metadata["card"]["format_version"]
    return Result(
        labels,
        confidence,
        card=ModelCard.from_dict(metadata["card"]),
        cloud=cloud,
        options=options,
        transform=np.array(metadata["transform"]),
        origin=np.array(metadata["origin"]),
        **{name: metadata[name] for name in _JSON_FIELDS},
    )


def _write_array(archive: zipfile.ZipFile, name: str, values: Array) -> None:
    """Add the 1D `values` like `np.savez`, but by chunk, since they may be spilled."""
    with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
        np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(values))
        file.writelines(values[rows].tobytes() for rows in iterate_chunks(len(values)))


def _read_array(archive: zipfile.ZipFile, name: str) -> Array:
    with archive.open(f"{name}.npy") as file:
        np.lib.format.read_magic(file)
        shape, _, dtype = np.lib.format.read_array_header_1_0(file)
        values = allocate_array(shape, dtype)
        for rows in iterate_chunks(len(values)):
            values[rows] = np.frombuffer(file.read(values[rows].nbytes), dtype)
    return values
