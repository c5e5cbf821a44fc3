"""The named inputs of the ONNX graph: a tile's features and its level hierarchy."""

from collections.abc import Iterator

import numpy as np
import torch

from meepo.api import Model
from meepo.inference.task import Task, Timings
from meepo.options import HorizontalUnit, Length, Options, UpAxis
from meepo.point_cloud import PointCloud
from meepo.preprocessing.tiling import Tile
from meepo.utils.arrays import Array


def graph_inputs(
    model: Model,
    cloud: PointCloud,
    *,
    units: HorizontalUnit | None = None,
    z_units: Length | None = None,
    up: UpAxis | None = None,
) -> Iterator[tuple[Array, dict[str, Array]]]:
    """Preprocess `cloud` for the ONNX export of `model`, one tile at a time. Does not require the `onnx` extra.

    Args:
        model: The model that was exported, from `meepo.load`.
        cloud: The points to label, from `meepo.read`.
        units: The unit of x and y: "m", "cm", "mm", "ft", "us-ft" or "deg". Default: the CRS's unit, or "m".
        z_units: The unit of heights: any of those but "deg". Default: the CRS's unit, or `units`.
        up: The axis that points up: "z", "-z", "y", "-y", "x" or "-x". Default: as in `Model.segment`.

    Yields:
        For each tile, the indices of the points of `cloud` that the graph's outputs label, and the inputs by name.
    """
    card = model.card
    options = Options.parse(model=card.name, units=units, z_units=z_units, up=up)
    task = Task(cloud, options, {card.name: card}, Timings())
    for key in task.tile_keys:
        tile = task.prepare_tile(key)
        yield tile.rows, _build_tile_inputs(model, tile)


def _build_tile_inputs(model: Model, tile: Tile) -> dict[str, Array]:
    voxels, config = tile.voxels, model.card.network
    with torch.inference_mode(), model.network.kernels.configure_runtime():
        hierarchy = model.network.build_levels(torch.from_numpy(voxels.coords).to(model.device), [len(voxels)])
    index_maps = {} if config.stem_kernel_size == 3 else {"stem_neighbours": hierarchy.stem_neighbours}
    for index, level in enumerate(hierarchy.levels):
        index_maps[f"neighbours_{index}"] = level.neighbours
        index_maps |= {f"order_{index}_{curve}": order.rows for curve, order in enumerate(level.orders)}
    for index, cells in enumerate(hierarchy.cells):
        index_maps |= {f"cell_{index}": cells.cell_of_row, f"cell_bounds_{index}": cells.bounds}
    return {
        "voxel_features": np.ascontiguousarray(voxels.features[:, : config.voxel_feature_count]),
        "point_features": tile.select_interior(voxels.point_features),
        "voxel_of_point": tile.select_interior(voxels.voxel_of_point),
    } | {name: indices.cpu().numpy() for name, indices in index_maps.items()}
