"""The functions that work on the bits of a number."""

from . import _elementwise as each
from ._dtypes import DTYPES, INT64, REAL, UINT64, DType
from ._steps import Operand, as_value, converted, step, with_derivatives_of
from ._values import Value, current


def _reinterpreted(x: Value, dtype: DType) -> Value:
    return Value(current().recorder.reinterpret(x.node, dtype.name), dtype, x.shape)


def _bits_of(x: Value) -> Value:
    return _reinterpreted(x, DTYPES[f"int{8 * x.dtype.size}"])


def signbit(x: Operand, /) -> Value:
    x = as_value(x)
    return each.less(_bits_of(x) if x.dtype.family == REAL else x, 0)


def copysign(x: Value, y: Value, /) -> Value:
    size, sign = _bits_of(x), _bits_of(y)
    numbers = size.dtype.range
    joined = each.bitwise_or(each.bitwise_and(size, numbers[-1]), each.bitwise_and(sign, numbers[0]))
    smooth = each.where(each.less(sign, 0), each.negative(each.abs(x)), each.abs(x))
    return with_derivatives_of(_reinterpreted(joined, x.dtype), smooth)


def nextafter(x: Value, y: Value, /) -> Value:
    grows = each.equal(each.less(x, y), each.greater(x, 0))
    bits = _bits_of(x)
    neighbour = _reinterpreted(each.where(grows, each.add(bits, 1), each.subtract(bits, 1)), x.dtype)
    least = copysign(_reinterpreted(as_value(1, bits.dtype), x.dtype), y)
    moved = each.where(each.equal(x, y), y, each.where(x, neighbour, least))
    moved = each.where(each.logical_or(each.isnan(x), each.isnan(y)), each.add(x, y), moved)
    return with_derivatives_of(moved, each.where(each.equal(x, y), 0, x))


def _power_of_two(count: Value) -> Value:
    """2^count as a uint64, or 0 if the count shifts every bit out.

    It is made from the exponent bits of a float.
    """
    places = each.wrapped(count, UINT64)
    exponent = each.multiply(each.add(each.wrapped(places, DTYPES["int32"]), 127), 1 << 23)
    power = converted(_reinterpreted(exponent, DTYPES["float32"]), UINT64)
    return each.where(each.less(places, count.dtype.part_bits), power, as_value(0, UINT64))


def shifted_left(x: Value, count: Value, /) -> Value:
    return each.wrapped(step("whole_mul", UINT64, each.wrapped(x, UINT64), _power_of_two(count)), x.dtype)


def shifted_right(x: Value, count: Value, /) -> Value:
    """An arithmetic shift, as an unsigned division.

    A negative x is complemented before and after, to shift ones in. A count that is too large divides by 0,
    which gives 0.
    """
    ones = each.wrapped(each.negative(converted(each.less(x, 0), INT64)), UINT64)
    quotient = step(
        "whole_div", UINT64, step("xor", UINT64, each.wrapped(x, UINT64), ones), _power_of_two(count)
    )
    return each.wrapped(step("xor", UINT64, quotient, ones), x.dtype)
