"""Compile the Triton kernels for a compute capability, without a GPU, and print their shared memory use as JSON.

    python -m tests.support.compile_kernels 90         the widest specialization of every kernel, for sm_90
    python -m tests.support.compile_kernels 90 paper   every specialization of the paper's network (takes minutes)

The kernels are then launched with other cloud sizes, and `compiled_again` lists any recompilations.
"""

import json
import sys

import torch
import triton

from meepo.inference.parity import SMALL_CONFIG, create_sample_batch
from meepo.kernels.reference import ReferenceBackend
from meepo.kernels.triton import TritonBackend, linear
from meepo.kernels.types import Curve, Dense, Norm, PackedSurface
from meepo.network.config import PRESETS
from meepo.network.unet import Meepo
from tests.support.helpers import make_scan_weights
from tests.support.triton_ir import set_compile_target

INITIAL_VOXEL_COUNTS, OTHER_VOXEL_COUNTS = [100], ([1], [16], [16, 32, 80], [1] * 16, [4097, 7])


def launch_widest_kernels(kernels, voxel_counts):
    batch = create_sample_batch(SMALL_CONFIG, voxel_counts, "cpu")
    hierarchy = Meepo(SMALL_CONFIG, ReferenceBackend()).build_levels(batch.coords, voxel_counts)
    level, x = hierarchy.levels[0], torch.empty(sum(voxel_counts), 512, dtype=kernels.precision, requires_grad=True)
    weight = torch.empty(27, 512, 512, requires_grad=True)
    norm, rows = Norm(weight[0, 0], weight[0, 1]), hierarchy.cells[0].cell_of_row
    kernels.compute_curve_codes(batch.coords, Curve.HILBERT, 16 - len(voxel_counts) % 16)
    kernels.find_neighbours(batch.coords, level.cloud_ids, 3)
    with torch.no_grad():
        kernels.linear(x, Dense(weight[0], norm.shift, norm, x, rows, gelu=True))
        narrow, square = x[:, :128].contiguous(), Dense(weight[0, :128, :128], norm.shift)
        kernels.linear(narrow, Dense(weight[0, :128], norm.shift, norm, x, rows, gelu=True), Dense(weight[0, :, :128]))
        kernels.pooled_linear(narrow, square, hierarchy.cells[0], norm)
        kernels.activated_conv(narrow, weight[:, :128, :128], norm.shift, level.neighbours, norm, narrow)
    planes = kernels.fit_planes(torch.empty(3, len(voxel_counts), *[len(voxel_counts) + 15] * 2), 0.5)
    kernels.compute_heights(batch.coords.float(), level.cloud_ids, PackedSurface(planes, 0.5, -len(x), 1.0))
    for out in (
        kernels.activate(x, norm, add=x, rows=rows),
        kernels.conv(x, weight, None, level.neighbours),
        kernels.pool(x, hierarchy.cells[0]),
        kernels.scan(x.repeat(1, 3), make_scan_weights(768, 32), level.orders[0]),
    ):
        out.backward(out)


def launch_paper_network(kernels, voxel_counts):
    config = PRESETS["paper"]
    batch, network = create_sample_batch(config, voxel_counts, "cpu"), Meepo(config, kernels)
    hierarchy = Meepo(config, ReferenceBackend()).build_levels(batch.coords, voxel_counts)
    with torch.no_grad():
        network(batch.voxel_features, hierarchy)
    network(batch.voxel_features, hierarchy).sum().backward()


def main(capability, workload="widest", dtype="float16"):
    compiled = {}
    set_compile_target(int(capability))

    def create_compiling_launcher(function, grid):
        def compile_kernel(*args, **options):
            compiled.setdefault(
                function.run(*args, grid=grid, warmup=True, **options), f"{function.module}.{function.__name__}"
            )

        return compile_kernel

    triton.JITFunction.__getitem__ = create_compiling_launcher
    linear.has_tensor_cores = lambda _: int(capability) >= 80
    launch_all, kernels = (
        {"widest": launch_widest_kernels, "paper": launch_paper_network}[workload],
        TritonBackend(dtype),
    )
    launch_all(kernels, INITIAL_VOXEL_COUNTS)
    initial_count = len(compiled)
    for voxel_counts in OTHER_VOXEL_COUNTS:
        launch_all(kernels, voxel_counts)
    rows = [{"kernel": name, "shared_bytes": kernel.metadata.shared} for kernel, name in compiled.items()]
    print(json.dumps({"compiled": rows[:initial_count], "compiled_again": rows[initial_count:]}))
    return compiled


if __name__ == "__main__":
    main(*sys.argv[1:])
