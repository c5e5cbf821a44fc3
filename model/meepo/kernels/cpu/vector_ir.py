"""The Numba type of a SIMD vector, and the functions that the intrinsics share to emit its LLVM IR.

`context`, `builder`, `signature` and `arguments` are the parameters of a Numba lowering function.
"""

from collections.abc import Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model

INT32 = ir.IntType(32)
CONTRACT_FLAGS = ["contract"]  # allows LLVM to compile a * b + c to one fused multiply-add


class Vector(types.Type):
    """A vector of `lanes` float32 values."""

    def __init__(self, lanes: int) -> None:
        self.lanes = lanes
        self.ir_type = ir.VectorType(ir.FloatType(), lanes)
        super().__init__(f"float32x{lanes}")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector_type: Vector) -> None:
        super().__init__(manager, vector_type, vector_type.ir_type)


def emit_splat(builder: Any, scalar: Any, lanes: int) -> Any:
    """Return a vector with `scalar` in every lane."""
    first_lane = builder.insert_element(ir.VectorType(scalar.type, lanes)(ir.Undefined), scalar, INT32(0))
    return builder.shuffle_vector(first_lane, first_lane, ir.VectorType(INT32, lanes)(None))


def emit_broadcast(context: Any, builder: Any, value: Any, value_type: Any, vector_type: Vector) -> Any:
    """Return a vector unchanged, or a scalar cast to float32 and broadcast to `vector_type`."""
    if isinstance(value_type, Vector):
        return value
    return emit_splat(builder, context.cast(builder, value, value_type, types.float32), vector_type.lanes)


def emit_shuffle(builder: Any, a: Any, b: Any, lane_indices: Iterable[int]) -> Any:
    """Return the lanes at `lane_indices` of the concatenation of `a` and `b`."""
    indices = list(lane_indices)
    return builder.shuffle_vector(a, b, ir.VectorType(INT32, len(indices))(indices))


def emit_split(builder: Any, vector: Any) -> list[Any]:
    """Return the lower and the upper half of `vector`."""
    half = vector.type.count // 2
    return [emit_shuffle(builder, vector, vector, range(start, start + half)) for start in (0, half)]


def emit_call(builder: Any, name: str, return_type: Any, *operands: Any) -> Any:
    """Call the LLVM intrinsic `name`."""
    function_type = ir.FunctionType(return_type, [operand.type for operand in operands])
    return builder.call(cgutils.get_or_insert_function(builder.module, function_type, name), operands)


def emit_pointer(context: Any, builder: Any, signature: Any, arguments: Any, pointee_type: Any) -> Any:
    """Return a pointer to `array[index]`, where the array and the index tuple are the first two `arguments`."""
    array_type, index_types = signature.args[:2]
    array = context.make_array(array_type)(context, builder, arguments[0])
    typed_indices = zip(cgutils.unpack_tuple(builder, arguments[1]), index_types, strict=True)
    indices = [context.cast(builder, index, index_type, types.intp) for index, index_type in typed_indices]
    pointer = cgutils.get_item_pointer(context, builder, array_type, array, indices)
    return builder.bitcast(pointer, pointee_type.as_pointer())
