"""Stream a request body, raw or multipart and possibly compressed, into a spool."""

import asyncio
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from typing import Any

from python_multipart import MultipartParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header
from starlette.requests import ClientDisconnect, Request

from meepo.errors import UnknownFormatError
from meepo.io.point_count import HEADER_BYTES, parse_point_count
from meepo.io.registry import BINARY_MEDIA_TYPE
from meepo_service.api.compression import WBITS_BY_ENCODING, decompress_chunks, decompress_gzip_file
from meepo_service.api.responses import OPENAPI_BINARY_SCHEMA
from meepo_service.api.transfer_timeout import limit_transfer_time
from meepo_service.engine.admission import RequestCost, check_disk_space
from meepo_service.engine.spool import CHUNK_BYTES, Spool
from meepo_service.errors import BadUploadError, ClientDisconnectedError, UploadTimeoutError
from meepo_service.settings import Settings

UPLOAD_HINT = "Send the point cloud as one multipart field named `file` (curl -F file=@tile.laz), or as the raw body."

_FORM_SCHEMA = {"type": "object", "properties": {"file": OPENAPI_BINARY_SCHEMA}, "required": ["file"]}
_BODY_CONTENT = {"multipart/form-data": {"schema": _FORM_SCHEMA}, BINARY_MEDIA_TYPE: {"schema": OPENAPI_BINARY_SCHEMA}}
OPENAPI_UPLOAD_BODY: dict[str, Any] = {"requestBody": {"required": True, "content": _BODY_CONTENT}}


def get_declared_cost(request: Request) -> RequestCost:
    """Return the cost that is known before the body is read, from Content-Length."""
    return RequestCost(int(request.headers.get("content-length", 0)))


async def receive_upload(
    request: Request, settings: Settings, spool: Spool, on_cost_change: Callable[[RequestCost], None]
) -> RequestCost:
    """Write the uploaded file to `spool`, decompressed, and return its cost. The caller must flush the last chunk.

    `on_cost_change` is called whenever the known size or point count grows, and may raise to reject the rest.
    """
    writer = UploadWriter(spool, get_declared_cost(request), on_cost_change)
    check_disk_space(writer.cost, spool.path.parent)
    chunks = writer.count_bytes(limit_transfer_time(request.stream(), settings.stall_seconds, settings.min_upload_rate))
    encoding = request.headers.get("content-encoding", "").strip().lower()
    if encoding in WBITS_BY_ENCODING:
        chunks = writer.count_bytes(decompress_chunks(chunks, WBITS_BY_ENCODING[encoding]))
    elif encoding not in ("", "identity"):
        raise UnknownFormatError(f"Content-Encoding {encoding[:40]!r} is not supported. Use gzip or deflate.")
    media_type, parameters = parse_options_header(request.headers.get("content-type"))
    if media_type.lower() == b"multipart/form-data":
        chunks = _extract_file_field(chunks, parameters.get(b"boundary", b""))
    try:
        await writer.write_file(chunks)
    except ClientDisconnect:
        raise ClientDisconnectedError("The client disconnected during the upload. Retry the request.") from None
    except TimeoutError:
        raise UploadTimeoutError(
            f"The upload timed out: it fell stall_seconds={settings.stall_seconds:g} behind "
            f"min_upload_rate={settings.min_upload_rate:g} bytes per second. Retry on a faster connection."
        ) from None
    return writer.cost


class UploadWriter:
    """Writes a file to a spool. Its `cost` has the largest size of any stage of decoding, and the declared points."""

    def __init__(self, spool: Spool, cost: RequestCost, on_cost_change: Callable[[RequestCost], None]) -> None:
        self.cost, self._spool, self._on_cost_change = cost, spool, on_cost_change

    async def count_bytes(self, chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        """Yield `chunks`, and raise `cost` to their total size."""
        byte_count = 0
        async for chunk in chunks:
            if (byte_count := byte_count + len(chunk)) > self.cost.upload_bytes:
                self._update_cost(upload_bytes=byte_count)
            yield chunk

    async def write_file(self, chunks: AsyncIterator[bytes]) -> None:
        declared_bytes, header, point_count = self.cost.upload_bytes, b"", 0
        async for chunk in self.count_bytes(decompress_gzip_file(chunks)):
            if not point_count and len(header) < HEADER_BYTES:
                point_count = parse_point_count(header := header + chunk[:HEADER_BYTES])
                # A header that declares more points than the file has bytes is probably damaged: the reader reports it.
                if point_count and not 0 < declared_bytes < point_count:
                    self._update_cost(point_count=point_count)
            self._spool.buffer += chunk
            if len(self._spool.buffer) > CHUNK_BYTES:
                await asyncio.to_thread(self._spool.flush)

    def _update_cost(self, **changes: int) -> None:
        self.cost = replace(self.cost, **changes)
        self._on_cost_change(self.cost)


async def _extract_file_field(chunks: AsyncIterator[bytes], boundary: bytes) -> AsyncIterator[bytes]:
    parts: list[bytes] = []
    try:
        form = _FormReader(boundary, parts.append)
        async for chunk in chunks:
            form.parser.write(chunk)
            yield b"".join(parts)
            parts.clear()
    except FormParserError:
        raise BadUploadError(f"The multipart body is malformed. {UPLOAD_HINT}") from None
    if not form.is_complete:
        raise BadUploadError(f"The multipart body ends before its closing boundary. {UPLOAD_HINT}")
    if form.file_count != 1:
        raise BadUploadError(f"The multipart body has {form.file_count} `file` fields, expected 1. {UPLOAD_HINT}")


class _FormReader:
    """Passes the multipart field `file` to `write`. Rejects other fields, since an option there would be ignored."""

    def __init__(self, boundary: bytes, write: Callable[[bytes], None]) -> None:
        self.file_count, self.is_complete = 0, False
        self._field_name = b""
        self._header_name, self._header_value = bytearray(), bytearray()
        self.parser = MultipartParser(
            boundary,
            {
                "on_header_field": lambda data, start, end: self._header_name.extend(data[start:end].lower()),
                "on_header_value": lambda data, start, end: self._header_value.extend(data[start:end]),
                "on_header_end": self._finish_header,
                "on_headers_finished": self._start_field,
                "on_part_data": lambda data, start, end: write(data[start:end]),
                "on_end": self._finish_form,
            },
        )

    def _finish_header(self) -> None:
        if self._header_name == b"content-disposition":
            self._field_name = parse_options_header(bytes(self._header_value))[1].get(b"name", b"")
        self._header_name.clear()
        self._header_value.clear()

    def _start_field(self) -> None:
        if self._field_name != b"file":
            name = self._field_name[:40].decode(errors="replace")
            raise BadUploadError(f"Unexpected multipart field {name!r}. Options go in the query string. {UPLOAD_HINT}")
        self.file_count, self._field_name = self.file_count + 1, b""

    def _finish_form(self) -> None:
        self.is_complete = True
