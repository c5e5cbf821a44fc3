"""`MEEPO_THREADS` sets the size of the LAZ codec's thread pool, which is fixed for the life of a process."""

import os
import subprocess
import sys

import pytest

from meepo.io.las import codec

SCRIPT = """
import sys

import psutil

from meepo.io.las import codec

vlr, thread_count = codec.build_laszip_vlr(6, 0, 10), psutil.Process().num_threads()
if sys.argv[1] == "encode":
    codec.encode_chunks(bytes(80 * 30), vlr, [10] * 8)
else:
    chunk = bytes.fromhex(sys.argv[2])
    codec.decode_chunks(8 * chunk, vlr, [(10, len(chunk))] * 8)
print(psutil.Process().num_threads() - thread_count)
"""


@pytest.mark.parametrize(("operation", "thread_count"), [("encode", 1), ("decode", 1), ("decode", 5)])
def test_meepo_threads_binds_the_codec(operation, thread_count):
    vlr = codec.build_laszip_vlr(6, 0, 10)
    [(_, chunk)] = codec.split_encoded_chunks(codec.encode_chunks(bytes(10 * 30), vlr, [10]), vlr)
    environment = os.environ | {"MEEPO_THREADS": str(thread_count), "RAYON_NUM_THREADS": "9"}
    output = subprocess.check_output([sys.executable, "-c", SCRIPT, operation, chunk.hex()], env=environment)
    assert int(output) == thread_count
