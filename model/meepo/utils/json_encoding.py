"""Compact JSON, through orjson or, on Python 3.15, for which orjson has no build, through the standard library."""

import json
from typing import Any

import numpy as np

from meepo.utils.arrays import Array

try:
    import orjson
except ModuleNotFoundError:
    orjson = None  # type: ignore[assignment]


def encode_json(value: dict[str, Any] | Array) -> bytes:
    """Encode a dictionary, whose keys may be integers, or an array of numbers, in which NaN becomes null."""
    if orjson:
        return orjson.dumps(value, option=orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY)
    builtin_value = np.ma.masked_invalid(value).tolist() if isinstance(value, np.ndarray) else value
    return json.dumps(builtin_value, ensure_ascii=False, separators=(",", ":")).encode()
