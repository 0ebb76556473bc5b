"""What a recording knows of an array, apart from its elements."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from . import _elementwise as each
from ._dtypes import DType
from ._values import Shape, Value, current

#: The most entries in each of the package's caches.
MOST_REMEMBERED = 1 << 13

#: The marks of a `Tensor`.
CONJUGATED, NEGATED, FLAVOURED = 1, 2, 4


@dataclass(frozen=True, eq=False, slots=True)
class Layout:
    """All of an array but its elements and its address. Equal ones are one object, and so are quick keys."""

    dtype: DType
    shape: Shape
    #: In elements.
    strides: Shape
    #: A GPU's number, or `None` for the host.
    device: int | None
    #: What PyTorch has yet to do to the elements that are in memory: `CONJUGATED` and `NEGATED`.
    lazy: int
    is_read_only: bool
    #: What else its library tells arrays apart by: NumPy's "scalar", PyTorch's "grad" or "inference", or JAX's "weak".
    flavour: str

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def build(self) -> Value:
        """As a step: the load of an array that has this layout."""
        return lazily(current().operand(self.dtype, self.shape), self.lazy)


interned = lru_cache(MOST_REMEMBERED)(Layout)


def slowest_first(strides: Sequence[int]) -> list[int]:
    return sorted(range(len(strides)), key=lambda axis: -abs(strides[axis]))


def dense_strides(shape: Sequence[int], order: Sequence[int] | None = None) -> Shape:
    """`order` has the slowest axis first, and by default is row-major."""
    strides, span = [0] * len(shape), 1
    for axis in reversed(range(len(shape)) if order is None else order):
        strides[axis], span = span, span * max(shape[axis], 1)
    return tuple(strides)


def reach(shape: Shape, strides: Shape) -> int:
    """How many elements lie between an array's first and its furthest."""
    return sum(abs(stride) * (length - 1) for length, stride in zip(shape, strides))


def shrunk(layout: Layout) -> tuple[Shape, Shape]:
    """The shape and strides of a tiny array, in which a library sees the same order of axes, and the same gaps."""
    shape, strides = tuple(min(length, 2) for length in layout.shape), list(layout.strides)
    dense, span = 1, 1
    for axis in reversed(slowest_first(layout.strides)):
        if stride := abs(layout.strides[axis]):
            moves = layout.shape[axis] > 1
            span *= 2 if moves and stride != dense else 1
            strides[axis] = span if layout.strides[axis] > 0 else -span
            dense, span = stride * layout.shape[axis] if moves else dense, span * shape[axis]
    return shape, tuple(strides)


def lazily(x: Value, lazy: int) -> Value:
    """Between an array's values and its memory, either way."""
    x = each.conj(x) if lazy & CONJUGATED else x
    return each.negative(x) if lazy & NEGATED else x
