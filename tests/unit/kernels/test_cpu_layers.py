"""The cpu backend's linear layers, activation, convolution and pooling, compared with the reference."""

import itertools

import pytest
import torch
from torch.testing import assert_close

from meepo.kernels.cpu import CpuBackend
from meepo.kernels.reference import ReferenceBackend
from meepo.kernels.types import Dense, Norm, PoolingCells
from tests.support.cpu_kernels import CLOUD_SIZES, assert_matches_reference, fill_buffers_with_nan
from tests.support.helpers import make_bounds, make_packed_voxels


@pytest.mark.parametrize("row_count", [1, 5, 97, 3001])
@pytest.mark.parametrize(("in_channels", "out_channels"), [(14, 64), (64, 6), (96, 288)])
def test_linear(row_count, in_channels, out_channels):
    inputs = torch.randn(row_count, in_channels), torch.randn(in_channels, out_channels), torch.randn(out_channels)
    assert_matches_reference(lambda kernels, x, weight, bias: kernels.linear(x, Dense(weight, bias)), *inputs)


@pytest.mark.parametrize(("is_rms_norm", "has_rows", "gelu"), list(itertools.product([False, True], repeat=3)))
def test_linear_with_norm_and_residual(is_rms_norm, has_rows, gelu):
    rows = torch.randint(2000, (2000,)) if has_rows else None

    def apply_layer(kernels, x, weight, residual, gain, shift=None):
        return kernels.linear(x, Dense(weight, None, Norm(gain, shift), residual, rows, gelu))

    norm = torch.randn(1 if is_rms_norm else 2, 64).unbind()
    inputs = 3 * torch.randn(2000, 64) + 1, torch.randn(64, 96) / 8, torch.randn(2000, 96)
    assert_matches_reference(apply_layer, *inputs, *norm)


@pytest.mark.parametrize("row_count", [1, 1000])
def test_linear_with_two_layers(row_count):
    def apply_mlp(kernels, x, hidden_weight, output_weight, bias):
        return kernels.linear(x, Dense(hidden_weight, gelu=True), Dense(output_weight, bias))

    inputs = torch.randn(row_count, 14), torch.randn(14, 64), torch.randn(64, 6), torch.randn(6)
    assert_matches_reference(apply_mlp, *inputs)


@fill_buffers_with_nan()
def test_modifying_a_frozen_weight_invalidates_its_cached_conversion():
    x, weight = torch.randn(5, 32), torch.randn(32, 32)
    with torch.no_grad():
        original = CpuBackend().linear(x, Dense(weight))
        assert_close(CpuBackend().linear(x, Dense(weight.mul_(2))), 2 * original)


@pytest.mark.parametrize("row_count", [1, 97, 9001])
@pytest.mark.parametrize("has_rows", [False, True])
def test_activate(row_count, has_rows):
    rows = torch.randint(row_count, (row_count,)) if has_rows else None

    def apply_activation(kernels, x, residual, gain, shift):
        return kernels.activate(x, Norm(gain, shift), add=residual, rows=rows)

    inputs = torch.randn(row_count, 32), torch.randn(row_count, 32), 4 * torch.randn(32), torch.randn(32)
    assert_matches_reference(apply_activation, *inputs)


@pytest.mark.parametrize("row_count", [1, 98, 9001])
def test_activated_linear(row_count):
    rows = torch.randint(row_count, (row_count,))

    def apply_layer(kernels, x, weight, residual, bias, *norm):
        return kernels.activated_linear(x, Dense(weight, bias), Norm(*norm), residual, rows)

    inputs = torch.randn(row_count, 64), torch.randn(64, 96), torch.randn(row_count, 96)
    assert_matches_reference(apply_layer, *inputs, *torch.randn(3, 96))


@pytest.mark.parametrize("sizes", CLOUD_SIZES)
@pytest.mark.parametrize(("kernel_size", "in_channels"), [(3, 64), (5, 6)])
def test_conv(sizes, kernel_size, in_channels):
    coords, cloud_ids = make_packed_voxels(sizes, 24 if sum(sizes) > 1000 else 11)
    neighbours = ReferenceBackend().find_neighbours(coords, cloud_ids, kernel_size)
    inputs = torch.randn(sum(sizes), in_channels), torch.randn(kernel_size**3, in_channels, 32), torch.randn(32)
    assert_matches_reference(lambda kernels, *inputs: kernels.conv(*inputs, neighbours), *inputs)

    def apply_activated_conv(kernels, x, weight, bias, residual, *norm):
        return kernels.activated_conv(x, weight, bias, neighbours, Norm(*norm), residual)

    assert_matches_reference(apply_activated_conv, *inputs, torch.randn(sum(sizes), 32), *torch.randn(2, 32))


@pytest.mark.parametrize("cell_count", [1, 10_000])
def test_pool_with_ties(cell_count):
    sizes = torch.randint(1, 9, (cell_count,))
    cells = PoolingCells(torch.arange(cell_count).repeat_interleave(sizes), make_bounds(sizes.tolist()))
    row_count = len(cells.cell_of_row)
    assert_matches_reference(lambda kernels, x: kernels.pool(x, cells), torch.randn(row_count, 32).round(decimals=1))

    def apply_pooled_layer(kernels, x, weight, *norm):
        return kernels.pooled_linear(x, Dense(weight), cells, Norm(*norm))

    # Integer inputs make the ties exact.
    inputs = (torch.randint(-3, 4, shape).float() for shape in ((row_count, 32), (32, 64)))
    assert_matches_reference(apply_pooled_layer, *inputs, *torch.randn(2, 64))
