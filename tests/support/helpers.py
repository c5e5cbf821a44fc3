"""What several test modules build on."""

import os

import laspy
import numpy as np
import pytest
import torch
from matplotlib.colors import rgb_to_hsv, to_rgb

from meepo.io import LabelColumns, get_source_format, write_points
from meepo.kernels.reference import ReferenceBackend
from meepo.kernels.types import Curve, CurveOrder, ScanWeights


def skip_or_fail(requirement):
    """Skip the test, or fail it if MEEPO_TEST_ALL is set, as in CI."""
    (pytest.fail if os.environ.get("MEEPO_TEST_ALL") else pytest.skip)(f"needs {requirement}")


def make_packed_voxels(sizes, side=12):
    """Return the coordinates of random voxels, in Z order within each cloud, and each voxel's cloud index."""
    clouds = []
    for size in sizes:
        coords = torch.stack(torch.unravel_index(torch.randperm(side**3)[:size], (side,) * 3), 1)
        clouds.append(coords[ReferenceBackend().compute_curve_codes(coords, Curve.Z).argsort()])
    return torch.cat(clouds), torch.arange(len(sizes)).repeat_interleave(torch.tensor(sizes))


def make_bounds(sizes, device="cpu"):
    return torch.tensor([0, *sizes], device=device).cumsum(0)


def make_random_order(sizes, device="cpu"):
    bounds = make_bounds(sizes, device)
    return CurveOrder(torch.cat([bounds[i] + torch.randperm(size).to(device) for i, size in enumerate(sizes)]), bounds)


def make_scan_weights(hidden, rank):
    return ScanWeights(
        taps=torch.randn(2, 4, 2 * hidden) / 2,
        select=torch.randn(2, rank + 2, hidden) / hidden**0.5,
        step=torch.randn(2, rank, hidden),
        step_bias=torch.randn(2, hidden) - 1,
        rate=-torch.rand(2, hidden) - 0.1,
        skip=torch.randn(2, hidden),
    )


def make_random_las(point_format, count=300, seed=0):
    """Return LAS data with random values in every field, so that a test detects any field that a writer loses."""
    version = "1.4" if point_format > 5 else "1.3" if point_format > 3 else "1.2"
    header = laspy.LasHeader(version=version, point_format=point_format)
    header.scales, header.offsets = [0.01, 0.01, 0.001], [5e5, 6e6, 0]
    header.vlrs.append(laspy.VLR("someone", 7, "kept", b"a record of their own"))
    rng = np.random.default_rng(seed)
    rows = rng.integers(256, size=(count, header.point_format.size), dtype=np.uint8)
    las = laspy.LasData(
        header, laspy.PackedPointRecord(rows.view(header.point_format.dtype())[:, 0], header.point_format)
    )
    las.X, las.Y, las.Z = rng.integers(10_000, size=(3, count))
    for name in las.points.array.dtype.names:
        if las.points.array[name].dtype.kind == "f":
            las[name] = rng.random(count)
    if point_format > 5:
        las.scanner_channel = np.zeros(count, np.uint8)
        las.evlrs = laspy.vlrs.vlrlist.VLRList([laspy.VLR("someone", 8, "kept", b"after the points")])
    return las


def write_test_labels(cloud, path, format=None, **columns):
    """Write `cloud` with labels that are a function of the row index, and return the labels."""
    labels = (np.arange(len(cloud)) % 6 + 1).astype(np.uint8)
    write_points(cloud, LabelColumns(labels, labels, **columns), path, format or get_source_format(cloud))
    return labels


def assert_only_classes_differ(before, after):
    for name in before.point_format.dimension_names:
        if name != "classification":
            np.testing.assert_array_equal(np.asarray(after[name]), np.asarray(before[name]), name)


def measure_colour_fraction(pixels, colour):
    """Return the fraction of `pixels` with the hue and saturation of `colour`, which shading does not change."""
    return (np.abs(rgb_to_hsv(pixels) - rgb_to_hsv(to_rgb(colour)))[..., :2].max(axis=2) < 0.02).mean()
