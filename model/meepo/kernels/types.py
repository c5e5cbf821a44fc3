"""The argument types of the kernel operations."""

from enum import Enum
from typing import NamedTuple

from torch import Tensor

CURVE_BITS = 16  # per axis of a curve code; constant, so that a cloud's order does not depend on the rest of its batch
CLOUD_SHIFT_BITS = 3 * CURVE_BITS  # a sort key holds the cloud index above the curve code
NORM_EPSILON = 1e-5
PLANE_TOLERANCES = (1.0, 0.3, 0.1)  # in cell sizes: the scale of residuals in each iteration of `Backend.fit_planes`
PLANE_RIDGE = 0.01  # regularizes an underdetermined slope towards 0

ClassGroup = tuple[int, int]  # the start and the stop of a range of classes
NO_GROUP = (0, 0)


class Curve(Enum):
    """A space-filling curve. The swapped variants exchange the x and y axes."""

    Z = "z"
    Z_SWAPPED = "z-swapped"
    HILBERT = "hilbert"
    HILBERT_SWAPPED = "hilbert-swapped"

    @property
    def is_hilbert(self) -> bool:
        return self in (Curve.HILBERT, Curve.HILBERT_SWAPPED)

    @property
    def axes(self) -> list[int]:
        return [1, 0, 2] if self in (Curve.Z_SWAPPED, Curve.HILBERT_SWAPPED) else [0, 1, 2]


class CurveOrder(NamedTuple):
    """A permutation of a batch's rows: `rows[bounds[c]:bounds[c + 1]]` is cloud c in curve order."""

    rows: Tensor
    bounds: Tensor


class PoolingCells(NamedTuple):
    """The 2x2x2 cells that pooling merges: cell c contains the rows in `range(bounds[c], bounds[c + 1])`."""

    cell_of_row: Tensor
    bounds: Tensor


class PackedSurface(NamedTuple):
    """A square raster of planes for each tile of a batch."""

    planes: Tensor  # (3, tiles, side, side): the height at a cell's centre, and its rise over one cell in x and y
    cell_size: float
    first_cell: int  # cell (0, 0) starts at `first_cell * cell_size` in both x and y
    scale: float  # the height above the surface that is normalized to 1


class Norm(NamedTuple):
    """The parameters of LayerNorm, or of RMSNorm if `shift` is None. Each is (channels,)."""

    gain: Tensor
    shift: Tensor | None


class Dense(NamedTuple):
    """The layer `gelu(norm(x) @ weight + bias + add[rows])`. A part that is None or False is omitted."""

    weight: Tensor  # (in_channels, out_channels)
    bias: Tensor | None = None  # (out_channels,)
    norm: Norm | None = None
    add: Tensor | None = None  # the residual
    rows: Tensor | None = None  # (voxels,): the row of `add` for each row of x
    gelu: bool = False


class Classes(NamedTuple):
    """The result of `Backend.select_classes`. Each is (rows,)."""

    indices: Tensor  # int16
    confidence: Tensor | None  # float32: the highest probability


class ScanWeights(NamedTuple):
    """The parameters of a selective scan of H channels, with a time step projection of rank R.

    The first axis of each tensor is the scan direction: forward, then backward.
    """

    taps: Tensor  # (2, 4, 2H): depthwise convolution of u and z, at offsets -1 to +2
    select: Tensor  # (2, R + 2, H): projection of u to the low-rank time step, B and C
    step: Tensor  # (2, R, H): projection of the low-rank time step to dt, before softplus
    step_bias: Tensor  # (2, H)
    rate: Tensor  # (2, H): Mamba's A, which is negative
    skip: Tensor  # (2, H): Mamba's D
