"""The binary messages that the viewer draws. `static/preview.js` parses them.

A message is little-endian, and each part starts at a multiple of 8 bytes:

1. The length of the header, as a uint64.
2. The header, as JSON. Its `arrays` lists the name, type and length of each array.
3. The arrays.
"""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import numpy as np

from meepo.errors import InvalidOptionError
from meepo.io.registry import OUTPUT_FORMATS, get_output_format, resolve_output
from meepo.point_cloud import PointCloud
from meepo.products.heights import compute_heights
from meepo.products.legend import Legend
from meepo.products.preview import PreviewSample, sample_preview
from meepo.result import Result
from meepo.scene_type import SceneType
from meepo.utils.arrays import Array
from meepo.utils.spill import take_rows
from meepo_service.viewer.layers import build_comparison_layers, build_output_layers
from meepo_service.viewer.terrain import build_terrain

MAX_PREVIEW_POINTS = 1_500_000
QUANTIZATION_STEPS = 65535  # along the longest side of the bounding box
ALIGNMENT_BYTES = 8


def pack_preview(result: Result, output: str | None = None) -> bytes:
    """Return at most MAX_PREVIEW_POINTS points of `result`, with the classes and the summary of `output`.

    Counts cover the whole cloud. `output` defaults to the input's format if that can store labels, and to LAZ if not.
    """
    output = output or ("same" if result.cloud.source else "laz")
    format = resolve_output(output, result.cloud, confidence=False)
    _ = result.labels  # cached on first access, which both threads would otherwise compute
    with ThreadPoolExecutor(1) as pool:  # the written classes do not depend on the sample
        output_layers = pool.submit(build_output_layers, result, format)
        sample = sample_preview(result, MAX_PREVIEW_POINTS)
        origin, step_metres = _choose_quantization(sample)
        arrays = _sample_attributes(result, sample)
        arrays["positions"] = np.rint((sample.xyz - origin) / step_metres).astype(np.uint16)
        comparison_layers = build_comparison_layers(result, sample.rows)
    layers = {
        name: Legend(take_rows(legend.values, sample.rows), legend.entries)
        for name, legend in output_layers.result().items()
    }
    model_layer, written_layer = Legend(sample.values, sample.legend), layers["written"]
    if model_layer.entries != written_layer.entries or not np.array_equal(model_layer.values, written_layer.values):
        layers["model"] = model_layer
    header_layers = {}
    for name, legend in (layers | comparison_layers).items():
        class_ids = [label_class.id for label_class, _ in legend.entries]
        index_by_id = np.searchsorted(class_ids, np.arange(max(class_ids) + 1))
        arrays[name] = index_by_id.astype(np.min_scalar_type(len(class_ids))).take(legend.values)
        header_layers[name] = [
            {"id": entry.id, "name": entry.name, "colour": entry.colour, "count": count}
            for entry, count in legend.entries
        ]
    header = {
        "count": len(sample.rows),
        "origin": origin.tolist(),  # a point is at origin + step * position, in metres with z up
        "step": step_metres,
        "scene": result.card.scene,
        "layers": header_layers,  # the array of the same name has each point's index into a layer's classes
        "summary": result.build_summary(format),
        "output": output,
        "outputs": _list_outputs(result),
        "hasClassification": get_output_format(format).has_classification,
    }
    return _pack_message(header, arrays)


def pack_details(result: Result) -> bytes:
    """Return what is too slow or too large for the first display: file coordinates, heights and the terrain.

    The points are those of `pack_preview`. Heights are in metres, and the terrain's positions in quantization steps.
    """
    sample = sample_preview(result, MAX_PREVIEW_POINTS)
    origin, step_metres = _choose_quantization(sample)
    arrays = {"coordinates": take_rows(result.cloud.xyz, sample.rows)}
    metres_per_unit = np.linalg.norm(result.transform, axis=0)
    header: dict[str, Any] = {"decimals": np.ceil(np.log10(metres_per_unit) + 2.9).clip(0).tolist()}  # resolves 1 mm
    with suppress(InvalidOptionError):  # no point is ground
        heights = take_rows(compute_heights(result), sample.rows)
        arrays["heights"] = heights * np.float32(np.linalg.norm(result.transform[2]))
    try:
        vertices, hillshade = build_terrain(result)
    except InvalidOptionError as error:
        return _pack_message(header | {"terrainError": str(error)}, arrays)
    header |= {"meshShape": vertices.shape[:2], "hillshadeShape": hillshade.shape}
    arrays |= {"mesh": ((vertices - origin) / step_metres).astype(np.float32), "hillshade": hillshade}
    return _pack_message(header, arrays)


def _sample_attributes(result: Result, sample: PreviewSample) -> dict[str, Array]:
    """Return `confidence` and `colour` as uint8, each if the result has it."""
    arrays = {}
    if result.confidence is not None:
        arrays["confidence"] = np.rint(255 * take_rows(result.confidence, sample.rows)).astype(np.uint8)
    if result.cloud.colour is not None and (colour := take_rows(result.cloud.colour, sample.rows)).any():
        arrays["colour"] = PointCloud(sample.xyz, colour=colour).colour_uint8
    return arrays


def _choose_quantization(sample: PreviewSample) -> tuple[Array, float]:
    """Return the origin and the step, in metres, that map the sample's bounding box to uint16."""
    if not len(sample.rows):
        return np.zeros(3), 1.0
    min_corner, max_corner = np.array([(values.min(), values.max()) for values in sample.xyz.T]).T
    return min_corner, float((max_corner - min_corner).max()) / QUANTIZATION_STEPS or 1.0


def _list_outputs(result: Result) -> list[dict[str, Any]]:
    """Return the entries of the output registry that suit `result`."""
    return [
        {"name": name, "suffix": entry.suffix, "isProduct": entry.is_product, "allowsExtras": entry.supports_confidence}
        for name, entry in OUTPUT_FORMATS.items()
        if (name != "same" or result.cloud.source) and (result.card.scene == SceneType.AERIAL or not entry.is_product)
    ]


def _pack_message(header: dict[str, Any], arrays: dict[str, Array]) -> bytes:
    layout = [{"name": name, "type": array.dtype.name, "length": array.size} for name, array in arrays.items()]
    header_bytes = json.dumps(header | {"arrays": layout}).encode()
    parts = [len(header_bytes).to_bytes(8, "little"), header_bytes, *(array.tobytes() for array in arrays.values())]
    return b"".join(piece for part in parts for piece in (part, bytes(-len(part) % ALIGNMENT_BYTES)))
