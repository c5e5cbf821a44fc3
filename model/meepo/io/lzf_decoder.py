"""An LZF decoder that checks every index, so it is safe without a subprocess and the copies to and from one.

The `lzf` library, which is used for compression, has no build for Python 3.15.
"""

import numpy as np

from meepo.utils.arrays import Array
from meepo.utils.jit import jit_inline, jit_no_alloc


@jit_inline
def _read_byte(compressed: Array, offset: int) -> int:
    return int(np.int64(compressed[np.uint64(offset)]))


@jit_no_alloc
def decompress_lzf(compressed: Array, output: Array) -> bool:
    """Decompress into `output`. Return True if the stream is valid and fills `output` exactly.

    A control byte below 32 is followed by that many literals plus one. In any other, the top three bits are the match
    length minus two, to which the next byte is added if they are 7. The low five bits and one more byte are the match
    distance minus one.
    """
    offset = output_size = 0
    while offset < len(compressed):
        control = _read_byte(compressed, offset)
        if control < 32:
            start, count = offset + 1, control + 1
            offset = start + count
        else:
            is_long = control >> 5 == 7
            offset += 2 + is_long
            if offset > len(compressed):
                return False
            start = output_size - ((control & 31) << 8 | _read_byte(compressed, offset - 1)) - 1
            count = 2 + (control >> 5) + is_long * _read_byte(compressed, offset - 2)
        if start < 0 or offset > len(compressed) or output_size + count > len(output):
            return False
        for i in range(count):
            output[np.uint64(output_size + i)] = (
                compressed[np.uint64(start + i)] if control < 32 else output[np.uint64(start + i)]
            )
        output_size += count
    return output_size == len(output)
