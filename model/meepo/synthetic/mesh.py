"""A triangle mesh built from labelled solids, and ray casting with Embree."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial import ConvexHull

from meepo.errors import MissingExtraError
from meepo.utils.arrays import Array

Vector3 = Sequence[float] | Array


class Solid(NamedTuple):
    """A convex solid. The shared ones have unit width and height, and the centre of their base at the origin."""

    vertices: Array
    faces: Array

    @classmethod
    def from_vertices(cls, vertices: Sequence[Vector3]) -> "Solid":
        """Return the convex hull of `vertices`."""
        return cls(np.array(vertices), ConvexHull(vertices).simplices)

    @classmethod
    def from_profile(cls, side_count: int, profile: Sequence[tuple[float, float]]) -> "Solid":
        """Return the convex hull of regular polygons, one for each (radius, height) in `profile`."""
        angles = (np.arange(side_count) + 0.5) * 2 * np.pi / side_count
        return cls.from_vertices([(r * np.cos(a), r * np.sin(a), z) for r, z in profile for a in angles])


BOX = Solid.from_profile(4, [(0.5**0.5, 0), (0.5**0.5, 1)])
FRUSTUM = Solid.from_profile(4, [(0.5**0.5, 0), (0.5, 1)])
CYLINDER = Solid.from_profile(12, [(0.5, 0), (0.5, 1)])
SPHERE = Solid.from_profile(9, [(0.15, 0), (0.4, 0.17), (0.5, 0.5), (0.4, 0.83), (0.15, 1)])


class MeshBuilder:
    def __init__(self) -> None:
        self._triangles: list[Array] = []
        self._labels: list[Array] = []
        self._rotation, self._origin = np.eye(3), np.zeros(3)
        self._scene: Any = None  # Embree's acceleration structure, until a solid is added

    @contextmanager
    def use_local_frame(self, position: Vector3, yaw: float = 0.0, pitch: float = 0.0) -> Iterator[None]:
        """Move the origin to `position` and rotate the axes by `yaw` and `pitch` (radians), within the context."""
        previous_frame = self._rotation, self._origin
        (cy, cp), (sy, sp) = np.cos([yaw, pitch]), np.sin([yaw, pitch])
        rotation = np.array([[cy, -sy * cp, sy * sp], [sy, cy * cp, -cy * sp], [0, sp, cp]])
        self._rotation, self._origin = self._rotation @ rotation, self._origin + self._rotation @ np.asarray(position)
        yield
        self._rotation, self._origin = previous_frame

    def add_solid(self, label: int, base_centre: Vector3, size: Vector3, solid: Solid = BOX) -> None:
        """Add `solid`, scaled by `size`, at `base_centre` in the current frame."""
        vertices = (solid.vertices * size + base_centre) @ self._rotation.T + self._origin
        self._triangles.append(vertices[solid.faces])
        self._labels.append(np.full(len(solid.faces), label, np.uint8))
        self._scene = None

    def cast_rays(self, origins: Array, directions: Array) -> tuple[Array, Array]:
        """Return the distance to each ray's first hit (infinite for a miss), and the label of the hit."""
        try:
            from embreex import mesh_construction, rtcore_scene
        except ModuleNotFoundError:
            raise MissingExtraError("Generated rooms and streets need embreex. Run: pip install embreex") from None
        if self._scene is None:
            self._scene = rtcore_scene.EmbreeScene()
            mesh_construction.TriangleMesh(self._scene, np.concatenate(self._triangles, dtype=np.float32))
        hits = self._scene.run(*(np.ascontiguousarray(rows, np.float32) for rows in (origins, directions)), output=1)
        return np.where(hits["primID"] < 0, np.inf, hits["tfar"]), np.concatenate(self._labels)[hits["primID"]]


def compute_ray_directions(azimuth: Array, elevation: Array) -> Array:
    horizontal = np.cos(elevation)
    return np.column_stack([horizontal * np.cos(azimuth), horizontal * np.sin(azimuth), np.sin(elevation)])
