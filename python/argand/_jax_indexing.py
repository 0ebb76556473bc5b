"""JAX's gathers, scatters, convolutions and contractions, in the forms that `jax.numpy` gives them."""

from functools import reduce
from typing import Any

from . import _contractions, _indexing, _line_rules, _moves
from . import _elementwise as each
from ._dtypes import INT64
from ._rules import cast
from ._steps import converted
from ._values import Unfusable, Value


def require(holds: Any) -> None:
    if not holds:
        raise Unfusable("it has a form that argand does not take")


def _picked(x: Value, indices: Value, axes: Any, drops: bool) -> Value:
    """The flat row-major indices over `axes`.

    An index out of range becomes −1 with `drops`, and else is clamped.
    """
    lengths = [x.shape[axis] for axis in axes]
    own = [_moves.sliced(indices, len(indices.shape) - 1, k, 1) for k in range(len(axes))]
    own = [converted(_moves.reshaped(places, indices.shape[:-1]), INT64) for places in own]
    clamped = [each.clip(places, 0, length - 1) for places, length in zip(own, lengths)]
    flat = _indexing.flat_places(clamped, lengths)
    return each.where(reduce(each.logical_and, map(each.equal, own, clamped)), flat, -1) if drops else flat


def _window_order(ndim: int, window_axes: Any) -> list[int]:
    return [*(axis for axis in range(ndim) if axis not in window_axes), *window_axes]


def gather(
    x: Value,
    indices: Value,
    *,
    dimension_numbers: Any,
    slice_sizes: Any,
    mode: Any,
    fill_value: Any,
    **_: Any,
) -> Value:
    axes, drops = dimension_numbers.start_index_map, mode.name == "FILL_OR_DROP"
    require(axes and sorted(axes) == list(dimension_numbers.collapsed_slice_dims))
    require(not dimension_numbers.operand_batching_dims)
    require(all(size == x.shape[axis] for axis, size in enumerate(slice_sizes) if axis not in axes))
    at = _picked(x, indices, axes, drops)
    made = _indexing.gathered(_indexing.merged(x, axes, 0), 0, at)
    if drops:
        is_dropped = _moves.expanded(each.less(at, 0), range(len(at.shape), len(made.shape)))
        made = each.where(is_dropped, cast(fill_value, x.dtype), made)
    return _moves.permuted(
        made, _moves.inverse(_window_order(len(made.shape), dimension_numbers.offset_dims))
    )


def scatter_add(
    x: Value, indices: Value, terms: Value, *, dimension_numbers: Any, mode: Any, **_: Any
) -> Value:
    axes = dimension_numbers.scatter_dims_to_operand_dims
    require(axes and sorted(axes) == list(dimension_numbers.inserted_window_dims))
    require(not dimension_numbers.operand_batching_dims)
    terms = _moves.permuted(terms, _window_order(len(terms.shape), dimension_numbers.update_window_dims))
    at, flat = _picked(x, indices, axes, mode.name != "CLIP"), _indexing.merged(x, axes, 0)
    require(terms.shape == (*at.shape, *flat.shape[1:]))
    return _indexing.unmerged(_indexing.added(flat, 0, at, terms), axes, 0, x.shape)


def convolution(
    x: Value, taps: Value, *, window_strides: Any, padding: Any, dimension_numbers: Any, **others: Any
) -> Value:
    """A convolution of two vectors, in the form that `jax.numpy.convolve` gives it."""
    require(all(tuple(own) == (0, 1, 2) for own in dimension_numbers))
    require(x.shape[:2] == taps.shape[:2] == (1, 1) and taps.shape[2] <= x.shape[2])
    require({*window_strides, *others["lhs_dilation"], *others["rhs_dilation"]} == {1})
    require(others["preferred_element_type"] in (None, x.dtype.name))
    require(all(0 <= overhang < taps.shape[2] for overhang in padding[0]))
    vectors = [cast(_moves.flattened(own), x.dtype.widened) for own in (x, taps)]
    return _moves.expanded(cast(_line_rules.filtered(vectors[0], vectors[1], *padding[0]), x.dtype), [0, 1])


def dot_general(
    x: Value, y: Value, *, dimension_numbers: Any, preferred_element_type: Any, **_: Any
) -> Value:
    require(x.dtype == y.dtype and preferred_element_type in (None, x.dtype.name))
    (summed, batch), labels = (
        dimension_numbers,
        [[(k, axis) for axis in range(len(z.shape))] for k, z in enumerate((x, y))],
    )
    for own, other in [*zip(*summed), *zip(*batch)]:
        labels[1][other] = labels[0][own]
    free = [label for own in labels for label in own if (label in labels[0]) != (label in labels[1])]
    return _contractions.contracted(x.dtype, [x, y], labels, [*(labels[0][axis] for axis in batch[0]), *free])


def running(total: Any) -> Any:
    def function(x: Value, *, axis: int, reverse: bool) -> Value:
        turned = [axis] * reverse
        return _moves.flipped(total(_moves.flipped(x, turned), axis=axis, dtype=x.dtype), turned)

    return function
