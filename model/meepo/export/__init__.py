"""Export of a model as one ONNX graph, and preparation of that graph's inputs."""

import os
from pathlib import Path

from meepo.api import Model
from meepo.export.inputs import graph_inputs
from meepo.utils.files import write_atomically
from meepo.utils.optional_dependencies import import_optional_dependency

__all__ = ["export_model", "graph_inputs"]


def export_model(model: Model, path: str | os.PathLike[str]) -> None:
    """Write an ONNX graph that labels one tile of any size. Requires the `onnx` extra.

    The graph uses only standard operators, and its metadata contains the model card.

    Args:
        model: The model to export, from `meepo.load`. Its mixer must not be attention.
        path: The output file. An existing file is replaced.
    """
    import_optional_dependency("onnx", "onnx")
    from meepo.export.tracing import trace_model

    with write_atomically(Path(path)) as temporary_path:
        temporary_path.write_bytes(trace_model(model).SerializeToString())
