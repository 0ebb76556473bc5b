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

#: The bits of `Tensor.marks`.
CONJUGATED, NEGATED, FLAVOURED = 1, 2, 4


@dataclass(frozen=True, eq=False, slots=True)
class Layout:
    """Everything about an array but its elements and its address.

    `interned` makes equal layouts one object, so that a key can hash and compare them by identity.
    """

    dtype: DType
    shape: Shape
    #: In elements.
    strides: Shape
    #: A GPU's number, or `None` for the host.
    device: int | None
    #: PyTorch's lazy conjugation and negation, as a mask of `CONJUGATED` and `NEGATED`.
    lazy: int
    is_read_only: bool
    #: One more property by which a library tells arrays apart: NumPy's "scalar", PyTorch's "grad" or
    #: "inference", or JAX's "weak".
    flavour: str

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def build(self) -> Value:
        """Loads the formula's next operand. A layout is also the step by which a recording loads an array."""
        return lazily(current().operand(self.dtype, self.shape), self.lazy)


interned = lru_cache(MOST_REMEMBERED)(Layout)


def slowest_first(strides: Sequence[int]) -> list[int]:
    return sorted(range(len(strides)), key=lambda axis: -abs(strides[axis]))


def dense_strides(shape: Sequence[int], order: Sequence[int] | None = None) -> Shape:
    """The strides of an array with no gaps.

    `order` lists its axes from the slowest, and defaults to row-major.
    """
    strides, span = [0] * len(shape), 1
    for axis in reversed(range(len(shape)) if order is None else order):
        strides[axis], span = span, span * max(shape[axis], 1)
    return tuple(strides)


def reach(shape: Shape, strides: Shape) -> int:
    """The distance in elements from an array's lowest address to its highest."""
    return sum(abs(stride) * (length - 1) for length, stride in zip(shape, strides))


def shrunk(layout: Layout) -> tuple[Shape, Shape]:
    """The shape and strides of a tiny array with the same order of axes, and gaps in the same places."""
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
    """Applies a lazy conjugation and negation.

    Each is its own inverse, so this serves for loads and for stores.
    """
    x = each.conj(x) if lazy & CONJUGATED else x
    return each.negative(x) if lazy & NEGATED else x
