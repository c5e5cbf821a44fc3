"""Explicit float32 SIMD vectors for Numba. LLVM compiles them to AVX-512, AVX2 or NEON instructions.

LLVM does not auto-vectorize register-blocked matrix multiplication or exponentials, so the kernels use intrinsics:

    for j in range(0, x.shape[1], LANES):
        store(out, (i, j), max(load(x, (i, j)) * 2.0, 0.0))

`+`, `-`, `*`, `/`, `max` and `min` work lane by lane, and broadcast a scalar operand. A *wide* vector occupies two
registers. An index is a tuple that addresses the first lane. It must not be negative and is not bounds-checked, so
`(0, offset)` addresses a contiguous matrix as a flat array.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.registry import cpu_target
from numba.extending import intrinsic, lower_builtin, type_callable

from meepo.kernels.cpu.vector_ir import (
    CONTRACT_FLAGS,
    INT32,
    Vector,
    emit_broadcast,
    emit_call,
    emit_pointer,
    emit_shuffle,
    emit_split,
)

Vec = Any  # annotates a `Vector` value in compiled code

CPU_FEATURES = frozenset(cpu_target.target_context.codegen().magic_tuple()[2].split(","))
LANES = 16 if "+avx512f" in CPU_FEATURES else 8
WIDE_LANES = 2 * LANES


def _register_binary_operator(operation: Any, emit: Callable[[Any, Any, Any], Any]) -> None:
    """Define `operation` on two vectors, or on a vector and a scalar, as `emit(builder, a, b)`."""

    def infer_result_type(a: Any, b: Any) -> Vector | None:
        return next((operand_type for operand_type in (a, b) if isinstance(operand_type, Vector)), None)

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        operands = zip(arguments, signature.args, strict=True)
        return emit(builder, *(emit_broadcast(context, builder, *typed, signature.return_type) for typed in operands))

    type_callable(operation)(lambda _: infer_result_type)
    for operand_types in ((Vector, types.Any), (types.Number, Vector)):
        lower_builtin(operation, *operand_types)(lower)


def _emit_max(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


_register_binary_operator(operator.add, lambda builder, a, b: builder.fadd(a, b, flags=CONTRACT_FLAGS))
_register_binary_operator(operator.iadd, lambda builder, a, b: builder.fadd(a, b, flags=CONTRACT_FLAGS))
_register_binary_operator(operator.sub, lambda builder, a, b: builder.fsub(a, b, flags=CONTRACT_FLAGS))
_register_binary_operator(operator.mul, lambda builder, a, b: builder.fmul(a, b, flags=CONTRACT_FLAGS))
_register_binary_operator(operator.truediv, lambda builder, a, b: builder.fdiv(a, b))
_register_binary_operator(max, _emit_max)
_register_binary_operator(min, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))


def _define_load(result_type: Any) -> Any:
    """Return an intrinsic `(array, index)` that loads an unaligned value of `result_type`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = emit_pointer(context, builder, signature, arguments, context.get_value_type(result_type))
        return builder.load(pointer, align=4)

    return intrinsic(lambda _, array, index: (result_type(array, index), emit))


load = _define_load(Vector(LANES))
load_wide = _define_load(Vector(WIDE_LANES))
load_x4, load_x8, load_x16 = (_define_load(Vector(lanes)) for lanes in (4, 8, 16))  # on every processor
load_scalar = _define_load(types.float32)  # unlike `array[index]`, it has no check for a negative index


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """Write `vector`, of any width or a scalar, to the elements of `array` that start at `index`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], emit_pointer(context, builder, signature, arguments, arguments[2].type), align=4)

    return types.none(array, index, vector), emit


@intrinsic
def add_to(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """Add `vector`, of any width, to the elements of `array` that start at `index`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = emit_pointer(context, builder, signature, arguments, vector.ir_type)
        total = builder.fadd(builder.load(pointer, align=4), arguments[2], flags=CONTRACT_FLAGS)
        builder.store(total, pointer, align=4)

    return types.none(array, index, vector), emit


@intrinsic
def full(_: Any, scalar: Any) -> Any:
    """Return a vector with `scalar` in each of `LANES` lanes, like `numpy.full`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return emit_broadcast(context, builder, arguments[0], scalar, signature.return_type)

    return Vector(LANES)(scalar), emit


def _define_reduction(emit_operation: Callable[[Any, Any, Any], Any]) -> Any:
    """Return an intrinsic that reduces a vector to a scalar by repeatedly combining its halves."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = arguments[0]
        while vector.type.count > 1:
            vector = emit_operation(builder, *emit_split(builder, vector))
        return builder.extract_element(vector, INT32(0))

    return intrinsic(lambda _, vector: (types.float32(vector), emit))


reduce_sum = _define_reduction(lambda builder, a, b: builder.fadd(a, b))
reduce_max = _define_reduction(_emit_max)


def _define_reduction_x4(emit_operation: Callable[[Any, Any, Any], Any]) -> Any:
    """Return an intrinsic that reduces four vectors to one 4-lane vector, at about the cost of one reduction."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def combine_pair(x: Any, y: Any, pattern: tuple[int, ...]) -> Any:
            """In each group of 4 lanes, combine lanes `pattern` and `pattern + 2`. 0 to 3 are x's, 4 to 7 are y's."""
            width = x.type.count
            lanes = [group + lane % 4 + lane // 4 * width for group in range(0, width, 4) for lane in pattern]
            partners = emit_shuffle(builder, x, y, (lane + 2 for lane in lanes))
            return emit_operation(builder, emit_shuffle(builder, x, y, lanes), partners)

        ab, cd = (combine_pair(arguments[i], arguments[i + 1], (0, 4, 1, 5)) for i in (0, 2))
        results = combine_pair(ab, cd, (0, 1, 4, 5))  # each group now holds partial results of a, b, c and d
        while results.type.count > 4:
            results = emit_operation(builder, *emit_split(builder, results))
        return results

    return intrinsic(lambda _, a, b, c, d: (Vector(4)(a, b, c, d), emit))


reduce_sum_x4 = _define_reduction_x4(lambda builder, a, b: builder.fadd(a, b))
reduce_max_x4 = _define_reduction_x4(_emit_max)


@intrinsic
def transpose_x4(_: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """Return the four columns of the matrix whose rows are the 4-lane vectors `a` to `d`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def shuffle_pair(x: Any, y: Any, pattern: tuple[int, ...]) -> list[Any]:
            return [emit_shuffle(builder, x, y, (lane + half for lane in pattern)) for half in (0, 2)]

        halves = zip(*(shuffle_pair(arguments[i], arguments[i + 1], (0, 4, 1, 5)) for i in (0, 2)), strict=True)
        columns = [column for ab, cd in halves for column in shuffle_pair(ab, cd, (0, 1, 4, 5))]
        return context.make_tuple(builder, signature.return_type, columns)

    return types.UniTuple(a, 4)(a, b, c, d), emit


@intrinsic
def absolute(_: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return emit_call(builder, f"llvm.fabs.v{vector.lanes}f32", vector.ir_type, arguments[0])

    return vector(vector), emit


@intrinsic
def select_by_sign(_: Any, vector: Any, if_negative: Any, otherwise: Any) -> Any:
    """Return `if_negative` in the lanes where `vector < 0`, and `otherwise` in the others."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", arguments[0], vector.ir_type(None)), *arguments[1:])

    return vector(vector, if_negative, otherwise), emit


@intrinsic
def add_exponent(_: Any, vector: Any, exponent_bits: Any) -> Any:
    """Return `vector * 2 ** n`, where n is the integer in the low bits of each lane of `exponent_bits`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        integer_type = ir.VectorType(INT32, vector.lanes)
        bits, exponent = (builder.bitcast(argument, integer_type) for argument in arguments)
        return builder.bitcast(builder.add(bits, builder.shl(exponent, integer_type(23))), vector.ir_type)

    return vector(vector, exponent_bits), emit


@intrinsic
def find_lane(_: Any, vector: Any, value: Any) -> Any:
    """Return the first lane of `vector` that equals the scalar `value`, or the number of lanes if there is none."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        matches = builder.fcmp_ordered(
            "==", arguments[0], emit_broadcast(context, builder, arguments[1], value, vector)
        )
        lane = builder.cttz(builder.bitcast(matches, ir.IntType(vector.lanes)), ir.IntType(1)(0))
        return builder.zext(lane, context.get_value_type(types.intp))

    return types.intp(vector, value), emit
