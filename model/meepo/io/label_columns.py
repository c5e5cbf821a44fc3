"""The per-point values that are added to an output file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from meepo.errors import InvalidOptionError
from meepo.point_cloud import PointCloud
from meepo.utils.arrays import Array
from meepo.utils.spill import convert_dtype

HEIGHT_NAME = "HeightAboveGround"  # as in PDAL


@dataclass(frozen=True)
class LabelColumns:
    """Arrays with one row for each point."""

    labels: Array
    classification: Array  # LAS class codes, including those kept from the input
    ids_are_las_codes: bool = True
    confidence: Array | None = None
    height: Array | None = None  # above ground
    frame_record: str | None = None  # the resolved coordinate frame, which LAS and PLY store for the next read
    model_record: str | None = None  # the model's name and version, which LAS stores

    def build_fields(
        self, label_name: str, confidence_name: str, label_dtype: Any, confidence_dtype: Any = "<f4"
    ) -> dict[str, Array]:
        """Return the labels, and any confidence and height, under a format's field names and in its dtypes."""
        with np.errstate(over="ignore"):
            labels = convert_dtype(self.labels, label_dtype)
        if not np.can_cast(self.labels.dtype, label_dtype) and not np.array_equal(labels, self.labels):
            raise InvalidOptionError(
                f"The file's dtype {labels.dtype} cannot hold labels up to {self.labels.max()}. Use output las or npy."
            )
        fields = {label_name: labels}
        height_name = "scalar_" * confidence_name.startswith("scalar_") + HEIGHT_NAME
        for name, quantity, values in (
            (confidence_name, "confidence", self.confidence),
            (height_name, "height", self.height),
        ):
            if values is None:
                continue
            if np.dtype(confidence_dtype).kind != "f":
                raise InvalidOptionError(
                    f"The file's dtype {np.dtype(confidence_dtype)} cannot hold a {quantity}. Use output las or npy."
                )
            fields[name] = values.astype(confidence_dtype, copy=False)
        return fields


def write_source_format(cloud: PointCloud, label_columns: LabelColumns, path: Path) -> None:
    """Write the file that `cloud` was read from, with `label_columns` added. LAS and LAZ have their own writers."""
    source: Any = cloud.source
    with path.open("wb") as file:
        file.writelines(source.stream_labelled(label_columns))
