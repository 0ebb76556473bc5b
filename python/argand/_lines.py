"""Scans, filters and scatters of a formula's values."""

import operator
from collections.abc import Sequence
from typing import Any

from . import _elementwise as each
from ._dtypes import COMPLEX, INT64, REAL, TRUTH, UINT64, WHOLE, DType, named
from ._moves import broadcast_to, concatenated, counted_from_the_front, permuted, with_length
from ._steps import Operand, as_value, broadcast, converted, family, narrowed, result_type
from ._values import Value, current

__all__ = ["correlate", "cumulative_prod", "cumulative_sum", "recurrence", "scatter_add"]


def _summable(x: Value, dtype: Any = None) -> Value:
    """Converts x to the type that the standard's `sum` gives."""
    if dtype is None:
        longest = current().typing.held(UINT64 if x.dtype.is_unsigned else INT64)
        return x if x.dtype.family >= REAL else converted(x, longest)
    if named(dtype) == TRUTH:
        raise TypeError(f"argand has no running totals of {named(dtype).name}")
    return each.astype(x, dtype)


def _cumulative(x: Operand, axis: Any, dtype: Any, include_initial: Any, multiplies: bool) -> Value:
    x = _summable(as_value(x), dtype)
    if axis is None and len(x.shape) != 1:
        raise ValueError(f"a running total needs an axis for an array of {len(x.shape)}")
    axis = counted_from_the_front(0 if axis is None else axis, len(x.shape))
    if include_initial:
        initial = broadcast_to(as_value(int(multiplies), x.dtype), with_length(x.shape, axis, 1))
        x = concatenated([initial, x], axis)
    return Value(current().recorder.scan(x.node, axis, multiplies), x.dtype, x.shape)


def cumulative_sum(
    x: Operand, /, *, axis: Any = None, dtype: Any = None, include_initial: bool = False
) -> Value:
    """The running sums, with an error that does not grow with the length."""
    return _cumulative(x, axis, dtype, include_initial, False)


def cumulative_prod(
    x: Operand, /, *, axis: Any = None, dtype: Any = None, include_initial: bool = False
) -> Value:
    """The running products."""
    return _cumulative(x, axis, dtype, include_initial, True)


def _widened(x: Operand, dtype: DType) -> Value:
    """Converts x to the precision that `dtype` computes in. A real operand stays real."""
    return as_value(x, dtype.widened if family(x) == COMPLEX else dtype.widened.part)


def recurrence(a: Operand, b: Operand, /, *, axis: Any = -1) -> Value:
    """y[k] = a[k]·y[k − 1] + b[k] along an axis, from zero. a and b broadcast."""
    dtype = result_type(a, b, at_least=REAL)
    a, b = _widened(a, dtype), as_value(b, dtype.widened)
    b = broadcast_to(b, broadcast([b, a]))
    node = current().recorder.recurrence(b.node, counted_from_the_front(axis, len(b.shape)), a.node)
    return narrowed(Value(node, b.dtype, b.shape), dtype)


def correlate(x: Operand, taps: Operand, /, *, axis: Any = -1, stride: int = 1) -> Value:
    """y[k] = Σ x[k·stride + j]·taps[j] along one axis or two, wherever the window fits.

    Nothing is conjugated. `taps` has either just the filtered axes, or as many axes as x. In the second case,
    x and `taps` broadcast along the axes that are not filtered.
    """
    dtype, stride = result_type(x, taps, at_least=REAL), operator.index(stride)
    x, taps = _widened(x, dtype), _widened(taps, dtype)
    axes = [counted_from_the_front(k, len(x.shape)) for k in (axis if isinstance(axis, Sequence) else [axis])]
    if stride < 1 or len(axes) not in (1, 2) or len(axes) == 2 and stride > 1:
        raise ValueError(
            f"a filter has one axis and a stride of 1 or more, or else two: not {axes} and {stride}"
        )
    if len(taps.shape) == len(axes) == 2 and axes[0] > axes[1]:
        taps = permuted(taps, [1, 0])
    axes.sort()
    lengths = dict(zip(range(len(x.shape)) if len(taps.shape) == len(x.shape) else axes, taps.shape))
    shape = [
        (own - lengths.get(k, 1)) // stride + 1 if k in axes else lengths.get(k, 1) if own == 1 else own
        for k, own in enumerate(x.shape)
    ]
    node = current().recorder.correlate(x.node, axes, taps.node, stride)
    return narrowed(Value(node, dtype.widened, tuple(shape)), dtype)


def scattered(x: Value, axis: int, places: Value, length: int) -> Value:
    """A scatter that adds, in x's own type. A negative index adds nothing."""
    node = current().recorder.scatter_add(x.node, axis, converted(places, INT64).node, length)
    return Value(node, x.dtype, (*x.shape[:axis], length, *x.shape[axis + len(places.shape) :]))


def scatter_add(x: Operand, indices: Operand, /, length: int, *, axis: Any = 0) -> Value:
    """The transpose of `take`: each element is added at its index, along a new axis of `length` zeros.

    A negative index counts from the end, and one that is out of range adds nothing.
    """
    x, indices, length = _summable(as_value(x)), as_value(indices), operator.index(length)
    if indices.dtype.family != WHOLE:
        raise TypeError(f"indices are whole numbers, not {indices.dtype.name}")
    if length < 0:
        raise ValueError(f"`length` is {length}, but cannot be negative")
    ndim = max(len(x.shape) - len(indices.shape), 0) + 1
    return scattered(x, counted_from_the_front(axis, ndim), from_the_end(indices, length), length)


def from_the_end(indices: Value, length: int) -> Value:
    """The indices as int64, with each negative one counted back from `length`."""
    places = converted(indices, INT64)
    return (
        places
        if indices.dtype.is_unsigned
        else each.where(each.less(places, 0), each.add(places, length), places)
    )
