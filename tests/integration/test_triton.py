"""The values and gradients of the Triton backend, compared with the reference on a GPU or in the emulator."""

import itertools
import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import torch
from torch.nn import functional as F

from meepo.inference.parity import TOLERANCES, compute_relative_error, create_sample_batch, measure_errors
from meepo.inference.pipeline_selection import select_pipeline
from meepo.kernels.queues import get_device_queue
from meepo.kernels.reference import ReferenceBackend, solve_recurrence
from meepo.kernels.types import Curve, Dense, Norm, PackedSurface, PoolingCells, ScanWeights
from meepo.network.config import NetworkConfig
from meepo.network.unet import Meepo
from meepo.preprocessing.input_spec import HeightFeature, InputSpec
from meepo.utils.threads import get_core_count
from tests.support.helpers import make_bounds, make_packed_voxels, make_random_order, make_scan_weights
from tests.support.predictors import create_small_predictor

pytestmark = pytest.mark.triton
pytest.importorskip("triton")

from meepo.kernels.triton import TritonBackend, chunks  # noqa: E402
from tests.support.triton_ir import enable_emulation  # noqa: E402

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
KERNEL_TOLERANCES = {"float32": 2e-5, "float16": 4e-3}
MAX_SHARED_MEMORY_KIB = {75: 64, 80: 163, 90: 227, 120: 99}  # per thread block, by compute capability
parametrize_dtypes = pytest.mark.parametrize("dtype", TritonBackend.dtypes)


@pytest.fixture(autouse=True)
def nan_filled_buffers():
    """Fill new buffers with NaN, or with the maximum integer, to expose reads of uninitialized memory."""
    torch.use_deterministic_algorithms(True, warn_only=True)
    yield
    torch.use_deterministic_algorithms(False)


@pytest.fixture(autouse=True)
def gpu_or_emulator(monkeypatch):
    if DEVICE == "cpu":
        enable_emulation(monkeypatch)


def assert_matches_reference(dtype, apply_operation, x, *other_inputs):
    """Compare `apply_operation(kernels, x, *other_inputs)` with and without gradients.

    Both backends receive `x` rounded to `dtype`.
    """
    inputs = [tensor.to(DEVICE).requires_grad_() for tensor in (x.to(getattr(torch, dtype)), *other_inputs)]
    expected = apply_operation(ReferenceBackend(), inputs[0].float(), *inputs[1:])
    actual = apply_operation(TritonBackend(dtype), *inputs)
    with torch.inference_mode():
        inference_output = apply_operation(TritonBackend(dtype), *inputs)
    grad = torch.randn_like(expected)
    gradients = (
        torch.autograd.grad(out, inputs, grad.to(out.dtype), materialize_grads=True) for out in (actual, expected)
    )
    pairs = (actual, expected), (inference_output, expected), *zip(*gradients, strict=True)
    errors = [compute_relative_error(*pair) for pair in pairs]
    assert inference_output.dtype == inputs[0].dtype
    assert all(error <= KERNEL_TOLERANCES[dtype] for error in errors), errors


@torch.inference_mode()
def assert_inference_matches_reference(apply_operation, x, *other_inputs):
    x, *other_inputs = (tensor.to(DEVICE) for tensor in (x.half(), *other_inputs))
    expected = apply_operation(ReferenceBackend(), x.float(), *other_inputs)
    actual = apply_operation(TritonBackend(), x, *other_inputs)
    assert compute_relative_error(actual, expected) <= KERNEL_TOLERANCES["float16"]


@pytest.mark.parametrize(("curve", "depth"), list(itertools.product(Curve, [12, 16])))
def test_curve_codes(curve, depth):
    coords = torch.randint(2**depth, (700, 3), device=DEVICE)
    expected = ReferenceBackend().compute_curve_codes(coords, curve, depth)
    assert TritonBackend().compute_curve_codes(coords, curve, depth).equal(expected)


@pytest.mark.parametrize(
    ("sizes", "kernel_size"), [([1], 3), ([2, 1, 3], 3), ([512], 3), ([31, 600], 3), ([200, 57], 5)]
)
def test_neighbours(sizes, kernel_size):
    """Half of each cloud is at the upper end of every axis, so a wrapped-around code would find false neighbours."""
    coords, cloud_ids = (tensor.to(DEVICE) for tensor in make_packed_voxels(sizes, 16))
    coords = torch.where(coords < 8, coords, coords + 2**16 - 16)
    expected = ReferenceBackend().find_neighbours(coords, cloud_ids, kernel_size)
    assert TritonBackend().find_neighbours(coords, cloud_ids, kernel_size).equal(expected)


@parametrize_dtypes
@pytest.mark.parametrize(
    ("row_count", "in_width", "out_width"), [(1, 14, 64), (65, 64, 6), (70, 96, 160), (1100, 32, 20)]
)
def test_plain_linear(dtype, row_count, in_width, out_width):
    inputs = torch.randn(row_count, in_width), torch.randn(in_width, out_width), torch.randn(out_width)
    assert_matches_reference(dtype, lambda kernels, x, *weights: kernels.linear(x, Dense(*weights)), *inputs)


@parametrize_dtypes
@pytest.mark.parametrize(
    ("rms", "is_gathered", "gelu"), [(True, False, False), (False, True, True), (False, False, True)]
)
def test_fused_linear(dtype, rms, is_gathered, gelu):
    rows = torch.randint(70, (70,), device=DEVICE) if is_gathered else None

    def apply_operation(kernels, x, weight, add, gain, shift=None):
        return kernels.linear(x, Dense(weight, None, Norm(gain, shift), add.to(x.dtype), rows, gelu))

    norm = torch.randn(1 if rms else 2, 96).unbind()
    assert_matches_reference(
        dtype, apply_operation, 3 * torch.randn(70, 96) + 10, torch.randn(96, 64) / 8, torch.randn(70, 64), *norm
    )


@parametrize_dtypes
@pytest.mark.parametrize(("row_count", "width", "is_gathered"), [(1, 32, False), (97, 96, True), (9, 512, False)])
def test_activate(dtype, row_count, width, is_gathered):
    rows = torch.randint(row_count, (row_count,), device=DEVICE) if is_gathered else None

    def apply_operation(kernels, x, add, gain, shift):
        return kernels.activate(x, Norm(gain, shift), add=add, rows=rows)

    assert_matches_reference(
        dtype, apply_operation, *torch.randn(2, row_count, width), 4 * torch.randn(width), torch.randn(width)
    )


@pytest.mark.parametrize(
    ("dtype", "sizes", "kernel_size", "in_width"),
    [("float32", [1], 3, 32), ("float32", [2, 70], 3, 64), ("float16", [65, 1], 3, 96), ("float16", [40], 5, 6)],
)
def test_conv(dtype, sizes, kernel_size, in_width):
    neighbours = ReferenceBackend().find_neighbours(*make_packed_voxels(sizes, 6), kernel_size).to(DEVICE)
    inputs = torch.randn(sum(sizes), in_width), torch.randn(kernel_size**3, in_width, 32), torch.randn(32)
    assert_matches_reference(dtype, lambda kernels, *inputs: kernels.conv(*inputs, neighbours), *inputs)


def test_conv_never_reads_the_weights_of_an_empty_offset():
    coords, cloud_ids = make_packed_voxels([100], 12)
    planar_coords = (coords * torch.tensor([1, 1, 0])).unique(dim=0)
    neighbours = ReferenceBackend().find_neighbours(planar_coords, cloud_ids[: len(planar_coords)], 3).to(DEVICE)
    x, weight = torch.randn(len(planar_coords), 32, device=DEVICE), torch.randn(27, 32, 32, device=DEVICE)
    expected = ReferenceBackend().conv(x, weight, None, neighbours)
    weight[0::3] = weight[2::3] = torch.nan
    actual = TritonBackend("float32").conv(x, weight, None, neighbours)
    assert compute_relative_error(actual, expected) <= KERNEL_TOLERANCES["float32"]


@parametrize_dtypes
@pytest.mark.parametrize("cell_count", [1, 70])
def test_pool_with_ties(dtype, cell_count):
    cell_sizes = torch.randint(1, 9, (cell_count,))
    cell_of_row = torch.arange(cell_count).repeat_interleave(cell_sizes).to(DEVICE)
    cells = PoolingCells(cell_of_row, make_bounds(cell_sizes.tolist(), DEVICE))
    x = torch.randn(len(cell_of_row), 96).round(decimals=1)
    assert_matches_reference(dtype, lambda kernels, x: kernels.pool(x, cells), x)


@pytest.mark.parametrize(
    ("dtype", "sizes", "hidden_size", "rank", "restart"),
    [
        *(("float32", [1, 16, 2, 31, 15, 131], 16, 2, restart) for restart in (False, True)),
        ("float32", [35], 32, 15, False),
        ("float16", [129, 3], 16, 32, False),
    ],
)
def test_scan(dtype, sizes, hidden_size, rank, restart):
    order, weights = make_random_order(sizes, DEVICE), make_scan_weights(hidden_size, rank)
    weights = weights._replace(rate=weights.rate * torch.logspace(-3, 2, hidden_size))  # slow to instant decay

    def apply_operation(kernels, x, *weights):
        return kernels.scan(x, ScanWeights(*weights), order, restart)

    assert_matches_reference(dtype, apply_operation, torch.randn(sum(sizes), 2 * hidden_size), *weights)


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("restart", [False, True])
def test_states_are_carried_through_a_long_cloud(reverse, restart):
    chunk_count, first_chunk = 2 * chunks.CARRY_CHUNKS.value + 3, 3  # after a two-chunk cloud and an empty chunk
    shape = first_chunk + chunk_count, 2, 3, 16
    decays, drives = 1 - torch.rand(shape) / 50, torch.randn(shape)
    bounds = make_bounds([20, chunk_count * chunks.CHUNK_SIZE.value - 9], DEVICE)
    actual = chunks.carry_states(
        *(tensor.flatten(1, 2).to(DEVICE) for tensor in (decays, drives)), bounds, reverse=reverse, restart=restart
    ).cpu()
    for direction, lanes in itertools.product(range(2), ([0], [1], [2]) if restart else ([0], [1, 2])):
        sequences = [
            tensor[first_chunk:, direction, lanes].transpose(0, 1).flatten(0, 1)
            for tensor in (decays, drives, actual.view_as(drives))
        ]
        decay, drive, entry_states = (tensor.flip(0) if direction != reverse else tensor for tensor in sequences)
        expected = F.pad(solve_recurrence(decay, drive)[:-1], (0, 0, 1, 0))
        assert compute_relative_error(entry_states, expected) <= KERNEL_TOLERANCES["float32"]


@pytest.mark.parametrize(("in_width", "hidden_width", "out_width"), [(96, 288, 96), (15, 32, 12)])
def test_fused_mlp(in_width, hidden_width, out_width):
    """The first shape is that of a block's MLP, and the second that of the point head."""
    rows = torch.randint(9, (70,), device=DEVICE)

    def apply_operation(kernels, x, first, second, bias, add, gain, shift):
        if in_width == out_width:
            layers = Dense(first, add[0], Norm(gain, shift), gelu=True), Dense(second, bias, add=x)
        else:
            layers = Dense(first, add=add.to(x.dtype), rows=rows, gelu=True), Dense(second, bias)
        return kernels.linear(x, *layers)

    weights = torch.randn(in_width, hidden_width) / 8, torch.randn(hidden_width, out_width) / 8, torch.randn(out_width)
    inputs = torch.randn(70, in_width) + 2, *weights, torch.randn(9, hidden_width), *torch.randn(2, in_width)
    assert_inference_matches_reference(apply_operation, *inputs)


@pytest.mark.parametrize("operation", ["conv", "pool", "unpool"])
def test_fused_activation(operation):
    neighbours = ReferenceBackend().find_neighbours(*make_packed_voxels([69, 1], 6), 3).to(DEVICE)
    cell_sizes = [1, 8, 3, 2] * 5
    cell_of_row = torch.arange(20).repeat_interleave(torch.tensor(cell_sizes)).to(DEVICE)

    def apply_operation(kernels, x, weight, bias, *norm):
        if operation == "conv":
            return kernels.activated_conv(x, weight, bias, neighbours, Norm(*norm), x)
        if operation == "unpool":
            return kernels.activated_linear(x, Dense(weight[0], bias), Norm(*norm), x, cell_of_row)
        cells = PoolingCells(cell_of_row, make_bounds(cell_sizes, DEVICE))
        return kernels.pooled_linear(x, Dense(weight[0], bias), cells, Norm(*norm))

    assert_inference_matches_reference(
        apply_operation, torch.randn(70, 96), torch.randn(27, 96, 96), *torch.randn(3, 96)
    )


def test_planes_and_heights():
    lowest_points = torch.rand(3, 2, 9, 9, device=DEVICE) - 0.5
    lowest_points[2] = (20 + 4 * lowest_points[2]).where(torch.rand(2, 9, 9, device=DEVICE) < 0.6, torch.inf)
    planes = ReferenceBackend().fit_planes(lowest_points, 0.7)
    torch.testing.assert_close(TritonBackend().fit_planes(lowest_points, 0.7), planes, rtol=0, atol=1e-3)

    points = (0.7 * torch.randint(-10, 30, (300, 3), device=DEVICE)) / 2  # on and between the cells' edges
    arguments = points, torch.randint(3, (300,), device=DEVICE), PackedSurface(planes, 0.7, -2, 0.3)
    torch.testing.assert_close(
        TritonBackend().compute_heights(*arguments), ReferenceBackend().compute_heights(*arguments)
    )


def test_padded_levels_give_the_same_output_and_stay_in_bounds_if_too_small():
    config = NetworkConfig(6, 6, (0, 0, 1), (32, 32, 32), (0, 0), (32, 32), stem_kernel_size=3)
    network, batch = Meepo(config, TritonBackend()).to(DEVICE).eval(), create_sample_batch(config, [45, 9], DEVICE)
    coords, features = (F.pad(tensor, (0, 0, 0, 6)) for tensor in (batch.coords, batch.voxel_features))
    cloud_ids = torch.tensor([0] * 45 + [1] * 9 + [3] * 6, device=DEVICE)  # cloud 2 is empty
    with torch.inference_mode():
        expected = network(batch.voxel_features, network.build_levels(batch.coords, [45, 9]))
        actual = network(features, network.build_padded_levels(coords, cloud_ids, 4, [60, 70, 40]))
        network(features, network.build_padded_levels(coords, cloud_ids, 4, [60, 5, 1]))
    assert actual[:54].equal(expected)


def test_the_device_pipeline_passes_its_start_up_check(monkeypatch):
    monkeypatch.setattr("meepo.inference.padding.MIN_POINT_CAPACITY", 128)
    monkeypatch.setattr("meepo.inference.pipeline_selection.SAMPLE_POINT_COUNTS", (60, 30))
    inputs = InputSpec(1.0, 8, 1, heights=(HeightFeature("plane", 2.0, 0.3),))
    predictor = create_small_predictor(inputs, TritonBackend(), DEVICE)
    queue = get_device_queue(predictor.device)
    pipeline, fallback_reason = select_pipeline(predictor.network, inputs, queue, predictor.predict_voxels)
    assert (fallback_reason, pipeline.uses_graphs) == (None, DEVICE == "cuda")


def test_small_network_forward_and_backward():
    config = NetworkConfig(
        14, 6, (0, 1), (32, 32), (0,), (32,), stem_kernel_size=3, drop_path_rate=0.0, point_feature_count=5
    )
    errors = measure_errors(TritonBackend(), config, [45, 9], DEVICE)
    assert errors.keys() == {"forward", "backward", "packed"}
    assert all(error <= TOLERANCES["float16"] for error in errors.values()), errors


@pytest.fixture(scope="module")
def compiler_runs():
    """The completed `compile_kernels.py` process for each compute capability."""

    def run_compiler(capability):
        command = [sys.executable, "-m", "tests.support.compile_kernels", str(capability)]
        return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)

    with ThreadPoolExecutor(get_core_count()) as pool:
        return dict(zip(MAX_SHARED_MEMORY_KIB, pool.map(run_compiler, MAX_SHARED_MEMORY_KIB), strict=True))


@pytest.mark.parametrize("capability", MAX_SHARED_MEMORY_KIB)
def test_every_kernel_compiles_once_and_within_shared_memory(compiler_runs, capability):
    assert compiler_runs[capability].returncode == 0, compiler_runs[capability].stderr
    report = json.loads(compiler_runs[capability].stdout)
    defined_kernels = {
        f"{TritonBackend.__module__}.{path.stem}.{name}"
        for path in Path(chunks.__file__).parent.glob("*.py")
        for name in re.findall(r"@jit_kernel\ndef (\w+)", path.read_text())
    }
    if capability < 80:  # the fused layers need tensor cores
        defined_kernels = {name for name in defined_kernels if ".fused." not in name}
    assert {row["kernel"] for row in report["compiled"]} == defined_kernels
    assert [row for row in report["compiled"] if row["shared_bytes"] > MAX_SHARED_MEMORY_KIB[capability] << 10] == []
    assert report["compiled_again"] == []
