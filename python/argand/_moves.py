"""Moves: the steps that only say where each element comes from."""

import math
import operator
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ._values import Shape, Value, current


def counted_from_the_front(axis: Any, ndim: int) -> int:
    axis = operator.index(axis)
    if not -ndim <= axis < ndim:
        raise IndexError(f"there is no axis {axis}: the array has {ndim}")
    return axis % ndim


def axes_of(axis: Any, ndim: int) -> list[int]:
    if axis is None:
        return list(range(ndim))
    axes = sorted(counted_from_the_front(k, ndim) for k in (axis if isinstance(axis, Sequence) else [axis]))
    if len(set(axes)) < len(axes):
        raise ValueError(f"an axis is named twice in {axes}")
    return axes


def with_length(shape: Shape, axis: int, length: int) -> Shape:
    return (*shape[:axis], length, *shape[axis + 1 :])


def reshaped(x: Value, shape: Sequence[int]) -> Value:
    if x.shape == tuple(shape):
        return x
    return replace(x, node=current().recorder.reshape(x.node, shape), shape=tuple(shape))


def flattened(x: Value) -> Value:
    return reshaped(x, [math.prod(x.shape)])


def broadcast_to(x: Value, shape: Sequence[int]) -> Value:
    if x.shape == tuple(shape):
        return x
    return replace(x, node=current().recorder.broadcast(x.node, shape), shape=tuple(shape))


def permuted(x: Value, order: Sequence[int]) -> Value:
    if list(order) == sorted(order):
        return x
    return replace(x, node=current().recorder.permute(x.node, order), shape=tuple(x.shape[k] for k in order))


def inverse(order: Sequence[int]) -> list[int]:
    return sorted(range(len(order)), key=order.__getitem__)


def sliced(x: Value, axis: int, start: int, length: int, step: int = 1) -> Value:
    if (start, length) == (0, x.shape[axis]) and step == 1:
        return x
    node = current().recorder.slice(x.node, axis, min(start, start + (length - 1) * step), length, step)
    return replace(x, node=node, shape=with_length(x.shape, axis, length))


def flipped(x: Value, axes: Sequence[int]) -> Value:
    for axis in axes:
        x = sliced(x, axis, x.shape[axis] - 1, x.shape[axis], -1)
    return x


def expanded(x: Value, axes: Sequence[int]) -> Value:
    """With new axes of length 1, which then have these numbers."""
    shape = list(x.shape)
    for axis in sorted(axes):
        shape.insert(axis, 1)
    return reshaped(x, shape)


def concatenated(values: Sequence[Value], axis: int) -> Value:
    shape = with_length(values[0].shape, axis, sum(x.shape[axis] for x in values))
    return Value(current().recorder.concatenate([x.node for x in values], axis), values[0].dtype, shape)


def stacked(values: Sequence[Value], axis: int) -> Value:
    return concatenated([expanded(x, [axis]) for x in values], axis)


def padded(x: Value, widths: Sequence[Sequence[int]], filling: Value) -> Value:
    """`widths` says how many elements go before and after each axis."""
    for axis, (before, after) in enumerate(widths):
        if min(before, after) < 0:
            raise ValueError("a width is negative")
        edges = [broadcast_to(filling, with_length(x.shape, axis, width)) for width in (before, after)]
        if before or after:
            x = concatenated([own for own in (edges[0], x, edges[1]) if own.shape[axis]], axis)
    return x


def rotated(x: Value, axis: int, shift: int) -> Value:
    """A roll by a constant."""
    places = shift % max(x.shape[axis], 1)
    return replace(x, node=current().recorder.rotate(x.node, axis, places)) if places else x


def resized(x: Value, axis: int, length: int) -> Value:
    """Cropped, or followed by zeros."""
    if length <= x.shape[axis]:
        return sliced(x, axis, 0, length)
    node = current().recorder.pad(x.node, axis, 0, length - x.shape[axis])
    return replace(x, node=node, shape=with_length(x.shape, axis, length))
