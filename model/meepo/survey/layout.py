"""What connected files share: the coordinate frame, the model, and the grid of tiles and blocks."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from meepo.models.card import ModelCard
from meepo.models.selection import ModelSelection, select_model
from meepo.options import Options
from meepo.point_cloud import PointCloud
from meepo.preprocessing.affine import LocalTransform
from meepo.preprocessing.coordinate_frame import CoordinateFrame, resolve_coordinate_frame
from meepo.preprocessing.declared_frame import DeclaredFrame, resolve_declared_frame
from meepo.preprocessing.frame_record import decode_frame_record, encode_frame_record
from meepo.preprocessing.tiling import GRID_OFFSET_METRES, compute_grid_origin
from meepo.scene_type import SceneType
from meepo.survey.files import CloudCache, SurveyFile, sample_points
from meepo.utils.arrays import Array
from meepo.utils.boxes import compute_areas, compute_common_box, compute_overlaps

MAX_BLOCK_POINTS = 10_000_000  # without the ring of tiles around the block
MAX_BLOCK_TILES = 32  # along an axis
CONTEXT_TILES = 2  # a tile's classes depend on the labels of the adjacent tiles, and those on the points of the next
MIN_AERIAL_EXTENT_METRES = 200.0  # a large georeferenced survey that is wider is aerial, without reading its points


@dataclass(frozen=True, eq=False)
class SurveyLayout:
    """The layout of connected `files`, as their points would have it in one file.

    A cell is the column and the row of a tile. A block is a square of tiles that are processed together.
    """

    files: list[SurveyFile]
    declared: DeclaredFrame
    selection: ModelSelection
    grid_origin: Array  # in local metres

    @property
    def card(self) -> ModelCard:
        return self.selection.card

    @cached_property
    def index_by_path(self) -> dict[Path, int]:
        return {file.path: index for index, file in enumerate(self.files)}

    @cached_property
    def point_count(self) -> int:
        return sum(file.point_count for file in self.files)

    @cached_property
    def block_tiles(self) -> int:
        """The side length of a block, in tiles."""
        if self.card.inputs.is_centred:
            return 1
        if self.point_count <= MAX_BLOCK_POINTS:
            return MAX_BLOCK_TILES
        point_counts = np.array([file.point_count for file in self.files])
        areas = compute_areas(self._local_boxes) / self.card.inputs.tile_size**2
        tile_area_per_point = np.quantile(areas / point_counts, 0.1, weights=point_counts, method="inverted_cdf")
        return min(max(1, int(math.sqrt(MAX_BLOCK_POINTS * tile_area_per_point))), MAX_BLOCK_TILES)

    @cached_property
    def cell_boxes(self) -> Array:
        """The first and the last cell of each file, according to its header."""
        return np.array([self.compute_cells(index, box) for index, box in enumerate(self._local_boxes)])

    def compute_cells(self, index: int, local_xyz: Array) -> Array:
        """Return the cell of each of the points `local_xyz`, in local metres, of file `index`."""
        if self.card.inputs.is_centred:  # such a model has no common grid, so large surveys are labelled by file
            column = 0 if self.point_count <= MAX_BLOCK_POINTS else index * (CONTEXT_TILES + 1)
            return np.full((len(local_xyz), 2), [column, 0])
        offsets = np.add(local_xyz.T[:2], GRID_OFFSET_METRES - self.grid_origin[:2, None], order="C")
        offsets *= 1 / self.card.inputs.tile_size
        return np.floor(offsets, out=offsets).clip(-1e9, 1e9, out=offsets).astype(np.int64).T

    def find_nearby_files(self, cell_box: Array) -> Array:
        """Return the indices of the files that the classes of the tiles in `cell_box` depend on."""
        return np.flatnonzero(compute_overlaps(self.cell_boxes, cell_box).min(axis=1) >= -CONTEXT_TILES)

    def list_dependencies(self, path: Path) -> list[Path]:
        """Return the files, including `path`, whose points affect the classes of `path`."""
        indices = self.find_nearby_files(self.cell_boxes[self.index_by_path[path]])
        return [self.files[index].path for index in indices.tolist()]

    def sort_paths(self, paths: list[Path]) -> list[Path]:
        """Return `paths` by rows of blocks across the shorter side, which minimizes the points that are retained."""
        axes = np.ptp(compute_common_box(self.cell_boxes), axis=0).argsort()[::-1]
        blocks = (self.cell_boxes[:, 1, axes] // self.block_tiles).tolist()
        return sorted(paths, key=lambda path: blocks[self.index_by_path[path]])

    def describe_settings(self) -> list[object]:
        """Return, in a form that JSON can encode, the values that the labels depend on besides the nearby files."""
        transform = self.declared.transform
        return [self.card.name, *(array.tolist() for array in (transform.matrix, transform.origin, self.grid_origin))]

    @cached_property
    def _local_boxes(self) -> Array:
        return _transform_boxes(self.files, self.declared.transform)


def resolve_layout(
    files: list[SurveyFile], options: Options, cards: Mapping[str, ModelCard], clouds: CloudCache
) -> SurveyLayout:
    """Return the layout of connected `files`.

    Raises:
        MeepoError: If the frame is ambiguous or no model fits, as for a single file.
    """
    is_small = sum(file.point_count for file in files) <= MAX_BLOCK_POINTS
    frame = None if is_small else _resolve_frame_from_headers(files, options)
    if frame is None:
        frame = resolve_coordinate_frame(_read_reference(files, clouds), options.units, options.z_units, options.up)
    selection = select_model(cards, frame, options)
    if selection.card.inputs.is_centred:
        return SurveyLayout(files, frame.declared, selection, np.zeros(3))
    header_bounds = compute_common_box(_transform_boxes(files, frame.transform))
    grid_origin = compute_grid_origin(frame, selection.card.inputs, None if is_small else header_bounds)
    return SurveyLayout(files, frame.declared, selection, grid_origin)


def _resolve_frame_from_headers(files: list[SurveyFile], options: Options) -> CoordinateFrame | None:
    """Return the frame of a wide, georeferenced survey, and None for any other."""
    centres = PointCloud(_compute_centres(files), up="z", units=files[0].units, crs=files[0].crs)
    declared = resolve_declared_frame(centres, centres.xyz, options.units, options.z_units, options.up).complete()
    bounds = compute_common_box(_transform_boxes(files, declared.transform))
    if not declared.is_georeferenced or np.ptp(bounds[:, :2], axis=0).max() <= MIN_AERIAL_EXTENT_METRES:
        return None
    return CoordinateFrame(centres, declared, bounds, SceneType.AERIAL)


def _read_reference(files: list[SurveyFile], clouds: CloudCache) -> PointCloud:
    """Return the coordinates of the largest file and of those nearest to it, up to `MAX_BLOCK_POINTS` in all."""
    centres = _compute_centres(files)
    distances = np.linalg.norm(centres - centres[np.argmax([file.point_count for file in files])], axis=1)
    nearest = [files[index] for index in distances.argsort(kind="stable")]
    file_count = max(1, int(np.sum(np.cumsum([file.point_count for file in nearest]) <= MAX_BLOCK_POINTS)))
    parts = [cloud for cloud in clouds.iterate_clouds(nearest[:file_count]) if cloud is not None]
    first = parts[0] if parts else clouds.get_cloud(nearest[-1].path)
    if len(parts) < 2:
        return first
    xyz, record = np.concatenate([part.xyz for part in parts]), None
    if values := decode_frame_record(first.frame_record, sample_points(first.xyz), has_crs=bool(first.crs)):
        record = encode_frame_record(*values, sample_points(xyz), has_crs=bool(first.crs))
    return PointCloud(xyz, up=first.up, units=first.units, crs=first.crs, frame_record=record)


def _compute_centres(files: list[SurveyFile]) -> Array:
    return np.mean([file.bounds for file in files], axis=1)


def _transform_boxes(files: list[SurveyFile], transform: LocalTransform) -> Array:
    """Return the box in local metres that encloses the bounds of each file."""
    corner_indices = list(itertools.product((0, 1), repeat=3))
    corners = transform.apply(np.array([file.bounds for file in files])[:, corner_indices, range(3)])
    return np.stack([corners.min(axis=1), corners.max(axis=1)], axis=1)
