"""Benchmarks of MEEPO on generated scenes, from coordinates on the host to labels on the host."""

import numpy as np
import torch

from meepo.gpu.timing import Measurements, measure_latency
from meepo.inference.predictor import Predictor
from meepo.inference.tile_loop import predict_tiles, prefetch_tiles
from meepo.point_cloud import PointCloud
from meepo.preprocessing.coordinate_frame import resolve_coordinate_frame
from meepo.preprocessing.tiling import RawTile, Tiling
from meepo.synthetic.aerial import generate_town
from meepo.utils.arrays import Array

VOXEL_SIZE_METRES = 0.5
TOWN_SIDE_METRES = 140
BATCH_TILE_COUNT = 3


def generate_voxel_points(voxel_count: int) -> Array:
    """Return one point for each of the `voxel_count` voxels nearest to the centre of a generated town."""
    xyz = generate_town(size=max(60, 0.55 * voxel_count**0.5)).xyz
    coords = np.unique((xyz - np.median(xyz, axis=0)) // VOXEL_SIZE_METRES, axis=0)
    return coords[np.hypot(*coords.T[:2]).argsort()[:voxel_count]] * VOXEL_SIZE_METRES


def generate_survey_points(towns_per_side: int) -> Array:
    """Return a square grid of copies of one generated town."""
    town, grid = generate_town(size=TOWN_SIDE_METRES).xyz, np.ndindex(towns_per_side, towns_per_side)
    return np.concatenate([town + TOWN_SIDE_METRES * np.array([x, y, 0]) for x, y in grid])


def benchmark_network(predictor: Predictor, xyz: Array) -> Measurements:
    """Time a cloud of one tile. `network_seconds` starts from voxels on the host, and includes `levels_seconds`."""
    device, measurements = predictor.device, benchmark_points(predictor, xyz)
    tile = extract_batch(predictor, xyz)[0].voxelize(predictor.card.inputs)
    coords = torch.from_numpy(tile.voxels.coords).to(device)
    with predictor.network.kernels.configure_runtime():
        levels = measure_latency(lambda: predictor.network.build_levels(coords, [len(coords)]), device)
    network = measure_latency(lambda: predictor.predict([tile]), device)
    stage_seconds = {"network_seconds": network["seconds"], "levels_seconds": levels["seconds"]}
    return {"voxels": len(coords), **measurements, **stage_seconds}


def benchmark_points(predictor: Predictor, xyz: Array) -> Measurements:
    """Time the labelling of `xyz`. It includes `tiling_seconds`, the host's time to index the points by tile."""
    measurements = measure_latency(lambda: _predict_labels(predictor, xyz), predictor.device)
    return {
        "points": len(xyz),
        **measurements,
        "points_per_second": round(len(xyz) / measurements["seconds"]),
        "tiling_seconds": measure_latency(lambda: _create_tiling(predictor, xyz), predictor.device)["seconds"],
    }


def extract_batch(predictor: Predictor, xyz: Array) -> list[RawTile]:
    """Return the first tiles of `xyz`."""
    tiling = _create_tiling(predictor, xyz)
    return [tiling.extract_tile(key) for key in tiling.tile_keys[:BATCH_TILE_COUNT]]


def _create_tiling(predictor: Predictor, xyz: Array) -> Tiling:
    return Tiling(resolve_coordinate_frame(PointCloud(xyz), "m", None, "z"), predictor.card.inputs)


def _predict_labels(predictor: Predictor, xyz: Array) -> Array:
    tiling, labels = _create_tiling(predictor, xyz), np.zeros(len(xyz), np.int16)
    prepare_tile = tiling.extract_tile if predictor.voxelizes_on_device else tiling.prepare_tile
    tiles = prefetch_tiles(prepare_tile, tiling.tile_keys, predictor.device.type)
    for tile, prediction in predict_tiles(tiles, predictor.predict, predictor.device.type):
        labels[tile.rows] = prediction.class_indices[: len(tile.rows)]
    return labels
