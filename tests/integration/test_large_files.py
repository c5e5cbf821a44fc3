"""Files whose points are spilled to temporary files. The thresholds are lowered, so that small files are."""

import sys

import laspy
import numpy as np
import pytest

import meepo
from loadtest.memory import measure_command, write_shuffled_survey
from meepo.inference.stored_labels import restore_result, store_labels
from meepo.utils import spill

OUTPUT_NAMES = ("out.laz", "out.las", "out.copc.laz", "out.ply", "out.npy", "out_dtm.tif", "out_chm.tif")
# The network is replaced: its memory depends on which tiles run concurrently, and varies by more than the cloud's.
SPILLING_PROGRAM = """
import sys
from meepo.products import limits
from meepo.utils import memory, spill
spill.MAX_IN_MEMORY_ROWS, spill.CHUNK_ROWS, limits.MAX_WINDOW_POINTS = 500_000, 1 << 17, 500_000
memory.configure_allocator = lambda: None

import numpy as np
from meepo.inference.predictor import Prediction, Predictor
def predict_ground_or_tree(self, batch, **options):
    return [Prediction(np.where(tile.points[:, 2] < np.median(tile.points[:, 2]), 1, 4), None, 1) for tile in batch]
Predictor.predict, Predictor.voxelizes_on_device = predict_ground_or_tree, True

from meepo_service.cli import main
sys.exit(main(sys.argv[1:]))
"""


@pytest.fixture(scope="module")
def source_path(tmp_path_factory, village_laz):
    """The village at a scale that leaves room for translated copies."""
    las = laspy.read(village_laz)
    las.change_scaling([0.001] * 3)
    las.write(path := tmp_path_factory.mktemp("source") / "village.las")
    return path


def lower_thresholds(monkeypatch):
    monkeypatch.setattr(spill, "MAX_IN_MEMORY_ROWS", 20_000)
    monkeypatch.setattr(spill, "CHUNK_ROWS", 16_384)


def save_outputs(path, output_directory):
    output_directory.mkdir()
    result = meepo.segment(path, confidence=True, height=True)
    for name in OUTPUT_NAMES:
        result.save(output_directory / name)
    return result


@pytest.mark.parametrize("point_format", [1, 6])
def test_a_spilled_file_has_the_same_outputs(monkeypatch, tmp_path, source_path, point_format):
    las = laspy.convert(laspy.read(source_path), point_format_id=point_format)
    las.points = las.points[np.random.default_rng(0).permutation(len(las.points))]
    las.x = las.x + 150 * (np.arange(len(las.points)) % 3)
    las.classification[::500], las.withheld[7::500] = 7, 1
    las.write(path := tmp_path / "in.laz")
    save_outputs(path, tmp_path / "expected")
    lower_thresholds(monkeypatch)
    result = save_outputs(path, tmp_path / "actual")
    assert all(map(spill.is_spilled, (result.cloud.xyz, result.labels, result.confidence, result.height)))
    for name in OUTPUT_NAMES:
        assert (tmp_path / "actual" / name).read_bytes() == (tmp_path / "expected" / name).read_bytes(), name
    store_labels(result, tmp_path / "labels")
    restored = restore_result(tmp_path / "labels", result.cloud)
    assert spill.is_spilled(restored.confidence)
    np.testing.assert_array_equal([restored.labels, restored.confidence], [result.labels, result.confidence])


@pytest.mark.parametrize("file", ["street/native/kitti_08_000000.bin", "rooms/pcl_room_scan1.pcd"])
def test_a_spilled_sweep_or_room_has_the_same_labels(monkeypatch, data, file):
    expected = meepo.segment(data / file).labels
    lower_thresholds(monkeypatch)
    np.testing.assert_array_equal(meepo.segment(data / file).labels, expected)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
def test_peak_memory_does_not_grow_with_the_file(monkeypatch, tmp_path, source_path):
    """In memory, the 3 million additional points would take more than 140 MB."""
    monkeypatch.setattr("meepo.products.windows.MAX_WINDOW_POINTS", 50_000)
    meepo.segment(source_path).save(tmp_path / "dtm.tif")  # compiling a kernel would raise the peak
    monkeypatch.setenv("MEEPO_THREADS", "1")
    monkeypatch.setenv("MALLOC_MMAP_THRESHOLD_", "1000000")  # freed arrays that glibc retains would add noise
    peak_bytes = []
    for point_count in (1_500_000, 4_500_000):
        write_shuffled_survey(source_path, path := tmp_path / "in.laz", point_count)
        peak_bytes.append(measure_command(path, tmp_path, [sys.executable, "-c", SPILLING_PROGRAM]))
    assert peak_bytes[1] - peak_bytes[0] < 60e6
