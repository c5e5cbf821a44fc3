"""The terrain for the viewer: a coarse mesh, and a detailed hillshade as its texture."""

import numpy as np

from meepo.products.images import compute_hillshade
from meepo.result import Result
from meepo.utils.arrays import Array

MAX_MESH_SIDE = 256  # in vertices
MAX_TEXTURE_SIDE = 2048  # in texels; every WebGL 2 device supports it


def build_terrain(result: Result) -> tuple[Array, Array]:
    """Return the (rows, columns, 3) mesh vertices in local metres, and the uint8 hillshade, with 0 outside the data.

    Both span the terrain's grid, with row 0 in the south. Raise InvalidOptionError if `result` has no terrain.
    """
    surfaces = result.surfaces.limit_resolution()
    grid = surfaces.grid
    rows, columns = (np.linspace(0, size, min(size + 1, MAX_MESH_SIDE)) for size in grid.shape)
    cells = np.ix_(*(np.minimum(edges, edges[-1] - 1).astype(int) for edges in (rows, columns)))
    xy = grid.bounds[0] + grid.cell_size * np.stack(np.meshgrid(columns, rows), axis=-1)
    vertices = (np.dstack([xy, surfaces.terrain[cells]]) - result.origin) @ result.transform.T

    stride = -(-max(grid.shape) // MAX_TEXTURE_SIDE)
    texels = np.s_[::stride, ::stride]
    texel_size_metres = stride * grid.cell_size * surfaces.metres_per_unit
    brightness = compute_hillshade(surfaces.terrain[texels] * surfaces.scale[2], texel_size_metres)
    return vertices, np.where(surfaces.coverage[texels], 1 + 254 * brightness, 0).astype(np.uint8)
