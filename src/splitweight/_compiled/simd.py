"""Short vectors for kernels: arithmetic on a `Lanes` value is one instruction, or a few.

Numba vectorises only simple loops. These values map to LLVM's vector types, which it lowers to
whatever the processor has. Scalars broadcast, and comparisons give lanes of booleans. Lanes of
unsigned integers can be added, shifted and masked; all else is for floats.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_jitable, register_model

intrinsic: Any = extending.intrinsic  # its stubs do not describe what it returns


class Lanes(types.Type):
    """The Numba type of `width` values of one `dtype`."""

    def __init__(self, dtype: types.Type, width: int) -> None:
        self.dtype, self.width = dtype, width
        super().__init__(f"Lanes({dtype}, {width})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.width))


@register_jitable
def aligned_zeros(size: int, dtype: Any) -> Any:
    """Zeros that start on a cache line: a load that straddles two takes twice as long."""
    spare = np.zeros(size + 32, dtype)
    skip = (-np.int64(spare.ctypes.data) % 64) // spare.itemsize
    return spare[skip : skip + size]


def _address(context: Any, builder: Any, signature: Any, args: Any, lanes: Lanes) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    start = context.cast(builder, args[1], signature.args[1], types.intp)
    return builder.bitcast(builder.gep(data, [start]), context.get_value_type(lanes).as_pointer())


def _broadcast(context: Any, builder: Any, value: Any, given: types.Type, lanes: Lanes) -> Any:
    if isinstance(given, Lanes):
        return value
    empty = ir.Constant(context.get_value_type(lanes), ir.Undefined)
    scalar = context.cast(builder, value, given, lanes.dtype)
    first = builder.insert_element(empty, scalar, ir.IntType(32)(0))
    zeros = ir.Constant(ir.VectorType(ir.IntType(32), lanes.width), None)
    return builder.shuffle_vector(first, empty, zeros)


@intrinsic(prefer_literal=True)
def load(_: Any, array: Any, start: Any, width: Any) -> Any:
    """`array.flat[start : start + width]` of a contiguous array, unchecked."""
    if not isinstance(width, types.IntegerLiteral):
        return None
    lanes = Lanes(array.dtype, width.literal_value)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args, lanes), align=1)

    return lanes(array, start, width), build


@intrinsic
def store(_: Any, array: Any, start: Any, lanes: Any) -> Any:
    """Write lanes to a contiguous array of their type from `array.flat[start]` on, unchecked."""
    if array.dtype != lanes.dtype:
        return None

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args, lanes), align=1)

    return types.void(array, start, lanes), build


@intrinsic(prefer_literal=True)
def load_halves(_: Any, array: Any, start: Any, width: Any) -> Any:
    """Float32 lanes from a uint16 array of their upper halves (bfloat16), unchecked.

    The first half of the lanes is stored at the even places and the second at the odd, which
    takes one shift and one mask to undo.
    """
    if not isinstance(width, types.IntegerLiteral):
        return None
    lanes, pairs = (
        Lanes(types.float32, width.literal_value),
        Lanes(types.uint32, width.literal_value // 2),
    )

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        packed = builder.load(_address(context, builder, signature, args, pairs), align=1)
        even = builder.shl(packed, packed.type([16] * pairs.width))
        odd = builder.and_(packed, packed.type([-(2**16)] * pairs.width))
        order = ir.VectorType(ir.IntType(32), lanes.width)(list(range(lanes.width)))
        return builder.bitcast(
            builder.shuffle_vector(even, odd, order), context.get_value_type(lanes)
        )

    return lanes(array, start, width), build


@register_jitable(_nrt=False, forceinline=True)
def store_half(array: Any, start: int, width: int, index: int, value: float) -> float:
    """Round a value into one lane of what `load_halves` reads, and return it as rounded."""
    half = (np.float32(value).view(np.uint32) + 2**15) >> 16
    array[start + 2 * (index % (width // 2)) + index // (width // 2)] = half
    return np.uint32(half << 16).view(np.float32)  # type: ignore[return-value]


@intrinsic(prefer_literal=True)
def fill(_: Any, value: Any, width: Any) -> Any:
    """A number in every lane."""
    if not isinstance(width, types.IntegerLiteral):
        return None
    lanes = Lanes(value, width.literal_value)

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return _broadcast(context, builder, args[0], value, lanes)

    return lanes(value, width), build


@intrinsic
def where(_: Any, condition: Any, yes: Any, no: Any) -> Any:
    """As `numpy.where`; two scalars give float64."""
    given = [choice for choice in (yes, no) if isinstance(choice, Lanes)]
    lanes = given[0] if given else Lanes(types.float64, condition.width)

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        one = _broadcast(context, builder, args[1], yes, lanes)
        return builder.select(args[0], one, _broadcast(context, builder, args[2], no, lanes))

    return lanes(condition, yes, no), build


@intrinsic
def bits(_: Any, condition: Any) -> Any:
    """An integer whose bit i is lane i of a comparison."""

    def build(_: Any, builder: Any, __: Any, args: Any) -> Any:
        return builder.zext(builder.bitcast(args[0], ir.IntType(condition.width)), ir.IntType(64))

    return types.int64(condition), build


@intrinsic
def first_bit(_: Any, mask: Any) -> Any:
    """The position of the lowest set bit."""

    def build(_: Any, builder: Any, __: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.IntType(1)(0))

    return types.int64(types.int64), build


@intrinsic
def lane(_: Any, lanes: Any, index: Any) -> Any:
    """The value in one lane."""

    def build(_: Any, builder: Any, __: Any, args: Any) -> Any:
        return builder.extract_element(*args)

    return lanes.dtype(lanes, types.int64), build


def _across(combine: Callable[..., Any]) -> Any:
    """An intrinsic that folds all lanes into one value, by halves."""

    @intrinsic
    def fold(_: Any, lanes: Any) -> Any:
        def build(_: Any, builder: Any, __: Any, args: Any) -> Any:
            value, index = args[0], ir.VectorType(ir.IntType(32), lanes.width)
            for step in reversed(range(lanes.width.bit_length() - 1)):
                partners = index([i ^ 1 << step for i in range(lanes.width)])
                value = combine(builder, value, builder.shuffle_vector(value, value, partners))
            return builder.extract_element(value, ir.IntType(32)(0))

        return lanes.dtype(lanes), build

    return fold


def _lanewise(combine: Callable[..., Any], result: types.Type | None = None) -> Any:
    """An intrinsic of two arguments, lanes or scalars, that combines them lane by lane."""

    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        lanes = left if isinstance(left, Lanes) else right

        def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
            one = _broadcast(context, builder, args[0], left, lanes)
            return combine(builder, one, _broadcast(context, builder, args[1], right, lanes))

        return Lanes(result or lanes.dtype, lanes.width)(left, right), build

    return apply


@intrinsic
def sqrt(_: Any, lanes: Any) -> Any:
    """The square root of each lane."""

    def build(_: Any, builder: Any, __: Any, args: Any) -> Any:
        return _call(builder, f"llvm.sqrt.v{lanes.width}f{lanes.dtype.bitwidth}", args[0])

    return lanes(lanes), build


@intrinsic
def count_bits(_: Any, value: Any) -> Any:
    """The number of set bits in a 64-bit word, or in each lane of such words."""

    def build(_: Any, builder: Any, __: Any, args: Any) -> Any:
        if isinstance(value, Lanes):
            return _call(builder, f"llvm.ctpop.v{value.width}i64", args[0])
        return builder.ctpop(args[0])

    return (value if isinstance(value, Lanes) else types.int64)(value), build


@intrinsic
def transpose_bytes(_: Any, lanes: Any) -> Any:
    """Of eight 64-bit words, byte j of lane i becomes byte i of lane j."""

    def build(_: Any, builder: Any, __: Any, args: Any) -> Any:
        as_bytes = builder.bitcast(args[0], ir.VectorType(ir.IntType(8), 64))
        order = ir.VectorType(ir.IntType(32), 64)([i % 8 * 8 + i // 8 for i in range(64)])
        return builder.bitcast(builder.shuffle_vector(as_bytes, as_bytes, order), args[0].type)

    return lanes(lanes), build


def _call(builder: Any, name: str, lanes: Any) -> Any:
    kind = ir.FunctionType(lanes.type, [lanes.type])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [lanes])


def _add(builder: Any, a: Any, b: Any) -> Any:
    is_whole = isinstance(a.type.element, ir.IntType)
    return builder.add(a, b) if is_whole else _arithmetic("fadd")(builder, a, b)


def _smaller(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


def _larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


def _arithmetic(name: str) -> Callable[..., Any]:
    # "contract" allows a fused multiply-add, and nothing else that would change a result.
    return lambda builder, a, b: getattr(builder, name)(a, b, flags=["contract"])


def _comparison(symbol: str) -> Any:
    return _lanewise(lambda builder, a, b: builder.fcmp_ordered(symbol, a, b), types.boolean)


def _define(symbol: Callable[..., Any], apply: Any) -> None:
    @overload(symbol)
    def _(left: Any, right: Any) -> Any:
        def implementation(left: Any, right: Any) -> Any:
            return apply(left, right)

        return implementation if isinstance(left, Lanes) or isinstance(right, Lanes) else None


minimum, maximum = _lanewise(_smaller), _lanewise(_larger)
least, greatest, total = _across(_smaller), _across(_larger), _across(_add)

_define(operator.add, _lanewise(_add))
_define(operator.sub, _lanewise(_arithmetic("fsub")))
_define(operator.mul, _lanewise(_arithmetic("fmul")))
_define(operator.truediv, _lanewise(_arithmetic("fdiv")))
_define(operator.and_, _lanewise(ir.IRBuilder.and_))
_define(operator.or_, _lanewise(ir.IRBuilder.or_))
_define(operator.lshift, _lanewise(ir.IRBuilder.shl))
_define(operator.rshift, _lanewise(ir.IRBuilder.lshr))
_define(operator.lt, _comparison("<"))
_define(operator.le, _comparison("<="))
_define(operator.eq, _comparison("=="))
_define(operator.ne, _comparison("!="))
_define(operator.gt, _comparison(">"))
