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


PASS_INTS = "if it is an element of an array, pass the function that array's `.tolist()` instead"


def refuse_given(**arguments: Any) -> None:
    """Leaves a call to its library if any of these arguments is not `None`."""
    for name, x in arguments.items():
        if x is not None:
            raise Unfusable(f"argand does not take this `{name}` argument")


@dataclass(frozen=True)
class Value:
    """An array in a formula."""

    node: Node
    dtype: DType
    shape: Shape = ()
    #: "real" or "imaginary", for a complex value whose other part is known to be zero.
    lies_on: str | None = None


class Number:
    """A number that a call was given. It is a parameter of the kernel, unless a rule reads its value.

    Reading the value *pins* the number: the translation then holds only for calls with that very value.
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
    #: Whether a Python number keeps single precision when the other operand is a half-precision array.
    keeps_numbers_wide: bool
    #: Whether complex division uses Smith's formula, or else multiplies by the conjugate. The signs of zeros
    #: differ.
    divides_by_smiths_formula: bool
    #: Whether calls run as they are made. If not, the library compiles them, and a number must be passed as
    #: an array.
    is_eager: bool
    #: Whether an index that is out of range wraps round. Otherwise it is an error.
    wraps_indices: bool

    def is_on_a_gpu(self, layout: Any) -> bool: ...

    def held(self, dtype: DType) -> DType: ...

    def default_float(self) -> DType: ...


class Bounds(NamedTuple):
    """The range `low <= index < end` that a call requires of its indices.

    With `end=None` there is no upper limit.
    """

    indices: Value
    low: int
    end: int | None


class Graph:
    def __init__(self, typing: Typing) -> None:
        self.typing, self.recorder = typing, Recorder()
        #: For each operand: `None` if it is the call's next array, or the position and type of a number that
        #: is passed as an array.
        self.operands: list[tuple[int, str] | None] = []
        #: The `Layout` that the trial call gave, for the call that is being translated.
        self.answer: Any = None
        #: The ranges that the call's indices must lie in, and the largest index, once a range with no upper
        #: end has been checked.
        self.bounds: list[Bounds] = []
        self.largest_index = 0
        #: For each node that JAX's `slice` made: the value that was sliced, and the range taken along each
        #: axis.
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
