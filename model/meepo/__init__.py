"""Point-cloud segmentation with the MEEPO network.

>>> result = meepo.segment("tile.laz")
>>> result.save("labelled.laz")
"""

import importlib
from typing import TYPE_CHECKING, Any

from meepo.errors import MeepoError

if TYPE_CHECKING:
    from meepo.api import Model, load, segment
    from meepo.io import read
    from meepo.options import Options
    from meepo.point_cloud import PointCloud
    from meepo.result import Result
    from meepo.survey import Survey
    from meepo_service.client import Client

__all__ = ["Client", "MeepoError", "Model", "Options", "PointCloud", "Result", "Survey", "load", "read", "segment"]

# Imported lazily: importing torch takes seconds, and neither `meepo --help` nor the codec processes need it.
_MODULE_BY_NAME = {
    "PointCloud": "meepo.point_cloud",
    "read": "meepo.io",
    "Model": "meepo.api",
    "load": "meepo.api",
    "segment": "meepo.api",
    "Options": "meepo.options",
    "Result": "meepo.result",
    "Survey": "meepo.survey",
    "Client": "meepo_service.client",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_BY_NAME:
        raise AttributeError(f"module 'meepo' has no attribute {name!r}")
    return getattr(importlib.import_module(_MODULE_BY_NAME[name]), name)
