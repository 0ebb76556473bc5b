"""Expresses a view of a deferred array as moves of that array's value: slices, reshapes and transposes.

The library gives the view's offset and strides, so the aliasing is exactly the library's own.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from . import _elementwise as each
from ._dtypes import COMPLEX
from ._layouts import MOST_REMEMBERED, Layout, dense_strides, lazily, slowest_first
from ._library import Answer, Function
from ._moves import broadcast_to, inverse, permuted, reshaped, sliced, stacked
from ._steps import step
from ._values import Shape, Value, current

MOST_AXES = 8


@dataclass(frozen=True)
class Cut:
    """How to cut a view from its base: read the memory as a row-major array of `lengths`, and slice it."""

    #: The base's axes, with the slowest in memory first.
    order: tuple[int, ...]
    lengths: Shape
    #: The start, length and step along each of `lengths`.
    slices: tuple[tuple[int, int, int], ...]
    #: The axes of `lengths`, in the order in which the view's axes step along them. Any others come last.
    turned: tuple[int, ...]
    #: The view's shape, with a length of 1 for each broadcast axis.
    thin: Shape

    def _whole_and_part(self, base: Value) -> tuple[Value, Value]:
        whole = part = reshaped(permuted(base, self.order), self.lengths)
        for axis, own in enumerate(self.slices):
            part = sliced(part, axis, *own)
        return whole, part

    def read(self, base: Value) -> Value:
        return reshaped(permuted(self._whole_and_part(base)[1], self.turned), self.thin)

    def write(self, base: Value, value: Value) -> Value:
        whole, part = self._whole_and_part(base)
        value = permuted(reshaped(value, [part.shape[axis] for axis in self.turned]), inverse(self.turned))
        if part is not whole:
            node = current().recorder.assign_part(whole.node, part.node, value.node)
            value = Value(node, whole.dtype, whole.shape)
        return permuted(reshaped(value, [base.shape[axis] for axis in self.order]), inverse(self.order))


def _cut(base_shape: Shape, base_strides: Shape, shape: Shape, strides: Shape, offset: int) -> Cut | None:
    order, size = slowest_first(base_strides), math.prod(base_shape)
    moving = [(length, stride) for length, stride in zip(shape, strides) if length > 1 and stride]
    # If the view is no slice of the base's own axes, as after a reshape, try a shape made from the view's
    # strides.
    bounds = sorted({1, size, *(math.gcd(stride, size) for _, stride in moving)}, reverse=True)
    suggested = tuple(high // low for high, low in pairwise(bounds))
    for lengths in [tuple(base_shape[axis] for axis in order), suggested]:
        if math.prod(lengths) != size or len(lengths) > MOST_AXES:
            continue
        units = dense_strides(lengths)
        slices, used = [(offset // unit % length, 1, 1) for unit, length in zip(units, lengths)], []
        for length, stride in moving:
            axis = next(
                k for k, unit in enumerate(units) if stride % unit == 0 and (lengths[k] > 1 or unit == 1)
            )
            start, step = slices[axis][0], stride // units[axis]
            if axis in used or not 0 <= start + (length - 1) * step < lengths[axis]:
                break
            slices[axis] = start, length, step
            used.append(axis)
        else:
            turned = (*used, *(axis for axis in range(len(lengths)) if axis not in used))
            thin = tuple(length if stride else 1 for length, stride in zip(shape, strides))
            return Cut(tuple(order), lengths, tuple(slices), turned, thin)
    return None


@dataclass(frozen=True, eq=False)
class Window:
    """The step that reads a view from its base's value.

    Given a value to write too, it gives the base's new value.
    """

    view: Layout
    #: A single cut, or for a complex view of a real array, one for the real parts and one for the imaginary
    #: parts.
    cuts: tuple[Cut, ...]
    #: For a real view of a complex array: "re" or "im", or "both" if it sees the two parts as a last axis.
    parts: str | None = None

    def build(self, base: Value, written: Value | None = None) -> Value:
        source = self._source(base)
        if written is None:
            pieces = [cut.read(source) for cut in self.cuts]
            value = step("join", self.view.dtype, *pieces) if pieces[1:] else pieces[0]
            return broadcast_to(lazily(value, self.view.lazy), self.view.shape)
        written = lazily(written, self.view.lazy)
        for cut, piece in zip(
            self.cuts, [each.real(written), each.imag(written)] if self.cuts[1:] else [written]
        ):
            source = cut.write(source, piece)
        if self.parts is None:
            return source
        if self.parts == "both":
            re, im = (reshaped(sliced(source, len(base.shape), k, 1), base.shape) for k in range(2))
        else:
            re, im = (source, each.imag(base)) if self.parts == "re" else (each.real(base), source)
        return step("join", base.dtype, re, im)

    def _source(self, base: Value) -> Value:
        if self.parts == "both":
            return stacked([each.real(base), each.imag(base)], len(base.shape))
        return step(self.parts, base.dtype, base) if self.parts else base


@lru_cache(MOST_REMEMBERED)
def window(base: Layout, view: Layout, offset: int) -> Window | None:
    """The step for a view that starts `offset` bytes into its base.

    Returns `None` if no moves can make the view, as for overlapping windows.
    """
    first, shape, strides, parts = offset // view.dtype.part.size, base.shape, base.strides, None
    moving = [stride for length, stride in zip(view.shape, view.strides) if length > 1]
    if view.dtype.part != base.dtype.part or not view.size or offset % view.dtype.size:
        return None
    if view.dtype == base.dtype:
        starts, steps = [offset // base.dtype.size], view.strides
    elif view.dtype.family == COMPLEX:
        starts, steps = [first, first + 1], tuple(2 * stride for stride in view.strides)
    elif all(stride % 2 == 0 for stride in moving):
        starts, steps, parts = (
            [first // 2],
            tuple(stride // 2 for stride in view.strides),
            ["re", "im"][first % 2],
        )
    else:
        starts, steps, parts = [first], view.strides, "both"
        shape, strides = (*shape, 2), (*(2 * stride for stride in strides), 1)
    cuts = tuple(cut for start in starts if (cut := _cut(shape, strides, view.shape, steps, start)))
    return Window(view, cuts, parts) if len(cuts) == len(starts) and len(shape) <= MOST_AXES else None


@dataclass(frozen=True)
class Part:
    """The step that takes the real or the imaginary parts."""

    take: Function

    def build(self, whole: Value) -> Value:
        return self.take(whole)


@lru_cache(MOST_REMEMBERED)
def part_of(whole: Layout, view: Answer) -> Part | None:
    """The step for a view that is exactly the real or the imaginary parts of an array, and otherwise `None`."""
    layout = view.layout
    is_part = whole.dtype.family == COMPLEX and (layout.dtype, layout.shape) == (
        whole.dtype.part,
        whole.shape,
    )
    if is_part and layout.strides == tuple(2 * stride for stride in whole.strides):
        return Part(each.imag if view.offset else each.real)
    return None
