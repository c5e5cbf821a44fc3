import os
import subprocess
import sys
from pathlib import Path

SCRIPT = """
import numpy as np
from tests.support.tiles import prepare_tiles

prepare_tiles(np.random.default_rng(0).uniform(0, 96, (90_000, 3)) * [1, 1, 0.5])
"""


def test_compiled_loops_index_within_bounds(tmp_path):
    """Numba checks indices only on request. The centre tile's context points extend beyond its rasters."""
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", SCRIPT], env=environment, cwd=Path(__file__).parents[2], check=True)
