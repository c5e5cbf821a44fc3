"""x86 intrinsics for packed operands: a 32-bit *word* holds one float32, two bfloat16 or four int8 values.

Vectors and arrays keep the type float32 whatever their words hold. These intrinsics reinterpret the bits.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from meepo.kernels.cpu.simd import CPU_FEATURES, LANES, WIDE_LANES
from meepo.kernels.cpu.vector_ir import (
    CONTRACT_FLAGS,
    INT32,
    Vector,
    emit_broadcast,
    emit_call,
    emit_pointer,
    emit_shuffle,
    emit_splat,
    emit_split,
)

FLOAT32, BFLOAT16, INT8 = 1, 2, 4  # a *packing* is identified by its number of values per word

HAS_BFLOAT16 = {"+avx512f", "+avx512bf16"} <= CPU_FEATURES
USES_AVX2_INT8 = LANES == 8 and "+avx2" in CPU_FEATURES  # without VNNI, products are accumulated in int16
HAS_INT8 = USES_AVX2_INT8 or {"+avx512f", "+avx512vnni"} <= CPU_FEATURES
INT16_VECTOR = ir.VectorType(ir.IntType(16), 2 * LANES)


@intrinsic
def load_as_bfloat16(_: Any, array: Any, index: Any, valid_count: Any) -> Any:
    """Load `WIDE_LANES` float32 values and round them to `LANES` words of bfloat16 pairs.

    The load is masked: values from lane `valid_count` on are zero. The result is undefined without `HAS_BFLOAT16`.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result_type, wide_type = Vector(LANES).ir_type, Vector(WIDE_LANES).ir_type
        if not HAS_BFLOAT16:
            return result_type(ir.Undefined)
        limit = emit_splat(builder, context.cast(builder, arguments[2], valid_count, types.int32), WIDE_LANES)
        mask = builder.icmp_signed("<", ir.VectorType(INT32, WIDE_LANES)(list(range(WIDE_LANES))), limit)
        pointer = emit_pointer(context, builder, signature, arguments, wide_type)
        values = emit_call(builder, "llvm.masked.load.v32f32.p0", wide_type, pointer, INT32(4), mask, wide_type(None))
        lower, upper = emit_split(builder, values)
        bfloat16_type = ir.VectorType(ir.IntType(16), WIDE_LANES)
        rounded = emit_call(builder, "llvm.x86.avx512bf16.cvtne2ps2bf16.512", bfloat16_type, upper, lower)
        return builder.bitcast(rounded, result_type)

    return Vector(LANES)(array, index, valid_count), emit


@intrinsic
def pack_low_bytes(_: Any, vectors: Any) -> Any:
    """Return the vector in which byte i of each word is the least significant byte of that lane of `vectors[i]`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        int32_type = ir.VectorType(INT32, vectors[0].lanes)
        words = int32_type(None)
        for i, vector in enumerate(cgutils.unpack_tuple(builder, arguments[0])):
            low_byte = builder.and_(builder.bitcast(vector, int32_type), int32_type(0xFF))
            words = builder.or_(words, builder.shl(low_byte, int32_type(8 * i)))
        return builder.bitcast(words, vectors[0].ir_type)

    return vectors[0](vectors), emit


@intrinsic
def convert_integer_sums(_: Any, accumulator: Any) -> Any:
    """Convert the wide `INT8` accumulator of `multiply_add` to float32."""

    def add_halves(builder: Any, words: Any) -> Any:
        halves = builder.bitcast(words, INT16_VECTOR)
        return emit_call(builder, "llvm.x86.avx2.pmadd.wd", words.type, halves, INT16_VECTOR(1))

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sums = _emit_per_register(builder, add_halves, arguments[0]) if USES_AVX2_INT8 else arguments[0]
        return builder.sitofp(builder.bitcast(sums, ir.VectorType(INT32, WIDE_LANES)), accumulator.ir_type)

    return accumulator(accumulator), emit


def _emit_per_register(builder: Any, emit_dot: Callable[..., Any], *operands: Any) -> Any:
    """Apply `emit_dot` to each half of the wide `operands`, bitcast to int32, and concatenate the results."""
    results = []
    for registers in zip(*(emit_split(builder, operand) for operand in operands), strict=True):
        words = (builder.bitcast(register, ir.VectorType(INT32, LANES)) for register in registers)
        results.append(builder.bitcast(emit_dot(builder, *words), Vector(LANES).ir_type))
    return emit_shuffle(builder, results[0], results[1], range(WIDE_LANES))


def _emit_bfloat16_dot(builder: Any, accumulator: Any, a: Any, b: Any) -> Any:
    float_type = Vector(LANES).ir_type
    accumulator = builder.bitcast(accumulator, float_type)
    return emit_call(builder, "llvm.x86.avx512bf16.dpbf16ps.512", float_type, accumulator, a, b)


def _emit_int8_dot(builder: Any, accumulator: Any, a: Any, b: Any) -> Any:
    if not USES_AVX2_INT8:
        return emit_call(builder, "llvm.x86.avx512.vpdpbusd.512", accumulator.type, accumulator, a, b)
    a, b = (builder.bitcast(operand, ir.VectorType(ir.IntType(8), 4 * LANES)) for operand in (a, b))
    pair_sums = emit_call(builder, "llvm.x86.avx2.pmadd.ub.sw", INT16_VECTOR, a, b)
    total = builder.add(builder.bitcast(accumulator, INT16_VECTOR), pair_sums)
    # An empty assembly statement keeps LLVM from reassociating the additions, which would spill the accumulators.
    return builder.asm(ir.FunctionType(INT16_VECTOR, [INT16_VECTOR]), "", "=x,0", [total], side_effect=True)


@intrinsic
def multiply_add(_: Any, accumulator: Any, word: Any, vector: Any, packing: Any) -> Any:
    """Add to each lane of the wide `accumulator` the dot product of `word` and that lane of `vector`.

    Code is emitted for both `FLOAT32` and `BFLOAT16`. Pass a constant `packing`, so that LLVM eliminates the other.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        operands = arguments[0], emit_broadcast(context, builder, arguments[1], word, accumulator), arguments[2]
        result = builder.fadd(operands[0], builder.fmul(*operands[1:], flags=CONTRACT_FLAGS), flags=CONTRACT_FLAGS)
        if not HAS_BFLOAT16:
            return result
        is_bfloat16 = builder.icmp_signed("==", arguments[3], arguments[3].type(BFLOAT16))
        return builder.select(is_bfloat16, _emit_per_register(builder, _emit_bfloat16_dot, *operands), result)

    return accumulator(accumulator, word, vector, types.intp), emit


@intrinsic
def multiply_add_int8(_: Any, accumulator: Any, word: Any, vector: Any) -> Any:
    """Like `multiply_add`, for unsigned bytes in `word` and signed bytes in `vector`. It needs `HAS_INT8`.

    Each lane of `accumulator` holds an int32 or, with `USES_AVX2_INT8`, two wrapping int16 sums: that of bytes 0 and 1,
    and that of bytes 2 and 3.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        operands = arguments[0], emit_broadcast(context, builder, arguments[1], word, accumulator), arguments[2]
        return _emit_per_register(builder, _emit_int8_dot, *operands) if HAS_INT8 else arguments[0]

    return accumulator(accumulator, word, vector), emit
