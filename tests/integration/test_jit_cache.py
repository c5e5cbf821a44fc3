"""The invalidation of Numba's disk cache by edits to other files."""

import importlib
import sys

SOURCES = {
    "cached_constants": "OFFSET = 1\nUNUSED = 1\n",
    "cached_helpers": """
import cached_constants
from meepo.utils.jit import jit_inline

@jit_inline
def scale(x):
    return 10 * x + cached_constants.OFFSET

@jit_inline
def unused(x):
    return x + 5
""",
    "cached_kernel": """
from cached_helpers import scale
from meepo.utils.jit import jit

@jit
def kernel(x):
    return scale(x)
""",
}


def test_only_an_edit_that_a_kernel_depends_on_recompiles_it(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    sources = SOURCES
    for old_text, new_text, expected_value, expected_hit_count in [
        ("", "", 21, 0),
        ("x + 5", "x + 6", 21, 1),
        ("UNUSED = 1", "UNUSED = 2", 21, 1),
        ("10 * x", "20 * x", 41, 0),
        ("OFFSET = 1", "OFFSET = 2", 42, 0),
    ]:
        sources = {name: source.replace(old_text, new_text) for name, source in sources.items()}
        for name, source in sources.items():
            (tmp_path / f"{name}.py").write_text(source)
            sys.modules.pop(name, None)
        kernel = importlib.import_module("cached_kernel").kernel
        assert (kernel(2), kernel.stats.cache_hits.total()) == (expected_value, expected_hit_count)
