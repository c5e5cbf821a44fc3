"""The rasters that describe a simulated landscape, and the operations that draw on them. Lengths are in metres."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy import ndimage

from meepo.utils.arrays import Array

CELL_SIZE = 0.25
FOLIAGE_CELL_SIZE, FOLIAGE_LAYER_COUNT = 0.5, 80
FOLIAGE_SCALE = 25  # a foliage voxel stores its extinction per metre times this
BLOCK_CELL_COUNT = 32  # a raster's side is a multiple of this
NO_HEIGHT = -1e9

Style = Literal["city", "dense_housing", "suburb", "industry", "rural", "wilderness", "plain"]


def sample_log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def rotate_vector[Value: (float, Array)](u: Value, v: Value, angle: float) -> tuple[Value, Value]:
    return u * math.cos(angle) - v * math.sin(angle), u * math.sin(angle) + v * math.cos(angle)


class Rectangle(NamedTuple):
    """A rectangle centred on (x, y), whose length is rotated by `angle` radians from the x axis."""

    x: float
    y: float
    length: float
    width: float
    angle: float

    def locate_point(self, u: float, v: float) -> tuple[float, float]:
        """Convert offsets along the length and the width to landscape coordinates."""
        dx, dy = rotate_vector(u, v, self.angle)
        return self.x + dx, self.y + dy

    def sample_point(self, rng: np.random.Generator, fraction: float = 1.0) -> tuple[float, float]:
        """Return a uniform random point within the central `fraction` of each side."""
        u, v = rng.uniform(-fraction / 2, fraction / 2, 2).tolist()
        return self.locate_point(u * self.length, v * self.width)

    def add_margin(self, margin: float) -> "Rectangle":
        return self._replace(length=self.length + 2 * margin, width=self.width + 2 * margin)


class Window(NamedTuple):
    """The raster cells around a rectangle."""

    cells: tuple[slice, ...]
    u: Array  # each cell's offset along the rectangle's length
    v: Array  # and along its width
    is_inside: Array


@dataclass(frozen=True)
class Curve:
    """A sinusoidal centre line, such as a road or a river."""

    axis: Rectangle
    amplitude: float
    period: float
    distance: Array  # each cell's signed distance from the curve
    position: Array  # each cell's position along it

    def locate_point(self, position: float, offset: float = 0.0) -> tuple[float, float]:
        return self.axis.locate_point(position, self.amplitude * math.sin(position / self.period) + offset)


class Geometry(NamedTuple):
    """What a scanner can hit. Every array but `foliage` is a raster of `CELL_SIZE`."""

    terrain: Array  # the ground, or the water surface
    is_water: Array
    solid_top: Array
    solid_bottom: Array
    solid_label: Array  # 0 where a cell has no solid object
    plant_height: Array  # of grass, crops, shrubs and hedges
    plant_extinction: Array  # per metre
    foliage: Array  # voxels of tree crowns, by height above the terrain


class Landscape:
    """A square of at least `size` metres. It starts level and empty, and the other modules add its content."""

    def __init__(self, rng: np.random.Generator, size: float, style: Style) -> None:
        self.rng, self.style = rng, style
        self.cell_count = math.ceil(size / CELL_SIZE / BLOCK_CELL_COUNT) * BLOCK_CELL_COUNT
        self.size = self.cell_count * CELL_SIZE
        shape = self.cell_count, self.cell_count
        centres = (np.arange(self.cell_count, dtype=np.float32) + 0.5) * CELL_SIZE
        self.x, self.y = centres[:, None], centres[None, :]
        self.terrain: Array = np.zeros(shape, np.float32)
        self.smooth_terrain: Array = self.terrain  # before terraces, cliffs and earthworks; roads follow it
        self.is_water = np.zeros(shape, bool)
        self.is_reserved = np.zeros(shape, bool)  # roads, water and bare rock, where nothing is built or planted
        self.is_developed = np.zeros(shape, bool)  # within a block, where no forest grows
        self.solid_top, self.solid_bottom = np.full((2, *shape), NO_HEIGHT, np.float32)
        self.solid_label = np.zeros(shape, np.uint8)
        self.plant_height, self.plant_extinction = np.zeros((2, *shape), np.float32)
        self.foliage = np.zeros((self.cell_count // 2, self.cell_count // 2, FOLIAGE_LAYER_COUNT), np.uint8)
        self.canopy_height = np.zeros(self.foliage.shape[:2], np.float32)
        self.trees: Array = np.zeros((0, 3))  # rows of x, y and height

    @property
    def geometry(self) -> Geometry:
        return Geometry(*(getattr(self, name) for name in Geometry._fields))

    def sample_field(self, wavelength: float) -> Array:
        """Return a smooth random raster of about unit variance: a cubic B-spline with random coefficients."""
        knot_count = int(self.size / wavelength) + 5
        t = np.abs(self.x / float(wavelength) + 1 + self.rng.random() - np.arange(knot_count, dtype=np.float32))
        basis = np.where(t < 1, 2 / 3 - t * t + t**3 / 2, np.clip(2 - t, 0, None) ** 3 / 6)
        return 2 * basis @ self.rng.standard_normal((knot_count, knot_count), np.float32) @ basis.T

    def sample_curve(
        self, amplitude: float, angle: float | None = None, point: tuple[float, float] | None = None
    ) -> Curve:
        """Return a curve through `point` in the direction `angle`. Both are random by default."""
        angle = self.rng.uniform(0, 2 * np.pi) if angle is None else angle
        x, y = point or (self.rng.uniform(0.15, 0.85, 2) * self.size).tolist()
        period = self.rng.uniform(25, 90) + 2 * amplitude
        position, offset = rotate_vector(self.x - x, self.y - y, -angle)
        distance = offset - amplitude * np.sin(position / period)
        return Curve(Rectangle(x, y, 0, 0, angle), amplitude, period, distance, position)

    def compute_profile(self, curve: Curve, smoothing_length: float) -> Array:
        """Return, for each cell, the smoothed terrain height at the nearest point of `curve`."""
        positions = np.arange(-1.3 * self.size, 1.3 * self.size, 2.0)
        heights = self.smooth_terrain[self.find_cells(np.array([*map(curve.locate_point, positions)]))]
        heights = ndimage.gaussian_filter1d(heights, smoothing_length / 2)
        return np.interp(curve.position, positions, heights).astype(np.float32)

    def find_cells(self, points: Array) -> tuple[Array, ...]:
        """Return the raster indices of `points`, whose last axis starts with x and y."""
        return tuple((points[..., :2] / CELL_SIZE).astype(int).clip(0, self.cell_count - 1).T)

    def get_window(self, rectangle: Rectangle) -> Window:
        x, y, length, width, angle = map(float, rectangle)
        cos, sin = abs(math.cos(angle)), abs(math.sin(angle))
        extents = (x, (length * cos + width * sin) / 2), (y, (length * sin + width * cos) / 2)
        cells = tuple(
            slice(max(0, int((centre - radius) / CELL_SIZE) - 1), max(0, int((centre + radius) / CELL_SIZE) + 2))
            for centre, radius in extents
        )
        u, v = rotate_vector(self.x[cells[0]] - x, self.y[:, cells[1]] - y, -angle)
        return Window(cells, u, v, (np.abs(u) < length / 2) & (np.abs(v) < width / 2))

    def add_solid(
        self, cells: tuple[slice, ...], mask: Array, label: int, top: Array, bottom: Array | float = NO_HEIGHT
    ) -> None:
        """Add an object to the cells of `mask` where `top` is above the terrain and above earlier objects."""
        mask = mask & (top > self.solid_top[cells]) & (top > self.terrain[cells] + 0.1)
        np.copyto(self.solid_bottom[cells], bottom, where=mask & (self.solid_label[cells] == 0), casting="unsafe")
        np.copyto(self.solid_top[cells], top, where=mask, casting="unsafe")
        self.solid_label[cells][mask] = label

    def add_box(
        self, rectangle: Rectangle, height: float, label: int, *, camber: float = 0.0, coverage: float = 1.0
    ) -> None:
        """Add a box that follows the terrain. Its sides are `camber` lower, and it fills `coverage` of its cells."""
        cells, _, v, mask = self.get_window(rectangle)
        mask &= (self.solid_label[cells] == 0) & (self.rng.random(mask.shape) < coverage)
        self.add_solid(cells, mask, label, self.terrain[cells] + height - camber * (2 * v / rectangle.width) ** 2)

    def add_trees(self, trees: Array | list[tuple[float, float, float]]) -> None:
        """Record rows of x, y and height. Their crowns are drawn after all buildings."""
        self.trees = np.concatenate([self.trees, np.reshape(trees, (-1, 3))])
