"""Affine transforms, for arrays and for compiled loops."""

from dataclasses import dataclass, field

import numpy as np

from meepo.utils.arrays import Array
from meepo.utils.jit import jit_inline

AffineTransform = tuple[float, ...]  # a row-major 3x4 matrix; unlike an array, a tuple stays in registers


@dataclass(frozen=True, eq=False)
class LocalTransform:
    """The transform from a file's coordinates to local metres with z up: `matrix @ (point - origin)`."""

    matrix: Array  # (3, 3): a rotation and a scale
    origin: Array = field(default_factory=lambda: np.zeros(3))  # in the file's coordinates

    def apply(self, xyz: Array) -> Array:
        """Transform the rows of `xyz`. The identity returns `xyz` itself, to avoid copying a large cloud."""
        if not self.origin.any() and (self.matrix == np.eye(3)).all():
            return xyz
        with np.errstate(over="ignore", invalid="ignore"):
            return np.asarray((xyz - self.origin) @ self.matrix.T)

    def rotate_normals(self, normals: Array) -> Array:
        """Apply the rotation to the rows of `normals`, which do not depend on the file's units."""
        left, _, right = np.linalg.svd(self.matrix)
        return np.asarray(normals @ (left @ right).T)

    def pack(self, translation: Array) -> AffineTransform:
        """Return this transform, followed by `translation` in metres, as the argument of `transform_point`."""
        return tuple(np.column_stack([self.matrix, translation - self.matrix @ self.origin]).ravel().tolist())


@jit_inline
def transform_point(xyz: Array, row: int, transform: AffineTransform) -> tuple[float, float, float]:
    x, y, z = xyz[row, 0], xyz[row, 1], xyz[row, 2]
    xx, xy, xz, tx, yx, yy, yz, ty, zx, zy, zz, tz = transform
    return xx * x + xy * y + xz * z + tx, yx * x + yy * y + yz * z + ty, zx * x + zy * y + zz * z + tz
