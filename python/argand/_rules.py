"""The libraries' functions on a formula's values, where they differ from argand's own functions.

A trial call has already shown the type of the result. So a rule converts its operands to that type, and needs
no rules of promotion.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from . import _axes, _bits, _moves
from . import _elementwise as each
from ._dtypes import COMPLEX, INT64, REAL, TRUTH, UINT64, WHOLE, DType
from ._functions import FUNCTIONS
from ._layouts import Layout
from ._library import Function
from ._native import MAX_ORDER
from ._special import FUSED
from ._steps import Operand, as_value, converted, family, row, step, with_derivatives_of
from ._values import PASS_INTS, Unfusable, Value, current, pinned


def answered() -> DType:
    """The type that the library gives the result of the call that is being translated."""
    return current().answer.dtype


def cast(x: Operand, dtype: DType) -> Value:
    """Converts as C does. A float goes to an integer type through int64, so that −1.0 becomes 255 as a byte."""
    if isinstance(x, Value) and x.dtype == dtype:
        return x
    if not isinstance(x, Value) and family(x) == REAL > dtype.family:
        # A library may refuse some values, such as a NaN. Pinning the number gets each new value a trial
        # call.
        x = int(pinned(x)) if dtype.family == WHOLE else bool(pinned(x))
    if family(x) == REAL and dtype.family == WHOLE and dtype != UINT64:
        return each.wrapped(converted(each.trunc(as_value(x)), INT64), dtype)
    value = each.as_type(x, dtype)
    if dtype.family < COMPLEX:
        return value
    if family(x) < COMPLEX:
        return replace(value, lies_on="real")
    lies_on = x.lies_on if isinstance(x, Value) else "imaginary" if each.is_imaginary(x) else None
    return replace(value, lies_on=lies_on)


def computed(x: Operand) -> Value:
    """Converts an operand to the type that the result is computed in."""
    keeps_width = current().typing.keeps_numbers_wide and not isinstance(x, Value)
    return cast(x if keeps_width else cast(x, answered()), answered().widened)


def in_its_type(function: Function) -> Function:
    return lambda *operands: function(*map(computed, operands))


def _noted(z: Value, lies_on: str | None) -> Value:
    """Marks the axis that z lies on.

    The builder is told too, so that it can turn `exp` of an imaginary z into `cis`.
    """
    node = current().recorder.known_imaginary(z.node) if lies_on == "imaginary" else z.node
    return replace(z, node=node, lies_on=lies_on)


def multiply(x: Value, y: Value) -> Value:
    return _noted(
        each.multiply(x, y), "imaginary" if {x.lies_on, y.lies_on} == {"real", "imaginary"} else None
    )


def divide(x: Value, y: Value) -> Value:
    if y.lies_on != "real":
        return each.divide(x, y)
    # The libraries divide by real + 0i, which gives zeros other signs than x / real does.
    real = each.real(y)
    is_negative, one = each.less(real, 0), as_value(1, real.dtype)
    if current().typing.divides_by_smiths_formula:
        turn = step("join", x.dtype, one, each.where(is_negative, each.subtract(one, one), -0.0))
    else:
        turn, real = step("join", x.dtype, each.where(is_negative, -1, one), -0.0), each.abs(real)
    quotient = each.divide(each.where(real, each.multiply(x, turn), x), each.where(real, real, 0))
    return _noted(quotient, x.lies_on if x.lies_on == "imaginary" else None)


def reciprocal(x: Value) -> Value:
    if x.dtype.family < REAL:
        raise Unfusable("it is the reciprocal of an integer")
    return each.divide(as_value(1, x.dtype), x)


def negative(x: Value) -> Value:
    return _noted(each.negative(x), x.lies_on if x.lies_on == "imaginary" else None)


def power(x: Operand, y: Operand, /) -> Value:
    base = computed(x)
    if isinstance(y, Value):
        return each.pow(base, cast(y, base.dtype if family(y) == COMPLEX else base.dtype.part))
    # For an exponent of 0.5 the libraries call `sqrt`, which differs from `pow` at −∞.
    return (
        row("sqrt", base)[0]
        if y == 0.5
        else each.pow(base, pinned(y) if family(y) <= WHOLE else _parameter(y, base))
    )


def _parameter(y: Operand, base: Value) -> Operand:
    return pinned(y) if y in (2, -1) else cast(y, base.dtype if family(y) == COMPLEX else base.dtype.part)


def floating(x: Operand) -> Value:
    """Converts an integer or boolean operand as `computed` does, and leaves any other as it is."""
    return as_value(x) if family(x) >= REAL else computed(x)


def sigmoid(x: Value) -> Value:
    if x.dtype.family == COMPLEX:
        raise Unfusable("it is complex")
    value = each.divide(1, each.add(1, row("exp", each.negative(x))[0]))
    # Differentiate an equivalent form with `tanh`, because the exponential overflows where the derivative is
    # finite.
    return with_derivatives_of(value, each.multiply(row("tanh", each.multiply(x, 0.5))[0], 0.5))


def logaddexp(x: Value, y: Value) -> Value:
    smaller = row("exp", each.negative(each.abs(each.subtract(x, y))))[0]
    at_a_tie = each.add(
        each.multiply(each.add(x, y), 0.5), each.multiply(each.square(each.subtract(x, y)), 0.125)
    )
    tied = with_derivatives_of(each.add(x, math.log(2)), at_a_tie)
    return each.where(each.equal(x, y), tied, each.add(each.maximum(x, y), row("ln_1p", smaller)[0]))


def nan_to_num(x: Value, nan: Operand = None, posinf: Operand = None, neginf: Operand = None) -> Value:
    if x.dtype.family == COMPLEX:
        return step(
            "join", x.dtype, *(nan_to_num(part(x), nan, posinf, neginf) for part in (each.real, each.imag))
        )
    if x.dtype.family < REAL:
        return x
    most = 3.3895313892515355e38 if x.dtype.name == "bfloat16" else float(np.finfo(x.dtype.name).max)
    cases = [
        (each.isnan(x), nan, 0),
        (each.equal(x, math.inf), posinf, most),
        (each.equal(x, -math.inf), neginf, -most),
    ]
    for holds, given, default in cases:
        x = each.where(holds, cast(default if given is None else given, x.dtype), x)
    return x


def where(condition: Operand, x: Operand, y: Operand, /) -> Value:
    return each.where(condition, cast(x, answered()), cast(y, answered()))


def clip(x: Operand, /, min: Operand = None, max: Operand = None) -> Value:
    return each.clip(*(None if own is None else cast(own, answered()) for own in (x, min, max)))


def assigned(target: Value, x: Operand, /) -> Value:
    """The value of `target` after `target[...] = x`."""
    value = cast(x, target.dtype)
    extra = max(len(value.shape) - len(target.shape), 0)
    return _moves.broadcast_to(_moves.reshaped(value, value.shape[extra:]), target.shape)


def check_masked(target: Layout, mask: Any, x: Any, /) -> None:
    if type(mask) is not Layout or mask.dtype != TRUTH or mask.shape != target.shape:
        raise Unfusable("argand assigns only to slices, or by a mask of the array's own shape")
    if isinstance(x, tuple | list) or type(x) is Layout and x.shape:
        raise Unfusable("argand assigns only a scalar by a mask; `x[...] = where(mask, y, x)` fuses")


def masked(target: Value, mask: Value, x: Operand, /) -> Value:
    """The value of `target` after `target[mask] = x`, for a scalar x."""
    return each.where(mask, cast(x, target.dtype), target)


def copied(x: Value, /, *_: Any, **__: Any) -> Value:
    """The rule for a conversion or a copy.

    `Computed` applies the type and the layout that the trial call gave.
    """
    return x


def regrouped(x: Value, /, *_: Any, **__: Any) -> Value:
    """The rule for a reshape that has to copy."""
    return _moves.reshaped(x, current().answer.shape)


def only_a_view(*_: Any, **__: Any) -> Value:
    raise Unfusable("it copies")


def filled(shape: Sequence[int], number: Operand) -> Value:
    return _moves.broadcast_to(cast(number, answered()), shape)


def places(shape: Sequence[int], axis: int) -> Value:
    model = _moves.broadcast_to(as_value(False), shape)
    return Value(current().recorder.index(model.node, axis), UINT64, tuple(shape))


def concatenate(arrays: Sequence[Value], axis: Any = 0) -> Value:
    values = [cast(_moves.flattened(x) if axis is None else x, answered()) for x in arrays]
    return _moves.concatenated(
        values, _moves.counted_from_the_front(0 if axis is None else axis, len(values[0].shape))
    )


def stack(arrays: Sequence[Value], axis: Any = 0) -> Value:
    axis = _moves.counted_from_the_front(axis, len(arrays[0].shape) + 1)
    return _moves.stacked([cast(x, answered()) for x in arrays], axis)


def roll(x: Value, shift: Any, axis: Any = None) -> Value:
    if any(isinstance(own, Value) for own in (shift if isinstance(shift, Sequence) else [shift])):
        raise Unfusable(f"a shift is not an int; {PASS_INTS}")
    return (
        _axes.roll(x, shift, axis)
        if axis is not None
        else _moves.reshaped(_axes.roll(_moves.flattened(x), shift, [0]), x.shape)
    )


def total(x: Value, axis: Any, keepdims: Any) -> Value:
    return _axes.sum(computed(x), axis, keepdims=keepdims)


def mean(x: Value, axis: Any, keepdims: Any) -> Value:
    if answered().family < REAL:
        raise Unfusable("its result is rounded to an integer type")
    return _axes.mean(computed(x), axis, keepdims=keepdims)


def product(x: Value, axis: Any, keepdims: Any) -> Value:
    """Multiplies the first half of each axis by the second half, until one element is left."""
    x, over = computed(x), _moves.axes_of(axis, len(x.shape))
    for k in over:
        odd = []
        while (length := x.shape[k]) > 1:
            odd += [_moves.sliced(x, k, length - 1, 1)] * (length % 2)
            x = each.multiply(*(_moves.sliced(x, k, start, length // 2) for start in (0, length // 2)))
        x = reduce(each.multiply, odd, x)
    return (
        x if keepdims else _moves.reshaped(x, [length for k, length in enumerate(x.shape) if k not in over])
    )


def variance(x: Value, axis: Any, keepdims: Any, correction: Any) -> Value:
    x = cast(x, answered().widened.complex if family(x) == COMPLEX else answered().widened)
    count = math.prod(x.shape[k] for k in _moves.axes_of(axis, len(x.shape))) - pinned(correction)
    if count <= 0:
        raise Unfusable("it has too few elements")
    squares = row("norm_sqr", each.subtract(x, _axes.mean(x, axis, keepdims=True)))[0]
    return each.divide(_axes.sum(squares, axis, keepdims=keepdims), count)


def deviation(x: Value, axis: Any, keepdims: Any, correction: Any) -> Value:
    [root] = row("sqrt", variance(x, axis, keepdims, correction))
    return with_derivatives_of(root, each.where(root, root, 0))


def norm(x: Value, ord: Any, axis: Any, keepdims: Any) -> Value:
    """A vector norm, or the Frobenius norm of a matrix."""
    ord = pinned(ord)
    if ord not in (None, "fro") and len(_moves.axes_of(axis, len(x.shape))) > 1:
        raise Unfusable("it is the norm of a matrix")
    return _axes.vector_norm(
        floating(x), axis=axis, keepdims=keepdims, ord=2 if ord in (None, "fro") else ord
    )


def vdot(x: Value, y: Value, /) -> Value:
    x, y = _moves.flattened(x), _moves.flattened(y)
    _axes.require_equal_lengths(*x.shape, *y.shape)
    return _axes.broadcast_dot("dotc", computed(x), computed(y), None)


def outer(x: Value, y: Value, /) -> Value:
    return multiply(computed(_moves.expanded(_moves.flattened(x), [1])), computed(_moves.flattened(y)))


def sinc(x: Value, /) -> Value:
    y = each.multiply(computed(x), math.pi)
    ratio = each.divide(row("sin", y)[0], y)
    # Near 0 the derivative of the ratio cancels, so there the Taylor series is differentiated instead.
    square, series = each.square(y), as_value(1, y.dtype)
    for k in range(16, 0, -2):
        series = each.subtract(1, each.multiply(each.multiply(square, 1 / (k * (k + 1))), series))
    return with_derivatives_of(
        each.where(y, ratio, 1), each.where(each.less(each.abs(y), 0.5), series, ratio)
    )


def _ignoring_nans(extreme: Function, is_chosen: Function) -> Function:
    def function(x: Value, y: Value) -> Value:
        chosen = with_derivatives_of(extreme(x, y), each.where(is_chosen(x, y), x, y))
        return each.where(each.isnan(y), x, each.where(each.isnan(x), y, chosen))

    return in_its_type(function)


def _of_reals(function: Function) -> Function:
    def real_only(*operands: Value) -> Value:
        if operands[0].dtype.family != REAL:
            raise Unfusable("argand fuses it only for real floats")
        return function(*operands)

    return real_only


_FLOATING = "sqrt exp exp2 expm1 log log1p log2 log10 sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh rsqrt"
_ANY = "add subtract square positive conj sign floor ceil trunc round maximum minimum remainder floor_divide fmod"
_ANY += " bitwise_and bitwise_or bitwise_xor bitwise_invert"

#: The elementwise rules, by the array API standard's names.
ELEMENTWISE: dict[str, Function] = {
    **{name: in_its_type(FUNCTIONS[name]) for name in f"{_FLOATING} {_ANY}".split()},
    **{name: in_its_type(_of_reals(FUNCTIONS[name])) for name in ("atan2", "hypot", "cbrt")},
    **{name: FUNCTIONS[name] for name in ("isnan", "isinf", "isfinite", "logical_not")},
    **{f"logical_{name}": FUNCTIONS[f"logical_{name}"] for name in ("and", "or", "xor")},
    "multiply": in_its_type(multiply),
    "divide": in_its_type(divide),
    "negative": in_its_type(negative),
    "reciprocal": in_its_type(reciprocal),
    "pow": power,
    "abs": lambda x, /: each.abs(x if family(x) == COMPLEX else computed(x)),
    "angle": lambda z, /: FUNCTIONS["angle"](floating(z)),
    "fmax": _ignoring_nans(each.maximum, each.greater_equal),
    "fmin": _ignoring_nans(each.minimum, each.less_equal),
    "logaddexp": in_its_type(_of_reals(logaddexp)),
    "signbit": _bits.signbit,
    "copysign": lambda x, y, /: _bits.copysign(cast(x, answered()), cast(y, answered())),
    "nextafter": lambda x, y, /: _bits.nextafter(cast(x, answered()), cast(y, answered())),
    "bitwise_left_shift": in_its_type(_bits.shifted_left),
    "bitwise_right_shift": in_its_type(_bits.shifted_right),
}

COMPARISONS: dict[str, Function] = {
    name: FUNCTIONS[name] for name in ("equal", "not_equal", "less", "less_equal", "greater", "greater_equal")
}

#: The standard's name for each of Python's operators.
OPERATORS = {
    **{name: name for name in ("add", "pow", "abs")},
    "sub": "subtract",
    "mul": "multiply",
    "truediv": "divide",
    "floordiv": "floor_divide",
    "mod": "remainder",
    **{name: f"bitwise_{name}" for name in ("and", "or", "xor", "invert")},
    "lshift": "bitwise_left_shift",
    "rshift": "bitwise_right_shift",
    "neg": "negative",
    "pos": "positive",
    "eq": "equal",
    "ne": "not_equal",
    "lt": "less",
    "le": "less_equal",
    "gt": "greater",
    "ge": "greater_equal",
}


def special(name: str) -> Function:
    def function(*operands: Operand) -> Value:
        *order, z = operands
        # SciPy has no limit on the order, and an array of orders cannot be checked against argand's limit.
        if any(isinstance(own, Value) or not abs(float(own)) <= MAX_ORDER for own in pinned(order)):
            raise Unfusable(
                f"the order of `{name}` is an array, or beyond ±{MAX_ORDER}; `argand.special.{name}` fuses with an array"
            )
        z = computed(z)
        if order and family(operands[-1]) == COMPLEX:
            # SciPy's Bessel functions take the upper side of the cut, whatever the sign of a zero.
            [above] = row("join", each.real(z), each.where(each.equal(each.imag(z), 0), 0, each.imag(z)))
            z = with_derivatives_of(above, z)
        return FUSED[name](*order, z)

    return function
