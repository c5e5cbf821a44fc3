"""An ONNX graph builder: each arithmetic operation on a `Value` appends a node."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import onnx


@dataclass(eq=False)
class GraphBuilder:
    nodes: list[Any] = field(default_factory=list)
    inputs: list[Any] = field(default_factory=list)
    constants: list[Any] = field(default_factory=list)
    name_counter: Iterator[int] = field(default_factory=itertools.count)  # shared with subgraphs, so names are unique

    def add_input(self, name: str, dtype: str = "float32", shape: list[int | str] | None = None) -> "Value":
        self.inputs.append(declare_tensor(name, dtype, shape))
        return Value(self, name)

    def add_node(self, operator: str, inputs: tuple[Any, ...], output_count: int, **attributes: Any) -> list["Value"]:
        """Append a node. An input that is not a `Value` becomes a constant: float32 for a float, int64 for an int."""
        input_names = [value.name if isinstance(value, Value) else self._add_constant(value) for value in inputs]
        output_names = [self.create_name(operator) for _ in range(output_count)]
        self.nodes.append(onnx.helper.make_node(operator, input_names, output_names, **attributes))
        return [Value(self, name) for name in output_names]

    def create_name(self, prefix: str) -> str:
        return f"{prefix}_{next(self.name_counter)}"

    def build_graph(self, name: str, outputs: list[tuple["Value", Any]]) -> Any:
        """Return the `GraphProto`. `outputs` pairs each output value with its `declare_tensor` declaration."""
        output_nodes = [onnx.helper.make_node("Identity", [value.name], [declared.name]) for value, declared in outputs]
        declarations = [declared for _, declared in outputs]
        return onnx.helper.make_graph(self.nodes + output_nodes, name, self.inputs, declarations, self.constants)

    def _add_constant(self, value: Any) -> str:
        array = np.asarray(value, np.float32 if isinstance(value, float) else None)
        self.constants.append(onnx.numpy_helper.from_array(array, self.create_name("constant")))
        return self.constants[-1].name


@dataclass(frozen=True, eq=False)
class Value:
    """A symbolic tensor: a graph input or a node output."""

    builder: GraphBuilder
    name: str

    def __add__(self, other: Any) -> "Value":
        return add_op("Add", self, other)

    def __sub__(self, other: Any) -> "Value":
        return add_op("Sub", self, other)

    def __mul__(self, other: Any) -> "Value":
        return add_op("Mul", self, other)

    def __truediv__(self, other: Any) -> "Value":
        return add_op("Div", self, other)

    def __matmul__(self, other: Any) -> "Value":
        return add_op("MatMul", self, other)

    def __getitem__(self, rows: Any) -> "Value":
        """Index the first axis with a slice or with indices. Negative indices count from the end."""
        if isinstance(rows, slice):
            start, stop, step = rows.start or 0, rows.stop or np.iinfo(np.int64).max, rows.step or 1
            return add_op("Slice", self, [start], [stop], [0], [step])
        return add_op("Gather", self, rows)


def add_op(operator: str, *inputs: Any, **attributes: Any) -> Value:
    """Append a single-output standard operator to the graph that contains `inputs`, and return its output."""
    builder = next(value.builder for value in inputs if isinstance(value, Value))
    return builder.add_node(operator, inputs, 1, **attributes)[0]


def declare_tensor(name: str, dtype: str = "float32", shape: list[int | str] | None = None) -> Any:
    return onnx.helper.make_tensor_value_info(name, onnx.helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), shape)
