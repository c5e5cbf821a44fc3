"""A benchmark of reading each format and writing it with labels, against the fastest library call for it."""

import argparse
import re
import statistics
import struct
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import laspy
import lzf
import numpy as np
import pyarrow as pa
import pye57
from pyarrow import csv

import meepo
from loadtest.markdown import format_row
from loadtest.servers import Server, run_server
from loadtest.surveys import MEDIUM_SURVEY
from loadtest.timing import DATA_DIRECTORY, ResultRow, describe_hardware, format_duration, time_interleaved
from meepo.utils.arrays import Array

FIELDS = ["x", "y", "z", "intensity"]


class Baseline(NamedTuple):
    """A library's calls. `read` returns the coordinates as (N, 3) float64, and `write` adds the labels, if any."""

    library: str
    read: Callable[[Path], Array]
    write: Callable[[Path, Array | None], object]
    is_writable: bool = True  # by MEEPO


def benchmark_formats(
    data: Path, runs: int, point_counts: Sequence[int] = (1_000_000, 10_000_000), only: str = ""
) -> Iterator[ResultRow]:
    """Yield the read and write times of the formats that match the regular expression `only`."""
    with tempfile.TemporaryDirectory() as directory, run_server() as server:
        source, output_path = Path(directory, "source"), Path(directory, "out")
        for point_count in point_counts:
            las = _repeat_points(data / MEDIUM_SURVEY, point_count)
            result = meepo.segment(las.xyz, model="aerial")
            for format_name, baseline in _create_baselines(las).items():
                if not re.search(only, format_name):
                    continue
                baseline.write(source, None)
                output = "same" if baseline.is_writable else "npy"
                requests = [_measure_server_stages(server, source, output) for _ in range(runs)]
                server_seconds = {
                    stage: statistics.median(durations[stage] for durations in requests) for stage in requests[0]
                }
                workload = f"{format_name}, {point_count / 1e6:g} M points"
                times = time_interleaved(runs, partial(meepo.read, source), partial(baseline.read, source))
                yield _build_row(f"{workload}, read", baseline, server_seconds["read"], *times)
                if baseline.is_writable:
                    save = partial(_save_result, result, meepo.read(source), output_path)
                    times = time_interleaved(
                        runs, save, partial(baseline.write, Path(directory, "baseline"), result.labels)
                    )
                    yield _build_row(f"{workload}, write", baseline, server_seconds["write"], *times)


def _build_row(
    workload: str, baseline: Baseline, server_seconds: float, meepo_seconds: float, baseline_seconds: float
) -> ResultRow:
    durations = f"{format_duration(meepo_seconds)}, {format_duration(server_seconds)} served"
    return ResultRow(
        workload,
        durations,
        baseline.library,
        format_duration(baseline_seconds),
        f"{meepo_seconds / baseline_seconds:.1f}x, {server_seconds / baseline_seconds:.1f}x the time",
    )


def _save_result(result: meepo.Result, cloud: meepo.PointCloud, path: Path) -> None:
    replace(result, cloud=cloud).save(path, "same")


def _measure_server_stages(server: Server, source: Path, output: str) -> dict[str, float]:
    """Return the seconds that the server's metrics report for each stage of one request."""
    stages, query = ("read", "write"), {"model": "aerial", "output": output, "keep": "none"}
    get_stage_seconds = partial(server.get_metric, "meepo_stage_duration_seconds_sum")
    before = {stage: get_stage_seconds(stage=stage) for stage in stages}
    with source.open("rb") as file, server.client.stream("POST", "/segment", params=query, content=file) as response:
        for _ in response.raise_for_status().iter_raw():
            pass
    return {stage: get_stage_seconds(stage=stage) - before[stage] for stage in stages}


def _repeat_points(path: Path, point_count: int) -> Any:
    """Return the points of the LAS file `path`, repeated to `point_count`."""
    las = laspy.read(path)
    las.points = las.points[np.arange(point_count) % len(las.points)]
    return las


def _create_baselines(las: Any) -> dict[str, Baseline]:
    local = (las.xyz - las.header.mins).round(3)
    columns = dict(zip(FIELDS, [*local.T.astype("f4"), np.asarray(las.intensity, "f4")], strict=True))
    ply, pcd = partial(_build_ply_header, len(local)), partial(_build_pcd_header, len(local))
    legacy_las = laspy.convert(las, point_format_id=1)
    return {
        "LAS": _create_laspy_baseline(las, compress=False),
        "LAZ, format 6": _create_laspy_baseline(las, compress=True),
        "LAZ, format 1": _create_laspy_baseline(legacy_las, compress=True),
        "binary PLY": _create_numpy_baseline(columns, partial(ply, "binary_little_endian")),
        "text PLY": _create_arrow_baseline(columns, partial(ply, "ascii"), " "),
        "binary PCD": _create_numpy_baseline(columns, partial(pcd, "binary")),
        "text PCD": _create_arrow_baseline(columns, partial(pcd, "ascii"), " "),
        "compressed PCD": _create_lzf_baseline(columns, partial(pcd, "binary_compressed")),
        "CSV": _create_arrow_baseline(columns, lambda names: ",".join(names).encode() + b"\n", ","),
        ".npy": _create_npy_baseline(np.column_stack(list(columns.values()))),
        ".bin": _create_numpy_baseline(columns, lambda names: b"")._replace(is_writable=False),
        "E57": _create_e57_baseline(columns),
    }


def _create_laspy_baseline(las: Any, *, compress: bool) -> Baseline:
    def write(path: Path, labels: Array | None) -> None:
        las.classification = las.classification if labels is None else labels
        with path.open("wb") as file:
            las.write(file, do_compress=compress)

    return Baseline("laspy", lambda path: laspy.read(path).xyz, write)


def _create_numpy_baseline(columns: dict[str, Array], build_header: Callable[[list[str]], bytes]) -> Baseline:
    def read(path: Path) -> Array:
        return np.fromfile(path, "f4", offset=len(build_header(FIELDS))).reshape(-1, 4)[:, :3].astype(np.float64)

    def write(path: Path, labels: Array | None) -> None:
        table = _add_labels(columns, labels)
        with path.open("wb") as file:
            file.write(build_header(list(table)))
            np.column_stack(list(table.values())).tofile(file)

    return Baseline("NumPy", read, write)


def _create_npy_baseline(table: Array) -> Baseline:
    def write(path: Path, labels: Array | None) -> None:
        with path.open("wb") as file:
            np.save(file, table if labels is None else np.column_stack([table, labels]))

    return Baseline("NumPy", lambda path: np.load(path)[:, :3].astype(np.float64), write)


def _create_arrow_baseline(
    columns: dict[str, Array], build_header: Callable[[list[str]], bytes], separator: str
) -> Baseline:
    def read(path: Path) -> Array:
        options = csv.ReadOptions(column_names=FIELDS, skip_rows=build_header(FIELDS).count(b"\n"))
        table = csv.read_csv(path, options, csv.ParseOptions(delimiter=separator))
        return np.column_stack([table[axis].to_numpy() for axis in "xyz"])

    def write(path: Path, labels: Array | None) -> None:
        table = _add_labels(columns, labels)
        with path.open("wb") as file:
            file.write(build_header(list(table)))
            csv.write_csv(pa.table(table), file, csv.WriteOptions(include_header=False, delimiter=separator))

    return Baseline("pyarrow", read, write)


def _create_lzf_baseline(columns: dict[str, Array], build_header: Callable[[list[str]], bytes]) -> Baseline:
    def read(path: Path) -> Array:
        body = path.read_bytes()[len(build_header(FIELDS)) :]
        uncompressed = lzf.decompress(body[8:], struct.unpack_from("<II", body)[1])
        return np.frombuffer(uncompressed, "f4").reshape(4, -1)[:3].T.astype(np.float64, order="C")

    def write(path: Path, labels: Array | None) -> None:
        table = _add_labels(columns, labels)
        compressed = lzf.compress(uncompressed := np.array(list(table.values()), "f4").tobytes(), 2 * len(uncompressed))
        path.write_bytes(
            build_header(list(table)) + struct.pack("<II", len(compressed), len(uncompressed)) + compressed
        )

    return Baseline("python-lzf", read, write)


def _create_e57_baseline(columns: dict[str, Array]) -> Baseline:
    names = ["cartesianX", "cartesianY", "cartesianZ", "intensity"]

    def read(path: Path) -> Array:
        with pye57.E57(str(path)) as file:
            scan = file.read_scan_raw(0)
        return np.column_stack([scan[name] for name in names[:3]])

    def write(path: Path, _: Array | None) -> None:
        with pye57.E57(str(path), "w") as file:
            file.write_scan_raw(dict(zip(names, columns.values(), strict=True)))

    return Baseline("pye57", read, write, is_writable=False)


def _add_labels(columns: dict[str, Array], labels: Array | None) -> dict[str, Array]:
    return columns if labels is None else columns | {"label": labels}


def _build_ply_header(count: int, encoding: str, names: list[str]) -> bytes:
    properties = "".join(f"property float {name}\n" for name in names)
    return f"ply\nformat {encoding} 1.0\nelement vertex {count}\n{properties}end_header\n".encode()


def _build_pcd_header(count: int, encoding: str, names: list[str]) -> bytes:
    fields = f"FIELDS {' '.join(names)}\nSIZE{' 4' * len(names)}\nTYPE{' F' * len(names)}\n"
    return f"VERSION 0.7\n{fields}WIDTH {count}\nHEIGHT 1\nPOINTS {count}\nDATA {encoding}\n".encode()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m loadtest.formats", description=__doc__)
    parser.add_argument("points", type=int, nargs="+")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", default="", help="A regular expression for the formats' names.")
    arguments = parser.parse_args()
    print(describe_hardware())
    for cells in benchmark_formats(DATA_DIRECTORY, arguments.runs, arguments.points, arguments.only):
        print(format_row(*cells), flush=True)
