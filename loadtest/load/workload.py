"""The request types of the mixed workload, with their reference results and times from the library."""

import random
import tempfile
import time
import zlib
from dataclasses import dataclass
from pathlib import Path

import meepo
from loadtest.surveys import MEDIUM_SURVEY, SMALL_SURVEY
from loadtest.timing import DATA_DIRECTORY, SWEEP_FILE

CROP_POINT_COUNT = 5000


@dataclass(frozen=True)
class RequestType:
    name: str
    count_per_round: int  # a round has 200 requests
    path: str
    model: str
    output: str
    point_count: int
    seconds: float  # in the library, including reading and writing
    checksum: int  # CRC-32 of the library's output


def segment_bytes(upload: bytes, model: str, output: str) -> bytes:
    """Process one request with direct library calls, as a generic server would."""
    with tempfile.TemporaryDirectory() as directory:
        input_path, output_path = Path(directory, "input"), Path(directory, "output")
        input_path.write_bytes(upload)
        meepo.segment(input_path, model=model, keep="none").save(output_path, output)
        return output_path.read_bytes()


def load_crop() -> meepo.PointCloud:
    """Return the CROP_POINT_COUNT points of a real survey that are horizontally nearest to its first point."""
    cloud = meepo.read(DATA_DIRECTORY / SMALL_SURVEY)
    xyz = cloud.xyz - cloud.xyz[0]
    rows = abs(xyz[:, :2]).max(axis=1).argsort()[:CROP_POINT_COUNT]
    return meepo.PointCloud(xyz[sorted(rows)])


def write_bin(cloud: meepo.PointCloud, path: Path) -> Path:
    """Write `cloud` in KITTI's layout with zero intensity, and return `path`."""
    path.write_bytes(b"".join(point.tobytes() + bytes(4) for point in cloud.xyz.astype("<f4")))
    return path


def build_workload(directory: Path) -> list[RequestType]:
    """Return the request types by increasing size. Most requests are small; a few large ones hold most points."""
    return [
        _measure_request_type("crop", 185, write_bin(load_crop(), directory / "crop.bin"), "aerial", "label"),
        _measure_request_type("sweep", 10, DATA_DIRECTORY / SWEEP_FILE, "street", "label"),
        _measure_request_type("tile", 4, DATA_DIRECTORY / SMALL_SURVEY, "aerial", "same"),
        _measure_request_type("survey", 1, DATA_DIRECTORY / MEDIUM_SURVEY, "aerial", "same"),
    ]


def schedule_arrivals(workload: list[RequestType], load: float, round_count: int) -> list[tuple[float, str]]:
    """Return (seconds, request type name) for Poisson arrivals at `load` times the library's sequential throughput."""
    rng, names = random.Random(0), []
    for _ in range(round_count):
        shuffled = rng.sample([entry.name for entry in workload[:-1] for _ in range(entry.count_per_round)], 199)
        # The largest request arrives early, so that other requests overlap its whole duration.
        names += [*shuffled[:40], workload[-1].name, *shuffled[40:]]
    duration_seconds = round_count * sum(entry.count_per_round * entry.seconds for entry in workload) / load
    return list(zip(sorted(rng.uniform(0, duration_seconds) for _ in names), names, strict=True))


def _measure_request_type(name: str, count_per_round: int, path: Path, model: str, output: str) -> RequestType:
    upload = path.read_bytes()
    checksum, start_time = zlib.crc32(segment_bytes(upload, model, output)), time.perf_counter()
    for _ in range(run_count := max(count_per_round, 3)):
        segment_bytes(upload, model, output)
    seconds = (time.perf_counter() - start_time) / run_count
    return RequestType(name, count_per_round, str(path), model, output, len(meepo.read(path)), seconds, checksum)
