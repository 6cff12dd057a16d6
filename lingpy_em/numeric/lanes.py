"""Sixteen float32 side by side, as a number type for kernels.

Numba vectorises only long, simple loops, and ours are as short as words. LLVM turns this type into
whatever vector registers the processor has. These functions work inside kernels only, and check no
bounds. `+`, `-`, `*` and `/` work on two lanes, or on lanes and a number.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.extending import lower_builtin, models, register_model, type_callable

from lingpy_em.numeric.arrays import Floats
from lingpy_em.numeric.kernel import kernel

LANES = 16

# To a type checker, what it decorates would seem to take the typing context too.
intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic

_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__(name="lingpy_em.Lanes")


_LANES = _Lanes()


@register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def _vector(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if kind == _LANES:
        return value
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_VECTOR(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


def _call(builder: Any, name: str, result: Any, *args: Any, **flags: Any) -> Any:
    signature = ir.FunctionType(result, [arg.type for arg in args])
    function = builder.module.declare_intrinsic(f"llvm.{name}.v{LANES}f32", fnty=signature)
    return builder.call(function, args, **flags)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, args[0])
    return builder.bitcast(builder.gep(array.data, [args[1]]), _VECTOR.as_pointer())


def _holds_lanes(array: Any) -> bool:
    return array.dtype == types.float32 and array.layout == "C"


@kernel
def empty_lanes(count: int) -> Floats:
    """Make room for so many lanes, each within one line of the cache, where it is faster."""
    room = np.empty((count + 1) * LANES, np.float32)
    skipped = -np.int64(room.ctypes.data // room.itemsize) % LANES
    return room[skipped : skipped + count * LANES]


@intrinsic
def load(_: Any, array: Any, at: Any) -> Any:
    """The lanes that start at this place of a flattened float32 array."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=4)

    return (_LANES(array, types.intp), generate) if _holds_lanes(array) else None


@intrinsic
def store(_: Any, array: Any, at: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args), align=4)

    return (types.void(array, types.intp, _LANES), generate) if _holds_lanes(array) else None


def _operation(build: Callable[..., Any], result: Any, *kinds: Any) -> Any:
    """A signature and its code, for an operation whose numbers are spread over all lanes."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        typed = zip(signature.args, args, strict=True)
        return build(builder, *(_vector(context, builder, *arg) for arg in typed))

    return result(*kinds), generate


@intrinsic
def spread(_: Any, number: Any) -> Any:
    return _operation(lambda _, lanes: lanes, _LANES, number)


@intrinsic
def larger(_: Any, a: Any, b: Any) -> Any:
    return _operation(lambda ll, x, y: ll.select(ll.fcmp_ordered(">", x, y), x, y), _LANES, a, b)


@intrinsic
def smaller(_: Any, a: Any, b: Any) -> Any:
    return _operation(lambda ll, x, y: ll.select(ll.fcmp_ordered("<", x, y), x, y), _LANES, a, b)


@intrinsic
def differs(_: Any, a: Any, b: Any) -> Any:
    """1 in the lanes where the two differ, and else 0."""
    return _operation(
        lambda ll, x, y: ll.uitofp(ll.fcmp_ordered("!=", x, y), _VECTOR), _LANES, a, b
    )


@intrinsic
def root(_: Any, lanes: Any) -> Any:
    return _operation(lambda ll, x: _call(ll, "sqrt", _VECTOR, x), _LANES, lanes)


@intrinsic
def rough_log(_: Any, lanes: Any) -> Any:
    """The natural logarithm to within 0.03: a float's bits, read as an integer, are nearly it."""

    def build(builder: Any, x: Any) -> Any:
        bits = builder.sitofp(builder.bitcast(x, _INTEGERS), _VECTOR)
        scaled = builder.fmul(bits, _VECTOR([math.log(2) / 2**23] * LANES))
        return builder.fsub(scaled, _VECTOR([(127 - 0.043) * math.log(2)] * LANES))

    return _operation(build, _LANES, lanes)


@intrinsic
def rough_exp(_: Any, lanes: Any) -> Any:
    """The inverse of `rough_log`, from -87 to 87."""

    def build(builder: Any, x: Any) -> Any:
        shifted = builder.fadd(x, _VECTOR([(127 - 0.043) * math.log(2)] * LANES))
        bits = builder.fmul(shifted, _VECTOR([2**23 / math.log(2)] * LANES))
        return builder.bitcast(builder.fptosi(bits, _INTEGERS), _VECTOR)

    return _operation(build, _LANES, lanes)


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    def build(builder: Any, x: Any) -> Any:
        zero = ir.FloatType()(0)
        return _call(builder, "vector.reduce.fadd", zero.type, zero, x, fastmath=["reassoc"])

    return _operation(build, types.float32, lanes)


def _define(symbol: Callable, instruction: str) -> None:
    @type_callable(symbol)
    def result_type(_: Any) -> Callable:
        return lambda a, b: _LANES if _LANES in (a, b) else None

    def build(builder: Any, x: Any, y: Any) -> Any:
        return getattr(builder, instruction)(x, y, flags=["contract"])  # fuses a * b + c

    for kinds in ((_Lanes, _Lanes), (_Lanes, types.Number), (types.Number, _Lanes)):
        lower_builtin(symbol, *kinds)(_operation(build, _LANES)[1])


_define(operator.add, "fadd")
_define(operator.iadd, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
