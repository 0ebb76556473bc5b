"""The functions that take an axis: reductions, and functions that move elements."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from . import _elementwise as each
from ._dtypes import BYTE, COMPLEX, INT64, REAL, TRUTH, UINT64, WHOLE, DType, named
from ._moves import axes_of, counted_from_the_front, expanded, permuted, rotated
from ._steps import (
    Operand,
    as_value,
    bits,
    broadcast,
    converted,
    family,
    narrowed,
    relabelled,
    result_type,
    row,
    without,
)
from ._values import Number, Value, current, pinned

__all__ = [
    "all",
    "any",
    "argmax",
    "argmin",
    "count_nonzero",
    "expand_dims",
    "max",
    "mean",
    "min",
    "roll",
    "sum",
    "take",
    "vecdot",
    "vector_norm",
]  # fmt: skip


def _finished(total: Value, over: Sequence[int], keepdims: bool) -> Value:
    return each.astype(expanded(total, over if keepdims else []), total.dtype)


def totals(name: str, operands: Sequence[Operand], axis: Any, keepdims: bool) -> list[Value]:
    """The results of the reduction `name`. An index is signed, and is −1 if there are no elements."""
    over = axes_of(axis, len(broadcast([x for x in operands if isinstance(x, Value)])))
    results = [relabelled(x, INT64) if x.dtype == UINT64 else x for x in row(name, *operands, over=over)]
    return [_finished(x, over, keepdims) for x in results]


def _longest(dtype: DType) -> DType:
    return UINT64 if dtype.is_unsigned else INT64


def sum(x: Operand, /, axis: Any = None, *, dtype: Any = None, keepdims: bool = False) -> Value:
    x = as_value(x) if dtype is None else each.astype(x, dtype)
    over, terms = (
        axes_of(axis, len(x.shape)),
        x if x.dtype.family >= REAL else converted(x, _longest(x.dtype)),
    )
    total = Value(current().recorder.sum(terms.node, bits(over)), terms.dtype, without(x.shape, over))
    return _finished(total if dtype is None else each.astype(total, dtype), over, keepdims)


def mean(x: Operand, /, axis: Any = None, *, dtype: Any = None, keepdims: bool = False) -> Value:
    x = as_value(x) if dtype is None else each.astype(x, named(dtype))
    over, x = axes_of(axis, len(x.shape)), as_value(x, result_type(x, at_least=REAL))
    total = Value(current().recorder.mean(x.node, bits(over)), x.dtype, without(x.shape, over))
    return _finished(total, over, keepdims)


def _ordered(x: Operand, axis: Any) -> tuple[Value, list[int]]:
    x = as_value(x)
    if x.dtype.family == COMPLEX:
        raise TypeError(f"{x.dtype.name} has no order; search its abs, or call peak")
    return x, axes_of(axis, len(x.shape))


def search(x: Operand, axis: Any, keepdims: bool, is_smallest: bool) -> tuple[Value, Value]:
    """The index and the value of the first largest or smallest element."""
    x, over = _ordered(x, axis)
    place, found = current().recorder.search(x.node, is_smallest, bits(over))
    kept = without(x.shape, over)
    signed = relabelled(Value(place, UINT64, kept), INT64)
    return _finished(signed, over, keepdims), _finished(Value(found, x.dtype, kept), over, keepdims)


def _extreme(x: Operand, axis: Any, keepdims: bool, is_smallest: bool) -> Value:
    x, over = _ordered(x, axis)
    found = current().recorder.extreme(x.node, is_smallest, bits(over))
    return _finished(Value(found, x.dtype, without(x.shape, over)), over, keepdims)


def max(x: Operand, /, axis: Any = None, *, keepdims: bool = False) -> Value:
    return _extreme(x, axis, keepdims, False)


def min(x: Operand, /, axis: Any = None, *, keepdims: bool = False) -> Value:
    return _extreme(x, axis, keepdims, True)


def argmax(x: Operand, /, axis: Any = None, *, keepdims: bool = False) -> Value:
    return search(x, axis, keepdims, False)[0]


def argmin(x: Operand, /, axis: Any = None, *, keepdims: bool = False) -> Value:
    return search(x, axis, keepdims, True)[0]


def count_nonzero(x: Operand, /, axis: Any = None, *, keepdims: bool = False) -> Value:
    return sum(each.astype(x, TRUTH), axis, keepdims=keepdims)


def any(x: Operand, /, axis: Any = None, *, keepdims: bool = False) -> Value:
    x = each.astype(x, TRUTH)
    over = axes_of(axis, len(x.shape))
    found = Value(current().recorder.any(x.node, bits(over)), BYTE, without(x.shape, over))
    return _finished(each.astype(found, TRUTH), over, keepdims)


def all(x: Operand, /, axis: Any = None, *, keepdims: bool = False) -> Value:
    return each.logical_not(any(each.logical_not(x), axis, keepdims=keepdims))


def vecdot(x: Operand, y: Operand, /, *, axis: Any = -1) -> Value:
    """`axis` is counted in each operand, and its lengths must match. Only the other axes are broadcast."""
    x, y = (_moved_last(as_value(z), axis) for z in (x, y))
    require_equal_lengths(x.shape[-1], y.shape[-1])
    return broadcast_dot("dotc", x, y, -1)


def broadcast_dot(name: str, x: Operand, y: Operand, axis: Any) -> Value:
    """The row `dotc` or `dotu`, along an axis of the shape that both are broadcast to."""
    dtype = result_type(x, y)
    if dtype.family < REAL:
        return sum(each.multiply(x, y), axis, dtype=dtype)
    return narrowed(totals(name, [x, y], axis, False)[0], dtype)


def _moved_last(x: Value, axis: Any) -> Value:
    axis = counted_from_the_front(axis, len(x.shape))
    return permuted(x, [*(k for k in range(len(x.shape)) if k != axis), axis])


def require_equal_lengths(one: int, other: int) -> None:
    if one != other:
        raise ValueError(f"a dot product's operands have the lengths {one} and {other}")


def vector_norm(x: Operand, /, *, axis: Any = None, keepdims: bool = False, ord: Any = 2) -> Value:
    x = as_value(x, result_type(x, at_least=REAL))
    if ord == 2:
        return narrowed(totals("nrm2", [x], axis, keepdims)[0], x.dtype)
    for own, total in [(1, sum), (math.inf, max), (-math.inf, min)]:
        if ord == own:
            return total(each.abs(x), axis, keepdims=keepdims)
    raise ValueError(f"`vector_norm` takes an ord of 1, 2, inf or -inf, not {pinned(ord)}")


def expand_dims(x: Operand, /, axis: Any = 0) -> Value:
    x = as_value(x)
    return expanded(x, axes_of(axis, len(x.shape) + (len(axis) if isinstance(axis, Sequence) else 1)))


def _one_axis(name: str, x: Value, axis: Any) -> int:
    if axis is None and len(x.shape) != 1:
        raise ValueError(f"`{name}` needs an axis for an array of {len(x.shape)}")
    return counted_from_the_front(0 if axis is None else axis, len(x.shape))


def roll(x: Operand, /, shift: Any, axis: Any = None) -> Value:
    x, graph = as_value(x), current()
    axes = axis if isinstance(axis, Sequence) else [axis]
    for own, k in zip(shift if isinstance(shift, Sequence) else [shift] * len(axes), axes, strict=True):
        if family(own) != WHOLE or isinstance(own, Value):
            raise TypeError("a shift is a Python int")
        if isinstance(own, Number) and graph.typing.is_eager:
            x = replace(x, node=graph.recorder.roll(x.node, _one_axis("roll", x, k), own.place))
        elif 0 not in x.shape:
            x = rotated(x, _one_axis("roll", x, k), int(own))
    return x


def take(x: Operand, indices: Operand, /, axis: Any = None) -> Value:
    """A negative index counts from the end, and one that is out of range gives zero."""
    x, indices, recorder = as_value(x), as_value(indices), current().recorder
    if indices.dtype.family != WHOLE:
        raise TypeError(f"indices are whole numbers, not {indices.dtype.name}")
    axis, places = _one_axis("take", x, axis), converted(indices, INT64)
    length = relabelled(Value(recorder.count(x.node, bits([axis])), UINT64), INT64)
    held = current().typing.held(INT64)
    wrapped = each.add(places, each.multiply(converted(length, held), each.less(places, 0)))
    node = recorder.take(x.node, axis, converted(wrapped, INT64).node)
    return Value(node, x.dtype, (*x.shape[:axis], *indices.shape, *x.shape[axis + 1 :]))
