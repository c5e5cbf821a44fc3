"""A mutation fuzzer for the file parsers: `python -m tests.support.fuzzing CASE_COUNT [FIRST_SEED] [NAME_PATTERN]`.

Each case mutates a valid file, reads it and writes it with labels. It must raise a MeepoError or keep its points,
within limits on CPU time and memory. A case over the time limit ends the process, and prints its stack.
"""

import faulthandler
import io
import random
import re
import resource
import signal
import struct
import sys
import tempfile
import traceback
import warnings
from pathlib import Path

import laspy
import lzf
import numpy as np
import plyfile
import pyproj

from meepo.errors import MeepoError
from meepo.io import LabelColumns, read, write_points
from meepo.io.detection import is_point_cloud_file
from meepo.io.point_count import HEADER_BYTES, parse_point_count

MAX_CASE_CPU_SECONDS = 3
MAX_RESIDENT_BYTES = 1 << 30
MAX_ALLOCATED_BYTES = 4 << 30  # includes the address space that Arrow and the thread stacks reserve
MAX_POINTS = 1_000_000
TOKENS = [
    *(bytes([byte]) for byte in b' \t\r\n\0,;|"#-.(9\xff'),
    *b"0 -1 1e999 nan 4294967296 99999999999999999999 #N/A #1,2,3 1,234 // (ft) x label list True".split(),
    b"\r\n",
    b',"',
    b"\xef\xbb\xbf",
    b"\xff\xff\xff\x7f",
    b"\xff\xff\xff\xff",
    b"\0\0\0\0",
]


def encode_pcd(rows, encoding):
    columns = b"".join(rows[name].tobytes() for name in rows.dtype.names)
    compressed = lzf.compress(columns, 2 * len(columns))
    bodies = {
        "ascii": "".join(" ".join(map(str, row)) + "\n" for row in rows.tolist()).encode(),
        "binary": rows.tobytes(),
        "binary_compressed": struct.pack("<II", len(compressed), len(columns)) + compressed,
    }
    header = (
        "VERSION 0.7\nFIELDS x y z label\nSIZE 4 4 4 4\nTYPE F F F F\nCOUNT 1 1 1 1\n"
        f"WIDTH {len(rows) // 8}\nHEIGHT 8\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS {len(rows)}\nDATA {encoding}\n"
    )
    return header.encode() + bodies[encoding]


def encode_ply(rows, *, has_lists, **encoding):
    lists = [np.arange(index % 4) for index in range(len(rows))]
    vertices = np.array(
        [(*row, row_list) for row, row_list in zip(rows.tolist(), lists, strict=True)],
        [*rows.dtype.descr, ("views", "O")],
    )
    faces = np.array([(row_list,) for row_list in lists[:5]], [("vertex_indices", "O")])
    elements = {"vertex": vertices if has_lists else rows, "face": faces}
    ply = plyfile.PlyData([plyfile.PlyElement.describe(data, name) for name, data in elements.items()], **encoding)
    ply.write(output := io.BytesIO())
    return output.getvalue()


def encode_npy(array):
    np.save(output := io.BytesIO(), array)
    return output.getvalue()


def encode_las(xyz, point_format, *, is_compressed):
    header = laspy.LasHeader(version="1.4" if point_format > 5 else "1.2", point_format=point_format)
    header.add_extra_dim(laspy.ExtraBytesParams("label", "u2"))
    header.add_crs(pyproj.CRS(2263))
    las = laspy.LasData(header)
    las.x, las.y, las.z = xyz.T
    if point_format > 5:
        las.evlrs = laspy.vlrs.vlrlist.VLRList([laspy.VLR("someone", 8, "", b"after the points")])
    las.write(output := io.BytesIO(), do_compress=is_compressed)
    return output.getvalue()


def build_seed_files():
    """Return a valid file of each format and dialect, by name."""
    table = (np.random.default_rng(0).integers(1, 9999, (64, 4)) / 8).astype("<f4")
    rows = np.rec.fromarrays(table.T, names="x,y,z,label")

    def encode_text(header, row_format):
        return header + "".join(row_format.format(*row, index=i) for i, row in enumerate(table[:12].tolist()))

    texts = {
        "xyz": encode_text("", "{} {} {} {}\n"),
        "pts": encode_text("12\n", "{} {} {} {index} 1 20 30\r\n"),
        "csv": encode_text("Survey\nid,x,y,Z (ft),note\n,ft,ft,ft,\n", '#{index},"{:,}",{},{},"a\nb"\n'),
        "semicolons": encode_text("x;y;z;meepo_label\n", "{};{};{};{index}\n").replace(".", ","),
        "spaced_header": encode_text("// X (m) Y (m) Z (m) meepo_label\n", "  {}  {}\t{} {index}\n"),
    }
    files = {f"text_{name}": text.encode() for name, text in texts.items()}
    files["text_utf16"] = texts["semicolons"].encode("utf-16")
    for name, encoding in {"text": {"text": True}, "little": {"byte_order": "<"}, "big": {"byte_order": ">"}}.items():
        files[f"ply_{name}"] = encode_ply(rows[:6], has_lists=False, **encoding)
        files[f"ply_{name}_lists"] = encode_ply(rows[:6], has_lists=True, **encoding)
    files |= {f"pcd_{name}": encode_pcd(rows, name) for name in ("ascii", "binary", "binary_compressed")}
    arrays = {"table": table[:8], "columns": np.asfortranarray(table[:8]), "records": rows[:8]}
    files |= {f"npy_{name}": encode_npy(array) for name, array in arrays.items()}
    files["bin"] = np.sort(table, axis=0).tobytes()
    for point_format in (3, 7):
        files[f"las_{point_format}"] = encode_las(table[:8, :3], point_format, is_compressed=False)
        files[f"laz_{point_format}"] = encode_las(table[:8, :3], point_format, is_compressed=True)
    return files


def mutate_content(content, rng):
    for _ in range(rng.choice([1, 1, 2, 4])):
        start = rng.randrange(min(len(content), rng.choice([400, len(content)])) + 1)  # headers are the most complex
        stop, token = start + rng.choice([1, 2, 4, 16]), rng.choice(TOKENS)
        word = rng.choice([*re.finditer(rb"[\w.]+", content[:400])] or [None])
        line = rng.choice([*re.finditer(rb".*\n?", content[:400])])
        start, stop, replacement = rng.choice(
            [
                (start, start + 1, rng.randbytes(1)),
                (start, start + len(token), token),
                (start, start + len(token), token),
                (start, start, token),
                (start, stop, b""),
                (*(word.span() if word else (0, 0)), token),
                (*line.span(), line[0] * rng.choice([0, 2])),
                (start, len(content), b""),
                (start, start, rng.choice([token, content[start:stop]]) * rng.choice([30, 2000, 15_000])),
            ]
        )
        content = content[:start] + replacement + content[stop:]
    return content


def check_round_trip(content, directory):
    """Read `content` and write it with labels. Return False if it is rejected."""
    (path := directory / "input.txt").write_bytes(content)
    parse_point_count(content[:HEADER_BYTES])
    is_point_cloud_file(path)
    try:
        cloud = read(path, max_points=MAX_POINTS)
        labels = (np.arange(len(cloud)) % 6 + 1).astype(np.uint8)
        format = cloud.source.format if cloud.source else "ply"
        label_columns = LabelColumns(labels, labels, confidence=np.full(len(cloud), 0.5, np.float32))
        write_points(cloud, label_columns, output_path := directory / "output", format)
    except MeepoError:
        return False
    if not cloud.assumed or not cloud.source:  # a guessed layout may change with the new columns
        np.testing.assert_array_equal(read(output_path).xyz, cloud.xyz)
    return True


def run_cases(seeds, name_pattern=""):
    """Return a description of each case that fails."""
    files = {name: content for name, content in build_seed_files().items() if re.search(name_pattern, name)}
    failures, accepted_count = [], 0
    with tempfile.TemporaryDirectory() as directory:
        for name, content in files.items():  # also imports and compiles the parsers, before the limits apply
            assert check_round_trip(content, Path(directory)), name
        warnings.simplefilter("error", RuntimeWarning)
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_ALLOCATED_BYTES, MAX_ALLOCATED_BYTES))
        faulthandler.register(signal.SIGPROF, chain=True)
        for seed in seeds:
            name = (rng := random.Random(seed)).choice(list(files))
            print(f"seed {seed} ({name})", file=sys.stderr, flush=True)
            signal.setitimer(signal.ITIMER_PROF, MAX_CASE_CPU_SECONDS)
            try:
                accepted_count += check_round_trip(mutate_content(files[name], rng), Path(directory))
            except Exception as error:
                frame = traceback.extract_tb(error.__traceback__)[-1]
                failures.append(f"seed {seed} ({name}), {frame.filename}:{frame.lineno}: {error!r:.300}")
            signal.setitimer(signal.ITIMER_PROF, 0)
            peak_kibibytes = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])
            assert peak_kibibytes * 1024 < MAX_RESIDENT_BYTES, f"seed {seed} exceeds the memory limit"
    print(f"{len(seeds)} cases, {accepted_count} read, {len(failures)} failed")
    return failures


if __name__ == "__main__":
    case_count, first_seed = int(sys.argv[1]), int((sys.argv[2:] or [0])[0])
    failures = run_cases(range(first_seed, first_seed + case_count), *sys.argv[3:])
    print(*failures, sep="\n")
    sys.exit(bool(failures))
