"""The cpu backend in bfloat16 and int8, compared with the reference."""

import pytest
import torch
from torch.testing import assert_close

from meepo.kernels.cpu import CpuBackend
from meepo.kernels.reference import ReferenceBackend
from meepo.kernels.types import CurveOrder, Dense, Norm
from tests.support.cpu_kernels import fill_buffers_with_nan
from tests.support.helpers import make_bounds, make_packed_voxels, make_scan_weights

needs_int8 = pytest.mark.skipif("int8" not in CpuBackend.dtypes, reason="needs a processor with int8")


def compute_conv_and_linear(kernels, x, weight, bias):
    torch.manual_seed(0)
    neighbours = ReferenceBackend().find_neighbours(*make_packed_voxels([len(x)]), 3)
    conv = kernels.activated_conv(x, weight, bias, neighbours, Norm(bias, None), None)
    return [conv, kernels.linear(x, Dense(weight[0], bias))] if x.shape[1] >= 64 else [conv]


def compute_relative_error(actual, expected):
    return ((actual - expected).norm() / expected.norm()).item()


@pytest.mark.skipif("bfloat16" not in CpuBackend.dtypes, reason="needs a processor with bfloat16")
@pytest.mark.parametrize("in_channels", [64, 23])
@fill_buffers_with_nan()
@torch.inference_mode()
def test_bfloat16_rounds_only_the_operands(in_channels):
    x, weight, bias = torch.randn(500, in_channels), torch.randn(27, in_channels, 96), torch.randn(96)
    expected = compute_conv_and_linear(ReferenceBackend(), x.bfloat16().float(), weight.bfloat16().float(), bias)
    assert_close(compute_conv_and_linear(CpuBackend("bfloat16"), x, weight, bias), expected, rtol=0, atol=1e-4)


@needs_int8
@pytest.mark.parametrize("in_channels", [25, 32, 160])
@fill_buffers_with_nan()
@torch.inference_mode()
def test_int8_is_within_two_percent(in_channels):
    x, weight, bias = torch.randn(501, in_channels), torch.randn(27, in_channels, 96), torch.randn(96)
    x[7], weight[:, :, 9] = 0, 0
    outputs = (
        compute_conv_and_linear(kernels, x, weight, bias) for kernels in (CpuBackend("int8"), ReferenceBackend())
    )
    for actual, expected in zip(*outputs, strict=True):
        assert 1e-4 < compute_relative_error(actual, expected) < 0.02


@needs_int8
@pytest.mark.parametrize("density", [0.04, 0.1, 0.3, 1])
@pytest.mark.parametrize("sign", [-1, 1])
@torch.inference_mode()
def test_int8_does_not_overflow_if_inputs_are_parallel_to_weights(density, sign):
    x = torch.randn(256, 64) * (torch.rand(256, 64) < density)
    x = torch.cat([x, x.sign(), x.abs(), x.abs().sign()])
    errors = CpuBackend("int8").linear(x, Dense(sign * x.T)) - sign * x @ x.T
    assert (errors.abs() <= 0.05 * torch.outer(x.norm(dim=1), x.norm(dim=1))).all()


@needs_int8
@torch.inference_mode()
def test_an_int8_row_does_not_depend_on_its_position():
    x, layer = torch.randn(200, 96), Dense(torch.randn(96, 64), gelu=True)
    expected = CpuBackend("int8").linear(x, layer)
    for first in (1, 2, 3, 199):
        assert torch.equal(CpuBackend("int8").linear(x[first:], layer), expected[first:])


@needs_int8
@pytest.mark.parametrize("scale", [0.1, 1, 30])
@torch.inference_mode()
def test_the_int8_mixer_is_within_four_percent(scale):
    split, merge = Dense(torch.randn(64, 192) / 8), Dense(torch.randn(192, 64))
    order = CurveOrder(torch.arange(900), make_bounds([900]))
    arguments = scale * torch.randn(900, 64), split, make_scan_weights(96, 4), order, merge, True
    assert compute_relative_error(CpuBackend("int8").mamba(*arguments), ReferenceBackend().mamba(*arguments)) < 0.04
