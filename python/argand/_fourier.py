"""Fourier transforms of a formula's values, with the arguments of the array API standard, which are NumPy's."""

import operator
from collections.abc import Sequence
from typing import Any

from . import _elementwise as each
from ._dtypes import COMPLEX, REAL, DType
from ._library import Function
from ._moves import axes_of, counted_from_the_front, resized, rotated, with_length
from ._steps import Operand, as_value, result_type
from ._values import Value, current, pinned

#: What each `norm` divides a forward and an inverse transform by.
DIVISORS = {"backward": ("nothing", "length"), "ortho": ("root", "root"), "forward": ("length", "nothing")}
LONGEST = 1 << 30


def _floating(x: Operand) -> Value:
    return as_value(x, result_type(x, at_least=REAL))


def _along(x: Value, axis: int, kind: str, divisor: str, length: int) -> Value:
    """The transform along one axis. `length` counts the elements in the time domain."""
    if not 1 <= length <= LONGEST:
        raise ValueError(f"a transform takes 1 to 2^30 elements, but axis {axis} has {length}")
    x = x if kind == "irfft" else resized(x, axis, length)
    node = current().recorder.transform(x.node, axis, kind, divisor, length)
    if kind == "irfft":
        return Value(node, x.dtype.part, with_length(x.shape, axis, length))
    return Value(
        node, x.dtype.complex, with_length(x.shape, axis, length // 2 + 1 if kind == "rfft" else length)
    )


def transformed(x: Value, kind: str, lengths: Any, axes: Any, norm: str | None, dtype: DType) -> Value:
    """The transform over several axes.

    `kind` is one of `KINDS`, and `dtype` gives the precision to compute in.
    """
    if norm is not None and norm not in DIVISORS:
        raise ValueError(f"`norm` must be one of {list(DIVISORS)}, not {norm!r}")
    if kind == "rfft" and x.dtype.family == COMPLEX:
        raise TypeError(f"a real transform takes no {x.dtype.name}")
    ndim, is_inverse = len(x.shape), kind.startswith("i")
    if not all(own is None or isinstance(own, Sequence) for own in (lengths, axes)):
        raise TypeError("`s` and `axes` must be sequences")
    if axes is None:
        axes = range(ndim) if lengths is None else range(-len(lengths), 0)
    axes_of(list(axes), ndim)
    axes = [counted_from_the_front(axis, ndim) for axis in axes]
    if kind.endswith("rfft") and not axes:
        raise ValueError("a real transform needs an axis")
    real_axis = axes[-1] if kind.endswith("rfft") else None
    given = [None] * len(axes) if lengths is None else pinned(lengths)
    if len(given) != len(axes):
        raise ValueError(f"there are {len(given)} lengths for {len(axes)} axes")

    def length_of(axis: int) -> int:
        own = given[axes.index(axis)]
        if own is None and axis == real_axis and is_inverse:
            return 2 * (x.shape[axis] - 1)
        return x.shape[axis] if own in (None, -1) else operator.index(own)

    # A forward transform does the last axis first, and an inverse does it last. So where one follows the
    # other, they meet on the same axis, and can share a pass.
    order = sorted(axes, key=lambda axis: (axis == real_axis, axis), reverse=not is_inverse)
    y = each.astype(x, dtype.part.widened if kind == "rfft" else dtype.widened.complex)
    for axis in order:
        own = kind if axis == real_axis else kind.replace("r", "")
        y = _along(y, axis, own, DIVISORS[norm or "backward"][is_inverse], length_of(axis))
    return y


def hermitian(x: Value, kind: str, length: Any, axis: Any, norm: str | None, dtype: DType) -> Value:
    """`hfft` is `irfft` of the conjugate, and `ihfft` the conjugate of `rfft`, with `norm` reversed."""
    turned = {None: "forward", "backward": "forward", "forward": "backward"}.get(norm, norm)
    if kind == "hfft":
        return transformed(each.conj(x), "irfft", [length], [axis], turned, dtype)
    return each.conj(transformed(x, "rfft", [length], [axis], turned, dtype))


def _rounded(y: Value, x: Value) -> Value:
    return each.astype(y, x.dtype.complex if y.dtype.family == COMPLEX else x.dtype.part)


def _of_one_axis(kind: str) -> Function:
    def function(x: Operand, /, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Value:
        x = _floating(x)
        if n is not None and pinned(n) == -1:
            raise ValueError("`n` cannot be -1; leave it out for the axis's own length")
        if kind.endswith("hfft"):
            return _rounded(hermitian(x, kind, n, axis, norm, x.dtype), x)
        return _rounded(transformed(x, kind, [n], [axis], norm, x.dtype), x)

    return function


def _of_several_axes(kind: str) -> Function:
    def function(
        x: Operand,
        /,
        *,
        s: Sequence[int] | None = None,
        axes: Sequence[int] | None = None,
        norm: str = "backward",
    ) -> Value:
        x = _floating(x)
        return _rounded(transformed(x, kind, s, axes, norm, x.dtype), x)

    return function


def centring(sign: int) -> Function:
    def function(x: Operand, /, *, axes: Any = None) -> Value:
        x = as_value(x)
        for axis in axes_of(axes, len(x.shape)):
            x = rotated(x, axis, sign * (x.shape[axis] // 2))
        return x

    return function


KINDS = ("fft", "ifft", "rfft", "irfft")
FOURIER: dict[str, Function] = {
    **{kind: _of_one_axis(kind) for kind in (*KINDS, "hfft", "ihfft")},
    **{f"{kind}n": _of_several_axes(kind) for kind in KINDS},
    "fftshift": centring(1),
    "ifftshift": centring(-1),
}
