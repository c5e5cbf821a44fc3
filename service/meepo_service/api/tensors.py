"""The messages of the Open Inference Protocol, with its extension for binary tensor data."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO, Literal

import numpy as np
from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from meepo.errors import InvalidOptionError
from meepo.utils.arrays import Array
from meepo.utils.json_encoding import encode_json
from meepo_service.errors import BadUploadError
from meepo_service.schemas import SegmentQuery

DTYPES = {
    f"{prefix}{8 * size}": np.dtype(f"<{kind}{size}")
    for prefix, kind, sizes in (("FP", "f", (2, 4, 8)), ("INT", "i", (1, 2, 4, 8)), ("UINT", "u", (1, 2, 4, 8)))
    for size in sizes
}
INPUT_METADATA = [
    {"name": "xyz", "datatype": "FP64", "shape": [-1, 3]},
    {"name": "intensity", "datatype": "FP32", "shape": [-1]},
]
OUTPUT_DATATYPES = {"labels": "UINT16", "confidence": "FP32"}
OUTPUT_METADATA = [{"name": name, "datatype": datatype, "shape": [-1]} for name, datatype in OUTPUT_DATATYPES.items()]
OPTION_NAMES = ("units", "z_units", "up")
PROTOCOL_PARAMETER_NAMES = ("timeout", "binary_data_output", "priority", "content_type")  # the last two are ignored

if TYPE_CHECKING:  # a type checker cannot evaluate a computed Literal
    Datatype = str
else:
    Datatype = Literal[*DTYPES]


class _TensorParameters(BaseModel):
    binary_data_size: NonNegativeInt | None = None
    binary_data: bool | None = None


class _Input(BaseModel):
    name: Literal["xyz", "intensity"]
    shape: list[Annotated[int, Field(ge=0, le=1 << 40)]] = Field(min_length=1, max_length=2)
    datatype: Datatype
    parameters: _TensorParameters | None = None
    data: list[Any] | None = None

    def read_array(self, file: BinaryIO, remaining_bytes: int) -> Array:
        """Return the values from `data`, or from the next bytes of `file`."""
        dtype, count = DTYPES[self.datatype], math.prod(self.shape)
        if self.parameters and (size := self.parameters.binary_data_size) is not None:
            if not count * dtype.itemsize == size <= remaining_bytes:
                raise BadUploadError(
                    f"Input {self.name!r} of shape {self.shape} needs {count * dtype.itemsize:,} bytes, but it has "
                    f"binary_data_size={size:,}, and {remaining_bytes:,} bytes of the body remain."
                )
            return np.frombuffer(file.read(size), dtype).reshape(self.shape)
        try:
            values = np.array(self.data or [], np.float64).reshape(self.shape)
        except (ValueError, TypeError, OverflowError):
            raise BadUploadError(f"The `data` of input {self.name!r} must be {count:,} numbers.") from None
        with np.errstate(invalid="ignore", over="ignore"):
            array = values.astype(dtype)
        if dtype.kind != "f" and not np.array_equal(array, values):
            raise BadUploadError(f"The `data` of input {self.name!r} has values that are not {self.datatype}.")
        return array


class _Output(BaseModel):
    name: Literal["labels", "confidence"]
    parameters: _TensorParameters | None = None


class InferenceRequest(BaseModel):
    id: str | None = None
    parameters: dict[str, bool | float | str] | None = None
    inputs: list[_Input] = Field(max_length=2)
    outputs: list[_Output] | None = Field(None, max_length=2)

    @property
    def is_binary_by_output(self) -> dict[str, bool]:
        """The requested outputs, in order. A request without `outputs` asks for all."""
        default = bool((self.parameters or {}).get("binary_data_output"))
        flags = {output.name: output.parameters and output.parameters.binary_data for output in self.outputs or ()}
        return {name: default if flag is None else flag is True for name, flag in flags.items()} or dict.fromkeys(
            OUTPUT_DATATYPES, default
        )

    def build_query(self, model: str) -> SegmentQuery:
        """Return the options in `parameters`. As in Triton, `timeout` is in microseconds, and 0 means none."""
        parameters = self.parameters or {}
        if unknown_names := parameters.keys() - {*OPTION_NAMES, *PROTOCOL_PARAMETER_NAMES}:
            choices = ", ".join((*OPTION_NAMES, "timeout"))
            raise InvalidOptionError(f"Unknown parameter {min(unknown_names)[:40]!r}. Choose from: {choices}.")
        if isinstance(timeout := parameters.get("timeout", 0), str):
            raise InvalidOptionError("The parameter `timeout` must be a number of microseconds.")
        return SegmentQuery.parse(
            model=model,
            output="npy",
            confidence="confidence" in self.is_binary_by_output,
            timeout=timeout / 1e6 or None,
            **{name: parameters[name] for name in OPTION_NAMES if name in parameters},
        )


def convert_request(path: Path, json_bytes: int) -> tuple[InferenceRequest, int]:
    """Replace the request body at `path` with a .npy file of its points. Return the request and the point count.

    `json_bytes` is the length of the JSON object at the start of the body.
    """
    with path.open("rb") as file:
        request, size = _parse_request(file.read(json_bytes)), path.stat().st_size
        arrays = {tensor.name: tensor.read_array(file, size - file.tell()) for tensor in request.inputs}
        if file.tell() != size:
            raise BadUploadError(f"The body has {size - file.tell():,} bytes after its last tensor.")
    xyz, intensity = arrays.get("xyz"), arrays.get("intensity")
    if xyz is None or xyz.shape[1:] != (3,) or len(arrays) != len(request.inputs):
        raise BadUploadError("The request must have exactly one input `xyz`, of shape [N, 3].")
    columns = dict(zip("xyz", xyz.T, strict=True))
    if intensity is not None:
        if intensity.shape not in ((len(xyz),), (len(xyz), 1)):
            raise BadUploadError(f"Input `intensity` must have the shape [{len(xyz)}], not {list(intensity.shape)}.")
        columns["intensity"] = intensity.ravel()
    records = np.rec.fromarrays(list(columns.values()), [(name, values.dtype) for name, values in columns.items()])
    with path.open("wb") as output_file:
        np.save(output_file, records)
    request.inputs.clear()  # frees the JSON values
    return request, len(xyz)


def _parse_request(text: bytes) -> InferenceRequest:
    try:
        return InferenceRequest.model_validate_json(text)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        location = ".".join(map(str, first["loc"]))[:100] or "the body"
        raise BadUploadError(f"The inference request is invalid at {location}: {first['msg']}.") from None


def encode_response(request: InferenceRequest, summary: dict[str, Any], result: Array) -> tuple[bytes, bytes]:
    """Return the response's JSON object and its binary data. `result` is the content of the output `npy`."""
    arrays = {"labels": result["label"], "confidence": result["confidence"]} if result.dtype.names else None
    outputs, binary_parts = [], []
    for name, is_binary in request.is_binary_by_output.items():
        values = np.ascontiguousarray(arrays[name] if arrays else result, DTYPES[OUTPUT_DATATYPES[name]])
        fields = {"name": name, "datatype": OUTPUT_DATATYPES[name], "shape": values.shape}
        if is_binary:
            outputs.append(encode_json(fields | {"parameters": {"binary_data_size": values.nbytes}}))
            binary_parts.append(values.data)
        else:
            outputs.append(b'%b,"data":%b}' % (encode_json(fields)[:-1], encode_json(values)))
    fields = {"model_name": summary["model"], "model_version": summary["model_version"], "id": request.id or ""}
    parameters = summary["assumed"] | {"license": summary["license"], "warnings": " ".join(summary["warnings"])}
    head = encode_json(fields | {"parameters": parameters})[:-1]
    return b'%b,"outputs":[%b]}' % (head, b",".join(outputs)), b"".join(binary_parts)
