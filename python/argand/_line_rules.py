"""The rules for the libraries' cumulative sums and products, differences and convolutions."""

import math
import operator
from typing import Any

from . import _axes, _lines, _moves
from . import _elementwise as each
from ._dtypes import INT64, REAL, TRUTH
from ._library import Function
from ._rules import answered, cast, computed, places
from ._steps import Operand, as_value, converted, step
from ._values import Unfusable, Value, pinned

#: With more taps than this, a library may do better by FFTs or by BLAS.
MOST_TAPS = 256


def running(total: Function) -> Function:
    def function(x: Value, axis: Any = None, *, include_initial: Any = False) -> Value:
        x = computed(x if axis is not None else _moves.flattened(x))
        return total(x, axis=0 if axis is None else axis, dtype=x.dtype, include_initial=include_initial)

    return function


cumsum, cumprod = running(_lines.cumulative_sum), running(_lines.cumulative_prod)


def diff(x: Value, n: Any = 1, axis: Any = -1, prepend: Operand = None, append: Operand = None) -> Value:
    axis, count = _moves.counted_from_the_front(axis, len(x.shape)), operator.index(n)
    parts = [cast(own, answered()) for own in (prepend, x, append) if own is not None]
    edge = _moves.with_length(x.shape, axis, 1)
    x = _moves.concatenated([own if own.shape else _moves.broadcast_to(own, edge) for own in parts], axis)
    if not 0 < count < min(x.shape[axis], 9):
        raise Unfusable("its order is 0, or too high")
    for _ in range(count):
        later, earlier = (_moves.sliced(x, axis, start, x.shape[axis] - 1) for start in (1, 0))
        x = each.not_equal(later, earlier) if x.dtype == TRUTH else each.subtract(later, earlier)
    return x


def _remainder(x: Value, period: float) -> Value:
    """`x % period`, in much less code.

    It is exact while a float can count the periods, which is enough for a phase.
    """
    rest = step("mul_add", x.dtype, each.floor(each.multiply(x, 1 / period)), -period, x)
    rest = each.where(each.greater_equal(rest, period), each.subtract(rest, period), rest)
    return each.where(each.less(rest, 0), each.add(rest, period), rest)


def unwrap(p: Value, discont: Operand = None, axis: Any = -1, *, period: Operand = 2 * math.pi) -> Value:
    if (
        p.dtype.family != REAL
        or p.dtype != answered()
        or any(isinstance(own, Value) for own in (discont, period))
    ):
        raise Unfusable("its phases are not floats, or its period is an array")
    axis, period = _moves.counted_from_the_front(axis, len(p.shape)), pinned(period)
    if not 0 < period < math.inf:
        raise Unfusable("its period is not positive")
    # A zero goes before the first phase, so that the corrections have the phases' shape.
    widths = [(int(k == axis), 0) for k in range(len(p.shape))]
    earlier = _moves.sliced(_moves.padded(p, widths, as_value(0, p.dtype)), axis, 0, p.shape[axis])
    steps = each.subtract(p, earlier)
    wrapped = each.subtract(_remainder(each.add(steps, period / 2), period), period / 2)
    is_tied = each.logical_and(each.equal(wrapped, -period / 2), each.greater(steps, 0))
    jumps = each.subtract(each.where(is_tied, period / 2, wrapped), steps)
    jumps = each.where(each.less(each.abs(steps), period / 2 if discont is None else discont), 0.0, jumps)
    jumps = each.where(each.equal(places(p.shape, axis), 0), -0.0, jumps)
    return each.add(p, _lines.cumulative_sum(jumps, axis=axis))


def filtered(x: Value, taps: Value, before: int, after: int) -> Value:
    """Correlates two vectors. The windows may hang over x's ends by `before` and `after` taps."""
    count = taps.shape[0]
    if x.dtype.family < REAL or count > MOST_TAPS:
        raise Unfusable(f"it is of whole numbers, or has more than {MOST_TAPS} taps")
    y = _lines.correlate(_moves.padded(x, [(before, after)], as_value(0, x.dtype)), taps)
    if not before + after:
        return y

    # A zero of padding times an infinite tap would be a NaN. So the few results at the ends are computed
    # again, without the taps that hang over.
    starts, offsets = (converted(places((before + after, count), axis), INT64) for axis in (0, 1))
    inner = y.shape[0] - before - after
    at = each.add(
        each.where(each.less(starts, before), starts, each.add(starts, inner)), each.subtract(offsets, before)
    )
    is_inside = each.logical_and(each.greater_equal(at, 0), each.less(at, x.shape[0]))
    ends = _axes.sum(each.where(is_inside, each.multiply(_axes.take(x, at), taps), 0), 1)
    pieces = [
        _moves.sliced(ends, 0, 0, before),
        _moves.broadcast_to(as_value(0, ends.dtype), [inner]),
        _moves.sliced(ends, 0, before, after),
    ]
    place = converted(places(y.shape, 0), INT64)
    is_inner = each.logical_and(each.greater_equal(place, before), each.less(place, before + inner))
    return each.where(is_inner, y, _moves.concatenated([own for own in pieces if own.shape[0]], 0))


def _overhang(count: int, mode: str) -> tuple[int, int]:
    return {"valid": (0, 0), "same": (count // 2, (count - 1) // 2), "full": (count - 1, count - 1)}[mode]


def _vectors(*operands: Value) -> list[Value]:
    if any(len(x.shape) != 1 for x in operands):
        raise Unfusable("argand fuses it only for vectors")
    wide = answered().widened
    return [cast(x, wide if x.dtype.family == wide.family else wide.part) for x in operands]


def convolve(a: Value, v: Value, mode: str = "full") -> Value:
    x, taps = sorted(_vectors(a, v), key=lambda own: -own.shape[0])
    return filtered(x, _moves.flipped(taps, [0]), *_overhang(taps.shape[0], mode))


def correlate(a: Value, v: Value, mode: str = "valid") -> Value:
    a, v = _vectors(a, v)
    if a.shape >= v.shape:
        return filtered(a, each.conj(v), *_overhang(v.shape[0], mode))
    return filtered(
        _moves.flipped(each.conj(v), [0]), _moves.flipped(a, [0]), *_overhang(a.shape[0], mode)[::-1]
    )
