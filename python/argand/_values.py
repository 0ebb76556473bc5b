"""What a formula is made of while it is built: values, numbers, and the graph that holds them."""

import operator
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from ._dtypes import DType
from ._native import Node, Recorder

Shape = tuple[int, ...]


class TraceError(TypeError):
    """A function that was fused with `strict=True` needs a break."""


class Unfusable(Exception):
    """A call must be left to its library. The message says why."""


@dataclass(frozen=True)
class Value:
    """An array in a formula."""

    node: Node
    dtype: DType
    shape: Shape = ()
    #: "real" or "imaginary", for a complex value whose other part is known to be zero.
    lies_on: str | None = None


class Number:
    """A number that a call was given. It is a parameter of the kernel, unless its value is asked for.

    That *pins* it: the translation then holds only for calls with that very value.
    """

    def __init__(self, place: int, example: Any) -> None:
        self.place, self.example, self.is_pinned = place, example, False

    def pinned(self) -> Any:
        self.is_pinned = True
        return self.example

    def __index__(self) -> int:
        return operator.index(self.pinned())

    def __eq__(self, other: object) -> bool:
        return bool(self.pinned() == other)

    def __bool__(self) -> bool:
        return bool(self.pinned())


def pinned(x: Any) -> Any:
    if isinstance(x, tuple | list):
        return tuple(map(pinned, x))
    return x.pinned() if isinstance(x, Number) else x


class Typing(Protocol):
    """What the array API standard leaves to each library."""

    whole_numbers_widen: bool
    numpy_scalars_have_types: bool
    #: Whether a number beside a half type keeps single precision.
    keeps_numbers_wide: bool
    #: Otherwise it multiplies by the conjugate.
    divides_by_smiths_formula: bool
    #: Otherwise the library compiles the call, and a number must reach it as an array.
    is_eager: bool
    #: Whether an index that is out of range wraps round. Otherwise it is an error.
    wraps_indices: bool

    def is_on_a_gpu(self, layout: Any) -> bool: ...

    def held(self, dtype: DType) -> DType: ...

    def default_float(self) -> DType: ...


class Bounds(NamedTuple):
    """What a call requires of an array of indices: each from `low` up to `end`, which `None` leaves open."""

    indices: Value
    low: int
    end: int | None


class Graph:
    def __init__(self, typing: Typing) -> None:
        self.typing, self.recorder = typing, Recorder()
        #: For each operand, `None` for the next of a call's arrays, or else a number's place and type.
        self.operands: list[tuple[int, str] | None] = []
        #: The type and the shape that the library gives the result of the call that is being translated.
        self.answer: Any = None
        #: What that call requires of its indices, and if it asks, the largest of them.
        self.bounds: list[Bounds] = []
        self.largest_index = 0
        #: For a node that is a slice: the whole, and a range along each of its axes.
        self.slices: dict[Node, tuple[Value, list[range]]] = {}
        self._known: dict[object, Any] = {}

    def operand(self, dtype: DType, shape: Shape, place: int | None = None) -> Value:
        self.operands.append(None if place is None else (place, dtype.name))
        return Value(self.recorder.operand(dtype.name), dtype, shape)

    def once(self, key: object, make: Callable[[], Any]) -> Any:
        if key not in self._known:
            self._known[key] = make()
        return self._known[key]

    @contextmanager
    def building(self) -> Iterator["Graph"]:
        outer, _BUILDING.graph = getattr(_BUILDING, "graph", None), self
        try:
            yield self
        finally:
            _BUILDING.graph = outer


_BUILDING = threading.local()


def current() -> Graph:
    return _BUILDING.graph
