"""gzip for responses and uploads. ISA-L is several times faster than zlib, which would slow a local download."""

import asyncio
import re
from collections.abc import AsyncIterator
from functools import cached_property
from typing import Any

from isal import isal_zlib
from starlette.datastructures import Headers
from starlette.middleware.gzip import GZipResponder
from starlette.types import ASGIApp, Receive, Scope, Send

from meepo.io.registry import OUTPUT_FORMATS
from meepo_service.engine.spool import CHUNK_BYTES
from meepo_service.errors import BadUploadError

GZIP_WBITS, ZLIB_WBITS = 31, 15
WBITS_BY_ENCODING = {"gzip": GZIP_WBITS, "x-gzip": GZIP_WBITS, "deflate": ZLIB_WBITS}
GZIP_SIGNATURE = re.compile(rb"\x1f\x8b\x08[\0-\x1f]")  # as a float32 coordinate, this would be below 1e-18
MIN_COMPRESSED_BYTES = 1400  # a smaller response fits in one packet
MIN_THREADED_BYTES = 1 << 19  # less than this takes about a millisecond on the event loop
COMPRESSED_MEDIA_TYPES = tuple(OUTPUT_FORMATS[name].media_type for name in ("laz", "copc", "dtm"))


class CompressionMiddleware:
    """Compresses responses for a client that accepts gzip, except the formats that are already compressed."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http" and accepts_gzip(Headers(scope=scope).get("accept-encoding", "")):
            app = _IsalResponder(
                app,
                MIN_COMPRESSED_BYTES,
                thread_minimum_size=MIN_THREADED_BYTES,
                exclude_content_types=COMPRESSED_MEDIA_TYPES,
            )
        await app(scope, receive, send)


class _IsalResponder(GZipResponder):
    @cached_property
    def compressor(self) -> Any:
        return isal_zlib.compressobj(1, wbits=GZIP_WBITS)


def accepts_gzip(accept_encoding: str) -> bool:
    """Return True if the header's value lists gzip, or else `*`, with a weight above 0."""
    items = (item.partition(";") for item in "".join(accept_encoding.lower().split()).split(","))
    weights = {coding: weight for coding, _, weight in items}
    return not re.fullmatch(r"q=0\.?0*", weights.get("gzip", weights.get("*", "q=0")))


async def decompress_chunks(chunks: AsyncIterator[bytes], wbits: int) -> AsyncIterator[bytes]:
    """Yield the decompressed data in parts of at most CHUNK_BYTES, so that the consumer can enforce a size limit."""
    decompressor = isal_zlib.decompressobj(wbits)
    async for data in chunks:
        has_pending_output = False
        while data or has_pending_output:
            if decompressor.eof:  # a gzip file may consist of several members
                decompressor = isal_zlib.decompressobj(wbits)
            try:
                output = await asyncio.to_thread(decompressor.decompress, data, CHUNK_BYTES)
            except isal_zlib.error as error:  # type: ignore[misc]  # the stub declares an instance
                raise BadUploadError(f"The upload cannot be decompressed ({error}). Compress it again.") from None
            data = decompressor.unused_data if decompressor.eof else decompressor.unconsumed_tail
            has_pending_output = len(output) == CHUNK_BYTES and not decompressor.eof
            yield output
    if not decompressor.eof:
        raise BadUploadError("The compressed upload is truncated. Compress it again.")


async def decompress_gzip_file(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """Yield the file in `chunks`, decompressed if it starts with the gzip signature."""
    head = b""
    while len(head) < 4 and (chunk := await anext(chunks, None)) is not None:
        head += chunk
    chunks = _prepend_chunk(head, chunks)
    async for chunk in decompress_chunks(chunks, GZIP_WBITS) if GZIP_SIGNATURE.match(head) else chunks:
        yield chunk


async def _prepend_chunk(head: bytes, chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    yield head
    async for chunk in chunks:
        yield chunk
