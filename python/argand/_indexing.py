"""The rules for indexing with arrays: gathers, and scatters that add.

An index that is out of range is an error in NumPy and PyTorch. So a rule notes the range that each array of
indices must lie in, and the recording checks that before it records the call.
"""

import math
import operator
from collections.abc import Sequence
from functools import reduce
from typing import Any

from . import _elementwise as each
from . import _lines, _moves
from ._dtypes import INT64, TRUTH, WHOLE
from ._rules import answered, cast, computed, places
from ._steps import Operand, as_value, broadcast, converted
from ._values import Bounds, Number, Unfusable, Value, current, pinned

#: A fused scatter rewrites its whole target. So it is left to the library if the target has over
#: `MOST_UNTOUCHED` elements for each term, and over `SMALL_TARGET` in all.
MOST_UNTOUCHED = 16
SMALL_TARGET = 1 << 14


def checked(indices: Value, length: int, *, from_the_end: bool = True) -> Value:
    """The indices as non-negative positions along an axis.

    Unless the library wraps them, their range is noted.
    """
    if isinstance(indices, Value) and indices.dtype == TRUTH:
        raise Unfusable("a mask selects an unknown number of elements; `where(mask, x, y)` fuses")
    if not isinstance(indices, Value) or indices.dtype.family != WHOLE:
        raise Unfusable("argand takes only an array of integers as its indices")
    if current().typing.wraps_indices:
        return each.remainder(converted(indices, INT64), length)
    current().bounds.append(Bounds(indices, -length if from_the_end else 0, length))
    return _lines.from_the_end(indices, length) if from_the_end else converted(indices, INT64)


def flat_places(each_axis: Sequence[Value], lengths: Sequence[int]) -> Value:
    """Combines an array of indices for each axis into flat row-major indices."""
    pairs = list(zip(each_axis, lengths, strict=True))
    return reduce(lambda so_far, own: each.add(each.multiply(so_far, own[1]), own[0]), pairs[1:], pairs[0][0])


def merged(x: Value, axes: Sequence[int], axis: int) -> Value:
    """Merges `axes` into a single axis, at the position `axis`."""
    others = [k for k in range(len(x.shape)) if k not in axes]
    x = _moves.permuted(x, [*others[:axis], *axes, *others[axis:]])
    end = axis + len(axes)
    return _moves.reshaped(x, [*x.shape[:axis], math.prod(x.shape[axis:end]), *x.shape[end:]])


def unmerged(x: Value, axes: Sequence[int], axis: int, shape: Sequence[int]) -> Value:
    """The inverse of `merged`, for an array that had this shape."""
    others = [k for k in range(len(shape)) if k not in axes]
    order = [*others[:axis], *axes, *others[axis:]]
    return _moves.permuted(_moves.reshaped(x, [shape[k] for k in order]), _moves.inverse(order))


def gathered(x: Value, axis: int, at: Value) -> Value:
    node = current().recorder.take(x.node, axis, converted(at, INT64).node)
    return Value(node, x.dtype, (*x.shape[:axis], *at.shape, *x.shape[axis + 1 :]))


def added(x: Value, axis: int, at: Value, terms: Operand) -> Value:
    """x, with the terms added at these places along an axis."""
    shape = (*x.shape[:axis], *at.shape, *x.shape[axis + 1 :])
    if x.dtype == TRUTH or math.prod(x.shape) > max(MOST_UNTOUCHED * math.prod(shape), SMALL_TARGET):
        raise Unfusable("its target is boolean, or much larger than the part that it adds to")
    terms = _moves.broadcast_to(cast(terms, x.dtype.widened), shape)
    # Subtract the negated terms, because adding +0 would change a −0 that receives no terms.
    return each.subtract(
        cast(x, terms.dtype), _lines.scattered(each.negative(terms), axis, at, x.shape[axis])
    )


def _sliced(x: Value, index: Any, ints_pick_at_once: bool) -> tuple[Value, dict[int, Value], int]:
    """Applies the slices and new axes of a subscript.

    Also returns the indices for each axis that an array picks from, and the position of their axes in the
    result.
    """
    items = list(index) if type(index) is tuple else [index]
    taking = sum(item is not None and item is not ... for item in items)
    axis, picked, positions = 0, dict[int, Value](), []
    for position, item in enumerate(items):
        if item is ...:
            axis += len(x.shape) - axis - taking
            continue
        if item is None:
            x, axis = _moves.expanded(x, [axis]), axis + 1
            continue
        length, taking = x.shape[axis], taking - 1
        if isinstance(item, slice):
            own = range(length)[item]
            x = _moves.sliced(x, axis, own.start, len(own), own.step)
        elif isinstance(item, Number) and ints_pick_at_once:
            x = _moves.sliced(x, axis, range(length)[item], 1)
            x, axis = _moves.reshaped(x, x.shape[:axis] + x.shape[axis + 1 :]), axis - 1
        else:
            is_int = isinstance(item, Number)
            picked[axis] = as_value(range(length)[item], INT64) if is_int else checked(item, length)
            positions.append(axis if ints_pick_at_once else position)
        axis += 1
    if not picked or 0 in x.shape:
        raise Unfusable("its subscript has no array of integers, or selects nothing")
    are_together = positions == list(range(positions[0], positions[0] + len(positions)))
    return x, picked, min(picked) if are_together else 0


def _flat(x: Value, picked: dict[int, Value]) -> Value:
    at = flat_places(list(picked.values()), [x.shape[axis] for axis in picked])
    return _moves.broadcast_to(at, broadcast(list(picked.values())))


def get_item(x: Value, index: Any, *, ints_pick_at_once: bool = False) -> Value:
    """`x[index]`.

    PyTorch applies the ints before the index arrays, whereas NumPy treats ints as index arrays too.
    """
    x, picked, axis = _sliced(x, index, ints_pick_at_once)
    return gathered(merged(x, list(picked), axis), axis, _flat(x, picked))


def add_at(x: Value, index: Any, terms: Operand, /) -> Value:
    whole, picked, axis = _sliced(x, index, False)
    if whole is not x or as_value(terms).dtype.family > x.dtype.family:
        raise Unfusable("it slices its target, or must round each sum to that one's type")
    axes = list(picked)
    return unmerged(added(merged(x, axes, axis), axis, _flat(x, picked), terms), axes, axis, x.shape)


def take(x: Value, indices: Value, axis: Any = None, *, from_the_end: bool = True) -> Value:
    x = _moves.flattened(x) if axis is None else x
    axis = _moves.counted_from_the_front(0 if axis is None else axis, len(x.shape))
    return gathered(x, axis, checked(indices, x.shape[axis], from_the_end=from_the_end))


def along(x: Value, axis: Any, indices: Value) -> Value:
    """The flat indices into x for `torch.gather` and `scatter_add`, whose indices replace one coordinate."""
    axis = _moves.counted_from_the_front(axis, len(x.shape))
    if any(
        own > length for k, (own, length) in enumerate(zip(indices.shape, x.shape, strict=True)) if k != axis
    ):
        raise Unfusable("its indices do not fit")
    own = checked(indices, x.shape[axis], from_the_end=False)
    each_axis = [own if k == axis else converted(places(own.shape, k), INT64) for k in range(len(x.shape))]
    return flat_places(each_axis, x.shape)


def take_along_axis(arr: Value, indices: Value, axis: Any = -1) -> Value:
    """Unlike `torch.gather`, this broadcasts the other axes, and takes negative indices."""
    x = _moves.flattened(arr) if axis is None else arr
    axis, ones = (
        _moves.counted_from_the_front(-1 if axis is None else axis, len(x.shape)),
        (1,) * len(x.shape),
    )
    each_axis = [
        checked(indices, length)
        if k == axis
        else converted(places(_moves.with_length(ones, k, length), k), INT64)
        for k, length in enumerate(x.shape)
    ]
    return gathered(_moves.flattened(x), 0, flat_places(each_axis, x.shape))


def bincount(x: Value, /, weights: Operand = None, minlength: Any = None) -> Value:
    if len(x.shape) != 1 or x.dtype.family != WHOLE or weights is not None and weights.shape != x.shape:
        raise Unfusable("argand takes only a vector of integers, and as many weights")
    current().bounds.append(Bounds(x, 0, None))
    length = max(operator.index(pinned(minlength) or 0), current().largest_index + 1)
    return _lines.scattered(as_value(1, answered()) if weights is None else computed(weights), 0, x, length)
