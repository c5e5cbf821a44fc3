"""The `spconv` backend: spconv and mamba-ssm, as in the paper. It is a baseline and an independent test oracle.

On a GPU, `spconv-triton` replaces spconv if that is not installed, since spconv has no build for Python 3.14.
On a CPU, the backend uses spconv's CPU build and mamba-ssm's PyTorch scan. It is then slow and has no backward pass.
"""

import importlib.util
import math
import runpy
import sys
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import torch
from torch import Tensor
from torch.nn import functional as F

from meepo.errors import InvalidOptionError, MissingExtraError
from meepo.kernels.host import limit_torch_to_one_thread
from meepo.kernels.reference import ReferenceBackend, apply_along_curve
from meepo.kernels.types import CurveOrder, Dense, Norm, ScanWeights
from meepo.kernels.weight_cache import TensorCache, cache_weight_conversion, cast_weight
from meepo.utils.optional_dependencies import import_optional_dependency

DENSE_PARAMETER_FIELDS = "weight", "bias", "norm"
MAX_CPU_GRID_CELLS = (1 << 31) - 1  # above this, the cell indices of spconv's CPU build collide


class SparseGrid(NamedTuple):
    """The arguments of `SparseConvTensor` that all convolutions of one level share."""

    spatial_shape: list[int]
    cloud_count: int
    index_pairs: dict[str, Any]  # filled by the first convolution


class SpconvBackend(ReferenceBackend):
    name = "spconv"
    dtypes: tuple[str, ...] = ("float16", "float32")
    accepts_padding = False
    is_gpu = True

    def __init__(self, dtype: str = "float16") -> None:
        super().__init__(dtype)
        self._precision: torch.dtype = getattr(torch, dtype)
        use_triton = (
            self.is_gpu and importlib.util.find_spec("spconv_triton") and not importlib.util.find_spec("spconv")
        )
        self._spconv = import_optional_dependency("spconv_triton.pytorch" if use_triton else "spconv.pytorch", "spconv")
        if self.is_gpu:
            self._selective_scan = import_optional_dependency("mamba_ssm", "spconv").selective_scan_fn
        else:
            self._selective_scan = load_selective_scan_ref()
        self._layers: dict[torch.Size, Any] = {}  # keyed by filter shape
        self._grids = TensorCache[SparseGrid]()  # keyed by the result of `find_neighbours`

    def find_neighbours(self, coords: Tensor, cloud_ids: Tensor, kernel_size: int) -> Tensor:
        """Return (cloud, x, y, z) for each voxel. spconv finds the neighbours in a level's first convolution."""
        coords = coords - coords.amin(0)
        indices = torch.column_stack([cloud_ids, coords]).int()
        spatial_shape, cloud_count = (coords.amax(0) + kernel_size).tolist(), int(cloud_ids[-1]) + 1
        if not self.is_gpu and (cell_count := cloud_count * math.prod(spatial_shape)) > MAX_CPU_GRID_CELLS:
            raise InvalidOptionError(
                f"The bounding box is too large for spconv's CPU build: it has {cell_count:,} voxel cells, and the "
                f"limit is {MAX_CPU_GRID_CELLS:,}. Use kernels='cpu'."
            )
        self._grids[indices] = SparseGrid(spatial_shape, cloud_count, {})
        return indices

    def linear(self, x: Tensor, *layers: Dense) -> Tensor:
        cast_layers = (
            layer._replace(**{name: self._cast_parameter(getattr(layer, name)) for name in DENSE_PARAMETER_FIELDS})
            for layer in layers
        )
        return super().linear(x.to(self._precision), *cast_layers)

    def activate(self, x: Tensor, norm: Norm, *, add: Tensor | None = None, rows: Tensor | None = None) -> Tensor:
        return super().activate(x, self._cast_parameter(norm), add=add, rows=rows)

    def conv(self, x: Tensor, weight: Tensor, bias: Tensor | None, neighbours: Tensor) -> Tensor:
        filters, grid = _convert_filters(weight, self._precision), self._grids[neighbours]
        if (layer := self._layers.get(filters.shape)) is None:
            out_channels, kernel_size, _, _, in_channels = filters.shape
            with torch.device("meta"):  # the layer receives `filters` in each call, so it allocates no weights
                layer = self._spconv.SubMConv3d(in_channels, out_channels, kernel_size, bias=False, indice_key="level")
            self._layers[filters.shape] = layer
        indices = neighbours.detach()  # `index_pairs` references this tensor, and must not keep its cache key alive
        sparse = self._spconv.SparseConvTensor(
            x.to(filters.dtype), indices, grid.spatial_shape, grid.cloud_count, indice_dict=grid.index_pairs
        )
        out = layer._conv_forward(torch.is_grad_enabled(), sparse, filters, None)
        grid.index_pairs.update(out.indice_dict)
        return out.features if bias is None else out.features + self._cast_parameter(bias)

    def scan(self, x: Tensor, weights: ScanWeights, order: CurveOrder, restart: bool = False) -> Tensor:
        """Scan each cloud separately, because mamba-ssm's scan does not support sequence boundaries."""

        def scan_cloud(cloud: Tensor) -> Tensor:
            forward, backward = (self._scan_direction(cloud.T, weights, direction, restart) for direction in range(2))
            return (forward + backward).T

        return apply_along_curve(order, scan_cloud, x)

    def _scan_direction(self, x: Tensor, weights: ScanWeights, direction: int, restart: bool) -> Tensor:
        """Return one direction's contribution, channels first. Its two scans run as a batch of two sequences."""
        taps, select, step = (self._cast_parameter(weight)[direction] for weight in weights[:3])
        step_bias, rate, skip = (weight[direction] for weight in weights[3:])
        u, z = F.silu(F.conv1d(F.pad(x, (1, 2)), taps.T[:, None], groups=len(x))).chunk(2)
        low_rank, b, c = (select @ u).split([len(step), 1, 1])
        delta, length = step.T @ low_rank, x.shape[1]
        if restart:  # append a position that resets the state: its decay and its drive are zero
            u, b, c = (F.pad(tensor, (0, 1)) for tensor in (u, b, c))
            delta = F.pad(delta, (0, 1), value=torch.finfo(torch.float16).max)
        positions = torch.arange(u.shape[1], device=x.device)
        strided = torch.cat([positions[0:length:2], positions[length:], positions[1:length:2]])
        traversals = torch.stack([positions, strided])
        traversals = traversals.flip(1) if direction else traversals
        u, delta, b, c = (tensor[:, traversals].transpose(0, 1).contiguous() for tensor in (u, delta, b, c))
        y = self._selective_scan(u, delta, rate[:, None].contiguous(), b, c, skip / 2, None, step_bias, True)
        return torch.cat([torch.empty_like(y).scatter(2, traversals[:, None].expand_as(y), y).sum(0)[:, :length], z])

    def _cast_parameter(self, parameter: Any) -> Any:
        """Cast a tensor or a `Norm` to this backend's precision. None is returned unchanged."""
        if isinstance(parameter, Norm):
            return Norm(*map(self._cast_parameter, parameter))
        return parameter if parameter is None else cast_weight(parameter, self._precision)


class SpconvCpuBackend(SpconvBackend):
    dtypes = ("float32",)
    is_gpu = False

    def __init__(self, dtype: str = "float32") -> None:
        if not importlib.util.find_spec("spconv"):
            raise MissingExtraError(
                "On a CPU, kernels='spconv' needs the spconv package, which has no build for Python 3.14 or later. "
                "Run `make spconv` in a clone, and use .venv-spconv/bin/meepo."
            )
        super().__init__(dtype)

    def configure_runtime(self) -> AbstractContextManager[None]:
        """Use one thread, because spconv's CPU build computes some sums incorrectly with more."""
        return limit_torch_to_one_thread()


@cache_weight_conversion
def _convert_filters(weight: Tensor, dtype: torch.dtype) -> Tensor:
    """Convert (offsets, in, out) to spconv's layout, (out, size, size, size, in)."""
    return weight.unflatten(0, (round(len(weight) ** (1 / 3)),) * 3).movedim(4, 0).to(dtype).contiguous()


@cache
def load_selective_scan_ref() -> Any:
    """Return mamba-ssm's PyTorch scan. Importing the package requires CUDA, so only the scan's file is executed."""
    spec = importlib.util.find_spec("mamba_ssm") or import_optional_dependency("mamba_ssm", "spconv")
    path = Path(str(spec.origin)).parent / "ops/selective_scan_interface.py"
    unused_modules = ["mamba_ssm.utils.torch", "mamba_ssm.ops.triton.layer_norm", "selective_scan_cuda"]
    with mock.patch.dict(sys.modules, dict.fromkeys(unused_modules, mock.MagicMock())):
        return runpy.run_path(str(path))["selective_scan_ref"]
