"""Extra dimensions, which follow a record's standard fields and are described in a VLR or an EVLR."""

import struct
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from meepo.errors import InvalidOptionError
from meepo.io.las.container import Container
from meepo.utils.arrays import Array

EXTRA_BYTES_KEY = (b"LASF_Spec", 4)
DESCRIPTOR = struct.Struct("<2xBB32s124x32s")  # data type, options, name, description
DTYPES = [np.dtype(f"<{type_code}") for type_code in ("u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8")]
SCALE_OR_OFFSET_FLAGS = 0b11000
MAX_RECORD_BYTES = 0xFFFF
OWN_MARKER, OWN_PREFIX = "MEEPO: ", "meepo_"  # the start of the description, and of the alternative name

Dtype = np.dtype[np.generic]


class Dimension(NamedTuple):
    name: bytes
    start: int  # within a record
    end: int
    dtype: Dtype | None  # None unless it is an unscaled scalar
    description: bytes

    def get_values(self, records: Array) -> Array:
        """Return a view of this scalar dimension in `records`."""
        return records[:, self.start : self.end].view(self.dtype or np.uint8)[:, 0]


def find_scalar_dimension(container: Container, name: str) -> Dimension | None:
    """Return the dimension `name` if it is an unscaled scalar within the record."""
    record_size = container.header["record_size"]
    matches = (entry for entry in _parse_dimensions(container) if entry.name == name.encode())
    return next((entry for entry in matches if entry.dtype is not None and entry.end <= record_size), None)


def add_own_dimension(container: Container, name: str, dtype: Dtype, description: str) -> tuple[Container, int]:
    """Return a container with a dimension for values that MEEPO computes, and its offset within a record.

    A dimension that MEEPO wrote earlier is reused. If another has the same name, in any case, `name` gets a prefix.
    """
    dimensions = {entry.name.lower(): entry for entry in _parse_dimensions(container)}
    for candidate in chain([name, OWN_PREFIX + name], (f"{OWN_PREFIX}{name}_{number}" for number in count(2))):
        if (dimension := dimensions.get(candidate.lower().encode())) is None:
            break
        is_own = dimension.description.startswith(OWN_MARKER.encode()) or candidate != name
        if (
            is_own
            and dimension.dtype is not None
            and dimension.dtype == dtype
            and dimension.end <= container.header["record_size"]
        ):
            return container, dimension.start
    return add_dimension(container, candidate, dtype, OWN_MARKER + description)


def add_dimension(container: Container, name: str, dtype: Dtype, description: str = "") -> tuple[Container, int]:
    """Return a container whose records end with a new dimension, and its offset. One VLR describes all dimensions."""
    record_size = container.header["record_size"]
    offset = max((entry.end for entry in _parse_dimensions(container)), default=container.header.point_format.size)
    if offset > record_size or record_size + dtype.itemsize > MAX_RECORD_BYTES:
        raise InvalidOptionError(
            f"The dimension {name!r} cannot be added: the extra bytes VLR describes {offset} bytes "
            f"of a record of {record_size}. Use output ply."
        )
    undescribed_bytes = [
        DESCRIPTOR.pack(0, min(7, record_size - start), b"bytes_%d" % start, b"")
        for start in range(offset, record_size, 7)
    ]
    descriptors = [read_descriptors(container), *undescribed_bytes, encode_descriptor(name, dtype, description)]
    container = container.replace_vlr(EXTRA_BYTES_KEY, b"".join(descriptors))
    return container.replace_header_fields(record_size=record_size + dtype.itemsize), record_size


def encode_descriptor(name: str, dtype: Dtype, description: str = "") -> bytes:
    return DESCRIPTOR.pack(DTYPES.index(dtype) + 1, 0, name.encode(), description.encode())


def read_descriptors(container: Container) -> bytes:
    """Return the descriptors in the extra bytes VLRs or, if there is none, in such EVLRs."""
    vlrs, evlrs = (
        [vlr.data for vlr in group if vlr.key == EXTRA_BYTES_KEY] for group in (container.vlrs, container.evlrs)
    )
    descriptors = b"".join(data[: len(data) // DESCRIPTOR.size * DESCRIPTOR.size] for data in vlrs or evlrs)
    return descriptors[: MAX_RECORD_BYTES * DESCRIPTOR.size]  # any more cannot be within a record


def _parse_dimensions(container: Container) -> list[Dimension]:
    dimensions, offset = [], container.header.point_format.size
    for code, options, name, description in DESCRIPTOR.iter_unpack(read_descriptors(container)):
        # Type 0 is raw bytes, counted in the options. Types above 10 are arrays of two or three.
        dtype, is_unscaled_scalar = DTYPES[(code - 1) % 10], 0 < code <= 10 and not options & SCALE_OR_OFFSET_FLAGS
        width = options if code == 0 else dtype.itemsize * ((code + 9) // 10)
        dimensions.append(
            Dimension(name.split(b"\0")[0], offset, offset + width, dtype if is_unscaled_scalar else None, description)
        )
        offset += width
    return dimensions
