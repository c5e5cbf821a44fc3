import asyncio
import gzip

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from meepo_service.api.compression import accepts_gzip, decompress_gzip_file
from meepo_service.engine.spool import CHUNK_BYTES
from meepo_service.errors import BadUploadError


def decode_file(content, chunk_bytes):
    async def generate_chunks():
        for start in range(0, len(content), chunk_bytes):
            yield content[start : start + chunk_bytes]

    async def collect_chunks():
        return [chunk async for chunk in decompress_gzip_file(generate_chunks())]

    return asyncio.run(collect_chunks())


@given(st.lists(st.binary(max_size=40), min_size=1, max_size=3), st.integers(1, 50))
@example([bytes(3 * CHUNK_BYTES), bytes(CHUNK_BYTES + 1), b"end"], 1000)
@example([bytes(CHUNK_BYTES), bytes(2 * CHUNK_BYTES + 9)], 10**6)
def test_gzip_members_are_decompressed_in_bounded_chunks(members, chunk_bytes):
    chunks = decode_file(b"".join(map(gzip.compress, members)), chunk_bytes)
    assert b"".join(chunks) == b"".join(members)
    assert max(map(len, chunks)) <= CHUNK_BYTES


@pytest.mark.parametrize("content", [b"", b"\x1f", b"\x1f\x8b\x08\x42 starts with the float32 34.1"])
def test_other_files_are_unchanged(content):
    assert b"".join(decode_file(content, 3)) == content


def test_truncated_or_damaged_gzip_is_rejected():
    content = gzip.compress(b"1 2 3\n" * 9)
    truncated = [content[:length] for length in range(4, len(content))]
    for damaged in (*truncated, content[:-8] + bytes(4) + content[-4:], content + b"trailing text"):
        with pytest.raises(BadUploadError):
            decode_file(damaged, 7)


def test_accept_encoding():
    assert all(map(accepts_gzip, ["gzip", "br, GZIP ; q=0.5", "*", "gzip, *;q=0"]))
    assert not any(map(accepts_gzip, ["", "identity", "gzip;q=0", "*, gzip; q=0.000", "br, *;q=0"]))
