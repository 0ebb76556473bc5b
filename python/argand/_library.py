"""What a recording needs from an array library. `_numpy`, `_cupy`, `_torch` and `_jax` each have one."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from types import EllipsisType, NoneType
from typing import Any, ClassVar, NamedTuple

import numpy as np

from . import _native
from ._dtypes import DTYPES, DType
from ._layouts import FLAVOURED, MOST_REMEMBERED, Layout, interned
from ._native import Array, Program, Tensor
from ._thread import THREAD
from ._values import Shape, Unfusable

Function = Callable[..., Any]


_NOTHING = nullcontext()


class Asking(Enum):
    """How the library is asked what a call gives."""

    #: On tiny arrays that are like the real ones.
    SMALL = auto()
    #: On arrays of the real shapes that have no memory. It is for a call that may give a view of its first.
    VIEW = auto()
    #: Likewise, for a call that makes an array of a given shape.
    FACTORY = auto()
    #: It is not asked, because the function is argand's own.
    NEVER = auto()


@dataclass(frozen=True)
class Rule:
    """What one of a library's functions means."""

    #: It takes the function's arguments as values and numbers. Any exception leaves the call to the library.
    translate: Function
    asking: Asking = Asking.SMALL
    #: For a function that writes to its first argument: its twin that returns the result instead.
    pure: Function | None = None
    #: Whether it gives its first argument untouched, if that is already as it asks.
    may_do_nothing: bool = False
    #: Whether it pads or crops to lengths in its second argument, `n` or `s`.
    #: The order of its result's axes may depend on which.
    resizes: bool = False
    #: Whether it shortens an axis, which in a tiny array would hide that order.
    shortens: bool = False
    #: Whether its second argument is a subscript, whose ints and slices would not suit a tiny array.
    subscripts: bool = False
    #: Whether it takes arrays of indices. Only 0 is in range in every tiny array.
    takes_indices: bool = False


class Answer(NamedTuple):
    """One result of a call."""

    layout: Layout
    #: The argument that it is, counted among the arrays and numbers.
    is_argument: int | None = None
    #: If it shares memory with an argument, the bytes from that one's first element to its own.
    offset: int | None = None


@dataclass
class Formula:
    program: Program
    #: See `Graph.operands`.
    operands: list[tuple[int, str] | None]
    #: Each step that it was built from, with its inputs as a recording numbers them.
    entries: Sequence[tuple[Any, Sequence[int]]]
    #: The entry of each result, and what is lazy about the array that it is written to.
    results: Sequence[tuple[int, int]]
    #: What its library has made of it.
    derived: dict[object, Any] = field(default_factory=dict)


class Library:
    name: ClassVar[str]
    whole_numbers_widen = numpy_scalars_have_types = divides_by_smiths_formula = is_eager = True
    keeps_numbers_wide = wraps_indices = False
    #: Whether every formula goes through `run`. Otherwise only one whose results need gradients does.
    runs_formulas = False
    #: Whether a recording sees every call on its arrays. Otherwise it sees only those on its stand-ins.
    sees_every_call: ClassVar[bool] = False
    #: Whether reading an element of an `outline` raises. If not, the read gives a meaningless value.
    outlines_refuse_reads: ClassVar[bool] = False
    #: Whether `array_types` starts empty, and gains each type when `library_of` first sees an array of it.
    learns_array_types: ClassVar[bool] = False
    #: The exact types of its arrays, and of the objects that stand for them in a recording.
    array_types: set[type]
    handle_types: frozenset[type]
    #: Those of the arguments that cannot change, and so may be part of a key.
    constant_types: tuple[type, ...] = (NoneType, bool, str, EllipsisType, slice, type, np.dtype)
    #: What a `Tensor` that is marked `FLAVOURED` is.
    flavour = ""
    thread = THREAD

    def __init__(self, module: Any) -> None:
        self.module = module
        #: Its caches: by a `Tensor`'s signature, by a call's key, and by a recording's entries and results.
        self.layouts: dict[bytes, Layout] = {}
        self.outcomes: dict[object, Any] = {}
        self.formulas: dict[object, Formula] = {}
        self.entries_in_formulas = 0

    @cached_property
    def native(self) -> _native.Library:
        return _native.Library(self)

    @property
    def transformed(self) -> "Library | None":
        """Its twin for the transform that is active, if it needs one."""
        return None

    def held(self, dtype: DType) -> DType:
        return DTYPES["complex64"] if dtype.name == "complex32" else dtype

    def default_float(self) -> DType:
        return self.held(DTYPES["float64"])

    def is_on_a_gpu(self, layout: Layout) -> bool:
        return layout.device is not None

    # Real arrays.

    def tensor(self, array: Any) -> Any:
        """A `Tensor`, or a DLPack capsule. It raises for an array that argand cannot read."""
        raise NotImplementedError

    def described(self, array: Any) -> Tensor:
        memory = self.tensor(array)
        return memory if isinstance(memory, Tensor) else Tensor(memory)

    def new_layout(self, tensor: Tensor) -> Layout:
        if len(self.layouts) >= MOST_REMEMBERED:
            self.layouts.clear()
        own = DTYPES[tensor.dtype], tuple(tensor.shape), tuple(tensor.strides), tensor.device
        flavour = self.flavour if tensor.marks & FLAVOURED else ""
        layout = self.layouts[tensor.signature] = interned(
            *own, tensor.marks & ~FLAVOURED, tensor.is_read_only, flavour
        )
        return layout

    def empty(self, layout: Layout) -> tuple[Any, Any]:
        """A new array, and its `tensor`."""
        raise NotImplementedError

    def view_of(self, base: Any, layout: Layout, offset: int) -> Any:
        """The view of a new array that starts so many bytes into it."""
        raise NotImplementedError

    def unwrapped(self, array: Any) -> Any:
        """All the elements that lie behind a transform's array."""
        return array

    def snapshot(self, array: Any) -> Any:
        raise NotImplementedError

    def stream(self, device: int) -> Any:
        """The handle of a GPU's current stream, or an object that has that as `ptr`."""
        return 0

    def lend(self, size: int, device: int) -> Any:
        """The `tensor` of so many new bytes on a GPU, for a call's temporaries."""
        return self.empty(
            interned(DTYPES["uint8"], (size,), (1,), device, 0, False, self.own_flavour((size,)))
        )[1]

    def wait(self, device: int | None) -> None:
        """Until the device has done all its work."""

    def release_cached_memory(self) -> None:
        """Hands the driver what the library's allocator holds idle."""

    def written(self, array: Any) -> None:
        """Follows a write to one of the caller's arrays."""

    # Its calls.

    def state(self) -> object:
        """Whatever else its answers depend on just now. It raises `Unfusable` if nothing may be fused.

        A library that has no such state sets this to `None`.
        """
        return None

    def token(self, x: Any) -> tuple[object, bool]:
        """What a key has for an argument of a less usual type, and whether that argument is a leaf."""
        kind = type(x)
        if kind is slice:
            bounds = x.start, x.stop, x.step
            if not all(bound is None or issubclass(type(bound), int | np.integer) for bound in bounds):
                raise Unfusable("a slice's bound is not an int")
            return bounds, False
        if issubclass(kind, self.constant_types):
            return (kind, x), False
        if issubclass(kind, np.number | np.bool_):
            return kind, True
        raise Unfusable(f"argand takes numbers and plain arrays, not a {kind.__name__}")

    def is_tracked(self, layouts: Sequence[Layout]) -> bool:
        """Whether what is computed from these arrays just now needs a gradient."""
        return False

    def passes_gradients(self, step: Any, leaf: int) -> bool:
        """Whether a gradient goes through a recorded step to one of its leaves."""
        return True

    def checks_later(self, recording: Any, indices: Any, low: int, end: int) -> bool:
        """Whether it has arranged for an index that is out of range to fail later, as its own would."""
        return False

    def rule_for(self, function: Function) -> Rule | None:
        raise NotImplementedError

    def specimen(self, layout: Layout, shape: Shape, strides: Shape) -> Any:
        """An array of ones that is like this layout, but for its shape and strides."""
        raise NotImplementedError

    def outline(self, layout: Layout) -> Any:
        """An array of this layout that has no memory."""
        raise NotImplementedError

    def ask(self, function: Function, asking: Asking, args: Any, kwargs: dict[str, Any]) -> Any:
        return function(*args, **kwargs)

    def answer(self, result: Any, arrays: Sequence[Any]) -> Answer:
        """Of a call on these specimens or outlines."""
        raise NotImplementedError

    def own_flavour(self, shape: Shape) -> str:
        """Of a result of one of argand's own functions."""
        return ""

    # Recording.

    def handle(self, array: Array) -> Any:
        """What the user's function holds for this array."""
        raise NotImplementedError

    def handle_maker(self, layout: Layout) -> Function:
        """What `handle` does for a deferred array of this layout."""
        return self.handle

    def realise(self, handle: Any, array: Array) -> None:
        """Follows the run that put a deferred array in memory, if a recording sees every call."""

    def real_of(self, handle: Any) -> Any:
        return real_of(handle)

    def make_break(
        self, recording: Any, function: Function, args: Any, kwargs: dict[str, Any], cause: str
    ) -> Any:
        """Runs all that is recorded, and then makes a call itself."""
        recording.note_break(getattr(function, "__name__", type(function).__name__), cause)
        return recording.unrecorded(function, args, kwargs)

    def pass_on(self, function: Function, args: Any, kwargs: dict[str, Any]) -> Any:
        """Makes a call that needs nothing of the recording."""
        return function(*args, **kwargs)

    def unobserved(self) -> AbstractContextManager[Any]:
        """Calls of the library in this context are not recorded."""
        return _NOTHING

    def apart(self) -> AbstractContextManager[Any]:
        """Nor are they transformed."""
        return self.unobserved()

    def is_observing(self) -> bool:
        """Whether no transform has started since its recording did."""
        return True

    def outside_its_observer(self) -> AbstractContextManager[Any]:
        """Calls in this context are not recorded, but any other tracer still sees them."""
        return self.unobserved()

    def run(
        self,
        formula: Formula,
        operands: list[Array],
        numbers: list[Any],
        targets: list[Array],
        layouts: list[Layout],
        stream: int,
    ) -> list[Any]:
        """The first results go to the targets. It gives the others, as new arrays of these layouts."""
        raise NotImplementedError

    def call_recorded(self, recording: Any, function: Function, args: Any, kwargs: dict[str, Any]) -> Any:
        """Calls the user's function, and finishes the recording."""
        raise NotImplementedError


def real_of(handle: Any) -> Any:
    """The library's array that a handle stands for, as it is by now."""
    array = getattr(handle, "_array", None)
    if array is None:
        # Another thread has just made it real.
        return handle
    return array.settled()


def numpy_type(dtype: DType) -> np.dtype[Any]:
    return np.dtype(dtype.name)
