"""A Triton emulator that needs no GPU: it executes the compiler's intermediate representation (TTIR) in NumPy.

Triton's own interpreter executes a kernel's Python source instead, and so misses bugs where the compiler's semantics
differ from Python's.
"""

import itertools
import re
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import triton
from scipy import special
from triton._C.libtriton import ir
from triton.backends.compiler import GPUTarget

POINTER_OFFSET_BITS = 40  # a pointer is (argument index << POINTER_OFFSET_BITS) + element offset
DTYPES = {
    "i1": bool,
    "i32": np.int32,
    "i64": np.int64,
    "f16": np.float16,
    "f32": np.float32,
    "f64": np.float64,
    "ptr": np.int64,
}
COMPARISONS = {
    **{"eq": np.equal, "ne": np.not_equal, "lt": np.less, "le": np.less_equal},
    **{"gt": np.greater, "ge": np.greater_equal},
}
ELEMENTWISE_FUNCTIONS = {
    name: function
    for names, function in {
        "addi addf addptr": np.add,
        "subi subf": np.subtract,
        "muli mulf": np.multiply,
        "divf": np.divide,
        "divsi": lambda a, b: (a - np.fmod(a, b)) // b,
        "remsi": np.fmod,
        "andi": np.bitwise_and,
        "ori": np.bitwise_or,
        "xori": np.bitwise_xor,
        "shli": np.left_shift,
        "shrsi": np.right_shift,
        "minsi": np.minimum,
        "maxsi maximumf": np.maximum,
        "maxnumf": np.fmax,
        "negf": np.negative,
        "absf": np.abs,
        "floor": np.floor,
        "exp": np.exp,
        "log": np.log,
        "erf": special.erf,
        "rsqrt": lambda a: 1 / np.sqrt(a),
        "select": np.where,
    }.items()
    for name in names.split()
}
SSA_VALUE_PATTERN = r"%[\w#$.-]+"


def set_compile_target(capability):
    """Make Triton compile for a GPU of compute capability `capability` from now on."""
    target = GPUTarget("cuda", capability, 32)
    triton.runtime.driver.set_active(
        SimpleNamespace(get_current_target=lambda: target, get_current_device=lambda: 0, get_current_stream=lambda _: 0)
    )


def enable_emulation(monkeypatch):
    def create_launcher(function, grid):
        return lambda *args, **options: function.run(*args, grid=grid, warmup=True, **options).launch(grid, args)

    set_compile_target(90)
    monkeypatch.setattr(triton.compiler, "compile", EmulatedKernel)
    monkeypatch.setattr(triton.JITFunction, "__getitem__", create_launcher)


class Operation(NamedTuple):
    name: str
    results: list[str]
    operands: list[str]
    text: str
    shape: tuple[int, ...]  # of its result
    dtype: type | None
    regions: list[list["Operation"]]


class EmulatedKernel:
    def __init__(self, source, target, options):
        backend, context, stages = triton.compiler.make_backend(target), ir.context(), {}
        options = backend.parse_options(options)
        ir.load_dialects(context)
        backend.load_dialects(context)
        backend.add_stages(stages, options, source.language)
        module = source.make_ir(
            target, options, backend.get_codegen_implementation(options), backend.get_module_map(), context
        )
        lines = (re.sub(r" loc\(.*\)$", "", line.strip()) for line in str(stages["ttir"](module, {})).splitlines())
        self._function = _parse_region(itertools.dropwhile(lambda line: not line.startswith("tt.func"), lines))[0][0]
        self._is_runtime_argument = [type_name != "constexpr" for type_name in source.signature.values()]

    def launch(self, grid, args):
        self._memory, arguments = {}, []
        for index, arg in enumerate(itertools.compress(args, self._is_runtime_argument)):
            if isinstance(arg, int | float):
                arguments.append(np.int32(arg) if isinstance(arg, int) else np.float32(arg))
            else:
                assert arg.is_contiguous()
                self._memory[index] = arg.detach().numpy().reshape(-1)
                arguments.append(np.int64(index << POINTER_OFFSET_BITS))
        for program in np.ndindex(grid):
            self._program = dict(zip("xyz", (*program, 0, 0), strict=False))
            self._values = dict(zip(self._function.operands, arguments, strict=True))
            with np.errstate(all="ignore"):
                self._run_region(self._function.regions[0])

    def _run_region(self, region, names=(), values=()):
        """Bind `names` to `values`, execute `region`, and return the values that it yields."""
        self._values.update(zip(names, values, strict=True))
        for operation in region:
            operands = [self._values.get(name) for name in operation.operands]
            if operation.name in ("yield", "return"):
                return operands
            self._values.update(zip(operation.results, self._execute_operation(operation, operands), strict=False))
        return []

    def _execute_operation(self, operation, operands):
        match operation.name, operands:
            case "for", [_, start, end, stride, *carried]:
                carried = carried[1::2]
                for iteration in np.arange(start, end, stride, start.dtype):
                    carried = self._run_region(
                        operation.regions[0], [operation.operands[0], *operation.operands[4::2]], [iteration, *carried]
                    )
                return carried
            case "if", [condition]:
                branches = operation.regions
                return self._run_region(branches[0 if condition else 1]) if condition or branches[1:] else []
            case "reduce" | "scan", _:
                return self._reduce_or_scan(operation, operands, int(re.search(r"axis = (\d)", operation.text)[1]))
            case "load" | "store" | "atomic_rmw", _:
                return [self._access_memory(operation, *operands)]
            case "get_program_id", _:
                return [np.int32(self._program[operation.text.split()[0]])]
        return [_evaluate_pure_operation(operation, operands)]

    def _reduce_or_scan(self, operation, operands, axis):
        """Run a Hillis-Steele prefix scan along `axis`. A reduction's result is the scan's last element."""
        (block, *region), arrays = operation.regions[0], [np.array(operand).swapaxes(0, axis) for operand in operands]
        for distance in 2 ** np.arange(len(arrays[0]).bit_length() - 1):
            parts = [array[part].copy() for part in (np.s_[:-distance], np.s_[distance:]) for array in arrays]
            for array, combined in zip(arrays, self._run_region(region, block.operands, parts), strict=True):
                array[distance:] = combined
        return [array.swapaxes(0, axis) if operation.name == "scan" else array[-1] for array in arrays]

    def _access_memory(self, operation, pointers, *optional_operands):
        """The operands after `pointers` are [mask, [default]] for a load, and values, [mask] otherwise."""
        values = None
        if operation.name != "load":
            values, optional_operands = np.asarray(optional_operands[0]), optional_operands[1:]
        mask = np.asarray(optional_operands[0] if optional_operands else np.ones(np.shape(pointers), bool))
        index = int(pointers.flat[0]) + (1 << POINTER_OFFSET_BITS - 1) >> POINTER_OFFSET_BITS
        memory, offsets = self._memory[index], np.asarray(pointers)[mask] - (index << POINTER_OFFSET_BITS)
        assert not len(offsets) or 0 <= offsets.min() <= offsets.max() < len(memory), f"out of bounds: {operation.text}"
        if operation.name == "load":
            values = np.array(optional_operands[1]) if optional_operands[1:] else np.zeros(mask.shape, memory.dtype)
            values[mask] = memory[offsets]
        elif operation.name == "store":
            memory[offsets] = values[mask]
        else:
            assert operation.text.startswith("fadd")
            np.add.at(memory, offsets, values[mask])
        return values


def _evaluate_pure_operation(operation, operands):
    if operation.name in ELEMENTWISE_FUNCTIONS:
        return ELEMENTWISE_FUNCTIONS[operation.name](*operands)
    match operation.name, operands:
        case "constant", []:
            literal = operation.text.split()[0].removeprefix("dense<").rstrip(">")
            if literal.startswith("0x"):  # the bits of an infinite float32
                return np.full(operation.shape, int(literal, 16), np.uint32).view(np.float32)[()]
            number = literal == "true" if literal.isalpha() else float(literal) if "." in literal else int(literal)
            return np.full(operation.shape, number, operation.dtype or bool)[()]
        case "make_range", []:
            return np.arange(*operation.shape, dtype=np.int32) + int(re.search(r"start = (\d+)", operation.text)[1])
        case "splat" | "broadcast", [x]:
            return np.full(operation.shape, x)
        case "expand_dims", [x]:
            return x.reshape(operation.shape)
        case "trans", [x]:
            return x.T
        case "extsi" | "extui" | "extf" | "trunci" | "truncf" | "sitofp" | "fptosi", [x]:
            return x.astype(operation.dtype)
        case "cmpi" | "cmpf", [a, b]:
            return COMPARISONS[operation.text.partition(",")[0][-2:]](a, b)
        case "dot", [a, b, total]:
            return a.astype(np.float32) @ b.astype(np.float32) + total
    raise NotImplementedError(f"{operation.name} {operation.text}")


def _parse_region(lines):
    """Parse up to the closing brace. Return the operations and the line that contains the brace."""
    operations = []
    for line in lines:
        if line.startswith("}"):
            return operations, line
        result_name, result_count, name, text = re.match(
            rf'(?:({SSA_VALUE_PATTERN})(?::(\d+))? = )?"?(?:\w+\.)*(\^?\w+)"? ?(.*)', line
        ).groups()
        regions = []
        while line.endswith("{"):
            region, line = _parse_region(lines)
            regions.append(region)
        type_match = re.search(r"((?:\d+x)*)(?:!tt\.(ptr)<\w+|([if]\d+))>*$", text)
        shape = tuple(map(int, type_match[1].split("x")[:-1])) if type_match else ()
        dtype = DTYPES[type_match[2] or type_match[3]] if type_match else None
        results = [f"{result_name}#{index}" for index in range(int(result_count))] if result_count else [result_name]
        operations.append(Operation(name, results, re.findall(SSA_VALUE_PATTERN, text), text, shape, dtype, regions))
    return operations, ""
