"""The operations that the network requires of a backend."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext

from torch import Tensor

from meepo.kernels.types import (
    CURVE_BITS,
    NO_GROUP,
    Classes,
    ClassGroup,
    Curve,
    CurveOrder,
    Dense,
    Norm,
    PackedSurface,
    PoolingCells,
    ScanWeights,
)


class Backend(ABC):
    """The kernels for one device type and precision.

    A batch is packed: each voxel is a row, the rows of each cloud are consecutive, and no operation mixes two clouds.
    `ReferenceBackend` implements every operation in plain PyTorch. The other backends subclass it, and override the
    operations that they accelerate.

    Args:
        dtype: The precision of matrix multiplications, one of `dtypes`.
    """

    name: str  # the value of the `kernels` option that selects this backend
    dtypes: tuple[str, ...] = ("float32",)  # the supported precisions, fastest first
    accepts_padding = False  # whether a batch may have empty clouds, and a last cloud of voxels with equal coordinates
    supports_graphs = False  # whether no operation but `scan_variant` and `attention` synchronizes with the host

    def __init__(self, dtype: str = "float32") -> None:
        self.dtype = dtype

    @property
    def description(self) -> str:
        """The name in messages, which distinguishes a backend from its fallback."""
        return self.name

    def create_fallback(self) -> "Backend | None":
        """Return a simpler variant of this backend, to try if this one fails its comparison with the reference."""
        return None

    def configure_runtime(self) -> AbstractContextManager[None]:
        """Return a context manager that applies this backend's process settings while the network runs."""
        return nullcontext()

    # Index operations

    @abstractmethod
    def compute_curve_codes(self, coords: Tensor, curve: Curve, depth: int = CURVE_BITS) -> Tensor:
        """Return each voxel's index along a space-filling curve, as (voxels,) int64.

        Args:
            coords: (voxels, 3) integer coordinates in `range(2 ** depth)`.
            curve: The space-filling curve.
            depth: The number of bits per axis.
        """

    @abstractmethod
    def argsort(self, codes: Tensor) -> Tensor:
        """Return the permutation that sorts `codes`, which is (voxels,) int64 and may be overwritten."""

    @abstractmethod
    def find_neighbours(self, coords: Tensor, cloud_ids: Tensor, kernel_size: int) -> Tensor:
        """Return the neighbour map for `conv`: (kernel_size ** 3, voxels) int32.

        It holds the row of the voxel at each offset (z varies fastest), or -1 where there is none. A backend whose
        `conv` searches for neighbours itself may return another representation.

        Args:
            coords: (voxels, 3) int64 coordinates, sorted by cloud and then in Z order.
            cloud_ids: (voxels,) index of each row's cloud.
            kernel_size: The side of the convolution kernel in voxels, an odd number.
        """

    @abstractmethod
    def select_classes(
        self, logits: Tensor, min_confidences: Tensor, confidence: bool, group: ClassGroup = NO_GROUP
    ) -> Classes:
        """Return each row's most probable class, or the index `classes` if that class is not probable enough.

        Args:
            logits: (rows, classes).
            min_confidences: (classes,) float32: the probability that each class must exceed.
            confidence: Whether to return the probabilities too.
            group: Classes that compete with their total probability. If they win, the most probable one is selected,
                and its probability is that total.
        """

    # Preprocessing of a packed batch. The `cpu` backend's callers use the equivalent Numba code in `preprocessing`.

    @abstractmethod
    def fit_planes(self, lowest_points: Tensor, cell_size: float) -> Tensor:
        """Return `PackedSurface.planes`, fitted under the lowest points of 3x3 cells. An empty cell gets zeros.

        Args:
            lowest_points: (3, tiles, side, side): x and y from the cell's centre, in cells; and z, or infinity.
            cell_size: The side of a cell, in the unit of z.
        """

    @abstractmethod
    def compute_heights(self, points: Tensor, tile_ids: Tensor, surface: PackedSurface) -> Tensor:
        """Return `2h / (|h| + surface.scale)` for the height h of each of `points`, (points, 3), above `surface`.

        The result is undefined for a point whose tile or position the surface does not cover.
        """

    @abstractmethod
    def compute_voxel_features(
        self, features: Tensor, voxel_of_point: Tensor, is_counted: Tensor, voxel_count: int
    ) -> Tensor:
        """Return each voxel's mean of `features`, then its shape features, as (voxel_count, channels + 10).

        Args:
            features: (points, channels), starting with each point's offset within its voxel.
            voxel_of_point: (points,) indices below `voxel_count`.
            is_counted: (points,) bool: the points to include.
            voxel_count: The number of voxels. One without points gets finite values.
        """

    # Differentiable operations

    @abstractmethod
    def linear(self, x: Tensor, *layers: Dense) -> Tensor:
        """Apply one or two `layers` in sequence to `x`: (voxels, in_channels) to (voxels, out_channels)."""

    @abstractmethod
    def activate(self, x: Tensor, norm: Norm, *, add: Tensor | None = None, rows: Tensor | None = None) -> Tensor:
        """Return `gelu(norm(x)) + add[rows]`.

        Args:
            x: (voxels, channels).
            norm: The normalization's parameters.
            add: The residual, or None for no residual.
            rows: (voxels,) row of `add` for each row of `x`, or None if `add` has the shape of `x`.
        """

    @abstractmethod
    def conv(self, x: Tensor, weight: Tensor, bias: Tensor | None, neighbours: Tensor) -> Tensor:
        """Return the submanifold sparse convolution of `x`, as (voxels, out_channels).

        Args:
            x: (voxels, in_channels).
            weight: (offsets, in_channels, out_channels).
            bias: (out_channels,), or None.
            neighbours: The result of `find_neighbours`.
        """

    @abstractmethod
    def pool(self, x: Tensor, cells: PoolingCells) -> Tensor:
        """Return the maximum of `x` over each of `cells`: (voxels, channels) to (cells, channels)."""

    @abstractmethod
    def scan_variant(
        self, x: Tensor, weights: ScanWeights, order: CurveOrder, *, causal: bool, stride: int, restart: bool
    ) -> Tensor:
        """Return the selective scan of each cloud, summed over directions: the streams y and z, concatenated.

        Args:
            x: (voxels, 2 * hidden): the streams u and z, concatenated.
            weights: One parameter set for each scan direction.
            order: The order in which the scan visits the rows.
            causal: Whether the depthwise convolution reads only the current and earlier positions.
            stride: If above 1, add a second scan that visits the positions 0, stride, ..., then 1, stride + 1, ...
            restart: Whether each of these sequences starts from a state of zero. Otherwise it continues the previous
                one, as in the paper, and an added voxel changes the output at the ends of the curve too.
        """

    def scan(self, x: Tensor, weights: ScanWeights, order: CurveOrder, restart: bool = False) -> Tensor:
        """Return the `scan_variant` that the paper uses: bidirectional, with `causal=False` and `stride=2`."""
        return self.scan_variant(x, weights, order, causal=False, stride=2, restart=restart)

    @abstractmethod
    def attention(self, x: Tensor, order: CurveOrder, *, heads: int, window: int) -> Tensor:
        """Return windowed multi-head self-attention, as (voxels, channels).

        Args:
            x: (voxels, 3 * channels): queries, keys and values, concatenated.
            order: The order along which each cloud is split into windows of equal length.
            heads: The number of attention heads.
            window: The maximum number of voxels in a window.
        """

    # Compositions of the operations above, with the same arguments. A backend may fuse them.

    def activated_linear(self, x: Tensor, layer: Dense, norm: Norm, add: Tensor | None, rows: Tensor | None) -> Tensor:
        """Apply `linear`, then `activate`."""
        return self.activate(self.linear(x, layer), norm, add=add, rows=rows)

    def activated_conv(
        self, x: Tensor, weight: Tensor, bias: Tensor | None, neighbours: Tensor, norm: Norm, add: Tensor | None
    ) -> Tensor:
        """Apply `conv`, then `activate`."""
        return self.activate(self.conv(x, weight, bias, neighbours), norm, add=add)

    def pooled_linear(self, x: Tensor, layer: Dense, cells: PoolingCells, norm: Norm) -> Tensor:
        """Apply `linear`, `pool`, then `activate`."""
        return self.activate(self.pool(self.linear(x, layer), cells), norm)

    def classify_rows(
        self,
        x: Tensor,
        hidden: Dense,
        logits: Dense,
        min_confidences: Tensor,
        confidence: bool,
        group: ClassGroup = NO_GROUP,
    ) -> Classes:
        """Apply `linear` with the layers `hidden` and `logits`, then `select_classes`."""
        return self.select_classes(self.linear(x, hidden, logits), min_confidences, confidence, group)

    def mamba(
        self, x: Tensor, split: Dense, weights: ScanWeights, order: CurveOrder, merge: Dense, restart: bool = False
    ) -> Tensor:
        """Apply the Mamba mixer: the input projection `split`, `scan`, then the output projection `merge`."""
        return self.linear(self.scan(self.linear(x, split), weights, order, restart), merge)
