"""The array API standard's elementwise functions, where they are more than one row of the table."""

import math
from dataclasses import replace
from typing import Any

from ._dtypes import BOOL, COMPLEX, INT64, REAL, TRUTH, UINT64, WHOLE, DType, named
from ._moves import broadcast_to
from ._steps import (
    Operand,
    arithmetic,
    as_value,
    converted,
    family,
    own_type,
    relabelled,
    result_type,
    row,
    selected,
    step,
    truth,
    with_derivatives_of,
)
from ._values import Number, Value, current, pinned

__all__ = [
    "abs",
    "add",
    "astype",
    "bitwise_and",
    "bitwise_invert",
    "bitwise_or",
    "bitwise_xor",
    "ceil",
    "clip",
    "conj",
    "divide",
    "equal",
    "exp10",
    "floor",
    "floor_divide",
    "fmod",
    "full_like",
    "greater",
    "greater_equal",
    "imag",
    "isfinite",
    "isinf",
    "isnan",
    "less",
    "less_equal",
    "logical_and",
    "logical_not",
    "logical_or",
    "logical_xor",
    "maximum",
    "minimum",
    "multiply",
    "negative",
    "not_equal",
    "ones_like",
    "positive",
    "pow",
    "real",
    "rem_euclid",
    "remainder",
    "round",
    "rsqrt",
    "sign",
    "square",
    "subtract",
    "trunc",
    "where",
    "zeros_like",
]  # fmt: skip


def is_imaginary(number: Operand) -> bool:
    """A call's key says whether each complex number is, so asking pins nothing."""
    example = number.example if isinstance(number, Number) else number
    return type(example) is complex and example.real == 0


def _noted_if_imaginary(z: Operand, other: Operand) -> Operand:
    """A number such as `2j` beside a real operand is marked, so that exp of their product becomes cis."""
    if isinstance(z, Value) or not family(other) < family(z) == COMPLEX or not is_imaginary(z):
        return z
    value = as_value(z, result_type(z, other))
    return replace(value, node=current().recorder.known_imaginary(value.node))


def add(x: Operand, y: Operand, /) -> Value:
    return logical_or(x, y) if result_type(x, y) == TRUTH else arithmetic("add", x, y)


def subtract(x: Operand, y: Operand, /) -> Value:
    if result_type(x, y) == TRUTH:
        raise TypeError("truth values cannot be subtracted; use logical_xor")
    return arithmetic("sub", x, y)


def multiply(x: Operand, y: Operand, /) -> Value:
    return arithmetic("mul", _noted_if_imaginary(x, y), _noted_if_imaginary(y, x))


def divide(x: Operand, y: Operand, /) -> Value:
    return arithmetic("div", _noted_if_imaginary(x, y), y, REAL)


def _ordered(name: str, *operands: Operand) -> DType:
    dtype = result_type(*operands)
    if dtype.family == COMPLEX:
        raise TypeError(f"`{name}` takes real numbers, not {dtype.name}; take their abs or real")
    return dtype


def fmod(x: Operand, y: Operand, /) -> Value:
    """The remainder that has the sign of x."""
    _ordered("fmod", x, y)
    return arithmetic("rem", x, y)


def rem_euclid(x: Operand, y: Operand, /) -> Value:
    """The remainder that is not negative."""
    if _ordered("rem_euclid", x, y).family == REAL:
        return row("rem_euclid", x, y)[0]
    left = fmod(x, y)
    return where(less(left, 0), add(left, abs(as_value(y, left.dtype))), left)


def _divided(x: Operand, y: Operand, dtype: DType) -> tuple[Value, Value, Value, Value]:
    """Floats widened, their remainder that has the sign of x, and whether that is not the sign of y."""
    x, y = (as_value(as_value(z, dtype), dtype.widened) for z in (x, y))
    left = fmod(x, y)
    return x, y, left, logical_and(left, not_equal(less(left, 0), less(y, 0)))


def remainder(x: Operand, y: Operand, /) -> Value:
    if (dtype := _ordered("remainder", x, y)).family < REAL:
        return step("floor_rem", dtype, x, y)
    _, divisor, left, is_beyond = _divided(x, y, dtype)
    left = where(is_beyond, add(left, divisor), left)
    # Even a zero has the divisor's sign.
    return converted(
        with_derivatives_of(where(less(divisor, 0), negative(abs(left)), abs(left)), left), dtype
    )


def floor_divide(x: Operand, y: Operand, /) -> Value:
    if (dtype := _ordered("floor_divide", x, y)).family < REAL:
        return step("floor_div", dtype, x, y)
    x, y, left, is_beyond = _divided(x, y, dtype)
    quotient, floored = divide(x, y), subtract(round(divide(subtract(x, left), y)), is_beyond)
    # Even a zero has the quotient's sign.
    return converted(where(y, where(floored, floored, multiply(quotient, 0)), quotient), dtype)


def square(x: Operand, /) -> Value:
    return multiply(x, x)


def pow(x: Operand, y: Operand, /) -> Value:
    dtype = result_type(x, y)
    base = as_value(x, dtype)
    if not isinstance(y, Value):
        if y == 2:
            return square(base)
        if dtype.family >= REAL and y == 0.5:
            [root] = row("sqrt", base)
            # Unlike the root, this power of −0 is +0, and of −∞ is +∞.
            return (
                root
                if dtype.family == COMPLEX
                else with_derivatives_of(abs(where(isinf(base), base, root)), root)
            )
        if dtype.family >= REAL and y == -1:
            return row("inv", base)[0]
    if dtype.family < REAL:
        return _whole_power(base, y)
    if family(y) <= WHOLE and not isinstance(y, Value) and -(2**31) < pinned(y) < 2**31:
        return row("powi", y, base)[0]
    return row("powc", base, y)[0] if family(y) == COMPLEX else row("powf", y, base)[0]


def _whole_power(x: Value, y: Operand) -> Value:
    if isinstance(y, Value) or pinned(y) < 0:
        raise TypeError("a whole array's power must be a Python int that is not negative; use astype")
    power = ones_like(x)
    for digit in f"{int(pinned(y)):b}":
        power = multiply(square(power), x) if digit == "1" else square(power)
    return power


def negative(x: Operand, /) -> Value:
    x = as_value(x)
    if x.dtype.family < REAL:
        return subtract(as_value(0, x.dtype), x)
    return step("neg", x.dtype, x)


def positive(x: Operand, /) -> Value:
    return as_value(x)


def abs(x: Operand, /) -> Value:
    x = as_value(x)
    if x.dtype.family < REAL:
        return x if x.dtype == TRUTH else where(less(x, 0), negative(x), x)
    return step("abs", x.dtype, x)


def sign(x: Operand, /) -> Value:
    x = as_value(x)
    if x.dtype.family < REAL:
        return subtract(converted(greater(x, 0), x.dtype), less(x, 0))
    unit = where(x, step("signum", x.dtype, x), 0)
    return where(isnan(x), complex(math.nan, math.nan), unit) if x.dtype.family == COMPLEX else unit


def conj(x: Operand, /) -> Value:
    x = as_value(x)
    return step("conj", x.dtype, x) if x.dtype.family == COMPLEX else x


def real(x: Operand, /) -> Value:
    return step("re", result_type(x), x) if family(x) == COMPLEX else as_value(x)


def imag(x: Operand, /) -> Value:
    return step("im", result_type(x), x) if family(x) == COMPLEX else zeros_like(x)


def exp10(x: Operand, /) -> Value:
    return (row("exp10", x) if family(x) == COMPLEX else row("powf", x, 10))[0]


def rsqrt(x: Operand, /) -> Value:
    return (row("rsqrt", x) if family(x) == COMPLEX else row("inv", *row("sqrt", x)))[0]


def _rounded(name: str, x: Operand) -> Value:
    return as_value(x) if family(x) < REAL else row(name, x)[0]


def floor(x: Operand, /) -> Value:
    return _rounded("floor", x)


def ceil(x: Operand, /) -> Value:
    return _rounded("ceil", x)


def trunc(x: Operand, /) -> Value:
    return _rounded("trunc", x)


def round(x: Operand, /) -> Value:
    if family(x) == COMPLEX:
        return step("join", result_type(x), round(real(x)), round(imag(x)))
    return _rounded("round_ties_even", x)


def isnan(x: Operand, /) -> Value:
    return truth("is_nan", result_type(x, at_least=REAL), x)


def isfinite(x: Operand, /) -> Value:
    return truth("is_finite", result_type(x, at_least=REAL), x)


def isinf(x: Operand, /) -> Value:
    if family(x) == COMPLEX:
        return logical_or(isinf(real(x)), isinf(imag(x)))
    return truth("is_infinite", result_type(x, at_least=REAL), x)


def _compared(name: str, dtype: DType, x: Operand, y: Operand) -> Value:
    """A signed and an unsigned whole number may have no type in common, and are still compared exactly."""
    if {own.is_unsigned for own in map(own_type, (x, y)) if own and own.family == WHOLE} != {False, True}:
        return truth(name, dtype, x, y)
    x_is_negative, y_is_negative = less(x, 0), less(y, 0)
    by_size = truth(name, UINT64, *(wrapped(as_value(z), UINT64) for z in (x, y)))
    return where(
        logical_or(x_is_negative, y_is_negative), truth(name, TRUTH, y_is_negative, x_is_negative), by_size
    )


def equal(x: Operand, y: Operand, /) -> Value:
    dtype = result_type(x, y)
    if dtype.family < COMPLEX:
        return _compared("equal", dtype, x, y)
    x, y = as_value(x, dtype), as_value(y, dtype)
    return logical_and(equal(real(x), real(y)), equal(imag(x), imag(y)))


def not_equal(x: Operand, y: Operand, /) -> Value:
    return logical_not(equal(x, y))


def less(x: Operand, y: Operand, /) -> Value:
    return _compared("less", _ordered("<", x, y), x, y)


def less_equal(x: Operand, y: Operand, /) -> Value:
    return _compared("at_most", _ordered("<=", x, y), x, y)


def greater(x: Operand, y: Operand, /) -> Value:
    return _compared("less", _ordered(">", x, y), y, x)


def greater_equal(x: Operand, y: Operand, /) -> Value:
    return _compared("at_most", _ordered(">=", x, y), y, x)


def logical_and(x: Operand, y: Operand, /) -> Value:
    return step("and", TRUTH, astype(x, TRUTH), astype(y, TRUTH))


def logical_or(x: Operand, y: Operand, /) -> Value:
    return step("or", TRUTH, astype(x, TRUTH), astype(y, TRUTH))


def logical_xor(x: Operand, y: Operand, /) -> Value:
    return step("xor", TRUTH, astype(x, TRUTH), astype(y, TRUTH))


def logical_not(x: Operand, /) -> Value:
    return equal(x, False)


def _bitwise(name: str, *operands: Operand) -> Value:
    dtype = result_type(*operands)
    if dtype.family > WHOLE:
        raise TypeError(f"a bitwise `{name}` takes whole numbers or truth values, not {dtype.name}")
    return step(name, dtype, *operands)


def bitwise_and(x: Operand, y: Operand, /) -> Value:
    return _bitwise("and", x, y)


def bitwise_or(x: Operand, y: Operand, /) -> Value:
    return _bitwise("or", x, y)


def bitwise_xor(x: Operand, y: Operand, /) -> Value:
    return _bitwise("xor", x, y)


def bitwise_invert(x: Operand, /) -> Value:
    return logical_not(x) if family(x) == BOOL else _bitwise("not", x)


def where(condition: Operand, x: Operand, y: Operand, /) -> Value:
    dtype = result_type(x, y)
    return selected(astype(condition, TRUTH), as_value(x, dtype), as_value(y, dtype))


def _sharing_ties(name: str, chosen: Value, x: Operand, y: Operand) -> Value:
    return (
        with_derivatives_of(chosen, step(name, chosen.dtype, x, y)) if chosen.dtype.family == REAL else chosen
    )


def maximum(x: Operand, y: Operand, /) -> Value:
    return _sharing_ties("max", where(logical_or(greater(x, y), isnan(x)), x, y), x, y)


def minimum(x: Operand, y: Operand, /) -> Value:
    return _sharing_ties("min", where(logical_or(less(x, y), isnan(x)), x, y), x, y)


def clip(x: Operand, /, min: Operand = None, max: Operand = None) -> Value:
    clipped = inside = as_value(x)
    # At a bound, the derivative is still x's.
    for bound, nearer, is_beyond in [(min, maximum, less), (max, minimum, greater)]:
        if bound is not None:
            clipped, inside = nearer(clipped, bound), where(is_beyond(inside, bound), bound, inside)
    return with_derivatives_of(clipped, inside)


def astype(x: Operand, dtype: Any, /) -> Value:
    """To a whole type it rounds toward zero, and a whole number wraps."""
    x, dtype = as_value(x), current().typing.held(named(dtype))
    if x.dtype == dtype:
        return x
    if dtype == TRUTH:
        return not_equal(x, 0)
    if x.dtype.family == COMPLEX > dtype.family:
        raise TypeError(f"{x.dtype.name} has no value in {dtype.name}; take its real or abs")
    if x.dtype.family == dtype.family == WHOLE:
        return wrapped(x, dtype)
    return converted(trunc(x) if dtype.family == WHOLE else x, dtype)


def wrapped(x: Value, dtype: DType) -> Value:
    """A whole number, modulo the range of another type."""
    return relabelled(converted(x, UINT64 if x.dtype.is_unsigned else INT64), dtype)


def full_like(x: Operand, /, fill_value: Operand, dtype: Any = None) -> Value:
    x = as_value(x)
    return broadcast_to(as_type(fill_value, named(dtype or x.dtype)), x.shape)


def zeros_like(x: Operand, /, dtype: Any = None) -> Value:
    return full_like(x, False, dtype)


def ones_like(x: Operand, /, dtype: Any = None) -> Value:
    return full_like(x, True, dtype)


def as_type(x: Operand, dtype: DType) -> Value:
    """Like `astype`, but a number that the type can hold is rounded only once."""
    dtype = current().typing.held(dtype)
    return astype(x, dtype) if isinstance(x, Value) or family(x) > dtype.family else as_value(x, dtype)
