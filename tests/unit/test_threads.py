import math
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meepo.utils import threads


@given(count=st.integers(1, 500), min_chunk_size=st.integers(0, 50))
def test_chunks_cover_a_range_in_order_and_none_is_empty(count, min_chunk_size):
    chunks = threads.run_parallel_range(range, count, min_chunk_size=min_chunk_size)
    assert all(chunks)
    assert [index for chunk in chunks for index in chunk] == list(range(count))


@given(is_parallel=st.booleans())
def test_run_pair_preserves_order(is_parallel):
    assert threads.run_pair(str, int, is_parallel=is_parallel) == ("", 0)


@given(items=st.lists(st.integers()))
def test_map_parallel_preserves_order(items):
    assert threads.map_parallel(str, items) == list(map(str, items))


@pytest.mark.parametrize(("cpu_limit", "expected"), [(math.inf, 8), (2.5, 3), (0.1, 1), (16, 8)])
def test_the_cgroup_quota_caps_the_core_count(cpu_limit, expected, monkeypatch):
    monkeypatch.delenv("MEEPO_THREADS", raising=False)
    monkeypatch.setattr(threads, "_count_process_cpus", lambda: 8)
    monkeypatch.setattr(threads, "get_cpu_limit", lambda: cpu_limit)
    assert threads.get_core_count.__wrapped__() == expected


def test_concurrent_tiles_share_the_cores(monkeypatch):
    monkeypatch.setattr(threads, "get_core_count", lambda: 2)
    barrier = threading.Barrier(2)

    @threads.share_cores()
    def count_chunks(wait):
        wait()
        chunk_count = len(threads.run_parallel_range(range, 100))
        wait()
        return chunk_count

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(count_chunks, [barrier.wait] * 2)) == [1, 1]
    assert count_chunks(lambda: None) > 1
